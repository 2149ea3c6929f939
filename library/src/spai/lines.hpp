// The lines and keys of launch.h, as kernels see them.
#pragma once

#include "device/csr.hpp"
#include "spai/launch.h"

namespace rocspx {

// A sorted run of indices, and where its values start.
struct Line {
  const int32_t *indices;
  int64_t begin;
  int length;
};

__device__ inline Line line_of(const rocspx_matrix_desc &lines, int64_t line) {
  const auto *offsets = static_cast<const int64_t *>(lines.offsets);
  const int64_t begin = offsets[line];
  return {static_cast<const int32_t *>(lines.columns) + begin, begin,
          static_cast<int>(offsets[line + 1] - begin)};
}

template <typename Value>
__device__ inline const Value *values_of(const rocspx_matrix_desc &lines, const Line &line) {
  return static_cast<const Value *>(lines.values) + line.begin;
}

__device__ inline int64_t make_key(key_format format, int64_t row, int64_t column) {
  return format.transposed ? column << format.column_bits | row
                           : row << format.column_bits | column;
}

} // namespace rocspx
