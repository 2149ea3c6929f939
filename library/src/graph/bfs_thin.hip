// Breadth-first search of a graph whose rows are all short, such as a road network. It has
// thousands of levels, each of a few thousand vertices. Such a thin level's time goes to the
// dependent loads that deal its edges out to the warps. So each warp keeps the vertices that it
// finds, one to a lane, until some warp has more than it has lanes.
#include "graph/bfs.hpp"

namespace rocspx {
namespace {

// Half of the most, which shortens a barrier and leaves registers to spare.
constexpr int thin_block_threads = MOST_BLOCK_THREADS / 2;

// The edges that a warp starts with, which leaves it room to grow.
constexpr int thin_grain = 8;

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
      claim_targets(
          search, targets, level + 1, visited, queue,
          [&](int item) { return targets[item] != no_vertex; }, [&](int) { return vertex; });
      row.begin += items_per_lane;
      targets = next_targets();
    }
  }
  return level;
}

__global__ void LAUNCH_BOUNDS(thin_block_threads, 1) bfs_thin(const Search search) {
  auto queue = frontier_queue(search.space, search.forward);
  const Bitmap visited{search.space.marks};
  for (const int64_t stamp : grid_range(THIN_STAMPS))
    search.space.stamps[stamp] = 0;
  start_search(search, visited, queue);
  for (int32_t level = 0; level < search.last_level;) {
    const Frontier frontier = queue.advance();
    if (frontier.edges() == 0)
      return;
    // Then no warp has more edges than lanes, and all that it finds stays staged.
    const bool is_thin = frontier.edges() <= Grid::threads();
    push_level(search, frontier, Grid::slice(frontier.edges(), is_thin ? thin_grain : warp_lanes()),
               ++level, visited, queue);
    if (is_thin)
      level = push_thin_levels(search, level, visited, queue);
  }
}

} // namespace

EXTERN_C device_error launch_thin_bfs(void *stream, const bfs_args *args) {
  return launch_grid(bfs_thin, with_at_most_threads(args->graph.space, thin_block_threads), true,
                     stream, Search(*args));
}

} // namespace rocspx
