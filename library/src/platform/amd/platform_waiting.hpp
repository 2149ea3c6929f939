// Words that one warp writes while another polls them, in global or shared memory.
#pragma once

#include "platform.hpp"

namespace rocspx::platform {

// Relaxed atomic accesses of the device's scope, which pass by the caches that are not coherent.
template <typename Word>
__device__ __forceinline__ Word poll(const Word *address) {
  return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <typename Word>
__device__ __forceinline__ void publish(Word *address, Word word) {
  __hip_atomic_store(address, word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

// A wavefront that sleeps cannot keep the one that it waits for from being issued.
__device__ inline void yield() {
  __builtin_amdgcn_s_sleep(1);
}

} // namespace rocspx::platform
