// How a wide product is divided among blocks, and a block into groups of threads.
#pragma once

#include "device/launch.hpp"
#include "spmv/wide/launch.h"

namespace rocspx {

inline LaunchShape launch_shape_of(const wide_args &args) {
  return {args.layout.tiles.count * args.shape.slabs, args.shape.threads,
          static_cast<size_t>(args.shape.shared_bytes)};
}

__device__ inline bool has_slots(const row_layout &layout) {
  return layout.format >= ROWS_OF_ELL;
}

// A block's work. A tile's slabs are neighbours, so the last cache serves all but one of its reads.
// No kernel writes a finished plan's tiles, so this may come before wait_for_prior_kernel.
struct TileSlab {
  int64_t task;
  int first_vector;
  csr_tile tile;

  __device__ TileSlab(const row_layout &layout, const wide_shape &shape, int64_t block)
      : task(shape.slabs == 1 ? block : block / shape.slabs),
        first_vector(static_cast<int>(block - task * shape.slabs) * shape.slab_vectors),
        tile(has_slots(layout) ? tile_of_slots(layout) : layout.tiles.tiles[task]) {}

private:
  __device__ csr_tile tile_of_slots(const row_layout &layout) const {
    const int width = layout.tiles.longest_row;
    const int most_rows = divide_small(layout.tiles.capacity, width + 1);
    const int64_t first_row = task * most_rows;
    const auto rows = static_cast<int>(smaller<int64_t>(most_rows, layout.rows - first_row));
    return {first_row, 0, rows, rows * width, 0, 0};
  }
};

// Groups of any size, which need not lie within a warp.
struct ThreadGroups {
  int members;
  int count;
  int own;
  int member;

  __device__ explicit ThreadGroups(int size)
      : members(size), count(divide_small(block_threads(), size)),
        own(divide_small(thread_index(), size)), member(thread_index() - own * size) {}

  // False for the threads that are left over after the last whole group.
  __device__ bool has_own() const { return own < count; }
};

} // namespace rocspx
