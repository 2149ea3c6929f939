// Between CSR and lists of keys. Each kernel takes a thread an entry.
#include "spai/lines.hpp"

namespace rocspx {
namespace {

using LinePattern = CsrPattern<int64_t, int32_t>;

LinePattern as_pattern(const rocspx_matrix_desc &lines) {
  return {static_cast<const int64_t *>(lines.offsets),
          static_cast<const int32_t *>(lines.columns),
          lines.rows,
          lines.cols,
          lines.nnz,
          0};
}

template <typename Pattern>
__global__ void list_keys(Pattern pattern, key_format format, int64_t *keys) {
  for (const int64_t entry : grid_range(pattern.nnz))
    keys[entry] = make_key(format, pattern.row_of(entry), pattern.column(entry));
}

__global__ void count_product_keys(LinePattern first, pattern_product_args args) {
  for (const int64_t entry : grid_range(first.nnz + 1))
    args.starts[entry] = entry < first.nnz ? line_of(args.second, first.column(entry)).length : 0;
}

__global__ void list_product_keys(LinePattern first, pattern_product_args args) {
  for (const int64_t entry : grid_range(first.nnz)) {
    const int64_t row = first.row_of(entry);
    const Line line = line_of(args.second, first.column(entry));
    int64_t *keys = args.keys + args.starts[entry];
    for (int term = 0; term < line.length; term++)
      keys[term] = make_key(args.format, row, line.indices[term]);
  }
}

__global__ void number_keys(merge_keys_args args) {
  for (const int64_t entry : grid_range(args.count))
    args.positions[entry] = entry;
}

__device__ bool is_new_key(const merge_keys_args &args, int64_t entry) {
  return entry < args.count && (entry == 0 || args.keys[entry] != args.keys[entry - 1]);
}

__global__ void mark_new_keys(merge_keys_args args) {
  for (const int64_t entry : grid_range(args.count + 1))
    args.places[entry] = is_new_key(args, entry) ? 1 : 0;
}

template <typename Pattern>
__global__ void merge_pattern(Pattern result, merge_keys_args args) {
  for (const int64_t row : grid_range(result.rows + 1)) {
    const int64_t first = first_where(
        args.count, [&](int64_t entry) { return args.keys[entry] >> args.column_bits >= row; });
    writable<typename Pattern::Offset>(result.offsets)[row] =
        static_cast<typename Pattern::Offset>(result.base + args.places[first]);
  }
  const int64_t column_mask = (int64_t{1} << args.column_bits) - 1;
  for (const int64_t entry : grid_range(args.count))
    if (is_new_key(args, entry))
      writable<typename Pattern::Index>(result.columns)[args.places[entry]] =
          static_cast<typename Pattern::Index>(result.base + (args.keys[entry] & column_mask));
}

// The sort is stable, so repeats add in the order in which they were stored.
template <typename Value>
__global__ void merge_values(const Value *values, Value *result, merge_keys_args args) {
  for (const int64_t entry : grid_range(args.count)) {
    if (!is_new_key(args, entry))
      continue;
    Value sum = values[args.positions[entry]];
    for (int64_t repeat = entry + 1; repeat < args.count && !is_new_key(args, repeat); repeat++)
      sum += values[args.positions[repeat]];
    result[args.places[entry]] = sum;
  }
}

} // namespace

EXTERN_C device_error launch_list_keys(void *stream, const list_keys_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(list_keys<decltype(pattern)>, threads_for(pattern.nnz), stream, pattern,
                  args->format, args->keys);
  });
}

EXTERN_C device_error launch_count_product_keys(void *stream, const pattern_product_args *args) {
  return launch(count_product_keys, threads_for(args->first.nnz + 1), stream,
                as_pattern(args->first), *args);
}

EXTERN_C device_error launch_list_product_keys(void *stream, const pattern_product_args *args) {
  return launch(list_product_keys, threads_for(args->first.nnz), stream, as_pattern(args->first),
                *args);
}

EXTERN_C device_error launch_number_keys(void *stream, const merge_keys_args *args) {
  return launch(number_keys, threads_for(args->count), stream, *args);
}

EXTERN_C device_error launch_mark_new_keys(void *stream, const merge_keys_args *args) {
  return launch(mark_new_keys, threads_for(args->count + 1), stream, *args);
}

EXTERN_C device_error launch_merge_keys(void *stream, const merge_keys_args *args) {
  TRY_LAUNCH(with_csr_pattern(args->result, [&](auto result) {
    return launch(merge_pattern<decltype(result)>,
                  threads_for(larger(result.rows + 1, args->count)), stream, result, *args);
  }));
  if (args->result.value_type == ROCSPX_NO_TYPE)
    return DEVICE_OK;
  return with_value_type(args->result.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(merge_values<Value>, threads_for(args->count), stream,
                  static_cast<const Value *>(args->values),
                  static_cast<Value *>(const_cast<void *>(args->result.values)), *args);
  });
}

} // namespace rocspx
