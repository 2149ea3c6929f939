// What the kernels that work on tiles share: a tile's place and segments, and delivering its sums.
#pragma once

#include "device/compensated.hpp"
#include "device/csr.hpp"
#include "device/memory.hpp"
#include "device/segments.hpp"
#include "spmv/product.hpp"

namespace rocspx {

// A tile's entries fill slots begin up to end, counted from an aligned origin.
struct Tile : csr_tile {
  int64_t origin;
  int begin;
  int end;

  __device__ explicit Tile(const csr_tile &stored)
      : csr_tile(stored), origin(first_entry & -int64_t{TILE_ALIGNMENT}),
        begin(static_cast<int>(first_entry - origin)), end(begin + entries) {}

  // For a thread's slots, which are TILE_THREADS apart. Only the first can lie before the tile.
  __device__ static int slot(int turn) { return thread_index() + turn * TILE_THREADS; }
  __device__ bool holds(int turn) const {
    return slot(turn) < end && (turn > 0 || slot(turn) >= begin);
  }

  __device__ StridedRange<int64_t> thread_rows() const {
    return {first_row + thread_index(), first_row + rows, block_threads()};
  }
};

// The slot after a row's last.
template <typename Pattern>
__device__ inline int row_end_slot(const Pattern &pattern, const Tile &tile, int row) {
  return static_cast<int>(pattern.row_end(tile.first_row + row) - tile.origin);
}

__device__ inline int row_end_slot(const paged_pattern &paged, const Tile &tile, int row) {
  return load_once(paged.row_ends + tile.first_row + row);
}

// Calls function(pattern, values, tag of the vectors' type).
template <typename Function>
device_error with_tiled_matrix(const tile_product_args &args, Function function) {
  return with_product_types(
      args.matrix.value_type, args.operands.y.type, [&](auto value, auto vector) {
        const auto *values = static_cast<const TypeOf<decltype(value)> *>(args.matrix.values);
        if (args.paged.code_pairs != nullptr)
          return function(args.paged, values, vector);
        return with_csr_pattern(args.matrix,
                                [&](auto pattern) { return function(pattern, values, vector); });
      });
}

// Calls function(tag of the kind of sum).
template <typename Vector, typename Function>
device_error with_sum_type(const csr_tiles &tiles, Function function) {
  return tiles.compensated ? function(TypeTag<Compensated<Vector>>{}) : function(TypeTag<Vector>{});
}

// A tile's segments, in shared memory: one for each row that ends in it, then the start of the row
// that does not, which may be empty.
template <int capacity>
struct TileSegments {
  uint16_t bounds[capacity + 2];

  template <typename Pattern>
  __device__ void fill(const Pattern &pattern, const Tile &tile) {
    // Short rows are many, and their loads should not wait for one another.
    constexpr int batch = 4;
#pragma unroll 1
    for (int first = thread_index(); first < tile.rows; first += batch * TILE_THREADS) {
      int ends[batch] = {};
#pragma unroll
      for (int turn = 0; turn < batch; turn++)
        if (first + turn * TILE_THREADS < tile.rows)
          ends[turn] = row_end_slot(pattern, tile, first + turn * TILE_THREADS);
#pragma unroll
      for (int turn = 0; turn < batch; turn++)
        if (first + turn * TILE_THREADS < tile.rows)
          bounds[first + turn * TILE_THREADS + 1] = static_cast<uint16_t>(ends[turn]);
    }
    if (thread_index() == 0) {
      bounds[0] = static_cast<uint16_t>(tile.begin);
      bounds[tile.rows + 1] = static_cast<uint16_t>(tile.end);
    }
  }

  __device__ Segment operator[](int index) const {
    return {bounds[index], bounds[index + 1]};
  }
};

// For each vector: every tile's last, unfinished sum, and then every tile's first sum.
template <typename Sum>
struct Carries {
  Sum *tails;
  Sum *heads;

  __device__ Carries(const csr_tiles &tiles, int vector)
      : tails(static_cast<Sum *>(tiles.carries) + 2 * vector * tiles.count),
        heads(tails + tiles.count) {}
};

__device__ inline int count_segments(const csr_tiles &tiles, const csr_tile &tile) {
  return tile.rows + (tiles.carries != nullptr ? 1 : 0);
}

// Sends a segment's sum to y, or keeps it as a carry if its row is cut.
template <typename Vector, typename Sum>
__device__ __forceinline__ void deliver(const Product<Vector> &product, const csr_tiles &tiles,
                                        const csr_tile &tile, int segment, int vector, Sum sum) {
  if (segment == tile.rows)
    Carries<Sum>(tiles, vector).tails[tile.number] = sum;
  else if (segment == 0 && tile.carried_in > 0)
    Carries<Sum>(tiles, vector).heads[tile.number] = sum;
  else
    product.of_vector(vector).finish_row(tile.first_row + segment, rounded(sum));
}

// Sums one vector's terms by segment and delivers them. The whole block calls this.
template <typename Vector, typename Segments>
__device__ __forceinline__ void sum_tile(const Product<Vector> &product, const csr_tiles &tiles,
                                         const csr_tile &tile, const Vector *terms,
                                         const Segments &segments, int threads) {
  const int count = count_segments(tiles, tile);
  const auto sum_with = [&](LaneGroups groups) {
    const int workers = whole_warps(count << groups.log2_members);
#pragma unroll 1
    for (int worker = thread_index(); worker < workers; worker += threads) {
      const int index = worker >> groups.log2_members;
      const Vector sum =
          sum_array_segment(terms, index < count ? segments[index] : Segment{}, groups);
      if (index < count && groups.member() == 0)
        deliver(product, tiles, tile, index, 0, sum);
    }
  };
  // Short rows are bound by instructions, so a lane a row gets code of its own, free of groups.
  if (2 * count > threads)
    sum_with(LaneGroups{0});
  else
    sum_with(groups_for(count, threads));
}

} // namespace rocspx
