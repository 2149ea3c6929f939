// Direction-optimising breadth-first search, after Beamer, Asanovic and Patterson (SC 2012). A
// level either pushes (top-down) along the frontier's edges, or pulls (bottom-up): each unvisited
// vertex searches its incoming edges for a visited vertex, and stops at the first.
#include "graph/bfs.hpp"

namespace rocspx {
namespace {

// What a search knows about the level that it is about to leave.
struct Progress {
  // At the next level, which that many edges leave.
  __device__ void arrive(int64_t leaving) {
    *this = {level + 1, leaving, edges, edges_left - leaving};
  }
  __device__ bool is_last(const Search &search) const {
    return edges == 0 || level == search.last_level;
  }

  int32_t level;
  int64_t edges;        // that leave it
  int64_t edges_before; // that left the level before
  int64_t edges_left;   // that leave the vertices not visited yet
};

// A pull is cheap if most vertices soon find a parent. A frontier that grows fast is scattered
// over the whole graph, so they do. One that does not, as on the web, borders on a small part of
// it, and a pull reads nearly all of the edges that are left.
__device__ bool should_pull(const Search &search, const Progress &now, bool is_pulling) {
  constexpr int fast_growth = 4;
  if (search.direction != ROCSPX_EITHER_DIRECTION)
    return search.direction == ROCSPX_PULL;
  const bool is_large = is_pulling || now.edges > Grid::threads() * search.tuning.pull_edges;
  const bool is_scattered =
      now.edges > fast_growth * now.edges_before || 2 * now.edges > now.edges_left;
  return is_large && is_scattered &&
         now.edges * search.tuning.pull_fraction >
             now.edges_left + int64_t{search.forward.rows} * search.tuning.vertex_cost;
}

// A visited vertex among one batch of entries, or no_vertex. The range is not empty.
__device__ __forceinline__ int32_t probe(const Adjacency &backward, Bitmap visited, int64_t first,
                                         int stride, int64_t end) {
  const auto sources = map_items(
      [&](int item) { return backward.column(smaller<int64_t>(first + item * stride, end - 1)); });
  const auto seen = map_items([&](int item) { return visited.has(sources[item]); });
  int32_t found = no_vertex;
  for_each_item([&](int item) { found = seen[item] ? sources[item] : found; });
  return found;
}

// Each lane searches the start of its own row, and the whole warp one batch more of a long one. Any
// visited vertex in the row is on the frontier, or the row's own vertex would have been visited.
__device__ __forceinline__ int32_t find_parent(const Search &search, Bitmap visited,
                                               EntryRange row) {
  const Adjacency &backward = search.backward;
  int32_t parent = no_vertex;
  const int64_t own_end = smaller<int64_t>(row.end, row.begin + search.tuning.entries_per_lane);
  for (; parent == no_vertex && row.begin < own_end; row.begin += items_per_lane)
    parent = probe(backward, visited, row.begin, 1, row.end);

  for (LaneMask owners = ballot(parent == no_vertex && row.begin < row.end); owners != 0;
       owners &= owners - 1) {
    const int owner = lowest_bit(owners);
    const EntryRange rest = shuffle(row, owner);
    const int32_t found =
        warp_max(probe(backward, visited, rest.begin + lane_index(), warp_lanes(), rest.end));
    parent = lane_index() == owner ? found : parent;
  }
  return parent;
}

// Whether find_parent may leave some of the row.
__device__ bool is_hub(const Search &search, EntryRange row) {
  return row.end - row.begin > search.tuning.entries_per_lane + items_per_lane * warp_lanes();
}

// Calls visit(has_one, vertex) in all lanes, for the set bits of word_at(k) over the whole bitmap.
template <typename WordAt, typename Visit>
__device__ __forceinline__ void for_each_vertex(const Search &search, WordAt word_at, Visit visit) {
  const Slice slice = Grid::slice(search.words(), 1);
  for (int64_t first = slice.begin; first < slice.end; first += warp_lanes()) {
    const uint32_t word = first + lane_index() < slice.end ? word_at(first + lane_index()) : 0;
    warp_barrier();
    for_each_set_bit(word, [&](bool has_one, int place, int /*rank*/) {
      visit(has_one, static_cast<int32_t>(first * WORD_BITS + place));
    });
  }
}

// One sum over the grid carries two counts: edges, and below them the warps that have left a hub.
constexpr int hub_count_bits = 16;

// Leaves visited as it is, since other warps are reading it, and writes its successor to next.
// Returns the edges that leave the vertices that this warp found, and whether it left a hub.
__device__ __forceinline__ Counter pull(const Search &search, int32_t level, Bitmap visited,
                                        Bitmap next) {
  Counter edges = 0;
  bool has_left_hub = false;
  const auto copy_and_list_wanted = [&](int64_t word) {
    next.words[word] = visited.words[word];
    return search.space.enterable[word] & ~visited.words[word];
  };
  for_each_vertex(search, copy_and_list_wanted, [&](bool has_one, int32_t vertex) {
    const EntryRange leaving = search.forward.row(vertex);
    const EntryRange entering = search.backward.row(vertex);
    const bool is_long = has_one && is_hub(search, entering);
    const int32_t parent = find_parent(search, visited, has_one ? entering : EntryRange{0, 0});
    has_left_hub = has_left_hub || (is_long && parent == no_vertex);
    if (parent == no_vertex)
      return;
    search.record(vertex, level, parent);
    next.add(vertex);
    edges += static_cast<Counter>(leaving.end - leaving.begin);
  });
  return warp_sum(edges) << hub_count_bits | (any_lane(has_left_hub) ? 1 : 0);
}

// The same for the hubs that are left, whose entering edges all warps share. A web site's hubs have
// neighbouring numbers, so one warp would otherwise search them all while the others wait.
__device__ __forceinline__ Counter pull_hubs(const Search &search, int32_t level, Bitmap visited,
                                             Bitmap next, const Frontier &hubs) {
  Counter leaving_edges = 0;
  hubs.for_each_edge(hubs.slice(), [&](const Batch<Edge> &edges) {
    const auto sources =
        map_items([&](int item) { return search.backward.column(edges[item].entry); });
    const auto seen = map_items([&](int item) { return visited.has(sources[item]); });
    for_each_item([&](int item) {
      const int32_t hub = edges[item].label;
      if (!seen[item] || next.has(hub) || (next.add(hub) & Bitmap::bit(hub)) != 0)
        return;
      search.record(hub, level, sources[item]);
      const EntryRange leaving = search.forward.row(hub);
      leaving_edges += static_cast<Counter>(leaving.end - leaving.begin);
    });
  });
  return warp_sum(leaving_edges);
}

// Returns the edges that leave the new level. Ends with a barrier.
__device__ __forceinline__ int64_t pull_level(const Search &search, int32_t level, Bitmap visited,
                                              Bitmap next, Grid &grid) {
  const graph_space &space = search.space;
  // A pull needs no list of the frontier, so the hubs take its room.
  Queue<RowsOf> hubs(Frontier::in(space), search.forward.rows, space.counters + QUEUE_COUNTERS,
                     {search.backward});
  const Counter counts = grid.sum(pull(search, level, visited, next)).total;
  Counter edges = counts >> hub_count_bits;
  if (counts != edges << hub_count_bits) {
    const auto unvisited = [&](int64_t word) { return space.enterable[word] & ~next.words[word]; };
    for_each_vertex(search, unvisited, [&](bool has_one, int32_t vertex) {
      hubs.make_room();
      hubs.add(has_one && is_hub(search, search.backward.row(vertex)), vertex);
    });
    edges += grid.sum(pull_hubs(search, level, visited, next, hubs.advance())).total;
  }
  return static_cast<int64_t>(edges);
}

// Pulls for one level or more, and queues the last. Returns whether the search goes on.
__device__ __forceinline__ bool pull_levels(const Search &search, Progress &now, Bitmap &visited,
                                            Queue<RowsOf> &queue) {
  Grid grid(search.space);
  uint32_t *const marks = search.space.marks;
  const auto other = [&] {
    return Bitmap{visited.words == marks ? marks + search.words() : marks};
  };
  do {
    now.arrive(pull_level(search, now.level + 1, visited, other(), grid));
    visited = other();
    if (now.is_last(search))
      return false;
  } while (should_pull(search, now, true));

  const auto newest = [&](int64_t word) { return visited.words[word] ^ other().words[word]; };
  for_each_vertex(search, newest, [&](bool has_one, int32_t vertex) {
    queue.make_room();
    queue.add(has_one, vertex);
  });
  return true;
}

__global__ void __launch_bounds__(search_block_threads) bfs(const Search search) {
  const graph_space &space = search.space;
  auto queue = frontier_queue(space, search.forward);
  Bitmap visited{space.marks};
  start_search(search, visited, queue);
  Progress now = {-1, 0, 0, search.forward.nnz};
  for (bool has_pulled = false;;) {
    const Frontier frontier = queue.advance();
    if (!has_pulled)
      now.arrive(frontier.edges());
    if (now.is_last(search))
      return;
    has_pulled = !has_pulled && should_pull(search, now, false);
    if (!has_pulled)
      push_level(search, frontier, frontier.slice(), now.level + 1, visited, queue);
    else if (!pull_levels(search, now, visited, queue))
      return;
  }
}

} // namespace

EXTERN_C device_error launch_bfs(void *stream, const bfs_args *args) {
  return launch_grid(bfs, with_at_most_threads(args->graph.space, search_block_threads), true,
                     stream, Search(*args));
}

} // namespace rocspx
