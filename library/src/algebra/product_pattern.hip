// The pattern of a product: one pass over the terms counts each row, and a second lists its
// columns.
#include "algebra/row_bitmap.hpp"
#include "algebra/row_hash.hpp"
#include "algebra/row_merge.hpp"
#include "device/atomic.hpp"

namespace rocspx {
namespace {

struct HashTier {
  int capacity;
  int most_terms; // past which more threads are worth having, however few the columns
  int threads;    // of a block, whose tables must fit 64 KiB
};

constexpr HashTier hash_tiers[PRODUCT_TIERS] = {
    {},
    {NARROW_COLUMNS, NARROW_TERMS, default_block_threads},
    {WARP_COLUMNS, 16384, default_block_threads},
    {WIDE_COLUMNS, 1 << 20, 64},
    {}};

// A group's shared memory. A warp's serves as a hash table or as a bitmap.
template <typename Group>
constexpr __host__ __device__ int group_words(int capacity) {
  constexpr int bitmap_words = std::is_same_v<Group, WarpGroup> ? warp_bitmap_words : 0;
  const int table_words = ColumnSet<Group>::words(capacity);
  return table_words > bitmap_words ? table_words : bitmap_words;
}

__device__ int64_t later_pieces(int count) {
  return larger(count - 1, 0) / PIECE_ENTRIES;
}

// One tier's view of the product.
struct TierWork {
  Factors factors;
  AnyCsr c;
  row_limit limit;
  product_summary *summary;
  int32_t *counts;
  uint8_t *tiers;
  row_piece *pieces;
  int tier;
  HashTier hash;
  const int32_t *list;
  int32_t *next_list;
  int64_t *next_listed;

  __device__ int64_t tasks() const { return list != nullptr ? summary->listed[tier] : c.rows; }
  __device__ int64_t tasks_to_count() const { return summary->disorder == 0 ? tasks() : 0; }
  __device__ ColumnWindow window(int row) const {
    return {0, limit.below_diagonal ? row : INT32_MAX};
  }

  __device__ void record_count(int row, int count) const {
    counts[row] = count;
    tiers[row] = static_cast<uint8_t>(tier);
    if (count > PIECE_ENTRIES)
      atomic_add(&summary->pieces, later_pieces(count));
    if (limit.entries > 0 && count > limit.entries)
      atomic_min(&summary->first_long_row, row);
  }

  // One thread of the row calls this.
  __device__ void list_pieces(int row, int count) const {
    const int64_t needed = later_pieces(count);
    if (pieces == nullptr || needed == 0)
      return;
    row_piece *own = pieces + atomic_add(&summary->placed_pieces, needed);
    for (int piece = 0; piece < needed; piece++)
      own[piece] = {row, (piece + 1) * PIECE_ENTRIES};
  }

