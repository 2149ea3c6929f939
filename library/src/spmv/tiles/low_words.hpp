#pragma once

#include <rocspx/base.h>

#include "device/memory.hpp"

namespace rocspx {

// The lower 32 bits of each of an array's indices, read with no test of their type. That is enough
// for a position within a tile. GPUs are little-endian.
class LowWords {
public:
  __device__ LowWords(const void *array, rocspx_type type, int64_t first)
      : words_per_index_(type == ROCSPX_I32 ? 1 : 2),
        words_(static_cast<const uint32_t *>(array) + first * words_per_index_) {}

  __device__ uint32_t operator[](int index) const {
    return load_once(words_ + index * words_per_index_);
  }

private:
  int words_per_index_;
  const uint32_t *words_;
};

} // namespace rocspx
