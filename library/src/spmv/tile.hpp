// What the kernels that work on tiles share: reading a tile, and delivering its sums.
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

// A reader takes a column in two steps, code and then column, so that a thread can have all the
// loads of each step in flight together. The idle code gives a column that is safe to read.

template <typename Pattern>
struct CsrReader {
  using Code = typename Pattern::Index;
  using Column = typename Pattern::Index;

  const Pattern &pattern;
  const Tile &tile;

  __device__ Code idle_code() const { return pattern.base; }
  __device__ Code code(int slot) const { return load_once(pattern.columns + tile.origin + slot); }
  __device__ Column column(Code code) const { return code - pattern.base; }
  __device__ int row_end(int row) const {
    return static_cast<int>(pattern.row_end(tile.first_row + row) - tile.origin);
  }
};

struct PagedReader {
  using Code = uint32_t;
  using Column = int32_t;

  const uint16_t *codes;
  const uint16_t *row_ends;
  const int32_t *pages;

  __device__ Code idle_code() const { return 0; }
  __device__ Code code(int slot) const { return load_once(codes + slot); }
  __device__ Column column(Code code) const {
    return pages[code >> PAGE_BITS] | static_cast<Column>(code & ((1 << PAGE_BITS) - 1));
  }
  __device__ int row_end(int row) const { return load_once(row_ends + row); }
};

template <typename Pattern>
__device__ inline CsrReader<Pattern> read_tile(const Pattern &pattern, const Tile &tile,
                                               int64_t /*task*/) {
  return {pattern, tile};
}

__device__ inline PagedReader read_tile(const paged_pattern &paged, const Tile &tile,
                                        int64_t task) {
  return {paged.codes + tile.origin, paged.row_ends + tile.first_row,
          paged.pages + paged.page_starts[task]};
}

template <typename Pattern>
using ReaderOf = decltype(read_tile(std::declval<Pattern>(), std::declval<Tile>(), 0));

// Calls function(pattern, values, tag of the vectors' type).
template <typename Function>
device_error with_tiled_matrix(const tile_product_args &args, Function function) {
  return with_product_types(
      args.matrix.value_type, args.operands.y.type, [&](auto value, auto vector) {
        const auto *values = static_cast<const TypeOf<decltype(value)> *>(args.matrix.values);
        if (args.paged.codes != nullptr)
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

  template <typename Reader>
  __device__ void fill(const Reader &reader, const Tile &tile) {
    // Short rows are many, and their loads should not wait for one another.
    constexpr int batch = 4;
    for (int first = thread_index(); first < tile.rows; first += batch * TILE_THREADS) {
      int ends[batch] = {};
#pragma unroll
      for (int turn = 0; turn < batch; turn++)
        if (first + turn * TILE_THREADS < tile.rows)
          ends[turn] = reader.row_end(first + turn * TILE_THREADS);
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
