// Reading the rows of a coded tile that is in shared memory.
#pragma once

#include "device/compensated.hpp"
#include "device/segments.hpp"
#include "spmv/dictionary/coding.hpp"
#include "spmv/product.hpp"

namespace rocspx {

// A segment. Its range is that of its list of values.
struct RowLists : Segment {
  int first_column;
  int32_t column_base;
};

// How a group of lanes shares a row: lane m takes the entries m, m + lanes and so on, in batches
// whose gathers are in flight together. With a count of lanes that is known when compiling, each
// entry of a batch is at a constant offset.
template <int log2_count>
struct FixedGroup {
  static constexpr int log2_lanes = log2_count;
  static constexpr int batch = DICTIONARY_BATCH;

  __device__ static int offset(int item) { return item << log2_lanes; }
};

// With a swizzle, neighbouring rows take a batch in different orders.
template <int items>
struct AnyGroup {
  static constexpr int batch = items;
  int log2_lanes;
  int swizzle;

  __device__ AnyGroup(int log2_count, bool swizzles)
      : log2_lanes(log2_count),
        swizzle(swizzles ? lane_index() & (SWIZZLED_ENTRIES - 1) << log2_count : 0) {}

  __device__ int offset(int item) const { return item << log2_lanes ^ swizzle; }
};

// The flags that say how to read an entry, as a constant, so that the inner loops test none.
template <int flags>
struct FixedCoding {
  __device__ static constexpr bool has(coding_flag flag) { return (flags & flag) != 0; }
};

struct AnyCoding {
  int flags;

  __device__ bool has(coding_flag flag) const { return (flags & flag) != 0; }
};

template <typename Value, typename Coding>
struct StagedTile {
  const tile_coding &where;
  const char *memory;
  Coding coding;

  template <typename Element>
  __device__ const Element *array(int at) const {
    return reinterpret_cast<const Element *>(memory + at);
  }

  __device__ RowLists lists(int segment) const {
    const auto *bounds = array<uint16_t>(0) + segment;
    const int first_value = array<uint16_t>(where.value_starts_at)[segment];
    return {{first_value, first_value + bounds[1] - bounds[0]},
            array<uint16_t>(where.column_starts_at)[segment],
            where.column_base + segment * (where.flags & RELATIVE_COLUMNS)};
  }

  __device__ int long_segment(int index, const csr_tile &tile) const {
    return array<uint16_t>(long_segments_at(tile.rows + 1))[index];
  }

  __device__ __forceinline__ uint32_t column(int position, int offset) const {
    return coding.has(WIDE_COLUMNS) ? (array<uint32_t>(where.columns_at) + position)[offset]
                                    : (array<uint16_t>(where.columns_at) + position)[offset];
  }

  __device__ __forceinline__ Value value(int position, int offset) const {
    const Value *values = array<Value>(where.values_at);
    if (coding.has(CODED_VALUES))
      return values[(array<uint16_t>(where.codes_at) + position)[offset]];
    return coding.has(SINGLE_VALUE) ? *values : (values + position)[offset];
  }

  // Where that value is among the tile's.
  __device__ int value_index(int position, int offset) const {
    if (coding.has(CODED_VALUES))
      return array<uint16_t>(where.codes_at)[position + offset];
    return coding.has(SINGLE_VALUE) ? 0 : position + offset;
  }

  // Every lane of the warp calls this, and gets its group's sum.
  template <typename Vector, typename Factors, typename Group>
  __device__ __forceinline__ Vector sum(Factors x, RowLists row, Group group) const {
    const int lanes = 1 << group.log2_lanes;
    const int member = thread_index() & (lanes - 1);
    const auto own_x = x.from_row(row.column_base);
    int column_position = row.first_column + member;
    int position = row.begin + member;
    Vector total{};
#pragma unroll 1
    do {
      const int left = row.end - position;
      Vector factors[Group::batch] = {};
#pragma unroll
      for (int item = 0; item < Group::batch; item++)
        if (group.offset(item) < left)
          factors[item] = own_x[column(column_position, group.offset(item))];
      keep_loads_above();
#pragma unroll
      for (int item = 0; item < Group::batch; item++)
        if (group.offset(item) < left)
          add_product(total, promoted<Vector>(value(position, group.offset(item))), factors[item]);
      column_position += Group::batch * lanes;
      position += Group::batch * lanes;
    } while (any_lane(position < row.end));
    return group_sum(total, lanes);
  }
};

// Calls function(FixedCoding).
template <typename Function>
__device__ __forceinline__ void with_fixed_coding(AnyCoding coding, Function function) {
  const auto with_values = [&](auto columns) {
    constexpr int flag = decltype(columns)::value;
    if (coding.has(CODED_VALUES))
      function(FixedCoding<flag | CODED_VALUES>{});
    else if (coding.has(SINGLE_VALUE))
      function(FixedCoding<flag | SINGLE_VALUE>{});
    else
      function(FixedCoding<flag>{});
  };
  if (coding.has(WIDE_COLUMNS))
    with_values(std::integral_constant<int, WIDE_COLUMNS>{});
  else
    with_values(std::integral_constant<int, 0>{});
}

} // namespace rocspx
