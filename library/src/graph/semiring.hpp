// A semiring whose operators are run-time values. All lanes take the same branch.
#pragma once

#include <rocspx/graph.h>

#include "graph/numbers.hpp"

namespace rocspx {

// Sums are kept as words, coded so that zero is the identity of every add. Memory that is zero is
// then ready for any call, and MIN, MAX, OR, AND and ANY are all an unsigned maximum.
template <typename Value>
class Semiring {
public:
  using Word = WordOf<Value>;

  Semiring(rocspx_binary_op add, rocspx_binary_op multiply) : add_(add), multiply_(multiply) {
    if (is_bool && (add_ == ROCSPX_PLUS || add_ == ROCSPX_TIMES))
      add_ = add_ == ROCSPX_PLUS ? ROCSPX_OR : ROCSPX_AND;
  }

  __device__ __forceinline__ Value multiply(Value a, Value b) const {
    const Value product = apply_multiply(a, b);
    return is_bool ? truth(product != 0) : product;
  }

  __device__ __forceinline__ Word encode(Value term) const {
    if (add_ == ROCSPX_PLUS)
      return to_word(term);
    if (add_ == ROCSPX_TIMES)
      return to_word(term) ^ to_word(Value{1});
    if (add_ == ROCSPX_OR || add_ == ROCSPX_AND)
      return (term != 0) == (add_ == ROCSPX_OR) ? 1 : 0;
    if (is_nan(term))
      return 0;
    return add_ == ROCSPX_MAX ? rank_of(term) : ~rank_of(term);
  }

  __device__ __forceinline__ Value decode(Word sum) const {
    if (add_ == ROCSPX_PLUS)
      return from_word<Value>(sum);
    if (add_ == ROCSPX_TIMES)
      return from_word<Value>(sum ^ to_word(Value{1}));
    if (add_ == ROCSPX_OR || add_ == ROCSPX_AND)
      return truth((sum != 0) == (add_ == ROCSPX_OR));
    return value_at(add_ == ROCSPX_MAX ? sum : ~sum);
  }

  __device__ __forceinline__ Word add(Word a, Word b) const {
    if (add_ == ROCSPX_PLUS)
      return to_word(wrapping(from_word<Value>(a)) + wrapping(from_word<Value>(b)));
    if (add_ == ROCSPX_TIMES)
      return encode(static_cast<Value>(wrapping(decode(a)) * wrapping(decode(b))));
    return larger(a, b);
  }

  __device__ __forceinline__ void add_atomically(Word *sum, Word term) const {
    if (add_ == ROCSPX_PLUS) {
      atomicAdd(reinterpret_cast<Wrapping<Value> *>(sum), from_word<Wrapping<Value>>(term));
    } else if (add_ == ROCSPX_TIMES) {
      for (Word expected = 0, found = 0;
           (found = atomicCAS(sum, expected, add(expected, term))) != expected;)
        expected = found;
    } else {
      atomicMax(sum, term);
    }
  }

private:
  static constexpr bool is_bool = sizeof(Value) == 1;
  static constexpr Word sign = std::is_signed_v<Value> ? Word{1} << (8 * sizeof(Word) - 1) : 0;

  __device__ static Value truth(bool holds) { return holds ? Value{1} : Value{0}; }

  // Words in the order of their values. A floating type has NaNs at both ends.
  __device__ static Word rank_of(Value value) {
    const Word word = to_word(value);
    return is_floating<Value> && (word & sign) != 0 ? ~word : word ^ sign;
  }

  __device__ static Value value_at(Word rank) {
    return from_word<Value>(is_floating<Value> && (rank & sign) == 0 ? ~rank : rank ^ sign);
  }

  __device__ __forceinline__ Value apply_multiply(Value a, Value b) const {
    switch (multiply_) {
    case ROCSPX_TIMES:
      return static_cast<Value>(wrapping(a) * wrapping(b));
    case ROCSPX_PLUS:
      return add_ == ROCSPX_MIN || add_ == ROCSPX_MAX
                 ? saturating_sum(a, b)
                 : static_cast<Value>(wrapping(a) + wrapping(b));
    case ROCSPX_MINUS:
      return static_cast<Value>(wrapping(a) - wrapping(b));
    case ROCSPX_DIV:
      return quotient(a, b);
    case ROCSPX_MIN:
      return is_nan(a) ? b : smaller(a, b);
    case ROCSPX_MAX:
      return is_nan(a) ? b : larger(a, b);
    case ROCSPX_OR:
      return truth(a != 0 || b != 0);
    case ROCSPX_AND:
      return truth(a != 0 && b != 0);
    case ROCSPX_FIRST:
      return a;
    case ROCSPX_SECOND:
      return b;
    default:
      return 1;
    }
  }

  rocspx_binary_op add_;
  rocspx_binary_op multiply_;
};

} // namespace rocspx
