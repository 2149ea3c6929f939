// The rows of the matrix that a column's problem touches, numbered in the order of their arrival.
#pragma once

#include "device/lanes.hpp"
#include "spai/lines.hpp"

namespace rocspx {

// An open hash table with twice as many slots as the set may have rows.
struct RowSet {
  static constexpr int32_t absent = -1;

  struct alignas(8) Slot {
    int32_t row;
    int32_t number;
  };

  Slot *slots;
  int32_t *rows; // by number
  int capacity;  // a power of two, and no less than a warp

  // The whole block empties the set but for one row, which gets number 0.
  __device__ void reset(int32_t row) const {
    const int home = home_of(row);
    for (const int slot : thread_range(2 * capacity))
      slots[slot] = slot == home ? Slot{row, 0} : Slot{absent, absent};
    if (thread_index() == 0)
      rows[0] = row;
  }

  __device__ int number_of(int32_t row) const {
    for (int slot = home_of(row);; slot = after(slot)) {
      const Slot found = slots[slot];
      if (found.row == row || found.row == absent)
        return found.number;
    }
  }

  // One warp adds a line's new rows to the count that are there, and returns the new count. Past
  // the capacity it gives up, and the set is of no more use.
  __device__ int add(const Line &line, int count) const {
    for (int first = 0; first < line.length && count <= capacity; first += warp_lanes()) {
      const int entry = first + lane_index();
      const int32_t row = entry < line.length ? line.indices[entry] : absent;
      const int slot = row != absent ? claim(row) : absent;
      const LaneMask arrivals = ballot(slot != absent);
      const int number = count + count_lanes_before(arrivals);
      if (slot != absent && number < capacity) {
        slots[slot].number = number;
        rows[number] = row;
      }
      count += count_bits(arrivals);
    }
    return count;
  }

private:
  // Fibonacci hashing, which spreads the evenly spaced rows of a grid.
  __device__ int home_of(int32_t row) const {
    return static_cast<int>(static_cast<uint32_t>(row) * 0x9e3779b9U >> __clz(capacity));
  }

  __device__ int after(int slot) const { return (slot + 1) & (2 * capacity - 1); }

  // The slot that the row takes, or absent if it has one already.
  __device__ int claim(int32_t row) const {
    for (int slot = home_of(row);; slot = after(slot)) {
      const int32_t found = atomicCAS(&slots[slot].row, absent, row);
      if (found == absent || found == row)
        return found == absent ? slot : absent;
    }
  }
};

} // namespace rocspx
