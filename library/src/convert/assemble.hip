// From sorted entries to CSR (assemble.h). Each kernel gives a thread one entry or one row.
#include "convert/launch.h"
#include "device/csr.hpp"

namespace rocspx {
namespace {

__global__ void number_entries(number_entries_args args) {
  for (const int64_t entry : grid_range(args.count))
    store(args.positions, entry, entry);
}

__device__ inline int64_t row_of(const sorted_entries &entries, int64_t entry) {
  return load(entries.keys, entry) >> entries.column_bits;
}

__device__ inline int64_t column_of(const sorted_entries &entries, int64_t entry) {
  if (entries.columns.data != nullptr)
    return load(entries.columns, load(entries.positions, entry));
  return load(entries.keys, entry) & ((int64_t{1} << entries.column_bits) - 1);
}

__device__ inline int64_t destination_of(const sorted_entries &entries, int64_t entry) {
  return entries.destinations.data != nullptr ? load(entries.destinations, entry) : entry;
}

__device__ inline bool is_repeat(const sorted_entries &entries, int64_t entry) {
  return destination_of(entries, entry + 1) == destination_of(entries, entry);
}

__global__ void flag_heads(sorted_entries entries) {
  for (const int64_t entry : grid_range(entries.count + 1)) {
    const bool repeats = entry == entries.count ||
                         (entry > 0 && row_of(entries, entry) == row_of(entries, entry - 1) &&
                          column_of(entries, entry) == column_of(entries, entry - 1));
    store(entries.destinations, entry, repeats ? 0 : 1);
  }
}

__global__ void pattern_from_sorted(sorted_entries entries, rocspx_matrix_desc result) {
  const index_array offsets = {const_cast<void *>(result.offsets), result.offset_type};
  const index_array columns = {const_cast<void *>(result.columns), result.index_type};
  for (const int64_t row : grid_range(result.rows + 1)) {
    const int64_t first =
        first_where(entries.count, [&](int64_t entry) { return row_of(entries, entry) >= row; });
    store(offsets, row, result.base + destination_of(entries, first));
  }
  for (const int64_t entry : grid_range(entries.count))
    if (!is_repeat(entries, entry))
      store(columns, destination_of(entries, entry), result.base + column_of(entries, entry));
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
    sums[destination_of(entries, entry)] = sum;
  }
}

} // namespace

EXTERN_C device_error launch_number_entries(void *stream, const number_entries_args *args) {
  return launch(number_entries, threads_for(args->count), stream, *args);
}

EXTERN_C device_error launch_flag_heads(void *stream, const sorted_entries *entries) {
  return launch(flag_heads, threads_for(entries->count + 1), stream, *entries);
}

EXTERN_C device_error launch_csr_from_sorted(void *stream, const csr_from_sorted_args *args) {
  const int64_t count = args->entries.count;
  TRY_LAUNCH(launch(pattern_from_sorted, threads_for(larger(args->result.rows + 1, count)), stream,
                    args->entries, args->result));
  return launch_add_repeats(stream, args);
}

EXTERN_C device_error launch_add_repeats(void *stream, const csr_from_sorted_args *args) {
  if (args->values == nullptr)
    return DEVICE_OK;
  return with_any_type(args->result.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(add_repeats<Value>, threads_for(args->entries.count), stream, args->entries,
                  static_cast<const Value *>(args->values), writable<Value>(args->result.values));
  });
}

} // namespace rocspx
