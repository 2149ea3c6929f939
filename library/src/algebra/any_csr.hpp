// CSR whose index types are run-time values. An operation has up to three matrices, so a template
// instance for each mix of their types is out of the question.
#pragma once

#include "device/atomic.hpp"
#include "device/csr.hpp"
#include "device/lanes.hpp"

namespace rocspx {

// Its accessors take the index base away. With no entries, it may have no offsets.
struct AnyCsr {
  index_array offsets;
  index_array columns;
  int64_t rows;
  int64_t nnz;
  int base;
  uint32_t column_bytes;

  AnyCsr(const rocspx_matrix_desc &desc)
      : offsets{const_cast<void *>(desc.offsets), desc.offset_type}, columns{const_cast<void *>(
                                                                                 desc.columns),
                                                                             desc.index_type},
        rows(desc.rows), nnz(desc.nnz), base(static_cast<int>(desc.base)),
        column_bytes(desc.index_type == ROCSPX_I64 ? 8 : 4) {}

  __device__ int64_t row_begin(int64_t row) const {
    return nnz > 0 ? load(offsets, row) - base : 0;
  }
  __device__ int64_t row_end(int64_t row) const { return row_begin(row + 1); }
  __device__ int64_t column(int64_t entry) const { return load(columns, entry) - base; }

  // For fewer than 2^31 columns, with no branch: of a wide index it reads the low word.
  __device__ int narrow_column(int64_t entry) const {
    return static_cast<int>(stored_column(entry)) - base;
  }
  __device__ uint32_t stored_column(uint64_t entry) const {
    const char *bytes = static_cast<const char *>(columns.data);
    return *reinterpret_cast<const uint32_t *>(bytes + entry * column_bytes);
  }

  __device__ int64_t row_of(int64_t entry) const {
    return first_where(rows, [&](int64_t row) { return load(offsets, row + 1) - base > entry; });
  }

  // The first of these sorted entries that is not left of the column, or end.
  __device__ int64_t find(int64_t begin, int64_t end, int64_t wanted) const {
    return begin +
           first_where(end - begin, [&](int64_t place) { return column(begin + place) >= wanted; });
  }

  __device__ void set_row_begin(int64_t row, int64_t entry) const {
    store(offsets, row, entry + base);
  }
  __device__ void set_column(int64_t entry, int64_t index) const {
    store(columns, entry, index + base);
  }

  // For a column below 2^31, if is_wanted. Each store is one condition, which needs no branch.
  __device__ void set_narrow_column(uint64_t entry, int index, bool is_wanted = true) const {
    auto *words =
        reinterpret_cast<uint32_t *>(static_cast<char *>(columns.data) + entry * column_bytes);
    if (is_wanted)
      words[0] = static_cast<uint32_t>(index) + base;
    if (is_wanted & (column_bytes == sizeof(int64_t)))
      words[1] = 0;
  }
};

// Every lane calls this, and one atomic serves the warp.
__device__ inline void add_for_warp(int64_t *total, int64_t count) {
  count = warp_sum(count);
  if (lane_index() == 0 && count != 0)
    atomic_add(total, count);
}

} // namespace rocspx
