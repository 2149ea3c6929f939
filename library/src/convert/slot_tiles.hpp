// From CSR to a layout of slots. In CSR a row's entries are neighbours; in ELL and DIA, the same
// slot of neighbouring rows. So a block reads a tile of rows and slots along its rows into shared
// memory, and writes it out along its slots. Both sides coalesce, however long the rows are.
#pragma once

#include "device/row_walk.hpp"

namespace rocspx {

template <typename Matrix>
using SlotTileMemory = RowWalkMemory<typename Matrix::Index, typename Matrix::Value>;

struct SlotTiling {
  static constexpr int capacity = RowWalkMemory<int>::capacity;
  // With fewer, a tile's writes would not fill whole cache lines.
  static constexpr int log2_fewest_rows = 5;
  static constexpr int most_slots = (capacity >> log2_fewest_rows) - 1;

  int64_t width;
  int64_t stride;
  int64_t tiles_across;
  int tile_slots;
  int log2_rows = log2_fewest_rows;
  // 0 if a tile is one run of CSR, copied as it lies. Otherwise its rows are copied one by one,
  // this far apart. That is for parts of rows, and for rows that would all start in the same few
  // banks.
  int pitch;

  // The width is not zero, and no row is longer.
  explicit SlotTiling(const rocspx_matrix_desc &result)
      : width(result.width), stride(result.stride),
        tiles_across(divide_up<int64_t>(width, most_slots)),
        tile_slots(static_cast<int>(divide_up(width, tiles_across))),
        pitch(tiles_across > 1 || width % 16 == 0 ? tile_slots | 1 : 0) {
    while (2 << log2_rows <= smaller(capacity / larger(tile_slots, pitch), default_block_threads))
      log2_rows++;
  }

  template <typename Matrix>
  LaunchShape shape(const Matrix &matrix) const {
    return {divide_up<int64_t>(matrix.rows, 1 << log2_rows) * tiles_across, default_block_threads,
            sizeof(SlotTileMemory<Matrix>)};
  }
};

// A thread's part of a tile: some slots of one row. The whole block makes this.
template <typename Matrix>
class SlotTile {
public:
  __device__ __forceinline__ SlotTile(const Matrix &matrix, const SlotTiling &tiling,
                                      int64_t number)
      : tiling_(tiling), memory_(shared_memory<SlotTileMemory<Matrix>>()) {
    const int64_t down = tiling.tiles_across == 1 ? number : number / tiling.tiles_across;
    const int64_t first_row = down << tiling.log2_rows;
    const int rows =
        static_cast<int>(smaller<int64_t>(matrix.rows - first_row, 1 << tiling.log2_rows));
    const int own_row = thread_index() & ((1 << tiling.log2_rows) - 1);
    row = first_row + own_row;
    first_slot = (number - down * tiling.tiles_across) * tiling.tile_slots;
    slots_ = own_row < rows ? clamped(tiling.width - first_slot) : 0;

    const Offset *offsets = matrix.offsets + first_row;
    const Offset begin = offsets[smaller(own_row, rows)];
    const Offset end = offsets[smaller(own_row + 1, rows)];
    if (tiling.pitch == 0) {
      copy_run(matrix, offsets[0] - matrix.base, static_cast<int>(offsets[rows] - offsets[0]));
      place_ = static_cast<int>(begin - offsets[0]);
    } else {
      copy_rows(matrix, offsets, rows);
      place_ = own_row * tiling.pitch;
    }
    entries_ = clamped(end - begin - first_slot);
    __syncthreads();
  }

  // The row's entry whose number is the slot's, with its column in the matrix's base.
  struct Entry {
    bool exists;
    typename Matrix::Index column;
    typename Matrix::Value value;
  };

  // Calls write(slot counted from first_slot, its position in the result, Entry).
  template <typename Write>
  __device__ __forceinline__ void for_each_slot(Write write) const {
    const int step = default_block_threads >> tiling_.log2_rows;
    const int64_t jump = step * tiling_.stride;
    int slot = thread_index() >> tiling_.log2_rows;
    int64_t position = (first_slot + slot) * tiling_.stride + row;
#pragma unroll 1
    for (; slot < slots_; slot += step, position += jump)
      write(slot, position,
            slot < entries_
                ? Entry{true, memory_->columns[place_ + slot], memory_->values[place_ + slot]}
                : Entry{});
  }

  int64_t row;
  int64_t first_slot;

private:
  using Offset = typename Matrix::Offset;

  __device__ int clamped(int64_t count) const {
    return static_cast<int>(larger<int64_t>(smaller<int64_t>(count, tiling_.tile_slots), 0));
  }

  __device__ __forceinline__ void copy_run(const Matrix &matrix, Offset first, int count) {
    const ChunkPart columns(matrix.columns, first, count);
    const ChunkPart values(matrix.values, first, count);
    columns.store(memory_->columns);
    values.store(memory_->values);
  }

  __device__ __forceinline__ void copy_rows(const Matrix &matrix, const Offset *offsets, int rows) {
#pragma unroll 2
    for (const int place : thread_range(rows * tiling_.pitch)) {
      const int own_row = place / tiling_.pitch;
      const int64_t entry = offsets[own_row] + first_slot + place % tiling_.pitch;
      if (entry < offsets[own_row + 1]) {
        memory_->columns[place] = matrix.columns[entry - matrix.base];
        memory_->values[place] = matrix.values[entry - matrix.base];
      }
    }
  }

  const SlotTiling &tiling_;
  SlotTileMemory<Matrix> *memory_;
  int slots_;
  int entries_;
  int place_; // of the row in shared memory
};

} // namespace rocspx
