// A very short row of a product, which one thread finds by merging the rows of B. The columns come
// out in order, with no table and no sort.
#pragma once

#include "algebra/terms.hpp"

namespace rocspx {

// Each entry of A's row is one way of the merge. Every loop over the ways is unrolled, which keeps
// them in registers. B's positions must fit 32 bits.
class RowMerge {
public:
  static constexpr int ways = MERGE_WAYS;
  static constexpr int no_column = INT32_MAX;

  __device__ static bool can_start(const Factors &factors, EntryRange entries) {
    return entries.end - entries.begin <= (factors.b.nnz <= INT32_MAX ? ways : 0);
  }

  __device__ RowMerge(const Factors &factors, EntryRange entries, ColumnWindow window)
      : b_(factors.b) {
    const auto count = static_cast<int>(entries.end - entries.begin);
    int rows[ways];
#pragma unroll
    for (int way = 0; way < ways; way++)
      rows[way] = way < count ? factors.a.narrow_column(entries.begin + way) : 0;
#pragma unroll
    for (int way = 0; way < ways; way++) {
      const RowPart part = way < count ? factors.part_of_row(rows[way], window) : RowPart{};
      positions_[way] = static_cast<uint32_t>(part.begin);
      ends_[way] = positions_[way] + part.length;
    }
#pragma unroll
    for (int way = 0; way < ways; way++)
      load_head(way, true);
  }

  __device__ int64_t terms_left() const {
    int64_t terms = 0;
#pragma unroll
    for (int way = 0; way < ways; way++)
      terms += ends_[way] - positions_[way];
    return terms;
  }

  // The least column that is left, or no_column.
  __device__ int front() const {
    uint32_t head = heads_[0];
#pragma unroll
    for (int way = 1; way < ways; way++)
      head = smaller(head, heads_[way]);
    return head != no_head ? static_cast<int>(head) - b_.base : no_column;
  }

  // Whether the way has a term in the front column, and that term's entry in B.
  __device__ bool has_term(int way, int column) const {
    return heads_[way] == static_cast<uint32_t>(column + b_.base);
  }
  __device__ uint32_t b_entry(int way) const {
    return positions_[way];
  }

  // Moves past the front column. Each step is one condition, so the compiler makes no branch.
  __device__ __forceinline__ void pop(int column) {
#pragma unroll
    for (int way = 0; way < ways; way++) {
      const bool moves = has_term(way, column);
      positions_[way] += moves;
      load_head(way, moves);
    }
  }

private:
  // A head keeps B's base. Taking it away would wait for each way's load before the next way's.
  static constexpr uint32_t no_head = UINT32_MAX;

  __device__ __forceinline__ void load_head(int way, bool is_wanted) {
    heads_[way] = is_wanted ? no_head : heads_[way];
    if (is_wanted & (positions_[way] < ends_[way]))
      heads_[way] = b_.stored_column(positions_[way]);
  }

  const AnyCsr &b_;
  uint32_t positions_[ways];
  uint32_t ends_[ways];
  uint32_t heads_[ways] = {};
};

} // namespace rocspx
