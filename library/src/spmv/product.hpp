// The operands of y = alpha * A * x + beta * y as kernels see them, with the rules for zero
// scalars.
#pragma once

#include <type_traits>

#include "device/dispatch.hpp"
#include "spmv/launch.h"

namespace rocspx {

template <typename Element>
class StridedVectors {
public:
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
