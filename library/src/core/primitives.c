#include "core/primitives.h"

#include "core/types.h"

/* Never null, which a launcher would take for a question about the size. */
static rocspx_status allocate_scratch(arena *scratch, size_t bytes, void **memory) {
  return arena_allocate(scratch, max_int64((int64_t)bytes, 1), 1, memory);
}

rocspx_status exclusive_scan(arena *scratch, void *array, rocspx_type type, int64_t count,
                             int64_t initial) {
  if (count == 0)
    return ROCSPX_OK;
  void *stream = scratch->context->stream;
  scan_args args = {type, count, array, array, initial, NULL, 0};
  TRY_DEVICE(launch_exclusive_scan(stream, &args));
  TRY(allocate_scratch(scratch, args.scratch_bytes, &args.scratch));
  TRY_DEVICE(launch_exclusive_scan(stream, &args));
  return ROCSPX_OK;
}

rocspx_status allocate_sort_buffer(arena *scratch, rocspx_type type, int64_t count,
                                   sort_buffer *buffer) {
  buffer->type = type;
  TRY(arena_allocate(scratch, count, rocspx_type_size(type), &buffer->data));
  return arena_allocate(scratch, count, rocspx_type_size(type), &buffer->spare);
}

rocspx_status sort_pairs(arena *scratch, sort_buffer *keys, sort_buffer *values, int64_t count,
                         int64_t key_limit) {
  if (count <= 1 || key_limit <= 1)
    return ROCSPX_OK;
  void *stream = scratch->context->stream;
  sort_args args = {count, bits_for(key_limit), *keys, *values, NULL, 0};
  TRY_DEVICE(launch_sort_pairs(stream, &args));
  TRY(allocate_scratch(scratch, args.scratch_bytes, &args.scratch));
  TRY_DEVICE(launch_sort_pairs(stream, &args));
  *keys = args.keys;
  *values = args.values;
  return ROCSPX_OK;
}
