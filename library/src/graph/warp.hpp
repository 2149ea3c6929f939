// How a warp deals uneven work out to its lanes. Every lane must make each of these calls.
#pragma once

#include "device/lanes.hpp"
#include "platform_grid.hpp"

namespace rocspx {

// What each lane wrote before, the others can read after.
__device__ inline void warp_barrier() {
  platform::warp_barrier();
}

// One more than the place of the highest set bit, or 0.
__device__ inline int bit_width(uint64_t bits) {
  const auto high = static_cast<int>(bits >> 32);
  return high != 0 ? 64 - __clz(high) : 32 - __clz(static_cast<int>(bits));
}

template <typename Value>
__device__ inline Value from_last_lane(Value value) {
  return shuffle(value, warp_lanes() - 1);
}

// Combines the values of the lanes from first_lane up to this one, in a fixed order.
template <typename Value, typename Combine>
__device__ inline Value running_total(Value value, int first_lane, Combine combine) {
#pragma unroll
  for (int distance = 1; distance < warp_lanes(); distance *= 2) {
    const Value earlier = shuffle(value, (lane_index() - distance) & (warp_lanes() - 1));
    if (lane_index() - distance >= first_lane)
      value = combine(earlier, value);
  }
  return value;
}

template <typename Value>
__device__ inline Value running_sum(Value value) {
  return running_total(value, 0, [](Value a, Value b) { return a + b; });
}

// The lanes own consecutive runs of positions, and each brings the end of its own. Returns the lane
// that owns the position.
__device__ inline int owner_of(int position, int end) {
  int owner = 0;
#pragma unroll
  for (int step = warp_lanes() / 2; step > 0; step /= 2)
    owner += shuffle(end, owner + step - 1) <= position ? step : 0;
  return owner;
}

// The place of the set bit that has rank set bits below it.
__device__ inline int find_set_bit(uint32_t word, int rank) {
  int place = 0;
#pragma unroll
  for (int step = 16; step > 0; step /= 2)
    place += count_bits(word & ((1U << (place + step)) - 1)) <= rank ? step : 0;
  return place;
}

// The lanes bring consecutive words of a bitmap, and take one set bit each until none is left. All
// call visit(has_one, place, rank), where both numbers count from the first lane's word. Returns
// how many there were.
template <typename Visit>
__device__ __forceinline__ int for_each_set_bit(uint32_t word, Visit visit) {
  const int end = running_sum(count_bits(word));
  const int total = from_last_lane(end);
  for (int first = 0; first < total; first += warp_lanes()) {
    const int rank = smaller(first + lane_index(), total - 1);
    const int owner = owner_of(rank, end);
    const uint32_t owned = shuffle(word, owner);
    const int rank_in_word = rank - (shuffle(end, owner) - count_bits(owned));
    visit(first + lane_index() < total, 32 * owner + find_set_bit(owned, rank_in_word), rank);
  }
  return total;
}

// A lane works on this many edges at once. Each step of an edge waits for the load before it, and a
// team fills only half of a multiprocessor, so the loads of several edges must overlap.
constexpr int batch_slots = 4;

template <typename Element>
struct Batch {
  Element slots[batch_slots];
  __device__ const Element &operator[](int slot) const { return slots[slot]; }
};

// One step for all slots. A step that only loads lets all of its loads be in flight together.
template <typename Step>
__device__ __forceinline__ auto per_slot(Step step) {
  Batch<decltype(step(0))> results;
#pragma unroll
  for (int slot = 0; slot < batch_slots; slot++)
    results.slots[slot] = step(slot);
  return results;
}

template <typename Step>
__device__ __forceinline__ void for_each_slot(Step step) {
#pragma unroll
  for (int slot = 0; slot < batch_slots; slot++)
    step(slot);
}

} // namespace rocspx
