// A tree of shortest paths, from the distances. An edge is tight if it gives its target's distance
// exactly. A tight edge from a nearer vertex can close no cycle, so one pass takes any of those.
// Tight edges between vertices that are equally far, as with a weight of 0, could. They are taken
// breadth first, each from a vertex that already has its parent.
#include "graph/numbers.hpp"
#include "graph/sources.hpp"

namespace rocspx {
namespace {

template <typename Value>
struct PathTree {
  Adjacency graph;
  graph_space space;
  ValuesOrOnes<Value> weights;
  const Value *distances;
  search_sources sources;
  index_array parents;

  __device__ Bitmap has_parent() const { return {space.marks}; }
};

template <typename Value>
__device__ __forceinline__ void take_tight_edges(const PathTree<Value> &tree,
                                                 const Frontier &frontier, bool takes_ties,
                                                 Queue<RowsOf> &queue) {
  frontier.for_each_edge(frontier.slice(), [&](const Batch<Edge> &edges) {
    const auto targets = map_items([&](int item) { return tree.graph.column(edges[item].entry); });
    const auto is_taken = map_items([&](int item) {
      const Value from = tree.distances[edges[item].label];
      const Value to = tree.distances[targets[item]];
      return saturating_sum(from, tree.weights[edges[item].entry]) == to && to != highest<Value> &&
             (takes_ties || from < to) && edges[item].exists;
    });
    queue.make_room();
    for_each_item([&](int item) {
      const int32_t target = targets[item];
      const bool is_first =
          is_taken[item] && (tree.has_parent().add(target) & Bitmap::bit(target)) == 0;
      if (is_first)
        store(tree.parents, target, edges[item].label + tree.graph.base);
      queue.add(is_first, target);
    });
  });
}

template <typename Value>
__global__ void __launch_bounds__(MOST_BLOCK_THREADS) find_parents(const PathTree<Value> tree) {
  const Adjacency &graph = tree.graph;
  auto queue = frontier_queue(tree.space, graph);
  for (const int64_t word : grid_range(Bitmap::words_for(graph.rows)))
    tree.has_parent().words[word] = 0;
  Grid::barrier();
  for (const int64_t vertex : grid_range(whole_warps<int64_t>(graph.rows))) {
    if (vertex < graph.rows)
      store(tree.parents, vertex, -1);
    queue.make_room();
    queue.add(vertex < graph.rows && tree.distances[vertex] != highest<Value>,
              static_cast<int32_t>(vertex));
  }
  Frontier frontier = queue.advance();
  queue_sources(tree.sources, graph, tree.has_parent(), queue,
                [&](int32_t source) { store(tree.parents, source, source + graph.base); });
  for (bool takes_ties = false; frontier.edges() > 0; takes_ties = true) {
    take_tight_edges(tree, frontier, takes_ties, queue);
    frontier = queue.advance();
  }
}

} // namespace

EXTERN_C device_error launch_find_parents(void *stream, const sssp_args *args) {
  const graph_data &graph = args->graph;
  return with_number_type(args->distances.type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch_grid(find_parents<Value>, graph.space, true, stream,
                       PathTree<Value>{Adjacency(graph.forward),
                                       graph.space,
                                       ValuesOrOnes<Value>(graph.forward.values),
                                       static_cast<const Value *>(args->distances.data),
                                       args->sources,
                                       {args->parents.data, args->parents.type}});
  });
}

} // namespace rocspx
