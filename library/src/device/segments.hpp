// Sums over segments of very different lengths, in an order that the lengths alone decide.
#pragma once

#include "device/lanes.hpp"

namespace rocspx {

struct Segment {
  int begin;
  int end;
};

// How a warp's lanes share out segments. A group takes one segment. Its lanes form members, which
// split the segment's terms; a member's lanes work side by side on as many separate sums.
struct LaneGroups {
  int log2_members;
  int log2_side = 0;

  __device__ int log2_lanes() const { return log2_members + log2_side; }
  __device__ int member() const { return (lane_index() >> log2_side) & ((1 << log2_members) - 1); }
  __device__ int side() const { return lane_index() & ((1 << log2_side) - 1); }
};

__device__ inline int floor_log2(int number) {
  return 31 - __clz(number);
}

__device__ inline LaneGroups whole_warp(int log2_side) {
  return {floor_log2(warp_lanes()) - log2_side, log2_side};
}

// The largest groups with which these threads can take all the segments at once.
__device__ inline LaneGroups groups_for(int segments, int threads, int log2_side = 0) {
  const int log2_segments = segments > 1 ? floor_log2(segments - 1) + 1 : 0;
  const int log2_members = floor_log2(threads) - log2_segments - log2_side;
  return {smaller(larger(log2_members, 0), whole_warp(log2_side).log2_members), log2_side};
}

// A member's part of the sum of an array's segment. Members take runs, so that the loads have
// constant offsets. The runs' length is odd, so that they start in different banks.
template <typename Value>
__device__ __forceinline__ Value sum_run(const Value *terms, Segment segment, LaneGroups groups) {
  constexpr int batch = 4;
  const int run = (((segment.end - segment.begin - 1) >> groups.log2_members) + 1) | 1;
  const int first = segment.begin + groups.member() * run;
  Value sum{};
  terms += first;
#pragma unroll 1
  for (int left = smaller(run, segment.end - first); left > 0; left -= batch, terms += batch) {
#pragma unroll
    for (int term = 0; term < batch; term++)
      if (term < left)
        sum += terms[term];
  }
  return sum;
}

template <typename Sum>
__device__ __forceinline__ Sum sum_members(Sum sum, LaneGroups groups) {
#pragma unroll 1
  for (int distance = 1 << groups.log2_side; distance < 1 << groups.log2_lanes(); distance *= 2)
    sum += shuffle(sum, lane_index() ^ distance);
  return sum;
}

// Each group brings one task, which has a segment, and its first member gets the sums.
// part(task, groups) gives a lane's share. The whole warp takes on a long segment, so that its
// other lanes do not stand idle behind one group. Every lane of the warp must call this.
template <typename Task, typename Part>
__device__ __forceinline__ auto sum_segment(Task task, LaneGroups groups, Part part) {
  // About what the warp's shuffles for one segment cost.
  constexpr int most_terms_per_member = 32;
  const bool is_long = task.end - task.begin > most_terms_per_member << groups.log2_members;
  Task own = task;
  own.end = is_long ? own.begin : own.end;
  auto sum = sum_members(part(own, groups), groups);

  const bool leads = (lane_index() & ((1 << groups.log2_lanes()) - 1)) == 0;
  for (LaneMask owners = ballot(is_long && leads); owners != 0; owners &= owners - 1) {
    const int owner = lowest_bit(owners);
    const LaneGroups warp = whole_warp(groups.log2_side);
    const auto total = sum_members(part(shuffle(task, owner), warp), warp);
    if (lane_index() - groups.side() == owner)
      sum = total;
  }
  return sum;
}

// The same, for terms in an array.
template <typename Value>
__device__ __forceinline__ Value sum_array_segment(const Value *terms, Segment segment,
                                                   LaneGroups groups) {
  return sum_segment(segment, groups,
                     [=](Segment part, LaneGroups lanes) { return sum_run(terms, part, lanes); });
}

} // namespace rocspx
