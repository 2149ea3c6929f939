// Neighbouring elements of a vector, as many as one load can bring, and arithmetic on them.
#pragma once

#include "device/memory.hpp"
#include "device/wide.hpp"
#include "solve/launch.h"

namespace rocspx {

template <typename Value>
struct Chunk : Packet<Value, CHUNK_BYTES / sizeof(Value)> {
  static constexpr int size = CHUNK_BYTES / sizeof(Value);

  // The chunk whose elements are element(0), element(1) and so on.
  template <typename Function>
  __device__ static Chunk of(Function element) {
    Chunk chunk;
#pragma unroll
    for (int slot = 0; slot < size; slot++)
      chunk.elements[slot] = element(slot);
    return chunk;
  }

  __device__ Value operator[](int slot) const {
    return this->elements[slot];
  }

  __device__ friend Chunk operator+(Chunk a, Chunk b) {
    return of([&](int slot) { return a[slot] + b[slot]; });
  }
  __device__ friend Chunk operator-(Chunk a, Chunk b) {
    return of([&](int slot) { return a[slot] - b[slot]; });
  }
  __device__ friend Chunk operator*(Value factor, Chunk a) {
    return of([&](int slot) { return factor * a[slot]; });
  }

  // For a real factor that an epilogue has left.
  __device__ Chunk times(double factor) const {
    return of([&](int slot) { return static_cast<RealOf<Value>>(factor) * (*this)[slot]; });
  }

  // Conjugates a.
  __device__ friend Wide<Value> dot(Chunk a, Chunk b) {
    Wide<Value> sum{};
#pragma unroll
    for (int slot = 0; slot < size; slot++)
      sum += conjugate(value_cast<Wide<Value>>(a[slot])) * value_cast<Wide<Value>>(b[slot]);
    return sum;
  }
};

// 2^exponent * values. The factor itself may be past the type's range.
template <typename Value>
__device__ Chunk<Value> scaled(int exponent, Chunk<Value> values) {
  return Chunk<Value>::of([&](int slot) {
    const auto value = value_cast<Complex<double>>(values[slot]);
    return value_cast<Value>(
        Complex<double>{ldexp(value.real, exponent), ldexp(value.imag, exponent)});
  });
}

} // namespace rocspx
