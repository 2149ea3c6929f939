// A tile as plain CSR in shared memory.
#pragma once

#include "device/memory.hpp"
#include "device/segments.hpp"
#include "spmv/tiles/launch.h"

namespace rocspx {

// The column of a slot that holds no entry.
constexpr uint32_t padding_column = UINT32_MAX;

template <typename Value>
struct alignas(larger(sizeof(uint64_t), alignof(Value))) StagedEntry {
  uint32_t column;
  Value value;
};

// It has a segment for each row that ends in the tile, and then one for the row that does not.
//
//   | values, one an entry | columns, one an entry | bounds, rows + 2 | ends, if it has padding |
template <typename Value>
class StagedRows {
public:
  using Entry = StagedEntry<Value>;

  // A float lies beside its column, so that one load fetches both. Any wider pair would be padded.
  static constexpr bool is_paired = sizeof(Value) == sizeof(uint32_t);

  __device__ StagedRows(char *memory, const csr_tile &tile, bool has_padding)
      : values_(reinterpret_cast<Value *>(memory)),
        columns_(reinterpret_cast<uint32_t *>(values_ + tile.entries)),
        bounds_(reinterpret_cast<uint16_t *>(columns_ + tile.entries)),
        ends_(bounds_ + (has_padding ? tile.rows + 2 : 1)), rows_(tile.rows),
        entries_(tile.entries) {}

  __device__ Entry entry(int position) const {
    if constexpr (is_paired)
      return reinterpret_cast<const Entry *>(values_)[position];
    else
      return {columns_[position], values_[position]};
  }

  __device__ void store(int position, Entry entry) const {
    if constexpr (is_paired) {
      reinterpret_cast<Entry *>(values_)[position] = entry;
    } else {
      columns_[position] = entry.column;
      values_[position] = entry.value;
    }
  }

  __device__ Segment segment(int index) const { return {bounds_[index], ends_[index]}; }
  __device__ int begin_of(int index) const { return bounds_[index]; }

  __device__ int segment_at(int position) const {
    return first_where(rows_, [&](int index) { return bounds_[index + 1] > position; });
  }

  // The same with no loop, which would keep the loads of a batch of entries apart.
  template <int most_rows>
  __device__ __forceinline__ int segment_without_loop(int position) const {
    int segment = 0;
#pragma unroll
    for (int step = most_rows / 2; step > 0; step /= 2)
      segment += bounds_[smaller(segment + step, rows_ + 1)] <= position ? step : 0;
    return segment;
  }

  // The whole block calls this. end_of(row) is the position after a row's last entry.
  template <typename EndOf>
  __device__ __forceinline__ void fill_bounds(EndOf end_of) const {
#pragma unroll 1
    for (const int row : thread_range(rows_))
      bounds_[row + 1] = static_cast<uint16_t>(end_of(row));
    if (thread_index() == 0) {
      bounds_[0] = 0;
      bounds_[rows_ + 1] = static_cast<uint16_t>(entries_);
    }
  }

  // The whole block calls this, and decode(index) for each index below the count of entries.
  // Threads start at the index -skew, so that a warp's loads can stay within whole cache lines.
  // In place of an index outside the tile a thread decodes the nearest, since with no branch the
  // loads of a whole batch are in flight together.
  template <int batch, typename Decode, typename PositionOf>
  __device__ __forceinline__ void fill_entries(int skew, Decode decode,
                                               PositionOf position_of) const {
    const auto nearest = [&](int index) { return smaller(larger(index, 0), entries_ - 1); };
#pragma unroll 1
    for (int first = thread_index() - skew; larger(first, 0) < entries_;
         first += batch * block_threads()) {
      Entry loaded[batch];
#pragma unroll
      for (int item = 0; item < batch; item++)
        loaded[item] = decode(nearest(first + item * block_threads()));
#pragma unroll
      for (int item = 0; item < batch; item++)
        if (const int index = first + item * block_threads(); index == nearest(index))
          store(position_of(index), loaded[item]);
    }
  }

  template <int batch, typename Decode>
  __device__ __forceinline__ void fill_entries(int skew, Decode decode) const {
    fill_entries<batch>(skew, decode, [](int index) { return index; });
  }

  // The whole block calls this, between barriers. It moves each row's entries to its front.
  __device__ void drop_padding() const {
    for (const int row : thread_range(rows_)) {
      int end = bounds_[row];
#pragma unroll 1
      for (int position = end; position < bounds_[row + 1]; position++)
        if (const Entry kept = entry(position); kept.column != padding_column)
          store(end++, kept);
      ends_[row] = static_cast<uint16_t>(end);
    }
  }

private:
  Value *values_;
  uint32_t *columns_;
  uint16_t *bounds_;
  uint16_t *ends_; // the next bound, unless padding has been dropped
  int rows_;
  int entries_;
};

} // namespace rocspx
