// Direction-optimising breadth-first search, after Beamer, Asanovic and Patterson (SC 2012). A
// level either pushes (top-down) along the frontier's edges, or pulls (bottom-up): each unvisited
// vertex searches its incoming edges for a visited vertex, and stops at the first.
#include "graph/sources.hpp"

namespace rocspx {
namespace {

// What a search knows about the level that it is about to leave.
struct Progress {
  int32_t level;
  int64_t edges;        // that leave it
  int64_t edges_before; // that left the level before
  int64_t edges_left;   // that leave the vertices not visited yet
  bool has_pulled;
};

struct Search {
  Adjacency forward;
  Adjacency backward;
  graph_space space;
  index_array levels;
  index_array parents;
  search_sources sources;
  int32_t last_level;
  rocspx_direction direction;
  bfs_tuning tuning;
  bool has_short_rows;

  __device__ int64_t words() const { return Bitmap::words_for(forward.rows); }

  __device__ void record(int32_t vertex, int32_t level, int32_t parent) const {
    store(levels, vertex, level);
    if (parents.data != nullptr)
      store(parents, vertex, parent + forward.base);
  }

  // A pull is cheap if most vertices soon find a parent. A frontier that grows fast is scattered
  // over the whole graph, so they do. One that does not, as on the web, borders on a small part of
  // it, and a pull reads nearly all of the edges that are left.
  __device__ bool should_pull(const Progress &now) const {
    constexpr int fast_growth = 4;
    if (direction != ROCSPX_EITHER_DIRECTION)
      return direction == ROCSPX_PULL;
    const bool is_large = now.has_pulled || now.edges > Grid::threads() * tuning.pull_edges;
    const bool is_scattered =
        now.edges > fast_growth * now.edges_before || 2 * now.edges > now.edges_left;
    return is_large && is_scattered &&
           now.edges * tuning.pull_fraction >
               now.edges_left + int64_t{forward.rows} * tuning.vertex_cost;
  }
};

__device__ void start(const Search &search, Bitmap visited) {
  for (const int64_t vertex : grid_range(search.forward.rows)) {
    store(search.levels, vertex, -1);
    if (search.parents.data != nullptr)
      store(search.parents, vertex, -1);
  }
  for (const int64_t word : grid_range(search.words()))
    visited.words[word] = 0;
  for (const int64_t stamp : grid_range(4))
    search.space.stamps[stamp] = 0;
}

// Visits and queues the wanted targets that no other thread gets to first.
template <typename IsWanted, typename ParentOf>
__device__ __forceinline__ void claim(const Search &search, const Batch<int32_t> &targets,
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

__device__ __forceinline__ void push(const Search &search, const Frontier &frontier,
                                     const Slice &slice, int32_t level, Bitmap visited,
                                     Queue<RowsOf> &queue) {
  frontier.for_each_edge(slice, [&](const Batch<Edge> &edges) {
    const auto targets =
        map_items([&](int item) { return search.forward.column(edges[item].entry); });
    const auto seen = map_items([&](int item) { return visited.has(targets[item]); });
    claim(
        search, targets, level, visited, queue,
        [&](int item) { return edges[item].exists && !seen[item]; },
        [&](int item) { return edges[item].label; });
  });
}

// A road network has thousands of levels, each of a few thousand vertices with few edges. Such a
// thin level's time goes to the dependent loads that deal its edges out to the warps. So each warp
// keeps the vertices that it finds, one to a lane, until some warp has more than it has lanes.
constexpr int longest_thin_row = 16;
constexpr int thin_grain = 8; // the edges that a warp starts with, which leaves it room to grow

__device__ bool is_thin(const Search &search, const Frontier &frontier) {
  return search.has_short_rows && frontier.edges() <= Grid::threads() / 2 &&
         frontier.edges() <= int64_t{frontier.rows()} * 2 * items_per_lane;
}

// The queue holds that level, all of it still staged. Returns the level that it holds in the end.
//
// A warp stamps a word with the level if it has vertices, and another if it has too many. The
// levels take turns with two pairs of words, so a fast warp does not overwrite what a slow one has
// to read.
__device__ __forceinline__ int32_t push_thin_levels(const Search &search, int32_t level,
                                                    Bitmap visited, Queue<RowsOf> &queue) {
  for (bool is_crowded = false; level < search.last_level; level++) {
    int32_t *stamps = search.space.stamps + level % 2 * 2;
    is_crowded = is_crowded || queue.staged() > warp_lanes();
    if (lane_index() == 0 && queue.staged() > 0)
      stamps[0] = level;
    if (lane_index() == 0 && is_crowded)
      stamps[1] = level;
    warp_barrier();
    const int32_t vertex = lane_index() < queue.staged() ? Grid::stage()[lane_index()] : no_vertex;
    EntryRange row = vertex != no_vertex ? search.forward.row(vertex) : EntryRange{0, 0};
    const auto next_targets = [&] {
      return map_items([&](int item) {
        return row.begin + item < row.end ? search.forward.column(row.begin + item) : no_vertex;
      });
    };
    Grid::barrier();
    const int32_t active_level = stamps[0];
    const int32_t crowded_level = stamps[1];
    Batch<int32_t> targets = next_targets();
    if (active_level != level || crowded_level == level)
      break;
    queue.drop_staged();
    while (any_lane(row.begin < row.end)) {
      is_crowded = is_crowded || queue.staged() > warp_lanes();
      claim(
          search, targets, level + 1, visited, queue,
          [&](int item) { return targets[item] != no_vertex; }, [&](int) { return vertex; });
      row.begin += items_per_lane;
      targets = next_targets();
    }
  }
  return level;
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
// Leaves the row at the entries that are still to be searched.
__device__ __forceinline__ int32_t find_parent(const Search &search, Bitmap visited,
                                               EntryRange &row) {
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
  row.begin += items_per_lane * warp_lanes();
  return parent;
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

// Leaves visited as it is, since other warps are reading it, and writes its successor to next.
// Returns the edges that leave the vertices that this warp found.
//
// Hubs with no parent near the start of their rows go to the queue. A web site's hubs have
// neighbouring numbers, and one warp would take a hundred times as long as the rest to search them.
__device__ __forceinline__ Counter pull(const Search &search, int32_t level, Bitmap visited,
                                        Bitmap next, Queue<RowsOf> &hubs) {
  Counter edges = 0;
  const auto copy_and_list_wanted = [&](int64_t word) {
    next.words[word] = visited.words[word];
    return search.space.enterable[word] & ~visited.words[word];
  };
  for_each_vertex(search, copy_and_list_wanted, [&](bool has_one, int32_t vertex) {
    const EntryRange leaving = search.forward.row(vertex);
    EntryRange entering = search.backward.row(vertex);
    entering.end = has_one ? entering.end : entering.begin;
    const int32_t parent = find_parent(search, visited, entering);
    hubs.make_room();
    hubs.add(parent == no_vertex && entering.begin < entering.end, vertex);
    if (parent == no_vertex)
      return;
    search.record(vertex, level, parent);
    next.add(vertex);
    edges += static_cast<Counter>(leaving.end - leaving.begin);
  });
  hubs.flush();
  return warp_sum(edges);
}

// The same for the hubs, whose entering edges all warps share.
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
                                              Bitmap next, Queue<RowsOf> &hubs, Grid &grid) {
  Counter edges = grid.sum(pull(search, level, visited, next, hubs)).total;
  if (const Frontier listed = hubs.take(); listed.edges() > 0)
    edges += grid.sum(pull_hubs(search, level, visited, next, listed)).total;
  return static_cast<int64_t>(edges);
}

__global__ void __launch_bounds__(MOST_BLOCK_THREADS) bfs(const Search search) {
  const graph_space &space = search.space;
  Grid grid(space);
  auto queue = frontier_queue(space, search.forward);
  // A pull needs no list of the frontier, so the hubs take its room.
  Queue<RowsOf> hubs(Frontier::in(space), search.forward.rows, space.counters + QUEUE_COUNTERS,
                     {search.backward});
  Bitmap visited{space.marks};
  Bitmap spare{space.marks + search.words()}; // after a pull: visited as it was before
  start(search, visited);
  Grid::barrier();
  queue_sources(search.sources, search.forward, visited, queue,
                [&](int32_t source) { search.record(source, 0, source); });
  Frontier frontier = queue.advance();

  Progress now = {0, frontier.edges(), 0, search.forward.nnz, false};
  while (now.edges > 0 && now.level < search.last_level) {
    now.edges_left -= now.edges;
    const bool pulls = search.should_pull(now);
    now.edges_before = now.edges;
    now.level++;
    if (pulls) {
      now.edges = pull_level(search, now.level, visited, spare, hubs, grid);
      const Bitmap before = visited;
      visited = spare;
      spare = before;
      now.has_pulled = true;
      continue;
    }
    if (now.has_pulled) {
      const auto newest = [&](int64_t word) { return visited.words[word] ^ spare.words[word]; };
      for_each_vertex(search, newest, [&](bool has_one, int32_t vertex) {
        queue.make_room();
        queue.add(has_one, vertex);
      });
      frontier = queue.advance();
      now.has_pulled = false;
    }
    const bool thin = is_thin(search, frontier);
    push(search, frontier, Grid::slice(frontier.edges(), thin ? thin_grain : warp_lanes()),
         now.level, visited, queue);
    if (thin)
      now.level = push_thin_levels(search, now.level, visited, queue);
    frontier = queue.advance();
    now.edges = frontier.edges();
  }
}

} // namespace

EXTERN_C device_error launch_bfs(void *stream, const bfs_args *args) {
  const graph_data &graph = args->graph;
  return launch_grid(bfs, graph.space, true, stream,
                     Search{Adjacency(graph.forward),
                            Adjacency(graph.backward),
                            graph.space,
                            {args->levels.data, args->levels.type},
                            {args->parents.data, args->parents.type},
                            args->sources,
                            args->last_level,
                            args->direction,
                            args->tuning,
                            graph.longest_row <= longest_thin_row});
}

} // namespace rocspx
