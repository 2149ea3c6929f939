// The values of a product whose pattern is known. A thread merges a very short row again. A group
// of lanes holds any other row, or a piece of a long one, in shared memory, and finds each term's
// place among its columns.
//
// Each sum takes its terms in the order of A's entries and uses no atomic, so its bits repeat.
#include <cmath>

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
  const row_piece *pieces; // the first tasks, before those of the list
  int64_t piece_count;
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
  const row_piece piece =
      task < work.piece_count
          ? work.pieces[task]
          : row_piece{row_of_task(work.list, task - work.piece_count, work.tasks), 0};
  if (work.tier == NARROW_TIER && work.tiers[piece.row] != NARROW_TIER)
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

// A group's stretch in shared memory: its sums, and an index from a column to its sum.
//
// If the columns are close together, each word of the index has a bit for each of 24 columns, and
// above them the place of the first that is set. Otherwise the index holds the columns, for a
// binary search. Then a gap after each 32 places spreads the probes over the banks, and INT32_MAX
// past the stretch gives the search a fixed length.
template <typename Group, typename Value>
class StretchTable {
public:
  static constexpr int capacity =
      std::is_same_v<Group, NarrowGroup> ? NARROW_COLUMNS : WARP_COLUMNS;
  static constexpr int slots = capacity + group_padding_words;

  struct Memory {
    Value sums[slots];
    uint32_t index[slots];
  };

  __device__ StretchTable(const AnyCsr &c, const Stretch &stretch)
      : memory_(shared_memory<Memory>()[Group::in_block()]) {
    int last = 0;
    if (stretch.length > 0) {
      first_column_ = c.narrow_column(stretch.begin);
      last = c.narrow_column(stretch.begin + stretch.length - 1);
    }
    const int words = (last - first_column_) / word_columns + 1;
    has_bits_ = !any_lane(words > slots);
    platform::warp_barrier();
    for (int place = Group::member(); place < stretch.length; place += Group::lanes())
      sum_at(place) = Value{};
    if (has_bits_)
      index_by_bits(c, stretch, words);
    else
      index_by_columns(c, stretch);
    platform::warp_barrier();
  }

  __device__ Value &sum_at(int place) const {
    return memory_.sums[has_bits_ ? place : slot_of(place)];
  }

  // A column that is not in the stretch gets a sum that must not be used.
  __device__ __forceinline__ void find(const int (&columns)[batch_terms],
                                       Value *(&sums)[batch_terms]) const {
    int found[batch_terms] = {};
    if (has_bits_) {
#pragma unroll
      for (int step = 0; step < batch_terms; step++) {
        const auto bit = static_cast<unsigned>(larger(columns[step] - first_column_, 0));
        const uint32_t word = memory_.index[bit / word_columns];
        found[step] = static_cast<int>(word >> word_columns) +
                      count_bits(word & ((1U << bit % word_columns) - 1));
      }
    } else {
#pragma unroll
      for (int jump = capacity / 2; jump > 0; jump /= 2)
#pragma unroll
        for (int step = 0; step < batch_terms; step++)
          if (static_cast<int>(memory_.index[found[step] + slot_of(jump)]) <= columns[step])
            found[step] += slot_of(jump);
    }
#pragma unroll
    for (int step = 0; step < batch_terms; step++)
      sums[step] = memory_.sums + found[step];
  }

private:
  static constexpr int word_columns = 24;
  static_assert(capacity <= 1 << (32 - word_columns) && capacity / 32 <= group_padding_words);

  __host__ __device__ static constexpr int slot_of(int place) {
    return place + place / 32;
  }

  __device__ void index_by_bits(const AnyCsr &c, const Stretch &stretch, int words) {
    for (int word = Group::member(); word < words; word += Group::lanes())
      memory_.index[word] = 0;
    platform::warp_barrier();
    const auto bit_of = [&](int place) {
      return static_cast<unsigned>(c.narrow_column(stretch.begin + place) - first_column_);
    };
    for (int place = Group::member(); place < stretch.length; place += Group::lanes()) {
      const unsigned bit = bit_of(place);
      const bool starts_word = bit_of(larger(place - 1, 0)) / word_columns != bit / word_columns;
      atomicOr(&memory_.index[bit / word_columns], static_cast<uint32_t>(starts_word ? place : 0)
                                                           << word_columns |
                                                       1U << bit % word_columns);
    }
  }

  __device__ void index_by_columns(const AnyCsr &c, const Stretch &stretch) {
    for (int place = Group::member(); place < capacity; place += Group::lanes())
      memory_.index[slot_of(place)] = static_cast<uint32_t>(
          place < stretch.length ? c.narrow_column(stretch.begin + place) : INT32_MAX);
  }

  Memory &memory_;
  int first_column_ = 0;
  bool has_bits_;
};

