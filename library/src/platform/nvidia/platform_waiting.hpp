// Words that one warp writes while another polls them, in global or shared memory.
#pragma once

#include "platform.hpp"

namespace rocspx::platform {

// Relaxed atomic accesses of the device's scope, which pass by L1.
__device__ __forceinline__ uint32_t poll(const uint32_t *address) {
  uint32_t word;
  asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  return word;
}

__device__ __forceinline__ uint64_t poll(const uint64_t *address) {
  uint64_t word;
  asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

__device__ __forceinline__ void publish(uint32_t *address, uint32_t word) {
  asm volatile("st.relaxed.gpu.b32 [%0], %1;" ::"l"(address), "r"(word) : "memory");
}

__device__ __forceinline__ void publish(uint64_t *address, uint64_t word) {
  asm volatile("st.relaxed.gpu.b64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

// A warp that waits for a load already leaves its multiprocessor to the others.
__device__ inline void yield() {}

} // namespace rocspx::platform
