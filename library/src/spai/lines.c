#include "spai/lines.h"

#include "core/types.h"
#include "device/primitives.h"

rocspx_status check_lines_request(const rocspx_matrix_desc *matrix, int64_t power) {
  /* Far past any power that stays sparse; each costs a sort. */
  enum { LARGEST_POWER = 32 };
  REQUIRE(matrix->rows <= INT32_MAX, ROCSPX_TOO_LARGE,
          "matrix has %" PRId64 " rows, and may have %d", matrix->rows, INT32_MAX);
  REQUIRE_ARGUMENT(power >= 0 && power <= LARGEST_POWER,
                   "options->power is %" PRId64 "; use 0 to %d", power, LARGEST_POWER);
  return ROCSPX_OK;
}

static rocspx_status scan(workspace *space, int64_t *array, int64_t count) {
  scan_args args = {ROCSPX_I64, count, array, array, 0, NULL, 0};
  TRY_DEVICE(launch_exclusive_scan(workspace_stream(space), &args));
  TRY(workspace_take(space, (int64_t)args.scratch_bytes, 1, &args.scratch));
  TRY_DEVICE(launch_exclusive_scan(workspace_stream(space), &args));
  return ROCSPX_OK;
}

static rocspx_status sort(workspace *space, sort_args *args) {
  if (args->count <= 1 || args->key_bits == 0)
    return ROCSPX_OK;
  TRY_DEVICE(launch_sort_pairs(workspace_stream(space), args));
  TRY(workspace_take(space, (int64_t)args->scratch_bytes, 1, &args->scratch));
  TRY_DEVICE(launch_sort_pairs(workspace_stream(space), args));
  return ROCSPX_OK;
}

rocspx_status assemble_keys(const workspace *space, int64_t *keys, const void *values,
                            int64_t count, const rocspx_matrix_desc *result) {
  INNER_WORKSPACE(inner, space);
  void *stream = workspace_stream(space);
  merge_keys_args merge = {
      .count = count, .column_bits = bits_for(result->cols), .values = values, .result = *result};
  sort_args order = {.count = count,
                     .key_bits = 2 * merge.column_bits,
                     .keys = {.type = ROCSPX_I64, .data = keys},
                     .values = {.type = ROCSPX_I64}};
  TRY(workspace_reserve(&inner, count * SORT_BYTES_PER_KEY));
  TRY(workspace_take(&inner, count + 1, sizeof *keys, &order.keys.spare));
  TRY(workspace_take(&inner, count, sizeof *keys, &order.values.data));
  TRY(workspace_take(&inner, count, sizeof *keys, &order.values.spare));

  merge.positions = order.values.data;
  TRY_DEVICE(launch_number_keys(stream, &merge));
  TRY(sort(&inner, &order));
  merge.keys = order.keys.data;
  merge.positions = order.values.data;
  merge.places = order.keys.spare;
  TRY_DEVICE(launch_mark_new_keys(stream, &merge));
  TRY(scan(&inner, merge.places, count + 1));
  TRY_DEVICE(launch_merge_keys(stream, &merge));
  return ROCSPX_OK;
}

/* With room for nnz entries. */
static rocspx_status take_lines(workspace *space, int64_t size, int64_t nnz, rocspx_type value_type,
                                rocspx_matrix_desc *lines) {
  *lines = (rocspx_matrix_desc){.value_type = value_type,
                                .offset_type = ROCSPX_I64,
                                .index_type = ROCSPX_I32,
                                .rows = size,
                                .cols = size,
                                .nnz = nnz};
  TRY(workspace_take(space, size + 1, sizeof(int64_t), &lines->offsets));
  TRY(workspace_take(space, nnz, sizeof(int32_t), &lines->columns));
  return workspace_take(space, nnz, rocspx_type_size(value_type), &lines->values);
}

/* Lowers nnz by the repeats that were merged. */
static rocspx_status fill_lines(const workspace *space, int64_t *keys, const void *values,
                                rocspx_matrix_desc *lines) {
  TRY(assemble_keys(space, keys, values, lines->nnz, lines));
  return context_read_index(space->memory->context, lines->offsets, ROCSPX_I64, lines->rows,
                            &lines->nnz);
}

rocspx_status make_lines(workspace *space, const rocspx_matrix_desc *source, bool transposed,
                         rocspx_matrix_desc *lines) {
  TRY(take_lines(space, source->rows, source->nnz, source->value_type, lines));
  INNER_WORKSPACE(inner, space);
  list_keys_args args = {*source, {bits_for(source->cols), transposed}, NULL};
  TRY(workspace_take(&inner, source->nnz + 1, sizeof *args.keys, &args.keys));
  TRY_DEVICE(launch_list_keys(workspace_stream(space), &args));
  return fill_lines(&inner, args.keys, source->values, lines);
}

/* The product may take the place of first. */
static rocspx_status multiply_patterns(workspace *space, const rocspx_matrix_desc *first,
                                       const rocspx_matrix_desc *second,
                                       rocspx_matrix_desc *product) {
  pattern_product_args args = {*first, *second, {bits_for(first->cols), false}, NULL, NULL};
  TRY(workspace_take(space, first->nnz + 1, sizeof *args.starts, &args.starts));
  TRY_DEVICE(launch_count_product_keys(workspace_stream(space), &args));
  TRY(scan(space, args.starts, first->nnz + 1));
  int64_t count = 0;
  TRY(context_read_index(space->memory->context, args.starts, ROCSPX_I64, first->nnz, &count));

  TRY(take_lines(space, second->rows, count, ROCSPX_NO_TYPE, product));
  INNER_WORKSPACE(inner, space);
  TRY(workspace_take(&inner, count + 1, sizeof *args.keys, &args.keys));
  TRY_DEVICE(launch_list_product_keys(workspace_stream(space), &args));
  return fill_lines(&inner, args.keys, NULL, product);
}

rocspx_status raise_pattern(workspace *space, const rocspx_matrix_desc *lines, int64_t power,
                            rocspx_matrix_desc *result) {
  *result = without_values(*lines);
  for (int64_t reached = 1; reached < power; reached++)
    TRY(multiply_patterns(space, result, lines, result));
  return ROCSPX_OK;
}
