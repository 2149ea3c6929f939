// A graph's arrays as its kernels see them. Their index types are run-time values: the kernels wait
// on scattered loads, not on arithmetic, and are too large to compile three times over.
#pragma once

#include "device/dispatch.hpp"
#include "device/segments.hpp"
#include "graph/launch.h"

namespace rocspx {

constexpr int32_t no_vertex = -1;

// An array of I32 or I64.
class Integers {
public:
  Integers(const void *data, rocspx_type type)
      : data_(const_cast<void *>(data)), wide_(type == ROCSPX_I64 ? 1 : 0) {}

  __device__ bool exists() const { return data_ != nullptr; }

  __device__ int64_t load(int64_t position) const {
    return wide_ != 0 ? as<int64_t>()[position] : as<int32_t>()[position];
  }

  // With no branch, for an element that fits 32 bits. All of the platforms are little-endian.
  __device__ int32_t load_small(int64_t position) const { return as<int32_t>()[position << wide_]; }

  __device__ Segment<int64_t> load_pair(int64_t position) const {
    if (wide_ != 0)
      return {as<int64_t>()[position], as<int64_t>()[position + 1]};
    return {as<int32_t>()[position], as<int32_t>()[position + 1]};
  }

  __device__ void store(int64_t position, int64_t value) const {
    if (wide_ != 0)
      as<int64_t>()[position] = value;
    else
      as<int32_t>()[position] = static_cast<int32_t>(value);
  }

private:
  template <typename Integer>
  __device__ Integer *as() const {
    return static_cast<Integer *>(data_);
  }

  void *data_;
  int wide_;
};

// A CSR pattern. Its accessors take the index base away.
struct Adjacency {
  explicit Adjacency(const rocspx_matrix_desc &desc)
      : offsets(desc.offsets, desc.offset_type), columns(desc.columns, desc.index_type),
        nnz(desc.nnz), rows(static_cast<int32_t>(desc.rows)), base(static_cast<int>(desc.base)) {}

  __device__ Segment<int64_t> row(int32_t vertex) const {
    const Segment<int64_t> stored = offsets.load_pair(vertex);
    return {stored.begin - base, stored.end - base};
  }

  __device__ int32_t column(int64_t entry) const { return columns.load_small(entry) - base; }

  Integers offsets;
  Integers columns;
  int64_t nnz;
  int32_t rows;
  int base;
};

// Values that are all 1 if there are none.
template <typename Value>
struct ValuesOrOnes {
  explicit ValuesOrOnes(const void *array) : values(static_cast<const Value *>(array)) {}

  __device__ Value operator[](int64_t position) const {
    return values != nullptr ? values[position] : Value{1};
  }

  const Value *values;
};

// A set of vertices.
struct Bitmap {
  __host__ __device__ static int64_t words_for(int64_t vertices) {
    return divide_up<int64_t>(vertices, WORD_BITS);
  }
  __device__ static uint32_t bit(int32_t vertex) { return 1U << (vertex & (WORD_BITS - 1)); }

  __device__ uint32_t &word(int32_t vertex) const {
    return words[static_cast<uint32_t>(vertex) / WORD_BITS];
  }
  __device__ bool has(int32_t vertex) const { return (word(vertex) & bit(vertex)) != 0; }

  // Returns the word as it was.
  __device__ uint32_t add(int32_t vertex) const { return atomicOr(&word(vertex), bit(vertex)); }
  __device__ void remove(int32_t vertex) const { atomicAnd(&word(vertex), ~bit(vertex)); }

  uint32_t *words;
};

// The types that graphs compute in, but for BOOL.
template <typename Function>
device_error with_number_type(rocspx_type type, Function function) {
  switch (type) {
  case ROCSPX_F32:
    return function(TypeTag<float>{});
  case ROCSPX_F64:
    return function(TypeTag<double>{});
  case ROCSPX_I64:
    return function(TypeTag<int64_t>{});
  case ROCSPX_U32:
    return function(TypeTag<uint32_t>{});
  default:
    return function(TypeTag<int32_t>{});
  }
}

// Where there are no values, any instance serves.
template <typename Function>
device_error with_graph_type(rocspx_type type, Function function) {
  return type == ROCSPX_BOOL ? function(TypeTag<uint8_t>{}) : with_number_type(type, function);
}

} // namespace rocspx