// Which rows share a warp varies from run to run, and with it the way that a row is walked. So both
// ways must round alike, and the compiler is left no choice of what to fuse.
template <typename Value>
__device__ __forceinline__ void add_product(Value *sum, Value a, Value b) {
  if constexpr (is_complex<Value>)
    *sum = {std::fma(-a.imag, b.imag, std::fma(a.real, b.real, sum->real)),
            std::fma(a.imag, b.real, std::fma(a.real, b.imag, sum->imag))};
  else
    *sum = std::fma(a, b, *sum);
}

// B has no repeats, so the terms of one owner have different places. The owners take turns.
template <typename Group, typename Value>
__device__ void add_in_turns(const Term &term, Value a_value, Value b_value, Value *sum) {
  const int previous_owner = Group::from_member(term.owner, larger(Group::member() - 1, 0));
  const bool starts_turn = term.owner != previous_owner;
  const int turns_before = Group::count_before(Group::vote(starts_turn)) + starts_turn;
  for (int wait = term.exists ? turns_before : -1; any_lane(wait >= 0); wait--) {
    if (wait == 0)
      add_product(sum, a_value, b_value);
    platform::warp_barrier();
  }
}

template <typename Group, typename Value>
__device__ __forceinline__ void add_batch(const ValueWork<Value> &work, const TermBatch &batch,
                                          const StretchTable<Group, Value> &table) {
  Value a_values[batch_terms];
  Value b_values[batch_terms];
#pragma unroll
  for (int step = 0; step < batch_terms; step++) {
    const Term &term = batch.terms[step];
    a_values[step] = term.exists ? work.a_values[term.a_entry] : Value{};
    b_values[step] = term.exists ? work.b_values[term.b_entry] : Value{};
  }
  int columns[batch_terms];
  work.factors.load_columns(batch, columns);
  Value *sums[batch_terms];
  table.find(columns, sums);
  if (batch.has_one_owner_per_step) {
#pragma unroll
    for (int step = 0; step < batch_terms; step++) {
      if (batch.terms[step].exists)
        add_product(sums[step], a_values[step], b_values[step]);
      platform::warp_barrier();
    }
  } else {
#pragma unroll
    for (int step = 0; step < batch_terms; step++)
      add_in_turns<Group>(batch.terms[step], a_values[step], b_values[step], sums[step]);
  }
}

template <typename Group, typename Value>
__global__ void sum_terms(ValueWork<Value> work) {
  using Table = StretchTable<Group, Value>;
  for (const int64_t task : Group::tasks(work.tasks)) {
    const Stretch stretch = find_stretch(work, task, Table::capacity);
    if (!any_lane(stretch.length > 0))
      continue;
    const Table table(work.c, stretch);
    walk_terms<Group>(work.factors, stretch.entries, stretch.window, [&](const TermBatch &batch) {
      add_batch(work, batch, table);
      return true;
    });
    for (int place = Group::member(); place < stretch.length; place += Group::lanes())
      work.c_values[stretch.begin + place] = table.sum_at(place);
  }
}

template <typename Group, typename Value>
device_error launch_sum_terms(void *stream, const ValueWork<Value> &work) {
  return launch(sum_terms<Group, Value>,
                Group::shape(work.tasks, sizeof(typename StretchTable<Group, Value>::Memory)),
                stream, work);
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
#pragma unroll
  for (int owner = 0; owner < narrow_group_lanes; owner++) {
    const int64_t entry = NarrowGroup::from_member(begin, owner) + slot;
    const int thread = thread_index() - slot + owner;
    const bool is_staged = slot < NarrowGroup::from_member(left, owner);
    const int column = staged->columns[thread][slot];
    if (is_staged)
      work.c_values[entry] = staged->sums[thread][slot];
    work.c.set_narrow_column(entry, column, is_staged && with_columns);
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

// One launch for the warp tier serves the later tiers too, whose rows all came to it first.
template <typename Value>
device_error launch_tier_values(void *stream, const product_args &args,
                                const product_summary &summary, int tier, bool is_first) {
  const int64_t pieces = tier == WARP_TIER ? summary.pieces : 0;
  const int64_t tasks = tier == WARP_TIER ? pieces + rows_tried(args, summary, tier)
                                          : tasks_of_tier(args, summary, tier);
  const ValueWork<Value> work = {{args.a, args.b},
                                 args.c,
                                 static_cast<const Value *>(args.a.values),
                                 static_cast<const Value *>(args.b.values),
                                 writable<Value>(args.c.values),
                                 tasks,
                                 tier,
                                 args.tiers,
                                 args.lists[tier],
                                 args.pieces,
                                 pieces};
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
    for (int tier = 0; tier <= WARP_TIER; tier++)
      TRY_LAUNCH(
          launch_tier_values<TypeOf<decltype(value)>>(stream, *args, *summary, tier, is_first));
    return DEVICE_OK;
  });
}

} // namespace rocspx
