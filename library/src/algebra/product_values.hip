// The values of a product whose pattern is known. A thread merges a very short row again. A group
// of lanes holds any other row, or a piece of a long one, in shared memory, and finds each term's
// place by a binary search of its columns.
//
// Each sum takes its terms in the order of A's entries and uses no atomic, so its bits repeat.
#include "algebra/row_merge.hpp"

namespace rocspx {
namespace {

template <typename Value>
struct ValueWork {
  Factors factors;
  AnyCsr c;
  const Value *a_values;
  const Value *b_values;
  Value *c_values;
  int64_t tasks;
  int tier;
  const uint8_t *tiers;
  const int32_t *list;
  const row_piece *pieces; // the tasks, unless null
};

// Entries of one row of C, and the terms that fall on them.
struct Stretch {
  int64_t begin = 0;
  int length = 0;
  EntryRange entries;
  ColumnWindow window;
};

template <typename Value>
__device__ Stretch find_stretch(const ValueWork<Value> &work, int64_t task, int capacity) {
  if (task >= work.tasks)
    return {};
  const row_piece piece = work.pieces != nullptr
                              ? work.pieces[task]
                              : row_piece{row_of_task(work.list, task, work.tasks), 0};
  if (work.pieces == nullptr && work.tiers[piece.row] != work.tier)
    return {};
  const int64_t begin = work.c.row_begin(piece.row) + piece.first;
  const int64_t rest = work.c.row_end(piece.row) - begin;
  const auto length = static_cast<int>(smaller<int64_t>(rest, capacity));
  return {begin,
          length,
          work.factors.entries_of(piece.row),
          {piece.first > 0 ? work.c.narrow_column(begin) : 0,
           rest > length ? work.c.narrow_column(begin + length) : INT32_MAX}};
}

// A group's stretch in shared memory. A gap after each 32 places spreads the probes of a search
// over the banks. The columns past the stretch are INT32_MAX, so that the search has a fixed
// length.
template <typename Group, typename Value>
struct StretchTable {
  static constexpr int capacity =
      std::is_same_v<Group, NarrowGroup> ? NARROW_COLUMNS : WARP_COLUMNS;
  static constexpr int slots = capacity + group_padding_words;

  Value sums[slots];
  int32_t columns[slots];

  __host__ __device__ static constexpr int slot_of(int place) { return place + place / 32; }
  static_assert(capacity / 32 <= group_padding_words);

