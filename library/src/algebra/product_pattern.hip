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

constexpr HashTier hash_tiers[PRODUCT_TIERS] = {{},
                                                {NARROW_COLUMNS, 256, default_block_threads},
                                                {WARP_COLUMNS, 16384, default_block_threads},
                                                {WIDE_COLUMNS, 1 << 20, 64},
                                                {}};

// One tier's view of the product.
struct TierWork {
  Factors factors;
  AnyCsr c;
  row_limit limit;
  product_summary *summary;
  int64_t *row_starts;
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
    row_starts[row] = count;
    tiers[row] = static_cast<uint8_t>(tier);
    if (tier >= WIDE_TIER)
      atomic_add(&summary->pieces, divide_up<int64_t>(count, PIECE_ENTRIES));
    if (limit.entries > 0 && count > limit.entries)
      atomic_min(&summary->first_long_row, row);
  }

  // One thread of the row calls this.
  __device__ void list_pieces(int row, int count) const {
    if (pieces == nullptr || tier < WIDE_TIER)
      return;
    const int64_t needed = divide_up<int64_t>(count, PIECE_ENTRIES);
    row_piece *own = pieces + atomic_add(&summary->placed_pieces, needed);
    for (int piece = 0; piece < needed; piece++)
      own[piece] = {row, piece * PIECE_ENTRIES};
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
          args.row_starts,  args.tiers,       args.pieces,      tier,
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
  if (entries.end - entries.begin > MERGE_WAYS || work.factors.b.nnz > INT32_MAX)
    return false;
  RowMerge merge(work.factors, entries, work.window(row));
  if (merge.terms_left() > MERGE_TERMS)
    return false;
  work.record_count(row, merge_columns(merge, [](int, int) {}));
  return true;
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
      const int64_t begin = work.row_starts[row];
      RowMerge merge(work.factors, work.factors.entries_of(row),
                     work.window(static_cast<int>(row)));
      merge_columns(merge,
                    [&](int place, int column) { work.c.set_column(begin + place, column); });
    }
}

// Whether the row may suit the tier, from the lengths of B's rows alone.
template <typename Group>
__device__ bool is_worth_trying(const TierWork &work, EntryRange entries, ColumnWindow window) {
  const int too_many = work.hash.most_terms + 1;
  int terms = entries.end - entries.begin < too_many ? 0 : too_many;
  for (int64_t entry = entries.begin + Group::member(); entry < entries.end && terms < too_many;
       entry += Group::lanes()) {
    const int length = work.factors.part_for(entry, window).length;
    terms += length <= work.hash.capacity ? length : too_many;
  }
  return group_sum(terms, Group::lanes()) < too_many;
}

template <typename Group>
__global__ void count_hashed_rows(TierWork work) {
  ColumnSet<Group> set(work.hash.capacity);
  const int64_t tasks = work.tasks_to_count();
  for (const int64_t task : Group::tasks(tasks)) {
    const int row = row_of_task(work.list, task, tasks);
    const EntryRange entries = row >= 0 ? work.factors.entries_of(row) : EntryRange{};
    const bool is_tried = is_worth_trying<Group>(work, entries, work.window(row));
    const int count =
        set.collect(work.factors, is_tried ? entries : EntryRange{}, work.window(row));
    const bool is_leader = row >= 0 && Group::member() == 0;
    const bool fits = is_tried && count <= work.hash.capacity;
    if (is_leader && fits)
      work.record_count(row, count);
    work.pass_on(is_leader && !fits, row);
  }
}

template <typename Group>
__global__ void list_hashed_rows(TierWork work) {
  ColumnSet<Group> set(work.hash.capacity);
  const int64_t tasks = work.tasks();
  for (const int64_t task : Group::tasks(tasks)) {
    const int row = row_of_task(work.list, task, tasks);
    const bool is_own = row >= 0 && work.tiers[row] == work.tier;
    if (!any_lane(is_own))
      continue;
    const int64_t begin = is_own ? work.row_starts[row] : 0;
    const int count = set.collect(
        work.factors, is_own ? work.factors.entries_of(row) : EntryRange{}, work.window(row));
    const int32_t *columns = set.sorted(count);
    for (int place = Group::member(); place < count; place += Group::lanes())
      work.c.set_column(begin + place, columns[place]);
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
    if (!is_listing && follows_long_row(work, row))
      continue;
    const int64_t begin = is_listing ? work.row_starts[row] : 0;
    const int count = RowBitmap(work.factors, row)
                          .collect(work.window(row), is_listing, [&](int place, int column) {
                            work.c.set_column(begin + place, column);
                          });
    if (thread_index() == 0 && is_listing)
      work.list_pieces(row, count);
    else if (thread_index() == 0)
      work.record_count(row, count);
  }
}

__global__ void write_product_offsets(const int64_t *row_starts, AnyCsr c) {
  for (const int64_t row : grid_range(c.rows + 1))
    c.set_row_begin(row, row_starts[row]);
}

template <typename Group>
device_error launch_hash_tier(void *stream, const TierWork &work, int64_t rows, int64_t most_blocks,
                              bool is_listing) {
  const size_t bytes = ColumnSet<Group>::words(work.hash.capacity) * sizeof(int32_t);
  LaunchShape shape = Group::shape(rows, bytes, work.hash.threads);
  shape.blocks = smaller(shape.blocks, most_blocks);
  return launch(is_listing ? list_hashed_rows<Group> : count_hashed_rows<Group>, shape, stream,
                work);
}

device_error launch_tier(void *stream, const product_args &args, int tier, int64_t rows,
                         bool is_listing) {
  const TierWork work = tier_work(args, tier);
  if (tier == MERGE_TIER)
    return launch(is_listing ? list_merged_rows : count_merged_rows, threads_for(rows), stream,
                  work);
  const int64_t most_blocks = is_listing ? INT64_MAX : args.counting_blocks;
  if (tier == NARROW_TIER)
    return launch_hash_tier<NarrowGroup>(stream, work, rows, most_blocks, is_listing);
  if (tier < BITMAP_TIER)
    return launch_hash_tier<WarpGroup>(stream, work, rows, most_blocks, is_listing);
  return launch(collect_marked_rows,
                {smaller(rows, most_blocks), default_block_threads, bitmap_bytes(args.b.cols)},
                stream, work, is_listing);
}

} // namespace

EXTERN_C device_error launch_count_product(void *stream, const product_args *args) {
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    if (tier == MERGE_TIER || args->lists[tier] != nullptr)
      TRY_LAUNCH(launch_tier(stream, *args, tier, args->a.rows, false));
  return DEVICE_OK;
}

EXTERN_C device_error launch_product_pattern(void *stream, const product_args *args,
                                             const product_summary *summary) {
  TRY_LAUNCH(launch(write_product_offsets, threads_for(args->c.rows + 1), stream, args->row_starts,
                    args->c));
  const int first_tier = args->c.value_type == ROCSPX_NO_TYPE ? MERGE_TIER : NARROW_TIER;
  for (int tier = first_tier; tier < PRODUCT_TIERS; tier++)
    TRY_LAUNCH(launch_tier(stream, *args, tier, tasks_of_tier(*args, *summary, tier), true));
  return DEVICE_OK;
}

} // namespace rocspx
