// The kernels that take a matrix's values into a layout of any kind.
#include "device/fault.hpp"
#include "device/wide.hpp"
#include "spmv/bits.hpp"
#include "spmv/launch.h"

namespace rocspx {
namespace {

template <typename Value>
using SingleOf = std::conditional_t<is_complex<Value>, Complex<float>, float>;

__global__ void compose_sources(compose_sources_args args) {
  for (const int64_t place : grid_range(args.count)) {
    const int64_t entry = args.sources.data != nullptr ? load(args.sources, place) : place;
    store(args.result, place, entry >= 0 ? load(args.origins, entry) : -1);
  }
}

__global__ void fill_ones(float *values, int64_t count) {
  for (const int64_t place : grid_range(count))
    values[place] = 1;
}

// Counted from 0, for a position in the matrix's values.
__device__ inline int64_t row_of_value(const rocspx_matrix_desc &matrix, int64_t position) {
  if (matrix.format == ROCSPX_CSR) {
    const index_array offsets = {const_cast<void *>(matrix.offsets), matrix.offset_type};
    return first_where(
        matrix.rows, [&](int64_t row) { return load(offsets, row + 1) - matrix.base > position; });
  }
  if (matrix.format != ROCSPX_DIA_BY_COLUMN)
    return position % matrix.stride;
  const index_array diagonals = {const_cast<void *>(matrix.diagonals), matrix.index_type};
  return position % matrix.stride - load(diagonals, position / matrix.stride);
}

__device__ inline bool overflows_float(double value) {
  constexpr double least_to_round_to_infinity = 0x1.ffffffp127;
  return is_finite(value) && fabs(value) >= least_to_round_to_infinity;
}

__device__ inline bool overflows_float(Complex<double> value) {
  return overflows_float(value.real) || overflows_float(value.imag);
}

// The position is the value's in the matrix, and names the row if it overflows.
template <typename Stored, typename Value>
__device__ Stored value_to_store(Value value, const rocspx_matrix_desc &matrix, int64_t position,
                                 fault_keeper keeper) {
  if constexpr (sizeof(Stored) < sizeof(Value))
    if (overflows_float(value))
      keep_fault(keeper, {FAULT_OVERFLOW, {row_of_value(matrix, position)}});
  return value_cast<Stored>(value);
}

template <typename Value>
__global__ void round_values(round_values_args args) {
  const auto *values = static_cast<const Value *>(args.matrix.values);
  auto *result = static_cast<SingleOf<Value> *>(args.result);
  for (const int64_t place : grid_range(args.count)) {
    const int64_t position = args.sources.data != nullptr ? load(args.sources, place) : place;
    const Value value = position >= 0 ? values[position] : Value{};
    result[place] = value_to_store<SingleOf<Value>>(conjugate_if(args.conjugate, value),
                                                    args.matrix, position, args.keeper);
  }
}

template <typename Value, typename Stored>
__global__ void scatter_values(scatter_values_args args) {
  const auto *values = static_cast<const Value *>(args.matrix.values);
  auto *result = static_cast<Stored *>(args.result);
  for (const int64_t entry : grid_range(args.matrix.nnz))
    result[args.destinations[entry]] =
        value_to_store<Stored>(values[entry], args.matrix, entry, args.keeper);
}

// Judged by its bits, since GCC 12 drops a conversion to float and back when it vectorises one. A
// NaN, or what would be a subnormal float, is left in double.
__device__ inline bool is_exactly_float(double value) {
  constexpr uint32_t extra_bits = (1U << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
  const double size = fabs(value);
  return (bits_of(value).words[0] & extra_bits) == 0 &&
         (size == 0 || size > DBL_MAX || (size >= FLT_MIN && size <= FLT_MAX));
}

__device__ inline bool is_exactly_float(float /*value*/) {
  return true;
}

template <typename Real>
__device__ inline bool is_exactly_float(Complex<Real> value) {
  return is_exactly_float(value.real) && is_exactly_float(value.imag);
}

template <typename Value>
__global__ void survey_values(const Value *values, int64_t count, value_survey *survey) {
  const Value first = values[0];
  value_survey found = {};
  for (const int64_t entry : grid_range(count)) {
    const Value value = values[entry];
    found.has_two_values |= !same_bits(value, first);
    found.needs_double |= !is_exactly_float(value);
  }
  // Few threads find a flag still clear, so few atomics contend for it.
  if (found.has_two_values > survey->has_two_values)
    atomicOr(&survey->has_two_values, 1U);
  if (found.needs_double > survey->needs_double)
    atomicOr(&survey->needs_double, 1U);
}

} // namespace

EXTERN_C device_error launch_compose_sources(void *stream, const compose_sources_args *args) {
  return launch(compose_sources, threads_for(args->count), stream, *args);
}

EXTERN_C device_error launch_fill_ones(void *stream, float *values, int64_t count) {
  return launch(fill_ones, threads_for(count, 4), stream, values, count);
}

EXTERN_C device_error launch_round_values(void *stream, const round_values_args *args) {
  const bool is_real = args->matrix.value_type == ROCSPX_F64;
  return launch(is_real ? round_values<double> : round_values<Complex<double>>,
                threads_for(args->count, 4), stream, *args);
}

EXTERN_C device_error launch_scatter_values(void *stream, const scatter_values_args *args) {
  return with_value_type(args->matrix.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const bool rounds = args->type != args->matrix.value_type;
    return launch(rounds ? scatter_values<Value, SingleOf<Value>> : scatter_values<Value, Value>,
                  threads_for(args->matrix.nnz), stream, *args);
  });
}

EXTERN_C device_error launch_survey_values(void *stream, const survey_values_args *args) {
  return with_value_type(args->type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(survey_values<Value>, threads_for(args->count, 16), stream,
                  static_cast<const Value *>(args->values), args->count, args->survey);
  });
}

} // namespace rocspx
