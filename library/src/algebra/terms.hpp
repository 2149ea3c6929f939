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

  template <typename Integer>
  __device__ static Integer inclusive_sum(Integer number) {
#pragma unroll
    for (int distance = 1; distance < lanes(); distance *= 2) {
      const Integer earlier = shuffle(number, (lane_index() - distance) & (warp_lanes() - 1));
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

// A member takes this many terms at a time, so that their loads overlap.
constexpr int batch_terms = 4;

struct Term {
  bool exists;
  int owner; // the member that read A's entry
  int64_t a_entry;
  int64_t b_entry;
};

// The members' terms at one place of their batches make a step.
struct TermBatch {
  Term terms[batch_terms];
  bool has_one_owner_per_step;
};

// What the parts of B's rows cover together.
struct ColumnSpan {
  int first = INT32_MAX;
  int last = -1;
  int longest_part = 0;

  __device__ ColumnSpan joined(ColumnSpan other) const {
    return {smaller(first, other.first), larger(last, other.last),
            larger(longest_part, other.longest_part)};
  }
  __device__ ColumnSpan of_warp() const {
    return group_reduce(*this, warp_lanes(),
                        [](auto one, auto other) { return one.joined(other); });
  }
  __device__ bool is_empty() const { return last < 0; }
  __device__ bool is_full() const { return longest_part == last - first + 1; }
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

  __device__ ColumnSpan span_of(RowPart part) const {
    if (part.length == 0)
      return {};
    return {b.narrow_column(part.begin), b.narrow_column(part.begin + part.length - 1),
            part.length};
  }

  // Zero stands for the column of a term that does not exist.
  __device__ void load_columns(const TermBatch &batch, int (&columns)[batch_terms]) const {
#pragma unroll
    for (int step = 0; step < batch_terms; step++) {
      const Term &term = batch.terms[step];
      columns[step] = static_cast<int>(term.exists ? b.stored_column(term.b_entry) : b.base);
    }
#pragma unroll
    for (int step = 0; step < batch_terms; step++)
      columns[step] -= b.base;
  }
};

// Numbers the terms of one part of B from each member, by a scan of their lengths. The parts must
// be shorter than 2^24.
//
// If most parts would fill half a step, each is padded to whole steps. One vote then finds a step's
// owner, where otherwise each term needs a binary search across the members.
template <typename Group>
class TermNumbers {
public:
  __device__ explicit TermNumbers(RowPart part)
      : is_padded_(2 * count_bits(ballot(2 * part.length >= Group::lanes())) >=
                   count_bits(ballot(part.length > 0))) {
    const int room =
        is_padded_ ? (part.length + Group::lanes() - 1) & -Group::lanes() : part.length;
    room_end_ = Group::inclusive_sum(room);
    terms_end_ = room_end_ - room + part.length;
    origin_ = part.begin - (room_end_ - room);
  }

  __device__ int end() const { return Group::from_member(room_end_, Group::lanes() - 1); }

  // The batch that starts at a number. The entries of A are those that the members read.
  __device__ __forceinline__ TermBatch batch(int start, EntryRange entries) const {
    int owners[batch_terms] = {};
    if (is_padded_) {
#pragma unroll
      for (int step = 0; step < batch_terms; step++)
        owners[step] = smaller(count_bits(Group::vote(room_end_ <= start + step * Group::lanes())),
                               Group::lanes() - 1);
    } else {
#pragma unroll
      for (int jump = Group::lanes() / 2; jump > 0; jump /= 2)
#pragma unroll
        for (int step = 0; step < batch_terms; step++)
          if (Group::from_member(room_end_, owners[step] + jump - 1) <= number(start, step))
            owners[step] += jump;
    }
    TermBatch batch;
    batch.has_one_owner_per_step = is_padded_;
#pragma unroll
    for (int step = 0; step < batch_terms; step++) {
      const int owner = owners[step];
      batch.terms[step] = {number(start, step) < Group::from_member(terms_end_, owner), owner,
                           entries.begin + owner * entries.stride,
                           Group::from_member(origin_, owner) + number(start, step)};
    }
    return batch;
  }

private:
  __device__ static int number(int start, int step) {
    return start + step * Group::lanes() + Group::member();
  }

  bool is_padded_;
  int room_end_;
  int terms_end_;
  int64_t origin_; // a term's entry in B, less its number
};

// Calls visit(batch) in every lane, for all terms in the order of A's entries. Once the members of
// each group of the warp return false, or have no more terms, the walk ends.
template <typename Group, typename Visit>
__device__ __forceinline__ void walk_terms(const Factors &factors, EntryRange entries,
                                           ColumnWindow window, Visit visit) {
  for (; any_lane(entries.begin < entries.end); entries.begin += Group::lanes() * entries.stride) {
    const int64_t own = entries.begin + Group::member() * entries.stride;
    const TermNumbers<Group> numbers(own < entries.end ? factors.part_for(own, window) : RowPart{});
    int end = numbers.end();
    for (int start = 0; any_lane(start < end); start += batch_terms * Group::lanes())
      if (!visit(numbers.batch(start, entries))) {
        end = 0;
        entries.end = 0;
      }
  }
}

inline bool uses_tier(const product_args &args, int tier) {
  return tier == args.first_tier || args.lists[tier] != nullptr;
}

// The first later tier that is used, or else the last.
inline int next_tier(const product_args &args, int tier) {
  do
    tier++;
  while (tier < BITMAP_TIER && args.lists[tier] == nullptr);
  return smaller<int>(tier, BITMAP_TIER);
}

// After counting: the rows that came to a tier, whether it held them or not.
inline int64_t rows_tried(const product_args &args, const product_summary &summary, int tier) {
  return tier == args.first_tier ? args.a.rows : summary.listed[tier];
}

// The same, or none if the tier passed on every row.
inline int64_t tasks_of_tier(const product_args &args, const product_summary &summary, int tier) {
  const int64_t tried = rows_tried(args, summary, tier);
  return tier == BITMAP_TIER || summary.listed[next_tier(args, tier)] < tried ? tried : 0;
}

// The row of a tier's task, or -1. The first tier has no list, and takes every row.
__device__ inline int row_of_task(const int32_t *list, int64_t task, int64_t count) {
  if (task >= count)
    return -1;
  return list != nullptr ? list[task] : static_cast<int>(task);
}

} // namespace rocspx
