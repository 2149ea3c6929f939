// What both kernels of breadth-first search share: the start, and a push.
#pragma once

#include "graph/sources.hpp"

namespace rocspx {

struct Search {
  explicit Search(const bfs_args &args)
      : forward(args.graph.forward), backward(args.graph.backward), space(args.graph.space),
        levels{args.levels.data, args.levels.type}, parents{args.parents.data, args.parents.type},
        sources(args.sources), last_level(args.last_level), direction(args.direction),
        tuning(args.tuning) {}

  __device__ int64_t words() const { return Bitmap::words_for(forward.rows); }

  __device__ void record(int32_t vertex, int32_t level, int32_t parent) const {
    store(levels, vertex, level);
    if (parents.data != nullptr)
      store(parents, vertex, parent + forward.base);
  }

  Adjacency forward;
  Adjacency backward;
  graph_space space;
  index_array levels;
  index_array parents;
  search_sources sources;
  int32_t last_level;
  rocspx_direction direction;
  bfs_tuning tuning;
};

// Queues level 0.
__device__ __forceinline__ void start_search(const Search &search, Bitmap visited,
                                             Queue<RowsOf> &queue) {
  for (const int64_t vertex : grid_range(search.forward.rows)) {
    store(search.levels, vertex, -1);
    if (search.parents.data != nullptr)
      store(search.parents, vertex, -1);
  }
  for (const int64_t word : grid_range(search.words()))
    visited.words[word] = 0;
  Grid::barrier();
  queue_sources(search.sources, search.forward, visited, queue,
                [&](int32_t source) { search.record(source, 0, source); });
}

// Visits and queues the wanted targets that no other thread gets to first.
template <typename IsWanted, typename ParentOf>
__device__ __forceinline__ void claim_targets(const Search &search, const Batch<int32_t> &targets,
                                              int32_t level, Bitmap visited, Queue<RowsOf> &queue,
                                              IsWanted is_wanted, ParentOf parent_of) {
  const auto words =
      map_items([&](int item) { return is_wanted(item) ? visited.add(targets[item]) : ~0U; });
  queue.make_room();
  for_each_item([&](int item) {
    const bool is_first = (words[item] & Bitmap::bit(targets[item])) == 0;
    if (is_first)
      search.record(targets[item], level, parent_of(item));
    queue.add(is_first, targets[item]);
  });
}

__device__ __forceinline__ void push_level(const Search &search, const Frontier &frontier,
                                           const Slice &slice, int32_t level, Bitmap visited,
                                           Queue<RowsOf> &queue) {
  frontier.for_each_edge(slice, [&](const Batch<Edge> &edges) {
    const auto targets =
        map_items([&](int item) { return search.forward.column(edges[item].entry); });
    const auto seen = map_items([&](int item) { return visited.has(targets[item]); });
    claim_targets(
        search, targets, level, visited, queue,
        [&](int item) { return edges[item].exists && !seen[item]; },
        [&](int item) { return edges[item].label; });
  });
}

} // namespace rocspx