  __device__ Value *sum_for(int column) {
    const int32_t *found = columns;
#pragma unroll
    for (int step = capacity / 2; step > 0; step /= 2)
      if (found[slot_of(step)] <= column)
        found += slot_of(step);
    return sums + (found - columns);
  }
};

// B has no repeats, so the terms of one owner have different places. The owners take turns.
template <typename Group, typename Value>
__device__ void add_in_turns(const Term &term, Value product, Value *sum) {
  const int previous_owner = Group::from_member(term.owner, larger(Group::member() - 1, 0));
  const bool starts_turn = term.owner != previous_owner;
  const int turns_before = Group::count_before(Group::vote(starts_turn)) + starts_turn;
  for (int wait = term.exists ? turns_before : -1; any_lane(wait >= 0); wait--) {
    if (wait == 0)
      *sum += product;
    platform::warp_barrier();
  }
}

template <typename Group, typename Value>
__global__ void sum_terms(ValueWork<Value> work) {
  using Table = StretchTable<Group, Value>;
  Table &table = shared_memory<Table>()[Group::in_block()];
  for (const int64_t task : Group::tasks(work.tasks)) {
    const Stretch stretch = find_stretch(work, task, Table::capacity);
    if (!any_lane(stretch.length > 0))
      continue;
    for (int place = Group::member(); place < Table::capacity; place += Group::lanes()) {
      const bool is_used = place < stretch.length;
      table.columns[Table::slot_of(place)] =
          is_used ? work.c.narrow_column(stretch.begin + place) : INT32_MAX;
      if (is_used)
        table.sums[Table::slot_of(place)] = Value{};
    }
    platform::warp_barrier();
    walk_terms<Group>(work.factors, stretch.entries, stretch.window, [&](const Term &term) {
      int column = 0;
      Value product{};
      if (term.exists) {
        column = work.factors.b.narrow_column(term.b_entry);
        product = work.a_values[term.a_entry] * work.b_values[term.b_entry];
      }
      add_in_turns<Group>(term, product, table.sum_for(column));
      return true;
    });
    for (int place = Group::member(); place < stretch.length; place += Group::lanes())
      work.c_values[stretch.begin + place] = table.sums[Table::slot_of(place)];
  }
}

template <typename Group, typename Value>
device_error launch_sum_terms(void *stream, const ValueWork<Value> &work) {
  return launch(sum_terms<Group, Value>,
                Group::shape(work.tasks, sizeof(StretchTable<Group, Value>)), stream, work);
}

constexpr int merge_block_threads = 128;

// A thread's next entries. Its group stores them together, since each lane's own stores would fall
// on different sectors. The spare element keeps the threads on different banks.
template <typename Value>
struct MergedEntries {
  Value sums[merge_block_threads][narrow_group_lanes + 1];
  int32_t columns[merge_block_threads][narrow_group_lanes + 1];
};

// All loads are issued before the first sum needs one.
template <typename Value>
__device__ __forceinline__ Value pop_sum(RowMerge &merge, int column,
                                         const Value (&a_values)[MERGE_WAYS],
                                         const Value *b_values) {
  Value factors[MERGE_WAYS];
  bool has_term[MERGE_WAYS];
#pragma unroll
  for (int way = 0; way < MERGE_WAYS; way++) {
    has_term[way] = merge.has_term(way, column);
    factors[way] = has_term[way] ? b_values[merge.b_entry(way)] : Value{};
  }
  merge.pop(column);
  Value sum{};
#pragma unroll
  for (int way = 0; way < MERGE_WAYS; way++)
    if (has_term[way])
      sum += a_values[way] * factors[way];
  return sum;
}

// Each member has this many entries left, of which the first are staged and go to begin.
template <typename Value>
__device__ void store_merged(const ValueWork<Value> &work, int64_t begin, int left,
                             bool with_columns) {
  const auto *staged = shared_memory<MergedEntries<Value>>();
  const int slot = NarrowGroup::member();
  platform::warp_barrier();
  for (int owner = 0; owner < narrow_group_lanes; owner++) {
    const int64_t entry = NarrowGroup::from_member(begin, owner) + slot;
    const int thread = thread_index() - slot + owner;
    if (slot < NarrowGroup::from_member(left, owner)) {
      work.c_values[entry] = staged->sums[thread][slot];
      if (with_columns)
        work.c.set_column(entry, staged->columns[thread][slot]);
    }
  }
  platform::warp_barrier();
}

template <typename Value>
__global__ void sum_merged_rows(ValueWork<Value> work, bool with_columns) {
  auto *staged = shared_memory<MergedEntries<Value>>();
  for (const int64_t row : grid_range(whole_warps(work.tasks))) {
    const bool is_own = row < work.tasks && work.tiers[row] == MERGE_TIER;
    const EntryRange entries = is_own ? work.factors.entries_of(row) : EntryRange{};
    int64_t begin = is_own ? work.c.row_begin(row) : 0;
    int left = is_own ? static_cast<int>(work.c.row_end(row) - begin) : 0;
    Value a_values[MERGE_WAYS];
#pragma unroll
    for (int way = 0; way < MERGE_WAYS; way++)
      a_values[way] =
          entries.begin + way < entries.end ? work.a_values[entries.begin + way] : Value{};
    RowMerge merge(work.factors, entries, {});
    for (; any_lane(left > 0); left -= narrow_group_lanes, begin += narrow_group_lanes) {
#pragma unroll 1
      for (int slot = 0; slot < smaller(left, narrow_group_lanes); slot++) {
        const int column = merge.front();
        staged->columns[thread_index()][slot] = column;
        staged->sums[thread_index()][slot] = pop_sum(merge, column, a_values, work.b_values);
      }
      store_merged(work, begin, left, with_columns);
    }
  }
}

// The pieces of both tiers of long rows go as the wide tier's.
template <typename Value>
device_error launch_tier_values(void *stream, const product_args &args,
                                const product_summary &summary, int tier, bool is_first) {
  const int64_t tasks = tier == WIDE_TIER ? summary.pieces : tasks_of_tier(args, summary, tier);
  const ValueWork<Value> work = {{args.a, args.b},
                                 args.c,
                                 static_cast<const Value *>(args.a.values),
                                 static_cast<const Value *>(args.b.values),
                                 writable<Value>(args.c.values),
                                 tasks,
                                 tier,
                                 args.tiers,
                                 args.lists[tier],
                                 tier == WIDE_TIER ? args.pieces : nullptr};
  if (tier == MERGE_TIER)
    return launch(sum_merged_rows<Value>,
                  {divide_up<int64_t>(tasks, merge_block_threads), merge_block_threads,
                   sizeof(MergedEntries<Value>)},
                  stream, work, is_first);
  return tier == NARROW_TIER ? launch_sum_terms<NarrowGroup>(stream, work)
                             : launch_sum_terms<WarpGroup>(stream, work);
}

} // namespace

EXTERN_C device_error launch_product_values(void *stream, const product_args *args,
                                            const product_summary *summary, bool is_first) {
  return with_value_type(args->c.value_type, [&](auto value) -> device_error {
    for (int tier = 0; tier <= WIDE_TIER; tier++)
      TRY_LAUNCH(
          launch_tier_values<TypeOf<decltype(value)>>(stream, *args, *summary, tier, is_first));
    return DEVICE_OK;
  });
}

} // namespace rocspx
