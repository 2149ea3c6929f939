#pragma once

#include "host_primitive.hpp"

namespace rocspx::platform {

template <typename Integer>
hipError_t exclusive_sum(void *scratch, size_t &scratch_bytes, const Integer *input,
                         Integer *output, Integer initial, int64_t count, hipStream_t stream) {
  return run_primitive(scratch, scratch_bytes, count, stream, [=] {
    Integer sum = initial;
    for (int64_t position = 0; position < count; position++) {
      const Integer term = input[position];
      output[position] = sum;
      // The last input is in no sum, so callers may leave it unset.
      sum += position + 1 < count ? term : 0;
    }
  });
}

} // namespace rocspx::platform
