#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "host_primitive.hpp"

namespace rocspx::platform {

template <typename Element>
struct DoubleBuffer {
  Element *data;
  Element *spare;
};

template <typename Element>
Element *current(DoubleBuffer<Element> &buffer) {
  return buffer.data;
}

template <typename Element>
void permute_into_spare(DoubleBuffer<Element> buffer, const std::vector<int64_t> &order) {
  std::transform(order.begin(), order.end(), buffer.spare,
                 [&](int64_t source) { return buffer.data[source]; });
  std::fill_n(buffer.data, order.size(), ~Element{0});
}

template <typename Key, typename Value>
hipError_t sort_pairs(void *scratch, size_t &scratch_bytes, DoubleBuffer<Key> &keys,
                      DoubleBuffer<Value> &values, int64_t count, int key_bits,
                      hipStream_t stream) {
  const Key mask = ~Key{0} >> (8 * sizeof(Key) - key_bits);
  const hipError_t error = run_primitive(scratch, scratch_bytes, count, stream, [=] {
    std::vector<int64_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
      return (keys.data[a] & mask) < (keys.data[b] & mask);
    });
    permute_into_spare(keys, order);
    permute_into_spare(values, order);
  });
  if (scratch != nullptr) {
    std::swap(keys.data, keys.spare);
    std::swap(values.data, values.spare);
  }
  return error;
}

} // namespace rocspx::platform
