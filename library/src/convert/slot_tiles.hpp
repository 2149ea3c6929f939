// From CSR to a layout of slots. In CSR a row's entries are neighbours; in ELL and DIA, the same
// slot of neighbouring rows. So a block reads a tile of rows and slots along its rows, turns it in
// shared memory, and writes it along its slots. Both sides coalesce, however long the rows are.
#pragma once

#include "device/csr.hpp"
#include "device/launch.hpp"

namespace rocspx {

// Eight loads a thread in flight, and within 48 KiB for the widest types.
constexpr int slot_tile_turns = 8;
constexpr int slot_tile_capacity = slot_tile_turns * default_block_threads;

struct SlotTiling {
  // A tile's rows come in multiples of this, so that its writes fill whole cache lines.
  static constexpr int row_step = 32;
  static constexpr int most_slots = slot_tile_capacity / row_step - 1;

  int64_t rows;
  int64_t width;
  int64_t stride;
  int64_t tiles_across;
  unsigned tile_slots;
  unsigned pitch; // odd, so that the same slot of neighbouring rows falls in different banks
  unsigned tile_rows;

  // The width is not zero.
  explicit SlotTiling(const rocspx_matrix_desc &result)
      : rows(result.rows), width(result.width), stride(result.stride),
        tiles_across(divide_up<int64_t>(width, most_slots)),
        tile_slots(static_cast<unsigned>(divide_up(width, tiles_across))), pitch(tile_slots | 1),
        tile_rows(slot_tile_capacity / pitch / row_step * row_step) {}

  __host__ __device__ int64_t count() const {
    return divide_up<int64_t>(rows, tile_rows) * tiles_across;
  }

  LaunchShape shape(size_t shared_bytes) const {
    return {count(), default_block_threads, shared_bytes};
  }
};

class SlotTile {
public:
  // A row and a slot of the result, both counted from the tile's corner.
  struct Cell {
    unsigned row;
    unsigned slot;
    bool exists;
  };

  __device__ SlotTile(const SlotTiling &tiling, int64_t number) : tiling_(tiling) {
    const int64_t down = tiling.tiles_across == 1 ? number : number / tiling.tiles_across;
    first_row = down * tiling.tile_rows;
    first_slot = (number - down * tiling.tiles_across) * tiling.tile_slots;
    rows_ = static_cast<unsigned>(smaller<int64_t>(tiling.rows - first_row, tiling.tile_rows));
    slots_ = static_cast<unsigned>(smaller<int64_t>(tiling.width - first_slot, tiling.tile_slots));
  }

  // Where in shared memory a thread puts what it reads in a turn.
  __device__ static unsigned place(int turn) {
    return turn * default_block_threads + thread_index();
  }

  __device__ Cell cell_to_read(int turn) const {
    return cell(place(turn) / tiling_.pitch, place(turn) % tiling_.pitch);
  }

  // Calls write(place in shared memory, position in the result) between two barriers.
  template <typename Write>
  __device__ __forceinline__ void write_out(Write write) const {
    __syncthreads();
    const int64_t corner = first_slot * tiling_.stride + first_row;
#pragma unroll
    for (int turn = 0; turn < slot_tile_turns; turn++) {
      const Cell own = cell(place(turn) % tiling_.tile_rows, place(turn) / tiling_.tile_rows);
      if (own.exists)
        write(own.row * tiling_.pitch + own.slot, corner + own.slot * tiling_.stride + own.row);
    }
    __syncthreads();
  }

  int64_t first_row;
  int64_t first_slot;

private:
  __device__ Cell cell(unsigned row, unsigned slot) const {
    return {row, slot, row < rows_ && slot < slots_};
  }

  const SlotTiling &tiling_;
  unsigned rows_;
  unsigned slots_;
};

// For each of a thread's cells, the entry of that row whose number is the slot's. All are loaded
// before any is used, so that the loads are in flight together. The matrix has an entry.
template <typename Matrix>
struct NumberedEntries {
  using Offset = typename Matrix::Offset;

  bool found[slot_tile_turns];
  typename Matrix::Index columns[slot_tile_turns]; // with the matrix's base
  typename Matrix::Value values[slot_tile_turns];

  __device__ __forceinline__ NumberedEntries(const Matrix &matrix, const SlotTile &tile) {
    const Offset *offsets = matrix.offsets + tile.first_row;
    Offset entries[slot_tile_turns];
#pragma unroll
    for (int turn = 0; turn < slot_tile_turns; turn++) {
      const SlotTile::Cell cell = tile.cell_to_read(turn);
      const unsigned row = cell.exists ? cell.row : 0;
      const Offset begin = offsets[row];
      const int64_t slot = tile.first_slot + cell.slot;
      found[turn] = (slot < offsets[row + 1] - begin) & cell.exists;
      entries[turn] = static_cast<Offset>(found[turn] ? begin - matrix.base + slot : 0);
    }
#pragma unroll
    for (int turn = 0; turn < slot_tile_turns; turn++) {
      columns[turn] = matrix.columns[entries[turn]];
      values[turn] = matrix.values[entries[turn]];
    }
  }
};

} // namespace rocspx
