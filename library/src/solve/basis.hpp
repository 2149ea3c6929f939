// Sums over a basis: the vectors that follow one another from a pass's operand on.
#pragma once

#include "solve/pass.hpp"

namespace rocspx {

// The weighted sum of the first basis vectors.
template <typename Value>
__device__ Chunk<Value> combination(const Pass<Value> &pass, const Number *weights, int64_t count,
                                    int64_t chunk) {
  Chunk<Value> sum{};
#pragma unroll 4
  for (int64_t index = 0; index < count; index++)
    sum = sum + value_cast<Value>(weights[index]) * pass.basis(index)[chunk];
  return sum;
}

// Takes the weighted basis vectors out of the pass's result.
template <typename Value>
__device__ Chunk<Value> subtract_projection(const Pass<Value> &pass, int64_t chunk) {
  const pass_args &args = pass.args;
  Chunk<Value> *w = pass.vector(args.result);
  const Chunk<Value> rest =
      w[chunk] - combination(pass, static_cast<const Number *>(args.weights), args.count, chunk);
  w[chunk] = rest;
  return rest;
}

} // namespace rocspx
