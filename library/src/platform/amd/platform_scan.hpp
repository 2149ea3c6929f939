#pragma once

#include <iostream> // rocPRIM 5.3 uses it without including it

#include <rocprim/device/device_scan.hpp>

#include "platform.hpp"

namespace rocspx::platform {

template <typename Integer>
hipError_t exclusive_sum(void *scratch, size_t &scratch_bytes, const Integer *input,
                         Integer *output, Integer initial, int64_t count, hipStream_t stream) {
  return rocprim::exclusive_scan(scratch, scratch_bytes, input, output, initial,
                                 static_cast<size_t>(count), rocprim::plus<Integer>(), stream);
}

} // namespace rocspx::platform
