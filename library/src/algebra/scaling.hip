// The diagonal, scaling and equilibration.
#include "algebra/any_csr.hpp"
#include "algebra/launch.h"
#include "device/lanes.hpp"
#include "device/wide.hpp"

namespace rocspx {
namespace {

template <typename Element>
__device__ inline Element &element_at(const rocspx_dense &vector, int64_t place) {
  return static_cast<Element *>(vector.data)[place * vector.row_stride];
}

// A group of lanes searches each row.
template <typename Value>
__global__ void take_diagonal(AnyCsr matrix, const Value *values, rocspx_dense diagonal,
                              int lanes) {
  for (const int64_t worker : grid_range(whole_warps(diagonal.rows * lanes))) {
    const int64_t row = worker / lanes;
    const int member = thread_index() & (lanes - 1);
    Value sum{};
    if (row < diagonal.rows)
      for (int64_t entry = matrix.row_begin(row) + member, end = matrix.row_end(row); entry < end;
           entry += lanes)
        if (matrix.column(entry) == row)
          sum += values[entry];
    sum = group_sum(sum, lanes);
    if (row < diagonal.rows && member == 0)
      element_at<Value>(diagonal, row) = sum;
  }
}

template <typename Value>
__device__ inline Wide<Value> scaled_by(const rocspx_dense &scales, int64_t place,
                                        Wide<Value> value) {
  if (scales.data == nullptr)
    return value;
  if (scales.type == ROCSPX_F32 || scales.type == ROCSPX_F64)
    return static_cast<double>(element_at<RealOf<Value>>(scales, place)) * value;
  return value_cast<Wide<Value>>(element_at<Value>(scales, place)) * value;
}

template <typename Value>
__global__ void scale_entries(AnyCsr matrix, scale_args args) {
  for (const int64_t entry : grid_range(matrix.nnz)) {
    auto value = value_cast<Wide<Value>>(static_cast<const Value *>(args.matrix.values)[entry]);
    value = scaled_by<Value>(args.row_scales, matrix.row_of(entry), value);
    value = scaled_by<Value>(args.col_scales, matrix.column(entry), value);
    static_cast<Value *>(args.values)[entry] = value_cast<Value>(value);
  }
}

// Equilibration divides each line by the root of its largest magnitude, again and again. It works
// on exponents alone, so it cannot overflow, and its integer atomics give the same result in any
// order.

constexpr int exponent_bias = 1 << 16;

template <typename Value>
__global__ void find_largest_exponents(AnyCsr matrix, equilibrate_args args) {
  const auto *values = static_cast<const Value *>(args.matrix.values);
  for (const int64_t entry : grid_range(matrix.nnz)) {
    const auto value = value_cast<Wide<Value>>(values[entry]);
    if (is_zero(value) || !is_finite(value))
      continue;
    int exponent = 0; // the magnitude is below 2^exponent, and at least half of that
    (void)frexp(smaller(magnitude(value), DBL_MAX), &exponent);
    const int64_t row = matrix.row_of(entry);
    const int64_t column = matrix.rows + matrix.column(entry);
    exponent += args.exponents[row] + args.exponents[column] + exponent_bias;
    atomicMax(&args.largest[row], exponent);
    atomicMax(&args.largest[column], exponent);
  }
}

__global__ void update_scales(equilibrate_args args) {
  const bool is_single = args.row_scales.type == ROCSPX_F32;
  const int widest = is_single ? -FLT_MIN_EXP : -DBL_MIN_EXP;
  const int64_t rows = args.matrix.rows;
  for (const int64_t line : grid_range(rows + args.matrix.cols)) {
    const int largest = args.largest[line];
    const int excess = largest > 0 ? largest / 2 - exponent_bias / 2 : 0;
    const int exponent = larger(-widest, smaller(args.exponents[line] - excess, widest));
    if (exponent != args.exponents[line])
      *args.changed = 1;
    args.exponents[line] = exponent;
    args.largest[line] = 0;
    const rocspx_dense scales = line < rows ? args.row_scales : args.col_scales;
    const int64_t place = line < rows ? line : line - rows;
    if (is_single)
      element_at<float>(scales, place) = ldexpf(1, exponent);
    else
      element_at<double>(scales, place) = ldexp(1.0, exponent);
  }
}

} // namespace

EXTERN_C device_error launch_take_diagonal(void *stream, const rocspx_matrix_desc *matrix,
                                           const rocspx_dense *diagonal) {
  constexpr int most_lanes = 32;
  constexpr int items_per_lane = 4;
  int lanes = 1;
  while (lanes < most_lanes && matrix->rows * lanes * items_per_lane < matrix->nnz)
    lanes *= 2;
  return with_value_type(matrix->value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(take_diagonal<Value>, threads_for(diagonal->rows * lanes), stream, *matrix,
                  static_cast<const Value *>(matrix->values), *diagonal, lanes);
  });
}

EXTERN_C device_error launch_scale_entries(void *stream, const scale_args *args) {
  return with_value_type(args->matrix.value_type, [&](auto value) {
    return launch(scale_entries<TypeOf<decltype(value)>>, threads_for(args->matrix.nnz), stream,
                  args->matrix, *args);
  });
}

EXTERN_C device_error launch_equilibrate(void *stream, const equilibrate_args *args) {
  const rocspx_matrix_desc &matrix = args->matrix;
  TRY_LAUNCH(with_value_type(matrix.value_type, [&](auto value) {
    return launch(find_largest_exponents<TypeOf<decltype(value)>>, threads_for(matrix.nnz), stream,
                  matrix, *args);
  }));
  return launch(update_scales, threads_for(matrix.rows + matrix.cols), stream, *args);
}

} // namespace rocspx
