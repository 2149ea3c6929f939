#pragma once

#include "host_primitive.hpp"

namespace rocspx::platform {

// One key and one total for each run of equal keys.
template <typename Key, typename Value, typename Combine>
hipError_t reduce_by_key(void *scratch, size_t &scratch_bytes, Key *keys, Value *values, int count,
                         Key *run_keys, Value *totals, int *runs, Combine combine,
                         hipStream_t stream) {
  return run_primitive(scratch, scratch_bytes, count, stream, [=] {
    int run = -1;
    for (int position = 0; position < count; position++)
      if (run >= 0 && keys[position] == run_keys[run]) {
        totals[run] = combine(totals[run], values[position]);
      } else {
        run_keys[++run] = keys[position];
        totals[run] = values[position];
      }
    *runs = run + 1;
  });
}

} // namespace rocspx::platform
