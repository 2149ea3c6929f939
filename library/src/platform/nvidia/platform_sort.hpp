#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "platform.hpp"

namespace rocspx::platform {

template <typename Element>
using DoubleBuffer = cub::DoubleBuffer<Element>;

template <typename Element>
Element *current(DoubleBuffer<Element> &buffer) {
  return buffer.Current();
}

template <typename Key, typename Value>
hipError_t sort_pairs(void *scratch, size_t &scratch_bytes, DoubleBuffer<Key> &keys,
                      DoubleBuffer<Value> &values, int64_t count, int key_bits,
                      hipStream_t stream) {
  return hipCUDAErrorTohipError(cub::DeviceRadixSort::SortPairs(
      scratch, scratch_bytes, keys, values, count, 0, key_bits, stream));
}

} // namespace rocspx::platform
