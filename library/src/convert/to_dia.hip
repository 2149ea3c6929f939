#include "convert/launch.h"

#include "convert/slot_tiles.hpp"
#include "device/atomic.hpp"
#include "device/lanes.hpp"
#include "device/row_walk.hpp"

namespace rocspx {
namespace {

// A diagonal's place in the bitmap.
struct Bit {
  int64_t word;
  uint32_t mask;

  __device__ Bit(int64_t row, int64_t column, int64_t rows) {
    const auto number = static_cast<uint64_t>(column - row + rows - 1);
    word = static_cast<int64_t>(number / DIAGONALS_PER_WORD);
    mask = 1U << number % DIAGONALS_PER_WORD;
  }
};

// Nearly every entry finds its bit set by a plain load. A stale one only leads to the atomic.
__device__ inline void mark(const csr_to_dia_args &args, int64_t row, int64_t column) {
  if (column < 0 || column >= args.matrix.cols)
    return;
  const Bit bit(row, column, args.matrix.rows);
  if ((args.bitmap[bit.word] & bit.mask) == 0)
    atomicOr(&args.bitmap[bit.word], bit.mask);
}

// A block a row. The step is odd, so that the rows do not all lie on one face of a grid.
template <typename Pattern>
__global__ void mark_sampled_diagonals(Pattern pattern, csr_to_dia_args args) {
  const int64_t step = pattern.rows / DIA_SAMPLED_ROWS | 1;
  for (const int64_t sample : block_range(DIA_SAMPLED_ROWS)) {
    const int64_t row = sample * step % pattern.rows;
    const int64_t begin = pattern.row_begin(row);
    for (int64_t entry = begin + thread_index(); entry < pattern.row_end(row);
         entry += block_threads())
      mark(args, row, pattern.column(entry));
  }
}

template <typename Pattern>
__global__ void mark_all_diagonals(Pattern pattern, csr_to_dia_args args) {
  for (const int64_t first_row : row_batches(pattern.rows))
    walk_rows(pattern, first_row,
              [&](int64_t column) { mark(args, first_row + thread_index(), column); });
}

__global__ void count_diagonals(csr_to_dia_args args) {
  for (const int64_t word : grid_range(args.words + 1))
    args.ranks[word] = word < args.words ? __popcll(args.bitmap[word]) : 0;
}

__global__ void list_diagonals(csr_to_dia_args args) {
  const index_array diagonals = {writable<void>(args.result.diagonals), args.result.index_type};
  for (const int64_t word : grid_range(args.words)) {
    int64_t rank = args.bitmap[word] != 0 ? args.ranks[word] : 0;
    for (uint32_t bits = args.bitmap[word]; bits != 0; bits &= bits - 1)
      store(diagonals, rank++, word * DIAGONALS_PER_WORD + __ffsll(bits) - args.matrix.rows);
  }
}

// By a binary search, which may miss in a row that is not sorted. Returns whether it found one.
template <typename Matrix, typename Index, typename Value>
__device__ inline bool find_value(const Matrix &matrix, int64_t row, Index stored_column,
                                  Value *value) {
  using Offset = typename Matrix::Offset;
  const Offset begin = matrix.row_begin(row);
  const Offset length = matrix.row_end(row) - begin;
  const Index *columns = matrix.columns + begin;
  const Offset place =
      first_where(length, [&](Offset tried) { return columns[tried] >= stored_column; });
  const bool found = place < length && columns[place] == stored_column;
  if (found)
    *value = matrix.values[begin + place];
  return found;
}

// Most rows of a matrix that suits DIA have every diagonal, so that entry d belongs in slot d. Only
// the slots for which that guess fails are searched for.
template <typename Matrix>
__global__ void __launch_bounds__(default_block_threads)
    copy_to_dia(int64_t first_task, Matrix matrix, SlotTiling tiling, csr_to_dia_args args) {
  using Index = typename Matrix::Index;
  // Unsigned sums wrap, so that one comparison finds both a negative column and one too large.
  using Column = std::make_unsigned_t<Index>;
  const SlotTile tile(matrix, tiling, first_task + blockIdx.x);
  const Index *diagonals = static_cast<const Index *>(args.result.diagonals) + tile.first_slot;
  int unplaced = 0;
  tile.for_each_slot([&](int slot, int64_t position, auto guess) {
    const Column column = static_cast<Column>(tile.row) + static_cast<Column>(diagonals[slot]);
    const bool is_inside = column < static_cast<Column>(matrix.cols);
    const auto stored_column = static_cast<Index>(column + matrix.base);
    if (!(guess.exists & is_inside & (guess.column == stored_column))) {
      guess.value = {};
      unplaced +=
          guess.exists - (is_inside && find_value(matrix, tile.row, stored_column, &guess.value));
    }
    writable<typename Matrix::Value>(args.result.values)[position] = guess.value;
  });
  if (ballot(unplaced != 0) == 0)
    return;
  unplaced = warp_sum(unplaced);
  if (lane_index() == 0)
    atomic_add(args.unplaced_entries, unplaced);
}

// A slot belongs to one row, so its repeats add in their order and with no atomics.
template <typename Matrix>
__global__ void add_to_dia(Matrix matrix, csr_to_dia_args args) {
  using Value = typename Matrix::Value;
  const rocspx_matrix_desc &dia = args.result;
  for (const int64_t first_row : row_batches(matrix.rows)) {
    const int64_t row = first_row + thread_index();
    walk_rows(matrix, matrix.values, first_row, [&](int64_t column, Value value) {
      const Bit bit(row, column, matrix.rows);
      const int64_t slot = args.ranks[bit.word] + __popcll(args.bitmap[bit.word] & (bit.mask - 1));
      writable<Value>(dia.values)[slot * dia.stride + (dia.format == ROCSPX_DIA ? row : column)] +=
          value;
    });
  }
}

} // namespace

EXTERN_C device_error launch_mark_sampled_diagonals(void *stream, const csr_to_dia_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(mark_sampled_diagonals<decltype(pattern)>, {DIA_SAMPLED_ROWS}, stream, pattern,
                  *args);
  });
}

EXTERN_C device_error launch_mark_all_diagonals(void *stream, const csr_to_dia_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    return launch(mark_all_diagonals<Pattern>,
                  row_walk_shape<typename Pattern::Index>(pattern.rows), stream, pattern, *args);
  });
}

EXTERN_C device_error launch_count_diagonals(void *stream, const csr_to_dia_args *args) {
  return launch(count_diagonals, threads_for(args->words + 1), stream, *args);
}

EXTERN_C device_error launch_list_diagonals(void *stream, const csr_to_dia_args *args) {
  return launch(list_diagonals, threads_for(args->words), stream, *args);
}

EXTERN_C device_error launch_copy_to_dia(void *stream, const csr_to_dia_args *args) {
  return with_csr(args->matrix, [&](auto matrix) {
    const SlotTiling tiling(args->result);
    return launch_block_per_task(copy_to_dia<decltype(matrix)>, tiling.shape(matrix), stream,
                                 matrix, tiling, *args);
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
