// Double precision for the sums and scalars of kernels whose data may be single.
#pragma once

#include <cfloat>
#include <cmath>
#include <type_traits>

#include "device/scalar.hpp"

namespace rocspx {

template <typename Value>
using Wide = std::conditional_t<is_complex<Value>, Complex<double>, double>;

// Between any two value types. A real type drops the imaginary part.
template <typename To, typename From>
__device__ inline To value_cast(From value) {
  using Real = RealOf<To>;
  if constexpr (is_complex<From> && is_complex<To>)
    return {static_cast<Real>(value.real), static_cast<Real>(value.imag)};
  else if constexpr (is_complex<From>)
    return static_cast<Real>(value.real);
  else if constexpr (is_complex<To>)
    return {static_cast<Real>(value), 0};
  else
    return static_cast<Real>(value);
}

template <typename Value>
__device__ inline Value conjugate(Value value) {
  return conjugate_if(true, value);
}

__device__ inline double magnitude(double value) {
  return fabs(value);
}

__device__ inline double magnitude(Complex<double> value) {
  return hypot(value.real, value.imag);
}

__device__ inline bool is_finite(double value) {
  return fabs(value) <= DBL_MAX;
}

__device__ inline bool is_finite(Complex<double> value) {
  return is_finite(value.real) && is_finite(value.imag);
}

// Squares nothing, so it overflows only where the quotient nearly does.
__device__ inline Complex<double> operator/(Complex<double> a, Complex<double> b) {
  const double size = magnitude(b);
  return a * (conjugate(b) / size) / size;
}

} // namespace rocspx
