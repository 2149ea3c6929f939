#pragma once

#include <iostream> // rocPRIM 5.3 uses it without including it

#include <rocprim/rocprim.hpp>

#include "platform.hpp"

namespace rocspx::platform {

// One key and one total for each run of equal keys.
template <typename Key, typename Value, typename Combine>
hipError_t reduce_by_key(void *scratch, size_t &scratch_bytes, Key *keys, Value *values, int count,
                         Key *run_keys, Value *totals, int *runs, Combine combine,
                         hipStream_t stream) {
  return rocprim::reduce_by_key(scratch, scratch_bytes, keys, values, static_cast<unsigned>(count),
                                run_keys, totals, runs, combine, rocprim::equal_to<Key>(), stream);
}

} // namespace rocspx::platform
