#include "convert/launch.h"
#include "device/lanes.hpp"
#include "device/row_walk.hpp"

namespace rocspx {
namespace {

constexpr int most_warps = default_block_threads / 32;

// Thread 0 gets the block's maximum.
__device__ inline int64_t block_max(int64_t number) {
  auto *warp_maxima = shared_memory<int64_t>();
  number = warp_max(number);
  if (lane_index() == 0)
    warp_maxima[thread_index() / warp_lanes()] = number;
  __syncthreads();
  for (int warp = 1; warp < default_block_threads / warp_lanes(); warp++)
    number = larger(number, warp_maxima[warp]);
  return number;
}

template <typename Pattern>
__global__ void longest_rows_by_block(Pattern pattern, int64_t *block_maxima) {
  using Unsigned = std::make_unsigned_t<typename Pattern::Offset>;
  int64_t longest = 0;
#pragma unroll 8
  for (const int64_t row : grid_range(pattern.nnz > 0 ? pattern.rows : 0)) {
    // Unsigned, as these offsets may be anything.
    const Unsigned length = static_cast<Unsigned>(pattern.offsets[row + 1]) -
                            static_cast<Unsigned>(pattern.offsets[row]);
    longest = larger<int64_t>(longest, static_cast<typename Pattern::Offset>(length));
  }
  longest = block_max(longest);
  if (thread_index() == 0)
    block_maxima[blockIdx.x] = longest;
}

__global__ void longest_of_blocks(const int64_t *block_maxima, int blocks, int64_t *width) {
  int64_t longest = 0;
  for (const int block : thread_range(blocks))
    longest = larger(longest, block_maxima[block]);
  longest = block_max(longest);
  if (thread_index() == 0)
    *width = longest;
}

// The walk coalesces the reads, and neighbouring rows' k-th entries are neighbours in ELL.
template <typename Matrix>
__global__ void csr_to_ell(Matrix matrix, rocspx_matrix_desc ell, int32_t *found_bad_column) {
  using Index = typename Matrix::Index;
  using Value = typename Matrix::Value;
  auto *columns = writable<Index>(ell.columns);
  auto *values = writable<Value>(ell.values);
  for (const int64_t first_row : row_batches(matrix.rows)) {
    const int64_t row = first_row + thread_index();
    int64_t position = row;
    const auto append = [&](int64_t stored_column, Value value) {
      columns[position] = static_cast<Index>(stored_column);
      values[position] = value;
      position += ell.stride;
    };
    if (matrix.nnz > 0)
      walk_rows(matrix, matrix.values, first_row, [&](int64_t column, Value value) {
        if (column < 0 || column >= matrix.cols)
          *found_bad_column = 1;
        append(smaller(column, matrix.cols) + ell.base, value);
      });
    while (row < matrix.rows && position < ell.width * ell.stride)
      append(-1, Value{});
  }
}

} // namespace

EXTERN_C device_error launch_ell_width(void *stream, const ell_width_args *args) {
  constexpr size_t shared_bytes = most_warps * sizeof(int64_t);
  const int64_t blocks =
      smaller<int64_t>(smaller<int64_t>(threads_for(args->matrix.rows).blocks, WIDTH_BLOCKS),
                       platform::max_blocks(default_block_threads));
  TRY_LAUNCH(with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(longest_rows_by_block<decltype(pattern)>,
                  {blocks, default_block_threads, shared_bytes}, stream, pattern,
                  args->block_maxima);
  }));
  return launch(longest_of_blocks, {1, default_block_threads, shared_bytes}, stream,
                args->block_maxima, static_cast<int>(blocks), args->width);
}

EXTERN_C device_error launch_csr_to_ell(void *stream, const csr_to_ell_args *args) {
  return with_csr(args->matrix, [&](auto matrix) {
    using Matrix = decltype(matrix);
    return launch(csr_to_ell<Matrix>,
                  row_walk_shape<typename Matrix::Index, typename Matrix::Value>(matrix.rows),
                  stream, matrix, args->result, args->found_bad_column);
  });
}

} // namespace rocspx
