// What a graph learns about its matrix when it is made.
#include "device/atomic.hpp"
#include "graph/grid.hpp"
#include "graph/numbers.hpp"
#include "graph/views.hpp"

namespace rocspx {
namespace {

// Enough that the atomics of the warps do not queue.
constexpr int entries_per_thread = 64;

// Each bit of the result depends on all bits of both. The factor is 2^64 over the golden ratio.
__device__ Counter stir(Counter state, Counter bits) {
  state ^= bits;
  for (int round = 0; round < 3; round++)
    state = (state ^ state >> 31) * 0x9e3779b97f4a7c15ULL + 1;
  return state;
}

// An entry's hash less that of its mirror image, so that the two cancel in a sum.
template <typename Value>
__device__ Counter asymmetry_of(Counter row, Counter column, Value weight) {
  const Counter seed = stir(0, weight == 0 ? 0 : is_nan(weight) ? ~Counter{0} : to_word(weight));
  return stir(seed, row << 32 | column) - stir(seed, column << 32 | row);
}

template <typename Value>
__global__ void survey_entries(Adjacency graph, ValuesOrOnes<Value> weights, bool checks_symmetry,
                               graph_survey *survey) {
  int64_t first_bad = graph.nnz;
  double sum = 0;
  Counter asymmetry = 0;
  bool weights_matter = false;
  for (const int64_t entry : grid_range(graph.nnz)) {
    const Value weight = weights[entry];
    weights_matter = weights_matter || weight == 0 || weight != weights[0];
    if (is_negative(weight) || is_nan(weight))
      first_bad = smaller(first_bad, entry);
    else if (weight < highest<Value>)
      sum += static_cast<double>(weight);
    if (checks_symmetry)
      asymmetry += asymmetry_of(graph.row_of(entry), graph.column(entry), weight);
  }
  first_bad = -warp_max(-first_bad);
  sum = warp_sum(sum);
  asymmetry = warp_sum(asymmetry);
  weights_matter = any_lane(weights_matter);
  if (lane_index() != 0)
    return;
  if (weights_matter)
    survey->weights_matter = 1;
  atomic_min(&survey->first_bad_weight, first_bad);
  atomicAdd(&survey->weight_sum, sum);
  atomicAdd(reinterpret_cast<Counter *>(&survey->asymmetry), asymmetry);
}

// Whether a warp that came to this entry would go to a cache line of its own for the column.
__device__ bool is_scattered(const Adjacency &graph, int64_t entry) {
  constexpr int line_columns = 32;
  for (int64_t other = larger<int64_t>(0, entry - warp_lanes()); other < entry; other++) {
    const int32_t distance = graph.column(other) - graph.column(entry);
    if (-line_columns < distance && distance < line_columns)
      return false;
  }
  return true;
}

__global__ void count_scattered(Adjacency graph, int32_t *count) {
  for (const int64_t sample : grid_range(SURVEY_SAMPLES))
    if (is_scattered(graph, sample * graph.nnz / SURVEY_SAMPLES))
      atomicAdd(count, 1);
}

__global__ void mark_rows_with_entries(Adjacency graph, Bitmap marks) {
  for (const int64_t position : grid_range(graph.rows)) {
    const auto vertex = static_cast<int32_t>(position);
    if (graph.row(vertex).begin < graph.row(vertex).end)
      marks.add(vertex);
  }
}

} // namespace

EXTERN_C device_error launch_survey(void *stream, const graph_survey_args *args) {
  const graph_data &graph = *args->graph;
  if (graph.space.enterable != nullptr) {
    const LaunchShape shape = threads_for(graph.forward.rows);
    TRY_LAUNCH(launch(mark_rows_with_entries, shape, stream, Adjacency(graph.backward),
                      Bitmap{graph.space.enterable}));
    TRY_LAUNCH(launch(mark_rows_with_entries, shape, stream, Adjacency(graph.forward),
                      Bitmap{graph.space.leavable}));
  }
  TRY_LAUNCH(launch(count_scattered, threads_for(SURVEY_SAMPLES), stream, Adjacency(graph.forward),
                    &args->survey->scattered));
  return with_graph_type(graph.forward.value_type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch(survey_entries<Value>, threads_for(graph.forward.nnz, entries_per_thread), stream,
                  Adjacency(graph.forward), ValuesOrOnes<Value>(graph.forward.values),
                  args->checks_symmetry, args->survey);
  });
}

} // namespace rocspx
