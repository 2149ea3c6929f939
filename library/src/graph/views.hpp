// A graph's arrays as its kernels see them. Their index types are run-time values: the kernels wait
// on scattered loads, not on arithmetic, and are too large to compile three times over.
#pragma once

#include "device/dispatch.hpp"
#include "graph/launch.h"

namespace rocspx {

constexpr int32_t no_vertex = -1;

struct EntryRange {
  int64_t begin;
  int64_t end;
};

// A CSR pattern. Its accessors take the index base away.
struct Adjacency {
  explicit Adjacency(const rocspx_matrix_desc &desc)
      : offsets{const_cast<void *>(desc.offsets), desc.offset_type},
        columns(static_cast<const int32_t *>(desc.columns)),
        column_shift(desc.index_type == ROCSPX_I64 ? 1 : 0), nnz(desc.nnz),
        rows(static_cast<int32_t>(desc.rows)), base(static_cast<int>(desc.base)) {}

  __device__ EntryRange row(int32_t vertex) const {
    if (offsets.type == ROCSPX_I32)
      return row_in(static_cast<const int32_t *>(offsets.data) + vertex);
    return row_in(static_cast<const int64_t *>(offsets.data) + vertex);
  }

  // A wide column fits its low half, which comes first. A branch would keep loads from overlapping.
  __device__ int32_t column(int64_t entry) const { return columns[entry << column_shift] - base; }

  // By a binary search.
  __device__ int32_t row_of(int64_t entry) const {
    return first_where(rows, [&](int32_t vertex) { return row(vertex).end > entry; });
  }

  index_array offsets;
  const int32_t *columns;
  int column_shift;
  int64_t nnz;
  int32_t rows;
  int base;

private:
  template <typename Offset>
  __device__ EntryRange row_in(const Offset *offset) const {
    return {offset[0] - base, offset[1] - base};
  }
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

template <typename Function>
device_error with_rank_type(rocspx_type type, Function function) {
  return type == ROCSPX_F32 ? function(TypeTag<float>{}) : function(TypeTag<double>{});
}

// Where there are no values, any instance serves.
template <typename Function>
device_error with_graph_type(rocspx_type type, Function function) {
  return type == ROCSPX_BOOL ? function(TypeTag<uint8_t>{}) : with_number_type(type, function);
}

} // namespace rocspx
