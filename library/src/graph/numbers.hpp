// Arithmetic that is defined for every pair of operands, and numbers as the words of atomics.
#pragma once

#include <limits>
#include <type_traits>

#include "device/arithmetic.hpp"

namespace rocspx {

template <typename Value>
using WordOf = std::conditional_t<sizeof(Value) == 8, unsigned long long, unsigned>;

template <typename Value>
constexpr bool is_floating = std::is_floating_point_v<Value>;

template <typename Value>
constexpr Value highest = is_floating<Value> ? std::numeric_limits<Value>::infinity()
                                             : std::numeric_limits<Value>::max();

template <typename Value>
constexpr Value lowest_integer = std::numeric_limits<Value>::min();

template <typename Value>
__device__ inline WordOf<Value> to_word(Value value) {
  WordOf<Value> word = 0;
  __builtin_memcpy(&word, &value, sizeof value);
  return word;
}

template <typename Value>
__device__ inline Value from_word(WordOf<Value> word) {
  Value value;
  __builtin_memcpy(&value, &word, sizeof value);
  return value;
}

template <typename Value>
__device__ inline bool is_negative(Value value) {
  if constexpr (std::is_signed_v<Value>)
    return value < 0;
  return false;
}

template <typename Value>
__device__ inline bool is_nan(Value value) {
  if constexpr (is_floating<Value>)
    return (to_word(value) << 1) > (to_word(highest<Value>) << 1);
  return false;
}

// The type in which sums, differences and products wrap round instead of overflowing.
template <typename Value>
using Wrapping = std::conditional_t<is_floating<Value>, Value, WordOf<Value>>;

template <typename Value>
__device__ inline Wrapping<Value> wrapping(Value value) {
  return static_cast<Wrapping<Value>>(value);
}

template <typename Value>
__device__ inline Value saturating_sum(Value a, Value b) {
  const auto sum = static_cast<Value>(wrapping(a) + wrapping(b));
  if constexpr (is_floating<Value>)
    return sum;
  else if (is_negative(b))
    return sum > a ? lowest_integer<Value> : sum;
  else
    return sum < a ? highest<Value> : sum;
}

template <typename Value>
__device__ inline Value quotient(Value a, Value b) {
  if constexpr (!is_floating<Value>) {
    if (b == 0)
      return a == 0 ? 0 : is_negative(a) ? lowest_integer<Value> : highest<Value>;
    if (is_negative(b) && b + 1 == 0)
      return static_cast<Value>(0 - wrapping(a));
  }
  return static_cast<Value>(a / b);
}

} // namespace rocspx
