// Finds the first bad offset and the first bad index. Neither search uses an offset or an index as
// an address, so any contents are safe to inspect.
#include "core/launch.h"
#include "device/atomic.hpp"
#include "device/csr.hpp"
#include "device/lanes.hpp"
#include "device/launch.hpp"

namespace rocspx {
namespace {

// Enough elements a thread that few warps have a maximum to report, and that loads overlap.
constexpr int elements_per_thread = 16;

template <typename Pattern>
__global__ void inspect_offsets(Pattern pattern, pattern_findings *findings) {
  int64_t first_bad = NO_POSITION;
  int64_t longest = 0;
  const int64_t last_offset = pattern.nnz + pattern.base;
#pragma unroll 4
  for (const int64_t row : grid_range(pattern.rows)) {
    const int64_t begin = pattern.offsets[row];
    const int64_t end = pattern.offsets[row + 1];
    const bool starts_well = row == 0 ? begin == pattern.base : begin >= pattern.base;
    const bool ends_well = row == pattern.rows - 1 ? end == last_offset : end <= last_offset;
    if (starts_well && ends_well && begin <= end)
      longest = larger(longest, end - begin);
    else
      first_bad = smaller(first_bad, row);
  }
  if (first_bad != NO_POSITION)
    atomic_min(&findings->first_bad_row, first_bad);
  longest = warp_max(longest);
  if (lane_index() == 0)
    atomic_max(&findings->longest_row, longest);
}

template <typename Pattern>
__global__ void inspect_columns(Pattern pattern, pattern_findings *findings) {
  int64_t first_bad = NO_POSITION;
#pragma unroll 8
  for (const int64_t entry : grid_range(pattern.nnz)) {
    const int64_t column = pattern.columns[entry];
    if (column < pattern.base || column >= pattern.cols + pattern.base)
      first_bad = smaller(first_bad, entry);
  }
  if (first_bad != NO_POSITION)
    atomic_min(&findings->first_bad_entry, first_bad);
}

} // namespace

EXTERN_C device_error launch_inspect_pattern(void *stream, const inspect_pattern_args *args) {
  if (args->matrix.offsets == nullptr)
    return DEVICE_OK;
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    TRY_LAUNCH(launch(inspect_offsets<Pattern>, threads_for(pattern.rows, elements_per_thread),
                      stream, pattern, args->findings));
    return launch(inspect_columns<Pattern>, threads_for(pattern.nnz, elements_per_thread), stream,
                  pattern, args->findings);
  });
}

} // namespace rocspx
