// A CSR matrix as kernels see it. Its accessors take the index base away.
#pragma once

#include <rocspx/matrix.h>

#include "device/dispatch.hpp"

namespace rocspx {

template <typename OffsetType, typename IndexType>
struct CsrPattern {
  using Offset = OffsetType;
  using Index = IndexType;

  const Offset *offsets;
  const Index *columns;
  int64_t rows;
  int64_t cols;
  int64_t nnz;
  int base;

  __device__ Offset row_begin(int64_t row) const { return offsets[row] - base; }
  __device__ Offset row_end(int64_t row) const { return offsets[row + 1] - base; }
  __device__ Index column(int64_t entry) const { return columns[entry] - base; }

  // By a binary search.
  __device__ Index row_of(int64_t entry) const {
    return first_where(static_cast<Index>(rows), [&](Index row) { return row_end(row) > entry; });
  }
};

template <typename ValueType, typename Pattern>
struct Csr : Pattern {
  using Value = ValueType;

  const Value *values;
};

// For the arrays of a matrix that a kernel is making.
template <typename Element>
__host__ __device__ inline Element *writable(const void *array) {
  return static_cast<Element *>(const_cast<void *>(array));
}

// Another matrix that has the same types.
template <typename Matrix>
Matrix csr_like(const Matrix & /*model*/, const rocspx_matrix_desc &desc) {
  return {{static_cast<const typename Matrix::Offset *>(desc.offsets),
           static_cast<const typename Matrix::Index *>(desc.columns), desc.rows, desc.cols,
           desc.nnz, static_cast<int>(desc.base)},
          static_cast<const typename Matrix::Value *>(desc.values)};
}

// Calls function(CsrPattern).
template <typename Function>
device_error with_csr_pattern(const rocspx_matrix_desc &desc, Function function) {
  return with_index_pairing(desc.offset_type, desc.index_type, [&](auto offset, auto index) {
    using Offset = TypeOf<decltype(offset)>;
    using Index = TypeOf<decltype(index)>;
    return function(CsrPattern<Offset, Index>{static_cast<const Offset *>(desc.offsets),
                                              static_cast<const Index *>(desc.columns), desc.rows,
                                              desc.cols, desc.nnz, static_cast<int>(desc.base)});
  });
}

template <typename Value, typename Pattern>
Csr<Value, Pattern> with_values(Pattern pattern, const void *values) {
  return {pattern, static_cast<const Value *>(values)};
}

// Calls function(Csr).
template <typename Function>
device_error with_csr(const rocspx_matrix_desc &desc, Function function) {
  return with_value_type(desc.value_type, [&](auto value) {
    return with_csr_pattern(desc, [&](auto pattern) {
      return function(with_values<TypeOf<decltype(value)>>(pattern, desc.values));
    });
  });
}

} // namespace rocspx
