/* To and from lists of entries. */
#include "convert/convert.h"
#include "convert/launch.h"
#include "convert/positions.h"
#include "core/primitives.h"
#include "core/types.h"

rocspx_status csr_to_coo(const rocspx_matrix *csr, const rocspx_convert_options *options,
                         rocspx_matrix **result) {
  rocspx_context *context = csr->context;
  rocspx_matrix_desc shape = converted_shape(csr, ROCSPX_COO, options);
  shape.nnz = csr->desc.nnz;
  TRY(check_index_range(&shape));
  SCOPED_MATRIX(coo);
  TRY(matrix_create_with_arrays(context, &shape, &coo));
  const list_entries_args args = {.matrix = csr->desc,
                                  .base = shape.base,
                                  .rows = {(void *)coo->desc.row_indices, shape.index_type},
                                  .columns = {(void *)coo->desc.columns, shape.index_type}};
  TRY_DEVICE(launch_list_entries(context->stream, &args));
  TRY_DEVICE(runtime_copy(context->stream, (void *)coo->desc.values, csr->desc.values,
                          shape.nnz * rocspx_type_size(shape.value_type)));
  *result = matrix_retain(coo);
  return ROCSPX_OK;
}

/* Two stable sorts, by column and then by row, since one key of both may not fit 64 bits. */
static rocspx_status sort_entries(arena *scratch, const rocspx_matrix_desc *source,
                                  sorted_entries *entries) {
  rocspx_context *context = scratch->context;
  const int64_t nnz = source->nnz;
  index_array unsorted = {NULL, source->index_type};
  sort_buffer keys;
  sort_buffer positions;
  TRY(arena_allocate(scratch, nnz, rocspx_type_size(unsorted.type), &unsorted.data));
  TRY(allocate_sort_buffer(scratch, source->index_type, nnz, &keys));
  TRY(allocate_sort_buffer(scratch, position_type_for(nnz), nnz, &positions));

  const list_entries_args all = {*source, 0, unsorted, sorted_array(keys), sorted_array(positions)};
  TRY_DEVICE(launch_list_entries(context->stream, &all));
  TRY(sort_pairs(scratch, &keys, &positions, nnz, source->cols));
  const rocspx_matrix_desc rows = {.value_type = unsorted.type, .values = unsorted.data};
  TRY(gather_values(context, &rows, false, sorted_array(positions), nnz, keys.data));
  TRY(sort_pairs(scratch, &keys, &positions, nnz, source->rows));

  const list_entries_args columns = {.matrix = *source, .columns = unsorted};
  TRY_DEVICE(launch_list_entries(context->stream, &columns));
  *entries = (sorted_entries){nnz, sorted_array(keys), sorted_array(positions), unsorted, {0}};
  return ROCSPX_OK;
}

static rocspx_status count_places(arena *scratch, sorted_entries *entries, int64_t *count) {
  index_array *places = &entries->places;
  places->type = position_type_for(entries->count + 1);
  TRY(arena_allocate(scratch, entries->count + 1, rocspx_type_size(places->type), &places->data));
  TRY_DEVICE(launch_mark_places(scratch->context->stream, entries));
  TRY(exclusive_scan(scratch, places->data, places->type, entries->count + 1, 0));
  return context_read_index(scratch->context, places->data, places->type, entries->count, count);
}

rocspx_status entries_to_csr(const rocspx_matrix *csr_or_coo, const rocspx_convert_options *options,
                             rocspx_matrix **result) {
  rocspx_context *context = csr_or_coo->context;
  SCRATCH_ARENA(scratch, context);
  csr_from_sorted_args args = {.result = converted_shape(csr_or_coo, ROCSPX_CSR, options),
                               .values = csr_or_coo->desc.values};
  TRY(sort_entries(&scratch, &csr_or_coo->desc, &args.entries));
  TRY(count_places(&scratch, &args.entries, &args.result.nnz));
  TRY(check_index_range(&args.result));
  SCOPED_MATRIX(csr);
  TRY(matrix_create_with_arrays(context, &args.result, &csr));
  args.result = csr->desc;
  TRY_DEVICE(launch_csr_from_sorted(context->stream, &args));
  *result = matrix_retain(csr);
  return ROCSPX_OK;
}
