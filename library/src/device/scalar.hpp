// The value types of kernels: float, double, and a complex number of either.
#pragma once

#include <cfloat>

#include <rocspx/dense.h>

#include "platform.hpp"

namespace rocspx {

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imag;

  __device__ friend Complex operator+(Complex a, Complex b) {
    return {a.real + b.real, a.imag + b.imag};
  }
  __device__ friend Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  __device__ friend Complex operator-(Complex a, Complex b) {
    return {a.real - b.real, a.imag - b.imag};
  }
  __device__ friend Complex operator*(Real a, Complex b) { return {a * b.real, a * b.imag}; }
  __device__ friend Complex operator/(Complex a, Real b) { return {a.real / b, a.imag / b}; }
  __device__ friend bool operator==(Complex a, Complex b) {
    return a.real == b.real && a.imag == b.imag;
  }
  __device__ void operator+=(Complex other) { *this = *this + other; }
};

template <typename Value>
struct ValueTraits {
  using Real = Value;
  static constexpr bool is_complex = false;
};

template <typename Part>
struct ValueTraits<Complex<Part>> {
  using Real = Part;
  static constexpr bool is_complex = true;
};

template <typename Value>
using RealOf = typename ValueTraits<Value>::Real;
template <typename Value>
constexpr bool is_complex = ValueTraits<Value>::is_complex;
template <typename Value>
constexpr double epsilon_of = sizeof(RealOf<Value>) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;

template <typename Value>
__device__ inline bool is_zero(Value value) {
  return value == Value{};
}

template <typename Value>
__device__ inline Value conjugate_if(bool conjugate, Value value) {
  if constexpr (is_complex<Value>)
    value.imag = conjugate ? -value.imag : value.imag;
  return value;
}

template <typename Value>
__device__ inline Value from_real(RealOf<Value> real) {
  if constexpr (is_complex<Value>)
    return {real, 0};
  else
    return real;
}

template <typename Value>
__device__ inline RealOf<Value> real_part(Value value) {
  if constexpr (is_complex<Value>)
    return value.real;
  else
    return value;
}

template <typename Value>
__device__ inline RealOf<Value> squared_magnitude(Value value) {
  return real_part(conjugate_if(true, value) * value);
}

// A rocspx_scalar as a kernel's argument.
template <typename Value>
class Scalar {
public:
  explicit Scalar(const rocspx_scalar &scalar)
      : on_device_(static_cast<const Value *>(scalar.device_value)) {
    using Real = RealOf<Value>;
    if constexpr (is_complex<Value>)
      from_host_ = {static_cast<Real>(scalar.real), static_cast<Real>(scalar.imag)};
    else
      from_host_ = static_cast<Real>(scalar.real);
  }

  __device__ Value load() const { return on_device_ != nullptr ? *on_device_ : from_host_; }

private:
  const Value *on_device_;
  Value from_host_;
};

} // namespace rocspx
