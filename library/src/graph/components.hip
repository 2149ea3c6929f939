// Connected components by a concurrent union-find. A root is only ever hooked under a smaller
// vertex, so each tree's root is its least vertex.
//
// As in Afforest, a few edges of each vertex are joined first. In most graphs that leaves one giant
// tree, whose vertices need not look at their other edges: any edge that leaves the tree is also
// seen from its other end.
#include "graph/frontier.hpp"

namespace rocspx {
namespace {

// A load may give a parent that is out of date. That is still an ancestor, and a hook checks that
// its root is one.
struct Forest {
  // Halves the path on its way.
  __device__ int32_t find_root(int32_t vertex) const {
    for (int32_t parent = parents[vertex]; parent != vertex;) {
      const int32_t grandparent = parents[parent];
      if (grandparent != parent)
        parents[vertex] = grandparent;
      vertex = parent;
      parent = grandparent;
    }
    return vertex;
  }

  __device__ void join(int32_t one, int32_t other) const {
    for (;;) {
      one = find_root(one);
      other = find_root(other);
      const int32_t high = larger(one, other);
      const int32_t low = smaller(one, other);
      if (high == low)
        return;
      one = atomicCAS(&parents[high], high, low);
      other = low;
      if (one == high)
        return;
    }
  }

  // While no thread joins. Each step is stored, so that threads on one long path leap over each
  // other's work.
  __device__ int32_t point_to_root(int64_t vertex) const {
    int32_t ancestor = parents[vertex];
    for (int32_t next = 0; (next = parents[ancestor]) != ancestor; ancestor = next)
      parents[vertex] = next;
    return ancestor;
  }

  int32_t *parents;
};

struct Components {
  Adjacency directions[2]; // the edges that leave, and those that enter
  int direction_count;
  bool sees_both_ends;
  graph_space space;
  index_array labels;
};

__device__ void flatten(Forest forest, int32_t vertices) {
  Grid::barrier();
  for (const int64_t vertex : grid_range(vertices))
    forest.point_to_root(vertex);
  Grid::barrier();
}

// The first edge needs no atomic. In a sorted row, the first, middle and last lie furthest apart.
__device__ void join_samples(Forest forest, const Adjacency &graph) {
  for (const int64_t position : grid_range(graph.rows)) {
    const auto vertex = static_cast<int32_t>(position);
    const EntryRange row = graph.row(vertex);
    forest.parents[vertex] =
        row.begin < row.end ? smaller(vertex, graph.column(row.begin)) : vertex;
  }
  flatten(forest, graph.rows);
  for (const int64_t position : grid_range(graph.rows)) {
    const auto vertex = static_cast<int32_t>(position);
    const EntryRange row = graph.row(vertex);
    if (row.begin == row.end)
      continue;
    const int32_t middle = graph.column(row.begin + (row.end - row.begin - 1) / 2);
    const int32_t last = graph.column(row.end - 1);
    forest.join(vertex, middle);
    forest.join(vertex, last);
  }
  flatten(forest, graph.rows);
}

// The commonest root among a sample of a flat forest, which is the same in every warp.
__device__ int32_t guess_giant(Forest forest, int32_t vertices) {
  const int32_t root = forest.parents[int64_t{vertices} * lane_index() / warp_lanes()];
  int64_t votes = 0;
  for (int lane = 0; lane < warp_lanes(); lane++)
    votes += shuffle(root, lane) == root ? 1 : 0;
  return static_cast<int32_t>(warp_max(votes << 32 | root));
}

// Joins all edges of the vertices that are not known to be in the giant tree.
__device__ __forceinline__ void join_rest(Forest forest, const Adjacency &graph, int32_t giant,
                                          const graph_space &space, Grid &grid) {
  const auto frontier_row = [&](int64_t position) {
    const auto vertex = static_cast<int32_t>(position);
    return forest.parents[vertex] == giant ? FrontierRow{} : FrontierRow{vertex, graph.row(vertex)};
  };
  Frontier rest = Frontier::in(space);
  const Slice vertices = Grid::slice(graph.rows, warp_lanes());
  const Prefix prefix = grid.sum(rest.measure(vertices.begin, vertices.end, frontier_row));
  rest.size = prefix.total;
  rest.place(vertices.begin, vertices.end, prefix.before, frontier_row);
  Grid::barrier();
  rest.for_each_edge(rest.slice(), [&](const Batch<Edge> &edges) {
    const auto targets = map_items([&](int item) { return graph.column(edges[item].entry); });
    const auto ones = map_items([&](int item) { return forest.parents[edges[item].label]; });
    const auto others = map_items([&](int item) { return forest.parents[targets[item]]; });
    for_each_item([&](int item) {
      if (edges[item].exists && ones[item] != others[item])
        forest.join(ones[item], others[item]);
    });
  });
  flatten(forest, graph.rows);
}

__global__ void LAUNCH_BOUNDS(MOST_BLOCK_THREADS, 1) label_components(const Components task) {
  Grid grid(task.space);
  const Adjacency &graph = task.directions[0];
  const Forest forest{task.space.pending};
  join_samples(forest, graph);
  int32_t giant = task.sees_both_ends ? guess_giant(forest, graph.rows) : no_vertex;
  for (int direction = 0; direction < task.direction_count; direction++) {
    // The same tree must be left out in both directions, though its root may have changed.
    giant = direction == 0 ? giant : forest.parents[giant];
    join_rest(forest, direction == 0 ? graph : task.directions[1], giant, task.space, grid);
  }
  for (const int64_t vertex : grid_range(graph.rows))
    store(task.labels, vertex, forest.parents[vertex] + graph.base);
}

} // namespace

EXTERN_C device_error launch_components(void *stream, const components_args *args) {
  const graph_data &graph = *args->graph;
  const bool sees_both_ends = args->is_symmetric || graph.backward.offsets != nullptr;
  return launch_grid(label_components, graph.space, false, stream,
                     Components{{Adjacency(graph.forward), Adjacency(graph.backward)},
                                sees_both_ends && !args->is_symmetric ? 2 : 1,
                                sees_both_ends,
                                graph.space,
                                {args->labels.data, args->labels.type}});
}

} // namespace rocspx
