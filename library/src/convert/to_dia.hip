#include "convert/launch.h"

#include "device/row_walk.hpp"

namespace rocspx {
namespace {

constexpr int log2_word_bits = 5;

// A diagonal's place in the bitmap.
struct Bit {
  int64_t word;
  uint32_t mask;

  __device__ Bit(int64_t row, int64_t column, int64_t rows)
      : word((column - row + rows - 1) >> log2_word_bits),
        mask(1U << ((column - row + rows - 1) & ((1 << log2_word_bits) - 1))) {}
};

__device__ inline int64_t rank_of(const csr_to_dia_args &args, Bit bit) {
  return args.ranks[bit.word] + __popcll(args.bitmap[bit.word] & (bit.mask - 1));
}

// Nearly every entry finds its bit set by a plain load. A stale one only leads to the atomic.
template <typename Pattern>
__global__ void mark_diagonals(Pattern pattern, uint32_t *bitmap, int32_t *found_bad_column) {
  for (const int64_t first_row : row_batches(pattern.rows))
    walk_rows(pattern, first_row, [&](int64_t column) {
      if (column < 0 || column >= pattern.cols) {
        *found_bad_column = 1;
        return;
      }
      const Bit bit(first_row + thread_index(), column, pattern.rows);
      if ((bitmap[bit.word] & bit.mask) == 0)
        atomicOr(&bitmap[bit.word], bit.mask);
    });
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
      store(diagonals, rank++, (word << log2_word_bits) + __ffsll(bits) - args.matrix.rows);
  }
}

// A sorted row writes each of its slots once, zeros and all, and only unsorted or repeated entries
// come back to add to one.
template <typename Matrix>
__global__ void fill_by_row(Matrix matrix, csr_to_dia_args args) {
  using Value = typename Matrix::Value;
  const int64_t stride = args.result.stride;
  for (const int64_t first_row : row_batches(matrix.rows)) {
    const int64_t row = first_row + thread_index();
    Value *slots = writable<Value>(args.result.values) + smaller(row, matrix.rows);
    int64_t written = 0;
    const auto write_zeros_below = [&](int64_t diagonal) {
#pragma unroll 1
      for (; written < diagonal; written++)
        slots[written * stride] = Value{};
    };
    walk_rows(matrix, matrix.values, first_row, [&](int64_t column, Value value) {
      const int64_t diagonal = rank_of(args, Bit(row, column, matrix.rows));
      write_zeros_below(diagonal);
      if (diagonal == written)
        slots[written++ * stride] = value;
      else
        slots[diagonal * stride] += value;
    });
    if (row < matrix.rows)
      write_zeros_below(args.result.width);
  }
}

// Here a slot may belong to no row, so the values start zeroed.
template <typename Matrix>
__global__ void add_by_column(Matrix matrix, csr_to_dia_args args) {
  using Value = typename Matrix::Value;
  for (const int64_t first_row : row_batches(matrix.rows))
    walk_rows(matrix, matrix.values, first_row, [&](int64_t column, Value value) {
      const Bit bit(first_row + thread_index(), column, matrix.rows);
      writable<Value>(args.result.values)[rank_of(args, bit) * args.result.stride + column] +=
          value;
    });
}

} // namespace

EXTERN_C device_error launch_find_diagonals(void *stream, const csr_to_dia_args *args) {
  TRY_LAUNCH(with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    return launch(mark_diagonals<Pattern>, row_walk_shape<typename Pattern::Index>(pattern.rows),
                  stream, pattern, args->bitmap, args->found_bad_column);
  }));
  return launch(count_diagonals, threads_for(args->words + 1), stream, *args);
}

EXTERN_C device_error launch_csr_to_dia(void *stream, const csr_to_dia_args *args) {
  TRY_LAUNCH(launch(list_diagonals, threads_for(args->words), stream, *args));
  return with_csr(args->matrix, [&](auto matrix) {
    using Matrix = decltype(matrix);
    return launch(args->result.format == ROCSPX_DIA ? fill_by_row<Matrix> : add_by_column<Matrix>,
                  row_walk_shape<typename Matrix::Index, typename Matrix::Value>(matrix.rows),
                  stream, matrix, *args);
  });
}

} // namespace rocspx
