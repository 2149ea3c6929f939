#pragma once

#include <cub/device/device_scan.cuh>

#include "platform.hpp"

namespace rocspx::platform {

struct Plus {
  template <typename Integer>
  __host__ __device__ Integer operator()(Integer a, Integer b) const {
    return a + b;
  }
};

// CUB's scan takes 64-bit counts from CUDA 13 on.
using ScanCount = std::conditional_t<(CUDART_VERSION >= 13000), int64_t, int>;

template <typename Integer>
hipError_t exclusive_sum(void *scratch, size_t &scratch_bytes, const Integer *input,
                         Integer *output, Integer initial, int64_t count, hipStream_t stream) {
  if (static_cast<ScanCount>(count) != count)
    return hipErrorInvalidValue;
  return hipCUDAErrorTohipError(
      cub::DeviceScan::ExclusiveScan(scratch, scratch_bytes, input, output, Plus{}, initial,
                                     static_cast<ScanCount>(count), stream));
}

} // namespace rocspx::platform
