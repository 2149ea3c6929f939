#include "convert/launch.h"

#include "convert/slot_tiles.hpp"
#include "device/row_walk.hpp"

namespace rocspx {
namespace {

template <typename Pattern>
__device__ inline uint64_t diagonal_number(const Pattern &pattern, int64_t row, int64_t column) {
  return column - row + pattern.rows - 1;
}

// The count of diagonals with entries that come before this one.
__device__ inline int64_t rank_of(const csr_to_dia_args &args, uint64_t diagonal) {
  const uint64_t word = diagonal / DIAGONALS_PER_WORD;
  const uint32_t earlier = (1U << diagonal % DIAGONALS_PER_WORD) - 1;
  return args.ranks[word] + __popcll(args.bitmap[word] & earlier);
}

// A mark is a byte, which takes a plain store. With bits, every thread of the first blocks would
// queue for an atomic on the same few words.
template <typename Pattern>
__global__ void mark_diagonals(Pattern pattern, uint8_t *marks, dia_findings *findings) {
  for (const int64_t first_row : row_batches(pattern.rows)) {
    uint8_t *row_marks =
        marks + diagonal_number(pattern, smaller(first_row + thread_index(), pattern.rows - 1), 0);
    int64_t previous = -1;
    bool ascends = true;
    walk_rows(pattern, first_row, [&](int64_t column) {
      if (column < 0 || column >= pattern.cols)
        findings->bad_column = 1;
      else if (row_marks[column] == 0)
        row_marks[column] = 1;
      ascends &= column > previous;
      previous = column;
    });
    if (!ascends)
      findings->unsorted = 1;
  }
}

__global__ void count_diagonals(csr_to_dia_args args) {
  using Marks = Packet<uint8_t, DIAGONALS_PER_WORD / 2>;
  for (const int64_t word : grid_range(args.words)) {
    const Marks *halves = reinterpret_cast<const Marks *>(args.marks) + 2 * word;
    const Marks low = halves[0];
    const Marks high = halves[1];
    uint32_t bits = 0;
#pragma unroll
    for (int bit = 0; bit < DIAGONALS_PER_WORD / 2; bit++)
      bits |= (low.elements[bit] | uint32_t{high.elements[bit]} << DIAGONALS_PER_WORD / 2) << bit;
    args.bitmap[word] = bits;
    args.ranks[word] = __popcll(bits);
  }
}

__global__ void list_diagonals(csr_to_dia_args args) {
  const index_array diagonals = {writable<void>(args.result.diagonals), args.result.index_type};
  for (const int64_t word : grid_range(args.words)) {
    int64_t rank = args.bitmap[word] != 0 ? args.ranks[word] : 0;
    for (uint32_t bits = args.bitmap[word]; bits != 0; bits &= bits - 1)
      store(diagonals, rank++, word * DIAGONALS_PER_WORD + __ffsll(bits) - args.matrix.rows);
  }
}

// By a binary search of a sorted row. Zero if the row has no such column.
template <typename Matrix>
__device__ inline auto value_at(const Matrix &matrix, int64_t row, int64_t column) {
  using Offset = typename Matrix::Offset;
  const Offset begin = matrix.row_begin(row);
  const Offset length = matrix.row_end(row) - begin;
  const Offset place =
      first_where(length, [&](Offset tried) { return matrix.column(begin + tried) >= column; });
  const bool found = place < length && matrix.column(begin + place) == column;
  return found ? matrix.values[begin + place] : typename Matrix::Value{};
}

// Most rows of a matrix that suits DIA have every diagonal, so that entry d belongs in slot d. Only
// the slots for which that guess fails are searched for.
template <typename Matrix>
__global__ void __launch_bounds__(default_block_threads)
    copy_to_dia(Matrix matrix, SlotTiling tiling, rocspx_matrix_desc dia) {
  using Value = typename Matrix::Value;
  auto *staged = shared_memory<Value>();
  for (const int64_t number : block_range(tiling.count())) {
    const SlotTile tile(tiling, number);
    const auto *diagonals =
        static_cast<const typename Matrix::Index *>(dia.diagonals) + tile.first_slot;
    const auto column_of = [&](SlotTile::Cell cell) {
      return tile.first_row + cell.row + diagonals[cell.slot];
    };
    const NumberedEntries guesses(matrix, tile);
    unsigned missed_turns = 0;
#pragma unroll
    for (int turn = 0; turn < slot_tile_turns; turn++) {
      const SlotTile::Cell cell = tile.cell_to_read(turn);
      staged[SlotTile::place(turn)] = guesses.values[turn];
      if (cell.exists &&
          !(guesses.found[turn] && guesses.columns[turn] - matrix.base == column_of(cell)))
        missed_turns |= 1U << turn;
    }
    for (; missed_turns != 0; missed_turns &= missed_turns - 1) {
      const int turn = static_cast<int>(__ffsll(missed_turns)) - 1;
      const SlotTile::Cell cell = tile.cell_to_read(turn);
      staged[SlotTile::place(turn)] = value_at(matrix, tile.first_row + cell.row, column_of(cell));
    }
    tile.write_out([&](unsigned place, int64_t position) {
      writable<Value>(dia.values)[position] = staged[place];
    });
  }
}

// A slot belongs to one row, so its repeats add in their order and with no atomics.
template <typename Matrix>
__global__ void add_to_dia(Matrix matrix, csr_to_dia_args args) {
  using Value = typename Matrix::Value;
  const rocspx_matrix_desc &dia = args.result;
  for (const int64_t first_row : row_batches(matrix.rows)) {
    const int64_t row = first_row + thread_index();
    walk_rows(matrix, matrix.values, first_row, [&](int64_t column, Value value) {
      const int64_t slot = rank_of(args, diagonal_number(matrix, row, column));
      writable<Value>(dia.values)[slot * dia.stride + (dia.format == ROCSPX_DIA ? row : column)] +=
          value;
    });
  }
}

} // namespace

EXTERN_C device_error launch_find_diagonals(void *stream, const csr_to_dia_args *args) {
  TRY_LAUNCH(with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    return launch(mark_diagonals<Pattern>, row_walk_shape<typename Pattern::Index>(pattern.rows),
                  stream, pattern, args->marks, args->findings);
  }));
  return launch(count_diagonals, threads_for(args->words), stream, *args);
}

EXTERN_C device_error launch_list_diagonals(void *stream, const csr_to_dia_args *args) {
  return launch(list_diagonals, threads_for(args->words), stream, *args);
}

EXTERN_C device_error launch_copy_to_dia(void *stream, const csr_to_dia_args *args) {
  return with_csr(args->matrix, [&](auto matrix) {
    const SlotTiling tiling(args->result);
    return launch(copy_to_dia<decltype(matrix)>,
                  tiling.shape(slot_tile_capacity * sizeof *matrix.values), stream, matrix, tiling,
                  args->result);
  });
}

EXTERN_C device_error launch_add_to_dia(void *stream, const csr_to_dia_args *args) {
  return with_csr(args->matrix, [&](auto matrix) {
    using Matrix = decltype(matrix);
    return launch(add_to_dia<Matrix>,
                  row_walk_shape<typename Matrix::Index, typename Matrix::Value>(matrix.rows),
                  stream, matrix, *args);
  });
}

} // namespace rocspx
