// Sums over segments of very different lengths, in an order that the lengths alone decide.
#pragma once

#include "device/lanes.hpp"

namespace rocspx {

template <typename Position>
struct Segment {
  Position begin;
  Position end;
};

template <typename Value, typename Position>
__device__ __forceinline__ Value strided_sum(const Value *terms, Position first, Position end,
                                             int stride) {
  Value sum{};
#pragma unroll 4
  for (Position position = first; position < end; position += stride)
    sum += terms[position];
  return sum;
}

// Each group of lanes brings one segment of terms, and its first lane gets the sum. The whole warp
// takes on a long segment, so that its other lanes do not stand idle behind one group. Every lane
// of the warp must call this.
template <typename Value, typename Position>
__device__ __forceinline__ Value sum_segment(const Value *terms, Segment<Position> segment,
                                             int group_lanes) {
  // About what the warp's shuffles for one segment cost.
  constexpr int most_terms_per_lane = 32;
  const int member = lane_index() & (group_lanes - 1);
  const bool is_long = segment.end - segment.begin > most_terms_per_lane * group_lanes;

  Value sum{};
  if (!is_long)
    sum = strided_sum<Value, Position>(terms, segment.begin + member, segment.end, group_lanes);
  sum = group_sum(sum, group_lanes);

  for (LaneMask owners = ballot(is_long && member == 0); owners != 0; owners &= owners - 1) {
    const int owner = lowest_lane(owners);
    const Segment<Position> shared = shuffle(segment, owner);
    const Value total = warp_sum(
        strided_sum<Value, Position>(terms, shared.begin + lane_index(), shared.end, warp_lanes()));
    if (lane_index() == owner)
      sum = total;
  }
  return sum;
}

} // namespace rocspx
