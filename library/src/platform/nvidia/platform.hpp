// What kernels and launchers need from CUDA. Each platform has a header with these names.
#pragma once

#include <cstdint>

#include <hip/hip_runtime.h>

// A kernel's threads, and the blocks that a multiprocessor is to hold, which sets its registers.
// The counts are for the cards that hold 2,048 threads.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define LAUNCH_BOUNDS(threads, resident_blocks) __launch_bounds__(threads, resident_blocks)
#else
#define LAUNCH_BOUNDS(threads, resident_blocks) __launch_bounds__(threads)
#endif

namespace rocspx::platform {

inline int64_t shared_bytes_limit(const hipDeviceProp_t &properties, int device) {
  int bytes = static_cast<int>(properties.sharedMemPerBlock);
  (void)cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  return bytes;
}

inline int64_t max_blocks(int /*threads*/) {
  return INT32_MAX;
}

// CUDA's programmatic dependent launch. Graphs can capture it from CUDA 12.3. Code for a card
// before sm_90 cannot wait, and may be the code that a later card runs, so the build must hold
// none.
constexpr int architectures[] = {__CUDA_ARCH_LIST__};
constexpr bool has_dependent_launch = CUDART_VERSION >= 12030 && architectures[0] >= 900;

inline hipError_t launch_dependent(const void *kernel, cudaLaunchConfig_t config,
                                   void **arguments) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &attribute;
  config.numAttrs = 1;
  return hipCUDAErrorTohipError(cudaLaunchKernelExC(&config, kernel, arguments));
}

__device__ inline void wait_for_prior_kernel() {
#if __CUDA_ARCH__ >= 900
  if constexpr (has_dependent_launch)
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <typename Kernel>
void allow_shared_bytes(Kernel *kernel, size_t shared_bytes) {
  constexpr size_t shared_bytes_without_asking = 48 * 1024;
  if (shared_bytes > shared_bytes_without_asking) {
    // Always the device's limit, as threads with different needs may launch one kernel at once.
    int device = 0;
    (void)cudaGetDevice(&device);
    (void)cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes_limit(hipDeviceProp_t{}, device)));
  }
}

template <typename Kernel>
hipError_t start_kernel(Kernel *kernel, unsigned blocks, unsigned threads, size_t shared_bytes,
                        hipStream_t stream, void **arguments, bool is_dependent = false) {
  allow_shared_bytes(kernel, shared_bytes);
  const auto *entry = reinterpret_cast<const void *>(kernel);
  if (has_dependent_launch && is_dependent)
    return launch_dependent(entry, {dim3(blocks), dim3(threads), shared_bytes, stream, nullptr, 0},
                            arguments);
  return hipLaunchKernel(entry, dim3(blocks), dim3(threads), arguments, shared_bytes, stream);
}

__device__ inline void *shared_memory() {
  extern __shared__ __align__(16) unsigned char block_shared_memory[];
  return block_shared_memory;
}

using LaneMask = uint32_t;
constexpr LaneMask all_lanes = UINT32_MAX;

__device__ inline int warp_lanes() {
  return 32;
}

template <int count>
__device__ inline void shuffle(int32_t (&words)[count], int source) {
#pragma unroll
  for (int word = 0; word < count; word++)
    words[word] = __shfl_sync(all_lanes, words[word], source);
}

__device__ inline LaneMask ballot(bool predicate) {
  return __ballot_sync(all_lanes, predicate);
}

__device__ inline void keep_loads_above() {
  __syncwarp();
}

// One atomic for both parts of a complex float in global memory.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
constexpr bool has_float_pair_atomic = true;

__device__ inline void atomic_add_pair(float *target, float first, float second) {
  atomicAdd(reinterpret_cast<float2 *>(target), make_float2(first, second));
}
#else
constexpr bool has_float_pair_atomic = false;
__device__ void atomic_add_pair(float *target, float first, float second);
#endif

using Word128 = uint4;

// The bulk copy engine. It moves whole units of 16 bytes.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12000
constexpr bool can_prefetch = true;
constexpr bool can_copy_in_bulk = true;

__device__ inline uint64_t evict_first() {
  uint64_t policy = 0;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  return policy;
}

__device__ inline void prefetch(const void *memory, uint32_t bytes, bool is_read_once) {
  const uint64_t start = reinterpret_cast<uint64_t>(memory) & ~uint64_t{15};
  if (bytes >= 16 && is_read_once)
    asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;" ::"l"(start),
                 "r"(bytes & ~15U), "l"(evict_first()));
  else if (bytes >= 16)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes & ~15U));
}

__device__ inline uint32_t shared_address(const void *memory) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(memory));
}

// Makes a barrier in shared memory that opens when so many words have arrived.
__device__ inline void expect_bulk_copies(Word128 *barrier, int words) {
  asm volatile("mbarrier.init.shared.b64 [%0], 1;"
               "fence.proxy.async.shared::cta;"
               "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
               "r"(16 * words)
               : "memory");
}

__device__ inline void copy_in_bulk(Word128 *barrier, Word128 *shared, const Word128 *global,
                                    int words) {
  if (words > 0)
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint "
                 "[%0], [%1], %2, [%3], %4;" ::"r"(shared_address(shared)),
                 "l"(global), "r"(16 * words), "r"(shared_address(barrier)), "l"(evict_first())
                 : "memory");
}

__device__ inline void await_bulk_copies(Word128 *barrier) {
  asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], 0;"
               "@!done bra again; }" ::"r"(shared_address(barrier))
               : "memory");
}
#else
constexpr bool can_prefetch = false;
__device__ inline void prefetch(const void * /*memory*/, uint32_t /*bytes*/,
                                bool /*is_read_once*/) {}

constexpr bool can_copy_in_bulk = false;
__device__ void expect_bulk_copies(Word128 *barrier, int words);
__device__ void copy_in_bulk(Word128 *barrier, Word128 *shared, const Word128 *global, int words);
__device__ void await_bulk_copies(Word128 *barrier);
#endif

template <typename Word>
__device__ __forceinline__ Word load_once(const Word *address) {
  return __ldcs(address);
}

// The empty assembly hides how the address was made. That also hides that it is in global memory,
// whose loads are the cheaper ones.
template <typename Element>
__device__ __forceinline__ Element *hold_address(Element *address) {
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return address;
}

// first + index * stride bytes, in global memory. In a loop, the compiler would otherwise keep each
// product in two registers, or widen the stride and spend three more instructions.
template <typename Element>
__device__ __forceinline__ Element *strided_address(Element *first, uint32_t index,
                                                    uint32_t stride) {
  asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(first) : "r"(index), "r"(stride));
  __builtin_assume(__isGlobal(first));
  return first;
}

} // namespace rocspx::platform
