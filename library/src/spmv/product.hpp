// The operands of y = alpha * A * x + beta * y as kernels see them, with the rules for zero
// scalars.
#pragma once

#include <type_traits>

#include "device/dispatch.hpp"
#include "device/memory.hpp"
#include "device/wide.hpp"
#include "spmv/launch.h"

namespace rocspx {

// Calls function(tag of the values' type, tag of the vectors' type). The vectors' type holds every
// value exactly.
template <typename Function>
device_error with_product_types(rocspx_type value_type, rocspx_type vector_type,
                                Function function) {
  return with_value_type(vector_type, [&](auto vector) {
    using Vector = TypeOf<decltype(vector)>;
    if (value_type == vector_type)
      return function(vector, vector);
    if constexpr (std::is_same_v<Vector, Complex<double>>) {
      if (value_type == ROCSPX_C32)
        return function(TypeTag<Complex<float>>{}, vector);
      if (value_type == ROCSPX_F64)
        return function(TypeTag<double>{}, vector);
    }
    return function(TypeTag<float>{}, vector);
  });
}

// A matrix's value in the vectors' precision. A real one stays real.
template <typename Vector, typename Value>
__device__ __forceinline__ auto promoted(Value value) {
  return value_cast<std::conditional_t<is_complex<Value>, Vector, RealOf<Vector>>>(value);
}

// A layout's values. If they are all the same, there is only a tile's worth, which serves every
// tile.
template <typename ValueType>
struct StoredValues {
  using Value = ValueType;

  const Value *data;
  int64_t origin_mask;

  StoredValues(const void *values, bool has_one_value)
      : data(static_cast<const Value *>(values)), origin_mask(has_one_value ? 0 : -1) {}

  __device__ const Value *from(int64_t origin) const { return data + (origin & origin_mask); }
};

template <typename Element>
class StridedVectors {
public:
  StridedVectors() = default;
  explicit StridedVectors(const rocspx_dense &view)
      : data_(static_cast<char *>(view.data)), vector_stride_(view.cols > 1 ? view.col_stride : 0),
        stride_bytes_(view.rows > 1 ? static_cast<uint32_t>(view.row_stride * sizeof(Element))
                                    : 0) {}

  // An element of the first vector.
  template <typename Index>
  __device__ Element &operator[](Index index) const {
    const uint64_t position = static_cast<std::make_unsigned_t<Index>>(index);
    return *reinterpret_cast<Element *>(data_ + position * stride_bytes_);
  }

  // The same, in one instruction wherever it is used.
  __device__ Element &at(uint32_t index) const {
    return *platform::strided_address(reinterpret_cast<Element *>(data_), index, stride_bytes_);
  }

  // Of the first vector, if its elements are neighbours.
  __device__ void prefetch(int64_t first, int count) const {
    if (stride_bytes_ == sizeof(Element))
      rocspx::prefetch(&(*this)[first], count);
  }

  // The same vectors, counted from a row that may lie before their first.
  __device__ StridedVectors from_row(int32_t row) const {
    StridedVectors later = *this;
    later.data_ += int64_t{row} * stride_bytes_;
    return later.held();
  }

  // The vectors from this one on.
  __device__ StridedVectors from(int vector) const {
    StridedVectors later = *this;
    later.data_ += vector * vector_stride_ * int64_t{sizeof(Element)};
    return later;
  }

  // The same vectors, with their address kept in a register. In a loop over from(vector)[index],
  // nvcc otherwise adds the vector's offset to each element's address anew.
  __device__ StridedVectors held() const {
    StridedVectors same = *this;
    same.data_ = platform::hold_address(data_);
    return same;
  }

private:
  char *data_;
  int64_t vector_stride_;
  uint32_t stride_bytes_;
};

template <typename Vector>
struct Product {
  Vector alpha;
  Vector beta;
  StridedVectors<const Vector> x;
  StridedVectors<Vector> y;
  int64_t rows;
  int vectors;

  __device__ Product of_vector(int vector) const {
    return {alpha, beta, x.from(vector), y.from(vector), rows, 1};
  }

  __device__ Vector scaled_y(int64_t row) const { return is_zero(beta) ? Vector{} : beta * y[row]; }

  __device__ void finish_row(int64_t row, Vector sum) const {
    y[row] = alpha * sum + scaled_y(row);
  }

  // The same for a caller that has read y, or holds zero in its place if beta is zero.
  __device__ Vector combined(Vector sum, Vector old_y) const {
    return alpha * sum + (is_zero(beta) ? Vector{} : beta * old_y);
  }

  // The whole product for these rows, when alpha is zero.
  __device__ void scale_rows(StridedRange<int64_t> range) const {
#pragma unroll 1
    for (const int64_t row : range)
#pragma unroll 1
      for (int vector = 0; vector < vectors; vector++)
        y.from(vector)[row] = of_vector(vector).scaled_y(row);
  }
};

// A kernel's argument, in which the scalars may still be in device memory.
template <typename Vector>
class Operands {
public:
  explicit Operands(const spmv_operands &operands)
      : alpha_(operands.alpha), beta_(operands.beta), x_(operands.x), y_(operands.y),
        rows_(operands.y.rows), vectors_(static_cast<int>(operands.y.cols)) {}

  __device__ Product<Vector> load_scalars() const {
    return {alpha_.load(), beta_.load(), x_, y_, rows_, vectors_};
  }

private:
  Scalar<Vector> alpha_;
  Scalar<Vector> beta_;
  StridedVectors<const Vector> x_;
  StridedVectors<Vector> y_;
  int64_t rows_;
  int vectors_;
};

} // namespace rocspx
