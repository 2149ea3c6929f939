// What kernels and launchers need from AMD's HIP. Each platform has a header with these names.
#pragma once

#include <cstdint>

#include <hip/hip_runtime.h>

// HIP's second bound counts wavefronts, not blocks, and the counts are tuned for NVIDIA's
// registers.
#define LAUNCH_BOUNDS(threads, resident_blocks) __launch_bounds__(threads)

namespace rocspx::platform {

// A grid holds fewer than 2^32 threads.
inline int64_t max_blocks(int threads) {
  return int64_t{UINT32_MAX} / threads;
}

template <typename Kernel>
hipError_t start_kernel(Kernel *kernel, unsigned blocks, unsigned threads, size_t shared_bytes,
                        hipStream_t stream, void **arguments, bool /*is_dependent*/ = false) {
  return hipLaunchKernel(reinterpret_cast<const void *>(kernel), dim3(blocks), dim3(threads),
                         arguments, shared_bytes, stream);
}

__device__ inline void wait_for_prior_kernel() {}

__device__ inline void *shared_memory() {
  extern __shared__ __attribute__((aligned(16))) unsigned char block_shared_memory[];
  return block_shared_memory;
}

using LaneMask = uint64_t;

// Not a constant expression in ROCm 7, but the compiler folds it for each target.
__device__ inline int warp_lanes() {
  return warpSize;
}

template <int count>
__device__ inline void shuffle(int32_t (&words)[count], int source) {
#pragma unroll
  for (int word = 0; word < count; word++)
    words[word] = __shfl(words[word], source);
}

__device__ inline LaneMask ballot(bool predicate) {
  return __ballot(predicate);
}

__device__ inline void keep_loads_above() {
  __builtin_amdgcn_wave_barrier();
}

constexpr bool has_float_pair_atomic = false;
__device__ void atomic_add_pair(float *target, float first, float second);

constexpr bool can_prefetch = false;
__device__ inline void prefetch(const void * /*memory*/, uint32_t /*bytes*/,
                                bool /*is_read_once*/) {}

using Word128 = uint32_t __attribute__((vector_size(16)));

constexpr bool can_copy_in_bulk = false;
__device__ void expect_bulk_copies(Word128 *barrier, int words);
__device__ void copy_in_bulk(Word128 *barrier, Word128 *shared, const Word128 *global, int words);
__device__ void await_bulk_copies(Word128 *barrier);

template <typename Word>
__device__ __forceinline__ Word load_once(const Word *address) {
  return __builtin_nontemporal_load(address);
}

template <typename Element>
__device__ inline Element *hold_address(Element *address) {
  return address;
}

template <typename Element>
__device__ inline Element *strided_address(Element *first, uint32_t index, uint32_t stride) {
  return first + uint64_t{index} * (stride / sizeof(Element));
}

} // namespace rocspx::platform
