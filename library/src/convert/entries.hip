// Between matrices and lists of their entries.
#include "convert/launch.h"
#include "device/csr.hpp"

namespace rocspx {
namespace {

// A thread an entry. For CSR, neighbouring lanes search along the same path, so the offsets that
// they read are nearly all in the nearest cache.
template <typename Pattern>
__global__ void list_entries(Pattern pattern, list_entries_args args) {
  const auto *row_indices = static_cast<const typename Pattern::Index *>(args.matrix.row_indices);
  for (const int64_t entry : grid_range(pattern.nnz)) {
    if (args.rows.data != nullptr)
      store(args.rows, entry,
            args.base + (row_indices != nullptr ? row_indices[entry] - pattern.base
                                                : pattern.row_of(entry)));
    if (args.columns.data != nullptr)
      store(args.columns, entry, args.base + pattern.column(entry));
    if (args.positions.data != nullptr)
      store(args.positions, entry, entry);
  }
}

__device__ inline int64_t column_of(const sorted_entries &entries, int64_t entry) {
  return load(entries.columns, load(entries.positions, entry));
}

__device__ inline int64_t place_of(const sorted_entries &entries, int64_t entry) {
  return entries.places.data != nullptr ? load(entries.places, entry) : entry;
}

__device__ inline bool is_repeat(const sorted_entries &entries, int64_t entry) {
  return place_of(entries, entry + 1) == place_of(entries, entry);
}

__global__ void mark_places(sorted_entries entries) {
  for (const int64_t entry : grid_range(entries.count + 1)) {
    const bool repeats = entry == entries.count ||
                         (entry > 0 && load(entries.rows, entry) == load(entries.rows, entry - 1) &&
                          column_of(entries, entry) == column_of(entries, entry - 1));
    store(entries.places, entry, repeats ? 0 : 1);
  }
}

__global__ void pattern_from_sorted(sorted_entries entries, rocspx_matrix_desc result) {
  const index_array offsets = {const_cast<void *>(result.offsets), result.offset_type};
  const index_array columns = {const_cast<void *>(result.columns), result.index_type};
  for (const int64_t row : grid_range(result.rows + 1)) {
    const int64_t first =
        first_where(entries.count, [&](int64_t entry) { return load(entries.rows, entry) >= row; });
    store(offsets, row, result.base + place_of(entries, first));
  }
  for (const int64_t entry : grid_range(entries.count))
    if (!is_repeat(entries, entry))
      store(columns, place_of(entries, entry), result.base + column_of(entries, entry));
}

// Integers wrap round, and a BOOL is true if either is.
template <typename Value>
__device__ inline Value added(Value a, Value b) {
  if constexpr (std::is_same_v<Value, uint8_t>)
    return a | b;
  else if constexpr (std::is_integral_v<Value>)
    return static_cast<Value>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  else
    return a + b;
}

// The first of a run of repeats adds them all, in their order, so the sum repeats bit for bit.
template <typename Value>
__global__ void add_repeats(sorted_entries entries, const Value *values, Value *sums) {
  for (const int64_t entry : grid_range(entries.count)) {
    if (is_repeat(entries, entry))
      continue;
    Value sum = values[load(entries.positions, entry)];
    for (int64_t next = entry + 1; next < entries.count && is_repeat(entries, next); next++)
      sum = added(sum, values[load(entries.positions, next)]);
    sums[place_of(entries, entry)] = sum;
  }
}

constexpr int gathers_per_thread = 8;

// A block takes a run of the result, whose sources tend to share cache lines.
template <typename Value, typename Position>
__global__ void gather_values(const Position *positions, const Value *source, Value *result,
                              int64_t count, bool conjugate) {
  constexpr int64_t run = gathers_per_thread * default_block_threads;
  for (const int64_t task : block_range(divide_up(count, run))) {
    const auto place = [&](int turn) {
      return task * run + turn * default_block_threads + thread_index();
    };
    Position from[gathers_per_thread];
    Value values[gathers_per_thread];
#pragma unroll
    for (int turn = 0; turn < gathers_per_thread; turn++)
      from[turn] = place(turn) < count ? positions[place(turn)] : -1;
#pragma unroll
    for (int turn = 0; turn < gathers_per_thread; turn++)
      values[turn] = from[turn] >= 0 ? source[from[turn]] : Value{};
#pragma unroll
    for (int turn = 0; turn < gathers_per_thread; turn++)
      if (place(turn) < count)
        result[place(turn)] = conjugate_if(conjugate, values[turn]);
  }
}

} // namespace

EXTERN_C device_error launch_list_entries(void *stream, const list_entries_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(list_entries<decltype(pattern)>, threads_for(pattern.nnz), stream, pattern,
                  *args);
  });
}

EXTERN_C device_error launch_mark_places(void *stream, const sorted_entries *entries) {
  return launch(mark_places, threads_for(entries->count + 1), stream, *entries);
}

EXTERN_C device_error launch_csr_from_sorted(void *stream, const csr_from_sorted_args *args) {
  const int64_t count = args->entries.count;
  TRY_LAUNCH(launch(pattern_from_sorted, threads_for(larger(args->result.rows + 1, count)), stream,
                    args->entries, args->result));
  if (args->values == nullptr)
    return DEVICE_OK;
  return with_any_type(args->result.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(add_repeats<Value>, threads_for(count), stream, args->entries,
                  static_cast<const Value *>(args->values), writable<Value>(args->result.values));
  });
}

EXTERN_C device_error launch_gather_values(void *stream, const gather_values_args *args) {
  return with_any_type(args->value_type, [&](auto value) {
    return with_index_type(args->positions.type, [&](auto position) {
      using Value = TypeOf<decltype(value)>;
      using Position = TypeOf<decltype(position)>;
      return launch(gather_values<Value, Position>, threads_for(args->count, gathers_per_thread),
                    stream, static_cast<const Position *>(args->positions.data),
                    static_cast<const Value *>(args->source), static_cast<Value *>(args->result),
                    args->count, args->conjugate);
    });
  });
}

} // namespace rocspx
