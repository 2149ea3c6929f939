// What the kernels that work on tiles share: a tile's place and segments, and delivering its sums.
#pragma once

#include "device/compensated.hpp"
#include "device/csr.hpp"
#include "device/memory.hpp"
#include "device/segments.hpp"
#include "spmv/product.hpp"
#include "spmv/tiles/launch.h"

namespace rocspx {

// A tile's entries have the positions begin up to end, counted from an aligned origin. A thread's
// items are the positions that it loads.
struct Tile : csr_tile {
  int64_t origin;
  int begin;
  int end;

  __device__ explicit Tile(const csr_tile &stored)
      : csr_tile(stored), origin(first_entry & -int64_t{TILE_ALIGNMENT}),
        begin(static_cast<int>(first_entry - origin)), end(begin + entries) {}

  // A thread's items are TILE_THREADS apart. Only the first can lie before the tile.
  __device__ static int position(int item) { return thread_index() + item * TILE_THREADS; }
  __device__ bool holds(int item) const {
    return reaches(item) && (item > 0 || thread_index() >= begin);
  }
  __device__ bool reaches(int item) const { return item * TILE_THREADS < end - thread_index(); }

  // Where the thread's first item is in an array of entries. Its others are then at constant
  // offsets, which saves each load the arithmetic of an address.
  template <typename Element>
  __device__ const Element *first_item(const Element *array) const {
    return array + origin + thread_index();
  }

  __device__ StridedRange<int64_t> thread_rows() const {
    return {first_row + thread_index(), first_row + rows, block_threads()};
  }
};

// Where rows end: the position after the last of row r is ends[r] - shift.
template <typename Offset>
struct RowEnds {
  const Offset *ends;
  Offset shift;

  __device__ uint16_t operator[](int row) const { return static_cast<uint16_t>(ends[row] - shift); }
};

template <typename Pattern, typename Offset = typename Pattern::Offset>
__device__ inline RowEnds<Offset> row_ends(const Pattern &pattern, const Tile &tile) {
  return {pattern.offsets + tile.first_row + 1, static_cast<Offset>(tile.origin + pattern.base)};
}

__device__ inline RowEnds<uint16_t> row_ends(const paged_pattern &paged, const Tile &tile) {
  return {paged.row_ends + tile.first_row, 0};
}

// Calls function(pattern, values, tag of the vectors' type).
template <typename Function>
device_error with_tiled_matrix(const tile_product_args &args, Function function) {
  return with_product_types(
      args.matrix.value_type, args.operands.y.type, [&](auto value, auto vector) {
        using Value = TypeOf<decltype(value)>;
        const StoredValues<Value> values(args.matrix.values, args.has_one_value);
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
  // Short rows are many, so a thread takes a batch of them whose loads do not wait for one another.
  static constexpr int batch = 4;
  static constexpr int batch_rows = batch * TILE_THREADS;

  uint16_t bounds[divide_up(capacity, batch_rows) * batch_rows + 1];

  // Every bound past the last row is the tile's end. The stores then need no test, and the compiler
  // cannot pair each with its load.
  template <typename Pattern>
  __device__ void fill(const Pattern &pattern, const Tile &tile) {
    auto source = row_ends(pattern, tile);
    using Offset = decltype(source.shift);
    const auto past_rows = static_cast<Offset>(tile.end + source.shift);
    source.ends += thread_index();
    uint16_t *target = bounds + 1 + thread_index();
#pragma unroll 1
    for (int left = tile.rows - thread_index(); left >= 0; left -= batch_rows) {
      Offset ends[batch];
#pragma unroll
      for (int item = 0; item < batch; item++)
        ends[item] = item * TILE_THREADS < left ? source.ends[item * TILE_THREADS] : past_rows;
#pragma unroll
      for (int item = 0; item < batch; item++)
        target[item * TILE_THREADS] = static_cast<uint16_t>(ends[item] - source.shift);
      source.ends += batch_rows;
      target += batch_rows;
    }
    if (thread_index() == 0)
      bounds[0] = static_cast<uint16_t>(tile.begin);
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

// Whether the segment is part of a row that tiles cut.
__device__ inline bool is_carried(const csr_tile &tile, int segment) {
  return segment == tile.rows || (segment == 0 && tile.carried_in > 0);
}

template <typename Sum>
__device__ inline void carry(const csr_tiles &tiles, const csr_tile &tile, int segment, int vector,
                             Sum sum) {
  const Carries<Sum> carries(tiles, vector);
  (segment == tile.rows ? carries.tails : carries.heads)[tile.number] = sum;
}

// Sends a segment's sum to y, or keeps it as a carry if its row is cut.
template <typename Vector, typename Sum>
__device__ __forceinline__ void deliver(const Product<Vector> &product, const csr_tiles &tiles,
                                        const csr_tile &tile, int segment, int vector, Sum sum) {
  if (is_carried(tile, segment))
    carry(tiles, tile, segment, vector, sum);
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
