// The distinct columns of a long row of a product, marked by a block in a bitmap in shared memory.
// They come out in order. A row that spans more columns than the bitmap takes several windows.
#pragma once

#include "algebra/terms.hpp"

namespace rocspx {

constexpr int bitmap_word_bits = 32;

// What the parts of B's rows cover together.
struct ColumnSpan {
  int first = INT32_MAX;
  int last = -1;
  int longest_part = 0;

  __device__ ColumnSpan joined(ColumnSpan other) const {
    return {smaller(first, other.first), larger(last, other.last),
            larger(longest_part, other.longest_part)};
  }
  __device__ bool is_empty() const { return last < 0; }
  __device__ bool is_full() const { return longest_part == last - first + 1; }
};

// The bitmap's words follow it.
struct BitmapHeader {
  static constexpr int most_warps = default_block_threads / fewest_warp_lanes;

  ColumnSpan spans[most_warps];
  int counts[most_warps];
};

inline size_t bitmap_bytes(int64_t cols) {
  const auto words = divide_up<int64_t>(smaller<int64_t>(cols, BITMAP_COLUMNS), bitmap_word_bits);
  return sizeof(BitmapHeader) + words * sizeof(uint32_t);
}

// The whole block makes each call.
class RowBitmap {
public:
  __device__ RowBitmap(const Factors &factors, int64_t row)
      : factors_(factors), entries_(factors.entries_of(row)),
        header_(shared_memory<BitmapHeader>()), words_(reinterpret_cast<uint32_t *>(header_ + 1)) {}

  // Calls emit(place, column) for each column, if is_listing. Returns their count.
  template <typename Emit>
  __device__ int collect(ColumnWindow window, bool is_listing, Emit emit) {
    int count = 0;
    for (ColumnSpan span = find_span(window); !span.is_empty(); span = find_span(window)) {
      if (span.is_full()) { // as when B has a dense row: no term need be read
        for (const int place : thread_range(is_listing ? span.longest_part : 0))
          emit(count + place, span.first + place);
        return count + span.longest_part;
      }
      const bool is_last = span.last - span.first < BITMAP_COLUMNS;
      const int end = is_last ? span.last + 1 : span.first + BITMAP_COLUMNS;
      const int words = divide_up(end - span.first, bitmap_word_bits);
      mark({window.low, is_last ? window.high : end}, span.first, words);
      count += read_out(words, is_listing,
                        [&](int place, int bit) { emit(count + place, span.first + bit); });
      if (is_last)
        break;
      window.low = end;
    }
    return count;
  }

private:
  __device__ static int warps() { return default_block_threads / warp_lanes(); }

  __device__ ColumnSpan find_span(ColumnWindow window) const {
    const AnyCsr &b = factors_.b;
    ColumnSpan span;
    for (int64_t entry = entries_.begin + thread_index(); entry < entries_.end;
         entry += default_block_threads) {
      const RowPart part = factors_.part_for(entry, window);
      if (part.length > 0)
        span = span.joined({b.narrow_column(part.begin),
                            b.narrow_column(part.begin + part.length - 1), part.length});
    }
    if (any_lane(!span.is_empty()))
      span =
          group_reduce(span, warp_lanes(), [](auto one, auto other) { return one.joined(other); });
    __syncthreads();
    if (lane_index() == 0)
      header_->spans[WarpGroup::in_block()] = span;
    __syncthreads();
    for (int warp = 0; warp < warps(); warp++)
      span = span.joined(header_->spans[warp]);
    return span;
  }

  // The warps take A's entries in turn, so that a short row of A still keeps them all busy.
  __device__ void mark(ColumnWindow window, int first_column, int words) {
    for (const int word : thread_range(words))
      words_[word] = 0;
    __syncthreads();
    const EntryRange own = {entries_.begin + WarpGroup::in_block(), entries_.end, warps()};
    walk_terms<WarpGroup>(factors_, own, window, [&](const Term &term) {
      if (term.exists) {
        const auto bit =
            static_cast<unsigned>(factors_.b.narrow_column(term.b_entry) - first_column);
        atomicOr(&words_[bit / bitmap_word_bits], 1U << bit % bitmap_word_bits);
      }
      return true;
    });
    __syncthreads();
  }

  // Each thread has a run of words. Its length is odd, which keeps the threads on different banks.
  template <typename Emit>
  __device__ int read_out(int words, bool is_listing, Emit emit) const {
    const int run = divide_up(words, default_block_threads) | 1;
    const int begin = thread_index() * run;
    const int end = smaller(begin + run, words);
    int own = 0;
    for (int word = begin; word < end; word++)
      own += count_bits(words_[word]);
    int place = WarpGroup::inclusive_sum(own) - own;
    if (lane_index() == warp_lanes() - 1)
      header_->counts[WarpGroup::in_block()] = place + own;
    __syncthreads();
    int total = 0;
    for (int warp = 0; warp < warps(); warp++) {
      place += warp < WarpGroup::in_block() ? header_->counts[warp] : 0;
      total += header_->counts[warp];
    }
    for (int word = begin; is_listing && word < end; word++)
      for (uint32_t bits = words_[word]; bits != 0; bits &= bits - 1)
        emit(place++, word * bitmap_word_bits + lowest_bit(bits));
    return total;
  }

  const Factors &factors_;
  EntryRange entries_;
  BitmapHeader *header_;
  uint32_t *words_;
};

} // namespace rocspx
