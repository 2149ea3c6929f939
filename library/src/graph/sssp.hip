// Shortest paths by a form of Meyer and Sanders's delta-stepping, with a near and a far list in
// place of buckets. A vertex is pending from when its distance falls until its edges are relaxed.
// Each round relaxes the pending vertices within a window, the delta, of the nearest one. A narrow
// window tends to Dijkstra's little work and many rounds, and a wide one to Bellman-Ford's few
// rounds and repeated work.
#include <cmath>

#include "graph/numbers.hpp"
#include "graph/sources.hpp"

namespace rocspx {
namespace {

// In a graph of small diameter, a wide window relaxes most edges many times over as the distances
// settle. So the window starts at 2^-12 of its full width, and doubles only while the rounds are
// too small to keep the device busy.
constexpr int most_halvings = 12;

__device__ int adapt_halvings(int halvings, int64_t edges, int busy_edges_per_thread) {
  const int64_t busy = Grid::threads() * busy_edges_per_thread;
  if (edges > 2 * busy)
    return smaller(halvings + 1, most_halvings);
  return edges < busy ? larger(halvings - 1, 0) : halvings;
}

// Non-negative numbers are ordered like their bits, so all types use the unsigned atomicMin.
template <typename Value>
struct Paths {
  Adjacency graph;
  graph_space space;
  ValuesOrOnes<Value> weights;
  WordOf<Value> *distances;
  search_sources sources;
  Value cutoff;
  Value window;
  int busy_edges_per_thread;

  __device__ Bitmap is_pending() const { return {space.marks}; }
};

// Gives each pending vertex one place in the list, whatever its edges.
struct OneEntry {
  __device__ EntryRange operator()(int32_t /*vertex*/) const { return {0, 1}; }
};

template <typename Value>
__device__ void start(const Paths<Value> &paths) {
  for (const int64_t vertex : grid_range(paths.graph.rows))
    paths.distances[vertex] = to_word(highest<Value>);
  for (const int64_t word : grid_range(Bitmap::words_for(paths.graph.rows)))
    paths.is_pending().words[word] = 0;
}

// Queues the listed vertices that accept(vertex, distance) takes.
template <typename Value, typename AnyQueue, typename Accept>
__device__ __forceinline__ void filter(const Paths<Value> &paths, const Frontier &list,
                                       AnyQueue &queue, Accept accept) {
  const Slice slice = Grid::slice(list.rows(), warp_lanes());
  for (int64_t first = slice.begin; first < slice.end; first += items_per_lane * warp_lanes()) {
    const auto position = [&](int item) { return first + item * warp_lanes() + lane_index(); };
    const auto vertices =
        map_items([&](int item) { return list.labels[smaller(position(item), slice.end - 1)]; });
    const auto distances = map_items([&](int item) { return paths.distances[vertices[item]]; });
    queue.make_room();
    for_each_item([&](int item) {
      queue.add(position(item) < slice.end && accept(vertices[item], distances[item]),
                vertices[item]);
    });
  }
}

// Returns the least distance that this thread offered. An offer below the distance that was read
// makes its target pending even if the atomicMin loses, since the winning offer does that too.
template <typename Value, typename Word = WordOf<Value>>
__device__ __forceinline__ Word relax(const Paths<Value> &paths, const Frontier &frontier,
                                      Queue<OneEntry> &pending) {
  Word least = ~Word{0};
  frontier.for_each_edge(frontier.slice(), [&](const Batch<Edge> &edges) {
    const auto targets = map_items([&](int item) { return paths.graph.column(edges[item].entry); });
    const auto offers = map_items([&](int item) {
      return to_word(saturating_sum(from_word<Value>(paths.distances[edges[item].label]),
                                    paths.weights[edges[item].entry]));
    });
    const auto known = map_items([&](int item) { return paths.distances[targets[item]]; });
    const auto words = map_items([&](int item) {
      if (!edges[item].exists || offers[item] >= known[item] ||
          offers[item] > to_word(paths.cutoff))
        return ~0U;
      atomicMin(&paths.distances[targets[item]], offers[item]);
      least = smaller(least, offers[item]);
      return paths.is_pending().add(targets[item]);
    });
    pending.make_room();
    for_each_item([&](int item) {
      pending.add((words[item] & Bitmap::bit(targets[item])) == 0, targets[item]);
    });
  });
  return least;
}

template <typename Value>
__global__ void __launch_bounds__(search_block_threads) sssp(const Paths<Value> paths) {
  using Word = WordOf<Value>;
  const graph_space &space = paths.space;
  Grid grid(space);
  auto near = frontier_queue(space, paths.graph);
  Queue<OneEntry> pending({space.pending, nullptr, nullptr, {space.count_bits}, 0},
                          paths.graph.rows, space.counters + QUEUE_COUNTERS, {});
  start(paths);
  Grid::barrier();
  queue_sources(paths.sources, paths.graph, paths.is_pending(), pending,
                [&](int32_t source) { paths.distances[source] = 0; });

  int halvings = most_halvings;
  for (Word least = 0;;) {
    pending.flush();
    const auto nearest = static_cast<Word>(grid.minimum(~warp_max<Word>(~least)));
    const Frontier list = pending.take();
    if (list.rows() == 0)
      return;
    const Value window = paths.window / static_cast<Value>(1 << halvings);
    const Word limit = to_word(saturating_sum(from_word<Value>(nearest), window));
    filter(paths, list, near, [&](int32_t vertex, Word distance) {
      if (distance <= limit)
        paths.is_pending().remove(vertex);
      return distance <= limit;
    });
    near.flush();
    least = ~Word{0};
    filter(paths, list, pending, [&](int32_t /*vertex*/, Word distance) {
      least = distance > limit ? smaller(least, distance) : least;
      return distance > limit;
    });
    Grid::barrier();
    const Frontier frontier = near.take();
    halvings = adapt_halvings(halvings, frontier.edges(), paths.busy_edges_per_thread);
    least = smaller(least, relax(paths, frontier, pending));
  }
}

// The largest value that is not above the limit, which is 0 or more.
template <typename Value>
Value rounded_down(double limit) {
  if (limit >= static_cast<double>(std::numeric_limits<Value>::max()))
    return highest<Value>;
  const auto nearest = static_cast<Value>(std::fabs(limit));
  if constexpr (is_floating<Value>)
    return nearest > limit ? std::nextafter(nearest, Value{0}) : nearest;
  else
    return nearest;
}

} // namespace

EXTERN_C device_error launch_sssp(void *stream, const sssp_args *args) {
  const graph_data &graph = args->graph;
  return with_number_type(args->distances.type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch_grid(
        sssp<Value>, with_at_most_threads(graph.space, search_block_threads), true, stream,
        Paths<Value>{Adjacency(graph.forward), graph.space,
                     ValuesOrOnes<Value>(graph.forward.values),
                     static_cast<WordOf<Value> *>(args->distances.data), args->sources,
                     rounded_down<Value>(args->cutoff), rounded_down<Value>(args->window),
                     args->busy_edges_per_thread});
  });
}

} // namespace rocspx