  // Every lane calls this, and one atomic serves the warp.
  __device__ void pass_on(bool is_passed, int row) const {
    const LaneMask passing = ballot(is_passed);
    if (passing == 0)
      return;
    const int64_t first = lane_index() == 0 ? atomic_add(next_listed, count_bits(passing)) : 0;
    const int64_t place = shuffle(first, 0) + count_lanes_before(passing);
    if (is_passed)
      next_list[place] = row;
  }
};

TierWork tier_work(const product_args &args, int tier) {
  const int next = next_tier(args, tier);
  return {{args.a, args.b}, args.c,           args.limit,       args.summary,
          args.counts,      args.tiers,       args.pieces,      tier,
          hash_tiers[tier], args.lists[tier], args.lists[next], &args.summary->listed[next]};
}

// Calls emit(place, column) for each column, and returns their count.
template <typename Emit>
__device__ __forceinline__ int merge_columns(RowMerge &merge, Emit emit) {
  int count = 0;
  for (int column = merge.front(); column != RowMerge::no_column; column = merge.front()) {
    emit(count++, column);
    merge.pop(column);
  }
  return count;
}

// Returns whether the row suits the tier.
__device__ bool count_by_merging(const TierWork &work, int row) {
  const EntryRange entries = work.factors.entries_of(row);
  if (!RowMerge::can_start(work.factors, entries))
    return false;
  RowMerge merge(work.factors, entries, work.window(row));
  if (merge.terms_left() > MERGE_TERMS)
    return false;
  work.record_count(row, merge_columns(merge, [](int, int) {}));
  return true;
}

__global__ void count_unmerged_rows(Factors factors, int64_t *total) {
  int64_t count = 0;
  for (const int64_t row : grid_range(factors.a.rows)) {
    const EntryRange entries = factors.entries_of(row);
    count += !RowMerge::can_start(factors, entries) ||
             RowMerge(factors, entries, {}).terms_left() > MERGE_TERMS;
  }
  add_for_warp(total, count);
}

__global__ void count_merged_rows(TierWork work) {
  const int64_t rows = work.tasks_to_count();
  for (const int64_t task : grid_range(whole_warps(rows))) {
    const auto row = static_cast<int>(task);
    work.pass_on(task < rows && !count_by_merging(work, row), row);
  }
}

__global__ void list_merged_rows(TierWork work) {
  for (const int64_t row : grid_range(work.c.rows))
    if (work.tiers[row] == MERGE_TIER) {
      const int64_t begin = work.c.row_begin(row);
      RowMerge merge(work.factors, work.factors.entries_of(row),
                     work.window(static_cast<int>(row)));
      merge_columns(
          merge, [&](int place, int column) { work.c.set_narrow_column(begin + place, column); });
    }
}

// How a group is to find a row's columns, judged from the lengths and ends of B's rows alone.
struct RowMethod {
  bool is_hashed;
  bool is_marked; // in a warp's bitmap
  ColumnSpan span;
};

template <typename Group>
__device__ RowMethod choose_method(const TierWork &work, EntryRange entries, ColumnWindow window) {
  constexpr bool is_warp = std::is_same_v<Group, WarpGroup>;
  const int too_many = work.hash.most_terms + 1;
  int terms = entries.end - entries.begin < too_many ? 0 : too_many;
  ColumnSpan span;
  for (int64_t entry = entries.begin + Group::member(); entry < entries.end && terms < too_many;
       entry += Group::lanes()) {
    const RowPart part = work.factors.part_for(entry, window);
    terms += smaller(part.length, too_many);
    if (is_warp)
      span = span.joined(work.factors.span_of(part));
  }
  terms = group_sum(terms, Group::lanes());
  if (is_warp)
    span = span.of_warp();
  if (terms >= too_many || span.is_empty())
    return {terms < too_many, false, span};
  const bool has_long_part = span.longest_part > work.hash.capacity;
  if (has_long_part && span.is_full()) // the last tier takes a dense row of B without reading it
    return {false, false, span};
  const bool is_marked = (span.last - span.first) / bitmap_word_bits < warp_bitmap_words;
  return {!is_marked && !has_long_part, is_marked, span};
}

// Returns the count of the row's columns, or -1 if it does not suit the tier. If is_listing, it
// writes them to C from begin.
template <typename Group, bool is_listing>
__device__ __forceinline__ int collect_in_group(const TierWork &work, int row, int64_t begin) {
  const int capacity = work.hash.capacity;
  int32_t *memory = shared_memory<int32_t>() + Group::in_block() * group_words<Group>(capacity);
  const EntryRange entries = row >= 0 ? work.factors.entries_of(row) : EntryRange{};
  const ColumnWindow window = work.window(row);
  const RowMethod method = is_listing && std::is_same_v<Group, NarrowGroup>
                               ? RowMethod{true, false, {}}
                               : choose_method<Group>(work, entries, window);
  const auto emit = [&](int place, int column) { work.c.set_narrow_column(begin + place, column); };
  if constexpr (std::is_same_v<Group, WarpGroup>)
    if (any_lane(method.is_marked))
      return collect_span(work.factors, entries, window, method.span,
                          reinterpret_cast<uint32_t *>(memory), is_listing, emit);
  ColumnSet<Group> set(memory, capacity);
  const int count = set.collect(work.factors, method.is_hashed ? entries : EntryRange{}, window);
  if (is_listing) {
    const int32_t *columns = set.sorted(count);
    for (int place = Group::member(); place < count; place += Group::lanes())
      emit(place, columns[place]);
  }
  return method.is_hashed && count <= capacity ? count : -1;
}

template <typename Group>
__global__ void count_group_rows(TierWork work) {
  const int64_t tasks = work.tasks_to_count();
  for (const int64_t task : Group::tasks(tasks)) {
    const int row = row_of_task(work.list, task, tasks);
    const int count = collect_in_group<Group, false>(work, row, 0);
    const bool is_leader = row >= 0 && Group::member() == 0;
    if (is_leader && count >= 0)
      work.record_count(row, count);
    work.pass_on(is_leader && count < 0, row);
  }
}

template <typename Group>
__global__ void list_group_rows(TierWork work) {
  const int64_t tasks = work.tasks();
  for (const int64_t task : Group::tasks(tasks)) {
    const int row = row_of_task(work.list, task, tasks);
    const bool is_own = row >= 0 && work.tiers[row] == work.tier;
    if (!any_lane(is_own))
      continue;
    const int count =
        collect_in_group<Group, true>(work, is_own ? row : -1, is_own ? work.c.row_begin(row) : 0);
    if (is_own && Group::member() == 0)
      work.list_pieces(row, count);
  }
}

// Whether an earlier row is known to be past the limit. One thread looks, as the answer may change
// at any time and the block must agree on it.
__device__ bool follows_long_row(const TierWork &work, int row) {
  if (work.limit.entries == 0)
    return false;
  int *answer = shared_memory<BitmapHeader>()->counts;
  __syncthreads();
  if (thread_index() == 0)
    *answer = atomic_add(&work.summary->first_long_row, 0) < row;
  __syncthreads();
  return *answer != 0;
}

__global__ void collect_marked_rows(TierWork work, bool is_listing) {
  for (const int64_t task : block_range(work.tasks_to_count())) {
    const int row = work.list[task];
    const bool is_skipped = !is_listing && follows_long_row(work, row);
    const int64_t begin = is_listing ? work.c.row_begin(row) : 0;
    const int count = is_skipped
                          ? 0
                          : RowBitmap(work.factors, row)
                                .collect(work.window(row), is_listing, [&](int place, int column) {
                                  work.c.set_narrow_column(begin + place, column);
                                });
    if (thread_index() == 0 && is_listing)
      work.list_pieces(row, count);
    else if (thread_index() == 0)
      work.record_count(row, count);
  }
}

template <typename Group>
device_error launch_hash_tier(void *stream, const TierWork &work, int64_t rows, int64_t most_blocks,
                              bool is_listing) {
  const size_t bytes = group_words<Group>(work.hash.capacity) * sizeof(int32_t);
  LaunchShape shape = Group::shape(rows, bytes, work.hash.threads);
  shape.blocks = smaller(shape.blocks, most_blocks);
  return launch(is_listing ? list_group_rows<Group> : count_group_rows<Group>, shape, stream, work);
}

device_error launch_tier(void *stream, const product_args &args, int tier, int64_t rows,
                         bool is_listing) {
  const TierWork work = tier_work(args, tier);
  if (tier == MERGE_TIER)
    return launch(is_listing ? list_merged_rows : count_merged_rows, threads_for(rows), stream,
                  work);
  const int64_t most_blocks =
      is_listing || tier == args.first_tier ? INT64_MAX : args.counting_blocks;
  if (tier == NARROW_TIER)
    return launch_hash_tier<NarrowGroup>(stream, work, rows, most_blocks, is_listing);
  if (tier < BITMAP_TIER)
    return launch_hash_tier<WarpGroup>(stream, work, rows, most_blocks, is_listing);
  return launch(collect_marked_rows,
                {smaller(rows, most_blocks), default_block_threads, bitmap_bytes(args.b.cols)},
                stream, work, is_listing);
}

} // namespace

EXTERN_C device_error launch_count_unmerged(void *stream, const product_args *args,
                                            int64_t *count) {
  constexpr int rows_per_thread = 16;
  return launch(count_unmerged_rows, threads_for(args->a.rows, rows_per_thread), stream,
                Factors{args->a, args->b}, count);
}

EXTERN_C device_error launch_count_product(void *stream, const product_args *args) {
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    if (uses_tier(*args, tier))
      TRY_LAUNCH(launch_tier(stream, *args, tier, args->a.rows, false));
  return DEVICE_OK;
}

EXTERN_C device_error launch_product_pattern(void *stream, const product_args *args,
                                             const product_summary *summary) {
  const int first_tier = args->c.value_type == ROCSPX_NO_TYPE ? MERGE_TIER : NARROW_TIER;
  for (int tier = first_tier; tier < PRODUCT_TIERS; tier++)
    TRY_LAUNCH(launch_tier(stream, *args, tier, tasks_of_tier(*args, *summary, tier), true));
  return DEVICE_OK;
}

} // namespace rocspx
