// Small integer helpers for host and device.
#pragma once

#include <cstdint>

#include "platform.hpp"

namespace rocspx {

template <typename Number>
__host__ __device__ constexpr Number smaller(Number a, Number b) {
  return b < a ? b : a;
}

template <typename Number>
__host__ __device__ constexpr Number larger(Number a, Number b) {
  return a < b ? b : a;
}

template <typename Integer>
__host__ __device__ constexpr Integer divide_up(Integer dividend, Integer divisor) {
  return (dividend + divisor - 1) / divisor;
}

// dividend / divisor for a dividend from 0 to 2^20, in floats, since GPUs have no integer divider.
// The half keeps the quotient further from a whole number than its error reaches.
__device__ inline int divide_small(int dividend, int divisor) {
  constexpr float half = 0.5F;
  return static_cast<int>(
      __fdividef(static_cast<float>(dividend) + half, static_cast<float>(divisor)));
}

__device__ inline int count_bits(uint64_t bits) {
  return static_cast<int>(__popcll(bits));
}

__device__ inline int lowest_bit(uint64_t bits) {
  return static_cast<int>(__ffsll(static_cast<long long>(bits))) - 1;
}

// The first of 0 to count - 1 that satisfies the predicate, or count. Once true, it stays true.
template <typename Integer, typename Predicate>
__device__ inline Integer first_where(Integer count, Predicate predicate) {
  Integer low = 0;
  Integer high = count;
  while (low < high) {
    const Integer middle = low + (high - low) / 2;
    if (predicate(middle))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

} // namespace rocspx
