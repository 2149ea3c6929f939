// The terms of one row of a product, dealt evenly to a group of lanes however long the rows of B
// are. All groups of a warp run in step, so one that has no row passes an empty range.
#pragma once

#include "algebra/any_csr.hpp"
#include "algebra/launch.h"
#include "device/lanes.hpp"
#include "platform_grid.hpp"

namespace rocspx {

constexpr int narrow_group_lanes = 8;
constexpr int fewest_warp_lanes = 32;

template <bool is_warp>
struct LaneGroup {
  // For sizing a launch, as the host does not know the width of a warp.
  static constexpr int fewest_lanes = is_warp ? fewest_warp_lanes : narrow_group_lanes;

  __device__ static int lanes() { return is_warp ? warp_lanes() : narrow_group_lanes; }
  __device__ static int member() { return thread_index() & (lanes() - 1); }
  __device__ static int in_block() { return thread_index() / lanes(); }

  template <typename Value>
  __device__ static Value from_member(Value value, int source) {
    return shuffle(value, lane_index() - member() + source);
  }

  // A bit for each member for which the predicate holds.
  __device__ static LaneMask vote(bool predicate) {
    const LaneMask all = ballot(predicate);
    return is_warp ? all : (all >> (lane_index() - member())) & ((1U << narrow_group_lanes) - 1);
  }

  __device__ static int count_before(LaneMask members) {
    return count_bits(members & ((LaneMask{1} << member()) - 1));
  }

  __device__ static int inclusive_sum(int number) {
#pragma unroll
    for (int distance = 1; distance < lanes(); distance *= 2) {
      const int earlier = shuffle(number, (lane_index() - distance) & (warp_lanes() - 1));
      number += member() >= distance ? earlier : 0;
    }
    return number;
  }

  // This group's share of count tasks. It goes past count until the whole warp has, so a caller
  // must test the task.
  __device__ static StridedRange<int64_t> tasks(int64_t count) {
    const int groups = block_threads() / lanes();
    const int in_warp = warp_lanes() / lanes();
    return {int64_t{blockIdx.x} * groups + in_block(), divide_up<int64_t>(count, in_warp) * in_warp,
            int64_t{gridDim.x} * groups};
  }

  static LaunchShape shape(int64_t count, size_t group_bytes, int threads = default_block_threads) {
    const int groups = threads / fewest_lanes;
    return {divide_up<int64_t>(count, groups), threads, groups * group_bytes};
  }
};

using NarrowGroup = LaneGroup<false>;
using WarpGroup = LaneGroup<true>;

// Shared memory that puts the narrow groups of a warp on different banks.
constexpr int group_padding_words = narrow_group_lanes;

// The columns from low up to high.
struct ColumnWindow {
  int low = 0;
  int high = INT32_MAX;
};

// The entries of a row of B that lie in a window.
struct RowPart {
  int64_t begin = 0;
  int length = 0;
};

// Entries of A: begin, begin + stride and so on, below end.
struct EntryRange {
  int64_t begin = 0;
  int64_t end = 0;
  int stride = 1;
};

struct Term {
  bool exists;
  int64_t a_entry;
  int64_t b_entry;
  int owner; // the member that read A's entry
};

struct Factors {
  AnyCsr a;
  AnyCsr b;

  __device__ EntryRange entries_of(int64_t row) const { return {a.row_begin(row), a.row_end(row)}; }

  __device__ RowPart part_for(int64_t a_entry, ColumnWindow window) const {
    return part_of_row(a.narrow_column(a_entry), window);
  }

  __device__ RowPart part_of_row(int row, ColumnWindow window) const {
    int64_t begin = b.row_begin(row);
    int64_t end = b.row_end(row);
    if (window.low > 0)
      begin = b.find(begin, end, window.low);
    if (window.high < INT32_MAX)
      end = b.find(begin, end, window.high);
    return {begin, static_cast<int>(end - begin)};
  }
};

// Calls visit(term) in every lane, for one term a member at a time, in the order of A's entries. A
// group whose members return false gets no more terms.
//
// Each member reads an entry of A. A scan of their parts' lengths numbers the terms, and a binary
// search across the members finds the owner of each. The parts must be shorter than 2^25.
template <typename Group, typename Visit>
__device__ __forceinline__ void walk_terms(const Factors &factors, EntryRange entries,
                                           ColumnWindow window, Visit visit) {
  for (int64_t first = entries.begin; any_lane(first < entries.end);
       first += Group::lanes() * entries.stride) {
    const int64_t own = first + Group::member() * entries.stride;
    const RowPart part = own < entries.end ? factors.part_for(own, window) : RowPart{};
    const int part_end = Group::inclusive_sum(part.length);
    const int64_t origin = part.begin - (part_end - part.length);
    int terms = Group::from_member(part_end, Group::lanes() - 1);

    for (int term = Group::member(); any_lane(term < terms); term += Group::lanes()) {
      int owner = 0;
#pragma unroll
      for (int step = Group::lanes() / 2; step > 0; step /= 2)
        owner += Group::from_member(part_end, owner + step - 1) <= term ? step : 0;
      const int64_t b_entry = Group::from_member(origin, owner) + term;
      if (!visit(Term{term < terms, first + owner * entries.stride, b_entry, owner})) {
        terms = 0;
        entries.end = 0;
      }
    }
  }
}

// The first later tier that is used, or else the last.
inline int next_tier(const product_args &args, int tier) {
  do
    tier++;
  while (tier < BITMAP_TIER && args.lists[tier] == nullptr);
  return smaller<int>(tier, BITMAP_TIER);
}

// After counting. A tier has none if it passed on every row.
inline int64_t tasks_of_tier(const product_args &args, const product_summary &summary, int tier) {
  const int64_t tried = tier == MERGE_TIER ? args.a.rows : summary.listed[tier];
  return tier == BITMAP_TIER || summary.listed[next_tier(args, tier)] < tried ? tried : 0;
}

// The row of a tier's task, or -1.
__device__ inline int row_of_task(const int32_t *list, int64_t task, int64_t count) {
  return task < count ? list[task] : -1;
}

} // namespace rocspx
