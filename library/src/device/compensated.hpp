// Sums that keep their rounding errors. Code that is generic in its kind of sum uses add_product,
// += and rounded; a plain sum is just the value type.
#pragma once

#include <cmath>

#include "device/scalar.hpp"

#ifdef __FAST_MATH__
#error "Compensated sums need the compiler to keep the order of floating-point operations"
#endif

namespace rocspx {

template <typename Real>
struct Compensated {
  Real sum;
  Real error;

  // Knuth's two-sum finds the addition's exact error, whichever operand is larger.
  __device__ void operator+=(Compensated other) {
    const Real total = sum + other.sum;
    const Real from_other = total - sum;
    error += (sum - (total - from_other)) + (other.sum - from_other) + other.error;
    sum = total;
  }
};

template <typename Real>
struct Compensated<Complex<Real>> {
  Compensated<Real> real;
  Compensated<Real> imag;

  __device__ void operator+=(Compensated other) {
    real += other.real;
    imag += other.imag;
  }
};

template <typename Value>
__device__ inline Compensated<Value> operator+(Compensated<Value> a, Compensated<Value> b) {
  a += b;
  return a;
}

template <typename Real, typename Value>
__device__ __forceinline__ void add_multiple(Value &sum, Real a, Value b) {
  sum += a * b;
}

// The product is written as an fma with zero so that the compiler cannot contract it into the
// addition that follows, which would make the recovered errors wrong.
template <typename Real>
__device__ __forceinline__ void add_multiple(Compensated<Real> &sum, Real a, Real b) {
  const Real product = std::fma(a, b, Real{0});
  sum += {product, std::fma(a, b, -product)};
}

template <typename Real>
__device__ __forceinline__ void add_multiple(Compensated<Complex<Real>> &sum, Real a,
                                             Complex<Real> b) {
  add_multiple(sum.real, a, b.real);
  add_multiple(sum.imag, a, b.imag);
}

// A complex product is two real multiples: in a plain sum four fused operations, where a product
// and then a sum take six.
template <typename Sum, typename Value, typename Vector>
__device__ __forceinline__ void add_product(Sum &sum, Value a, Vector b) {
  add_multiple(sum, real_part(a), b);
  if constexpr (is_complex<Value>)
    add_multiple(sum, a.imag, Vector{-b.imag, b.real});
}

template <typename Value>
__device__ inline Value rounded(Value sum) {
  return sum;
}

// The error of an infinite sum is NaN, and means nothing.
template <typename Value>
__device__ inline Value rounded(Compensated<Value> sum) {
  if constexpr (is_complex<Value>)
    return {rounded(sum.real), rounded(sum.imag)};
  else
    return sum.error == sum.error ? sum.sum + sum.error : sum.sum; // NOLINT: the test for NaN
}

} // namespace rocspx
