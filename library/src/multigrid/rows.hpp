// Groups of lanes that each take a row, or a node's block of rows.
#pragma once

#include "algebra/any_csr.hpp"
#include "device/lanes.hpp"
#include "device/wide.hpp"
#include "multigrid/launch.h"

namespace rocspx {

// A lane's view of its group's row. Past the last row it is empty, so that warps stay whole.
struct GroupRow {
  int64_t index;
  bool exists;
  int member;
  int lanes;
  int64_t begin;
  int64_t end;

  __device__ bool leads() const { return exists && member == 0; }
  __device__ StridedRange<int64_t> entries() const { return {begin + member, end, lanes}; }

  template <typename Value>
  __device__ Value sum(Value value) const {
    return group_sum(value, lanes);
  }
  template <typename Value>
  __device__ Value max(Value value) const {
    return group_reduce(value, lanes, [](Value a, Value b) { return larger(a, b); });
  }
  template <typename Value>
  __device__ Value min(Value value) const {
    return group_reduce(value, lanes, [](Value a, Value b) { return smaller(a, b); });
  }
};

template <typename Value>
struct GroupedCsr : AnyCsr {
  const Value *values;
  int lane_bits;
  int block_size;
  int64_t groups;

  explicit GroupedCsr(const row_groups &matrix, int rows_in_group = 1)
      : AnyCsr(matrix.csr), values(static_cast<const Value *>(matrix.csr.values)),
        lane_bits(__builtin_ctz(static_cast<unsigned>(matrix.lanes))), block_size(rows_in_group),
        groups(rows / rows_in_group) {}

  LaunchShape shape(int64_t most_blocks = INT64_MAX, size_t shared_bytes = 0) const {
    return {smaller(threads_for(groups << lane_bits).blocks, most_blocks), default_block_threads,
            shared_bytes};
  }

  __device__ StridedRange<int64_t> tasks() const {
    return grid_range(whole_warps(groups << lane_bits));
  }

  // A row that is not wanted has no entries.
  template <typename Predicate>
  __device__ GroupRow row_if(int64_t task, Predicate is_wanted) const {
    const int64_t index = task >> lane_bits;
    const int lanes = 1 << lane_bits;
    const bool exists = index < groups && is_wanted(index);
    return {index,
            exists,
            static_cast<int>(task) & (lanes - 1),
            lanes,
            exists ? row_begin(index * block_size) : 0,
            exists ? row_begin((index + 1) * block_size) : 0};
  }

  __device__ GroupRow row(int64_t task) const {
    return row_if(task, [](int64_t) { return true; });
  }
};

template <typename Function>
device_error with_wide_type(rocspx_type type, Function function) {
  return type == ROCSPX_C64 ? function(TypeTag<Complex<double>>{}) : function(TypeTag<double>{});
}

// Permutes the numbers below 2^31.
__device__ inline uint32_t scramble(uint32_t number) {
  constexpr uint32_t mask = INT32_MAX;
  constexpr uint32_t odd = 0x45d9f3b;
  constexpr int half = 15;
  for (int round = 0; round < 3; round++)
    number = ((number ^ (number >> half)) * odd) & mask;
  return number ^ (number >> half);
}

// An entry over its row's diagonal, as a real number that is negative if the two unknowns tend to
// move together. A complex ratio says that they do, up to its phase.
__device__ inline double without_phase(double ratio) {
  return ratio;
}

__device__ inline double without_phase(Complex<double> ratio) {
  constexpr double rounding = 1e-6;
  return fabs(ratio.imag) > rounding * fabs(ratio.real) ? -magnitude(ratio) : ratio.real;
}

} // namespace rocspx
