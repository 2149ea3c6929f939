// The operands of y = alpha * A * x + beta * y as kernels see them, with the rules for zero
// scalars.
#pragma once

#include "device/dispatch.hpp"
#include "spmv/launch.h"

namespace rocspx {

template <typename Value>
struct StridedVector {
  Value *data;
  int64_t length;
  int64_t stride;

  explicit StridedVector(const rocspx_dense &view)
      : data(static_cast<Value *>(view.data)), length(view.rows), stride(view.row_stride) {}

  __device__ Value &operator[](int64_t index) const { return data[index * stride]; }
};

template <typename Value>
struct Product {
  Value alpha;
  Value beta;
  StridedVector<const Value> x;
  StridedVector<Value> y;

  __device__ Value scaled_y(int64_t row) const { return is_zero(beta) ? Value{} : beta * y[row]; }

  __device__ void finish_row(int64_t row, Value sum) const { y[row] = alpha * sum + scaled_y(row); }

  // The whole product, by the whole grid, for a kernel that finds alpha to be zero.
  __device__ void scale_y() const {
    for (const int64_t row : grid_range(y.length))
      y[row] = scaled_y(row);
  }
};

// A kernel's argument, in which the scalars may still be in device memory.
template <typename Value>
class Operands {
public:
  explicit Operands(const spmv_operands &operands)
      : alpha_(operands.alpha), beta_(operands.beta), x_(operands.x), y_(operands.y) {}

  __device__ Product<Value> load_scalars() const { return {alpha_.load(), beta_.load(), x_, y_}; }

private:
  Scalar<Value> alpha_;
  Scalar<Value> beta_;
  StridedVector<const Value> x_;
  StridedVector<Value> y_;
};

} // namespace rocspx
