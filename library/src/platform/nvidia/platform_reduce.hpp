#pragma once

#include <cub/device/device_reduce.cuh>

#include "platform.hpp"

namespace rocspx::platform {

// One key and one total for each run of equal keys.
template <typename Key, typename Value, typename Combine>
hipError_t reduce_by_key(void *scratch, size_t &scratch_bytes, Key *keys, Value *values, int count,
                         Key *run_keys, Value *totals, int *runs, Combine combine,
                         hipStream_t stream) {
  return hipCUDAErrorTohipError(cub::DeviceReduce::ReduceByKey(
      scratch, scratch_bytes, keys, run_keys, values, totals, runs, combine, count, stream));
}

} // namespace rocspx::platform
