// The chances of a random walk's steps, as walk.h describes them.
#include "device/lanes.hpp"
#include "graph/views.hpp"

namespace rocspx {
namespace {

template <typename Rank>
__global__ void invert_degrees(Adjacency graph, Rank *factors) {
  for (const int64_t vertex : grid_range(graph.rows)) {
    const EntryRange row = graph.row(static_cast<int32_t>(vertex));
    factors[vertex] = row.begin < row.end ? 1 / static_cast<Rank>(row.end - row.begin) : 0;
  }
}

// A warp a row, which sums in a fixed order. Dividing by the largest weight first keeps it finite.
template <typename Weight, typename Rank>
__global__ void divide_weights(Adjacency graph, const Weight *weights, Rank *chances,
                               Rank *factors) {
  for (const int64_t position : grid_range(int64_t{graph.rows} * warp_lanes())) {
    const auto vertex = static_cast<int32_t>(position / warp_lanes());
    const EntryRange row = graph.row(vertex);
    const StridedRange<int64_t> entries = {row.begin + lane_index(), row.end, warp_lanes()};
    double largest = 0;
    for (const int64_t entry : entries)
      largest = larger(largest, static_cast<double>(weights[entry]));
    largest = warp_max(largest);
    const auto scaled = [&](int64_t entry) {
      return largest > 0 ? static_cast<double>(weights[entry]) / largest : 0;
    };
    double sum = 0;
    for (const int64_t entry : entries)
      sum += scaled(entry);
    sum = warp_sum(sum);
    for (const int64_t entry : entries)
      chances[entry] = largest > 0 ? static_cast<Rank>(scaled(entry) / sum) : 0;
    if (lane_index() == 0)
      factors[vertex] = largest > 0 ? 1 : 0;
  }
}

} // namespace

EXTERN_C device_error launch_find_chances(void *stream, const chances_args *args) {
  constexpr int64_t narrowest_warp = 32;
  const Adjacency graph(args->matrix);
  return with_rank_type(args->type, [&](auto rank) {
    using Rank = TypeOf<decltype(rank)>;
    auto *factors = static_cast<Rank *>(args->factors);
    if (args->chances == nullptr)
      return launch(invert_degrees<Rank>, threads_for(graph.rows), stream, graph, factors);
    return with_graph_type(args->matrix.value_type, [&](auto weight) {
      using Weight = TypeOf<decltype(weight)>;
      return launch(divide_weights<Weight, Rank>, threads_for(graph.rows * narrowest_warp), stream,
                    graph, static_cast<const Weight *>(args->matrix.values),
                    static_cast<Rank *>(args->chances), factors);
    });
  });
}

} // namespace rocspx
