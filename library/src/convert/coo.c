#include "convert/coo.h"

#include "convert/assemble.h"
#include "convert/recipe.h"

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

typedef struct assembly_recipe {
  matrix_recipe common;
  sorted_entries entries; /* without their keys */
} assembly_recipe;

static rocspx_status reassemble(const rocspx_matrix *csr) {
  const assembly_recipe *recipe = (const assembly_recipe *)csr->recipe;
  const csr_from_sorted_args args = {recipe->entries, csr->desc, recipe_operand(csr, 0)->values};
  TRY_DEVICE(launch_add_repeats(csr->context->stream, &args));
  return ROCSPX_OK;
}

static rocspx_status keep_array(arena *memory, index_array array, int64_t count,
                                index_array *kept) {
  const int64_t size = rocspx_type_size(array.type);
  kept->type = array.type;
  TRY(arena_allocate(memory, count, size, &kept->data));
  TRY_DEVICE(runtime_copy(memory->context->stream, kept->data, array.data, count * size));
  return ROCSPX_OK;
}

static rocspx_status keep_assembly(const rocspx_matrix *source, const sorted_entries *entries,
                                   rocspx_matrix *csr) {
  TRY(recipe_attach(csr, sizeof(assembly_recipe), reassemble));
  recipe_set_operand(csr, 0, source, source);
  sorted_entries *kept = &((assembly_recipe *)csr->recipe)->entries;
  kept->count = entries->count;
  TRY(keep_array(&csr->recipe->memory, entries->positions, kept->count, &kept->positions));
  return keep_array(&csr->recipe->memory, entries->destinations, kept->count + 1,
                    &kept->destinations);
}

rocspx_status rearrange_to_csr(const rocspx_matrix *source, const rocspx_matrix_desc *places,
                               const rocspx_convert_options *options, rocspx_matrix **result) {
  rocspx_context *context = source->context;
  SCRATCH_ARENA(scratch, context);
  rocspx_matrix_desc shape = converted_shape(source, ROCSPX_CSR, options);
  sorted_entries entries;
  TRY(sort_entries(&scratch, places, &entries));
  TRY(count_distinct(context, &entries, &shape.nnz));
  TRY(check_index_range(&shape));
  SCOPED_MATRIX(csr);
  TRY(matrix_create_with_arrays(context, &shape, &csr));
  TRY(write_sorted_csr(context, &entries, source->desc.values, &csr->desc));
  if (options->refreshable)
    TRY(keep_assembly(source, &entries, csr));
  *result = matrix_retain(csr);
  return ROCSPX_OK;
}

rocspx_status entries_to_csr(const rocspx_matrix *csr_or_coo, const rocspx_convert_options *options,
                             rocspx_matrix **result) {
  return rearrange_to_csr(csr_or_coo, &csr_or_coo->desc, options, result);
}
