// Atomic updates of counts, positions and sums.
#pragma once

#include <cstdint>

#include "device/scalar.hpp"

namespace rocspx {

// HIP 5 has no signed 64-bit minimum or maximum, so these two are for values that are not negative.
__device__ inline void atomic_min(int64_t *target, int64_t value) {
  atomicMin(reinterpret_cast<unsigned long long *>(target), static_cast<unsigned long long>(value));
}

__device__ inline void atomic_max(int64_t *target, int64_t value) {
  atomicMax(reinterpret_cast<unsigned long long *>(target), static_cast<unsigned long long>(value));
}

// Not one atomic step for a complex number: each of its parts is updated on its own.
template <typename Value>
__device__ inline void atomic_accumulate(Value *target, Value term) {
  if constexpr (is_complex<Value>) {
    atomicAdd(&target->real, term.real);
    atomicAdd(&target->imag, term.imag);
  } else {
    atomicAdd(target, term);
  }
}

// Returns the old value.
__device__ inline int64_t atomic_add(int64_t *target, int64_t value) {
  return static_cast<int64_t>(atomicAdd(reinterpret_cast<unsigned long long *>(target),
                                        static_cast<unsigned long long>(value)));
}

} // namespace rocspx
