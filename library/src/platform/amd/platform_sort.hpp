#pragma once

#include <iostream> // rocPRIM 5.3 uses it without including it

#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/types/double_buffer.hpp>

#include "platform.hpp"

namespace rocspx::platform {

template <typename Element>
using DoubleBuffer = rocprim::double_buffer<Element>;

template <typename Element>
Element *current(DoubleBuffer<Element> &buffer) {
  return buffer.current();
}

template <typename Key, typename Value>
hipError_t sort_pairs(void *scratch, size_t &scratch_bytes, DoubleBuffer<Key> &keys,
                      DoubleBuffer<Value> &values, int64_t count, int key_bits,
                      hipStream_t stream) {
  return rocprim::radix_sort_pairs(scratch, scratch_bytes, keys, values, static_cast<size_t>(count),
                                   0, static_cast<unsigned>(key_bits), stream);
}

} // namespace rocspx::platform
