// Kernels whose blocks all run at once, and so may wait for one another.
#pragma once

#include <cooperative_groups.h>

#include "platform.hpp"

namespace rocspx::platform {

template <typename Kernel>
hipError_t start_cooperative_kernel(Kernel *kernel, unsigned blocks, unsigned threads,
                                    size_t shared_bytes, hipStream_t stream, void **arguments) {
  allow_shared_bytes(kernel, shared_bytes);
  return hipCUDAErrorTohipError(cudaLaunchCooperativeKernel(reinterpret_cast<const void *>(kernel),
                                                            dim3(blocks), dim3(threads), arguments,
                                                            shared_bytes, stream));
}

__device__ inline void grid_barrier() {
  cooperative_groups::this_grid().sync();
}

__device__ inline void warp_barrier() {
  __syncwarp();
}

} // namespace rocspx::platform
