// The distinct columns of a short row of a product, gathered by a group of lanes in shared memory.
#pragma once

#include "algebra/terms.hpp"
#include "device/memory.hpp"

namespace rocspx {

// A hash table with linear probing that is at most about half full, and a list of what it holds.
template <typename Group>
class ColumnSet {
public:
  static constexpr __host__ __device__ int words(int capacity) {
    return 3 * capacity + group_padding_words;
  }

  // The capacity is a power of two, and more than a group's lanes.
  __device__ ColumnSet(int32_t *memory, int capacity)
      : table_(memory), list_(table_ + 2 * capacity), capacity_(capacity) {}

  // Returns the count of the columns. If that is past the capacity, there may be more.
  __device__ int collect(const Factors &factors, EntryRange entries, ColumnWindow window) {
    clear();
    int count = 0;
    walk_terms<Group>(factors, entries, window, [&](const TermBatch &batch) {
      int columns[batch_terms];
      factors.load_columns(batch, columns);
#pragma unroll
      for (int step = 0; step < batch_terms; step++) {
        const bool is_new = batch.terms[step].exists && count <= capacity_ && insert(columns[step]);
        const LaneMask added = Group::vote(is_new);
        const int place = count + Group::count_before(added);
        if (is_new && place < capacity_)
          list_[place] = columns[step];
        count += count_bits(added);
      }
      return count <= capacity_;
    });
    return count;
  }

  // A bitonic sort, whose size is that of the warp's longest list.
  __device__ const int32_t *sorted(int count) {
    int size = 1;
    while (any_lane(size < count))
      size *= 2;
    for (int place = count + Group::member(); place < size; place += Group::lanes())
      list_[place] = INT32_MAX;
    platform::warp_barrier();
    for (int run = 2; run <= size; run *= 2)
      for (int gap = run / 2; gap > 0; gap /= 2) {
        for (int pair = Group::member(); pair < size / 2; pair += Group::lanes())
          order_pair(2 * pair - (pair & (gap - 1)), gap, run);
        platform::warp_barrier();
      }
    return list_;
  }

private:
  static constexpr int32_t empty = -1;

  __device__ void clear() {
    using Slots = Packet<int32_t, 4>;
    platform::warp_barrier();
    for (int packet = Group::member(); packet < 2 * capacity_ / 4; packet += Group::lanes())
      reinterpret_cast<Slots *>(table_)[packet] = {{empty, empty, empty, empty}};
    platform::warp_barrier();
  }

  // Fibonacci hashing, which scatters the runs and strides of a stencil's columns.
  __device__ bool insert(int column) {
    constexpr uint32_t golden_ratio = 0x9E3779B1;
    auto slot = static_cast<int>(static_cast<uint32_t>(column) * golden_ratio >> __clz(capacity_));
    for (;; slot = (slot + 1) & (2 * capacity_ - 1)) {
      const int32_t found = atomicCAS(&table_[slot], empty, column);
      if (found == empty || found == column)
        return found == empty;
    }
  }

  __device__ void order_pair(int low, int gap, int run) {
    const int32_t first = list_[low];
    const int32_t second = list_[low + gap];
    if ((first > second) == ((low & run) == 0)) {
      list_[low] = second;
      list_[low + gap] = first;
    }
  }

  int32_t *table_;
  int32_t *list_;
  int capacity_;
};

} // namespace rocspx
