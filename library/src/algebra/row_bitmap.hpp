// The distinct columns of a row of a product, marked in a bitmap in shared memory. They come out in
// order, with no sort.
#pragma once

#include "algebra/terms.hpp"

namespace rocspx {

constexpr int bitmap_word_bits = 32;

// The words of a warp's own bitmap.
constexpr int warp_bitmap_words = 1024;

// A thread's run of a bitmap's words. Its length is odd, which keeps the threads on different
// banks. It notes which words have marks, so that listing a sparse bitmap skips the rest.
class WordRun {
public:
  __device__ WordRun(const uint32_t *words, int count, int thread, int threads) : words_(words) {
    const int length = divide_up(count, threads) | 1;
    begin_ = thread * length;
#pragma unroll 4
    for (int word = smaller(begin_ + length, count) - 1; word >= begin_; word--) {
      marks_ += count_bits(words[word]);
      marked_words_ = 2 * marked_words_ + (words[word] != 0);
    }
  }

  __device__ int marks() const {
    return marks_;
  }

  // Calls emit(place, bit) for each mark, with places from the first.
  template <typename Emit>
  __device__ void list(int first, Emit emit) const {
    uint64_t later_words = marked_words_;
    int word = 0;
    uint32_t bits = 0;
    for (int place = first; place < first + marks_; place++, bits &= bits - 1) {
      if (bits == 0) {
        word = begin_ + lowest_bit(later_words);
        bits = words_[word];
        later_words &= later_words - 1;
      }
      emit(place, word * bitmap_word_bits + lowest_bit(bits));
    }
  }

private:
  static_assert(warp_bitmap_words / fewest_warp_lanes < 64 &&
                BITMAP_COLUMNS / bitmap_word_bits / default_block_threads < 64);

  const uint32_t *words_;
  int begin_;
  int marks_ = 0;
  uint64_t marked_words_ = 0;
};

// A warp marks its terms' columns, counted from the first. Neighbouring columns share a word, where
// atomics take turns. So a warp that has the bitmap to itself looks first, as most bits are set.
template <bool is_alone>
__device__ __forceinline__ void mark_terms(const Factors &factors, EntryRange entries,
                                           ColumnWindow window, int first_column, uint32_t *words) {
  walk_terms<WarpGroup>(factors, entries, window, [&](const TermBatch &batch) {
    int columns[batch_terms];
    factors.load_columns(batch, columns);
    uint32_t *targets[batch_terms];
    uint32_t marks[batch_terms];
#pragma unroll
    for (int step = 0; step < batch_terms; step++) {
      const bool exists = batch.terms[step].exists;
      const auto bit = static_cast<unsigned>(exists ? columns[step] - first_column : 0);
      targets[step] = words + bit / bitmap_word_bits;
      marks[step] = uint32_t{exists} << bit % bitmap_word_bits & ~(is_alone ? *targets[step] : 0);
    }
    platform::warp_barrier();
#pragma unroll
    for (int step = 0; step < batch_terms; step++)
      if (marks[step] != 0)
        atomicOr(targets[step], marks[step]);
    platform::warp_barrier();
    return true;
  });
}

// For a row whose span fits a warp's own words. Calls emit(place, column) for each column, if
// is_listing, and returns their count.
template <typename Emit>
__device__ int collect_span(const Factors &factors, EntryRange entries, ColumnWindow window,
                            ColumnSpan span, uint32_t *words, bool is_listing, Emit emit) {
  const int count = (span.last - span.first) / bitmap_word_bits + 1;
  platform::warp_barrier();
  for (int word = lane_index(); word < count; word += warp_lanes())
    words[word] = 0;
  platform::warp_barrier();
  mark_terms<true>(factors, entries, window, span.first, words);
  const WordRun run(words, count, lane_index(), warp_lanes());
  const int own = run.marks();
  const int end = WarpGroup::inclusive_sum(own);
  if (is_listing)
    run.list(end - own, [&](int place, int bit) { emit(place, span.first + bit); });
  return shuffle(end, warp_lanes() - 1);
}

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

// A block's bitmap, for any row: one that spans more columns takes several windows. The whole block
// makes each call.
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
    ColumnSpan span;
    for (int64_t entry = entries_.begin + thread_index(); entry < entries_.end;
         entry += default_block_threads)
      span = span.joined(factors_.span_of(factors_.part_for(entry, window)));
    if (any_lane(!span.is_empty()))
      span = span.of_warp();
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
    mark_terms<false>(factors_, own, window, first_column, words_);
    __syncthreads();
  }

  template <typename Emit>
  __device__ int read_out(int words, bool is_listing, Emit emit) const {
    const WordRun run(words_, words, thread_index(), default_block_threads);
    const int own = run.marks();
    int place = WarpGroup::inclusive_sum(own) - own;
    if (lane_index() == warp_lanes() - 1)
      header_->counts[WarpGroup::in_block()] = place + own;
    __syncthreads();
    int total = 0;
    for (int warp = 0; warp < warps(); warp++) {
      place += warp < WarpGroup::in_block() ? header_->counts[warp] : 0;
      total += header_->counts[warp];
    }
    if (is_listing)
      run.list(place, emit);
    return total;
  }

  const Factors &factors_;
  EntryRange entries_;
  BitmapHeader *header_;
  uint32_t *words_;
};

} // namespace rocspx
