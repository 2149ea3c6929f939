// Finds the first bad offset and the first bad index. Neither search uses an offset or an index as
// an address, so any contents are safe to inspect.
#include "core/launch.h"
#include "device/atomic.hpp"
#include "device/block.hpp"
#include "device/csr.hpp"
#include "device/launch.hpp"

namespace rocspx {
namespace {

// Enough elements a thread that few blocks have a maximum to report, and that loads overlap.
constexpr int elements_per_thread = 16;

template <typename Pattern>
__device__ inline void report_faults(const Pattern &pattern, int64_t length_limit,
                                     pattern_findings *findings) {
  int64_t first_bad = NO_POSITION;
  int64_t first_long = NO_POSITION;
  const int64_t last_offset = pattern.nnz + pattern.base;
#pragma unroll 1
  for (const int64_t row : grid_range(pattern.rows)) {
    const int64_t begin = pattern.offsets[row];
    const int64_t end = pattern.offsets[row + 1];
    const bool starts_well = row == 0 ? begin == pattern.base : begin >= pattern.base;
    const bool ends_well = row == pattern.rows - 1 ? end == last_offset : end <= last_offset;
    if (!starts_well || !ends_well || begin > end)
      first_bad = smaller(first_bad, row);
    else if (end - begin > length_limit)
      first_long = smaller(first_long, row);
  }
  if (first_long != NO_POSITION)
    atomic_min(&findings->first_long_row, first_long);
  if (first_bad != NO_POSITION)
    atomic_min(&findings->first_bad_row, first_bad);
}

// The full test of a row takes longer than its two loads. So a thread only looks for signs of a
// fault, and goes over its rows again if there are any.
template <typename Pattern>
__global__ void inspect_offsets(Pattern pattern, int64_t length_limit, pattern_findings *findings) {
  // Unsigned, so that an offset below the base, or the length of a row that ends before it starts,
  // comes out above nnz.
  using Unsigned = std::make_unsigned_t<typename Pattern::Offset>;
  Unsigned furthest = 0;
  Unsigned longest = 0;
#pragma unroll 8
  for (const int64_t row : grid_range(pattern.rows)) {
    const auto end = static_cast<Unsigned>(pattern.offsets[row + 1]);
    furthest = larger<Unsigned>(furthest, end - pattern.base);
    longest = larger<Unsigned>(longest, end - static_cast<Unsigned>(pattern.offsets[row]));
  }
  const bool has_sound_ends = pattern.offsets[0] == pattern.base &&
                              pattern.offsets[pattern.rows] == pattern.nnz + pattern.base;
  const auto nnz = static_cast<Unsigned>(pattern.nnz);
  if (!has_sound_ends || larger(furthest, longest) > nnz ||
      static_cast<int64_t>(longest) > length_limit)
    report_faults(pattern, length_limit, findings);
  const int64_t block_longest = block_max(static_cast<int64_t>(smaller(longest, nnz)));
  if (thread_index() == 0)
    atomic_max(&findings->longest_row, block_longest);
}

template <typename Index>
__global__ void inspect_indices(const Index *indices, int64_t count, int64_t base, int64_t extent,
                                pattern_findings *findings) {
  int64_t first_bad = NO_POSITION;
#pragma unroll 8
  for (const int64_t entry : grid_range(count)) {
    const int64_t index = indices[entry];
    if (index < base || index >= extent + base)
      first_bad = smaller(first_bad, entry);
  }
  if (first_bad != NO_POSITION)
    atomic_min(&findings->first_bad_entry, first_bad);
}

template <typename Index>
__global__ void inspect_ell(const Index *columns, rocspx_matrix_desc ell,
                            pattern_findings *findings) {
  for (const int64_t worker : grid_range(ell.rows * ell.width)) {
    const int64_t row = worker % ell.rows;
    const int64_t slot = worker / ell.rows;
    const int64_t column = columns[slot * ell.stride + row];
    if (column != -1 && (column < ell.base || column >= ell.cols + ell.base))
      atomic_min(&findings->first_bad_entry, row * ell.width + slot);
  }
}

} // namespace

EXTERN_C device_error launch_inspect_offsets(void *stream, const inspect_pattern_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    const int64_t blocks = threads_for(pattern.rows, elements_per_thread).blocks;
    return launch(inspect_offsets<decltype(pattern)>,
                  {blocks, default_block_threads, block_max_bytes}, stream, pattern,
                  args->length_limit, args->findings);
  });
}

EXTERN_C device_error launch_inspect_indices(void *stream, const inspect_pattern_args *args) {
  const rocspx_matrix_desc &matrix = args->matrix;
  return with_index_type(matrix.index_type, [&](auto index) {
    using Index = TypeOf<decltype(index)>;
    if (matrix.format == ROCSPX_ELL)
      return launch(inspect_ell<Index>,
                    threads_for(matrix.rows * matrix.width, elements_per_thread), stream,
                    static_cast<const Index *>(matrix.columns), matrix, args->findings);
    const auto inspect = [&](const void *indices, int64_t extent) {
      return launch(inspect_indices<Index>, threads_for(matrix.nnz, elements_per_thread), stream,
                    static_cast<const Index *>(indices), matrix.nnz, matrix.base, extent,
                    args->findings);
    };
    if (matrix.format == ROCSPX_COO)
      TRY_LAUNCH(inspect(matrix.row_indices, matrix.rows));
    return inspect(matrix.columns, matrix.cols);
  });
}

} // namespace rocspx
