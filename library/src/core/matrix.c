#include "core/matrix.h"

#include <stdlib.h>

#include "core/dense.h"
#include "core/types.h"
#include "core/versioned.h"

rocspx_status matrix_create(rocspx_context *context, const rocspx_matrix_desc *desc,
                            rocspx_matrix **matrix) {
  rocspx_matrix *created = malloc(sizeof *created);
  REQUIRE_ALLOCATED(created, sizeof *created);
  *created = (rocspx_matrix){.references = 1,
                             .context = context_retain(context),
                             .desc = *desc,
                             .memory = {.context = context}};
  *matrix = created;
  return ROCSPX_OK;
}

rocspx_status matrix_allocate_arrays(rocspx_matrix *matrix) {
  matrix_arrays arrays = list_arrays(&matrix->desc);
  if (matrix->desc.format == ROCSPX_CSR)
    arrays.array[0].count = matrix->desc.rows + 1;
  const matrix_array *end = arrays.array + arrays.count;
  double bytes = 0;
  for (const matrix_array *array = arrays.array; array < end; array++)
    bytes += (double)array->count * (double)rocspx_type_size(array->type);
  TRY(require_device_room(matrix->context, bytes));
  for (const matrix_array *array = arrays.array; array < end; array++)
    TRY(arena_allocate(&matrix->memory, array->count, rocspx_type_size(array->type), array->data));
  return ROCSPX_OK;
}

rocspx_status matrix_create_with_arrays(rocspx_context *context, const rocspx_matrix_desc *desc,
                                        rocspx_matrix **matrix) {
  rocspx_matrix *created = NULL;
  TRY(matrix_create(context, desc, &created));
  return matrix_hand_over(matrix_allocate_arrays(created), created, matrix);
}

void matrix_release_at_scope_end(rocspx_matrix **matrix) {
  matrix_release(*matrix);
}

rocspx_status matrix_hand_over(rocspx_status status, rocspx_matrix *made, rocspx_matrix **matrix) {
  if (status == ROCSPX_OK)
    *matrix = made;
  else
    matrix_release(made);
  return status;
}

rocspx_status require_square_csr(const rocspx_matrix *matrix) {
  TRY(require_csr(matrix, "matrix"));
  TRY(require_floating_values(matrix, "matrix"));
  REQUIRE_ARGUMENT(matrix->desc.rows == matrix->desc.cols,
                   "matrix is %" PRId64 " x %" PRId64 ", which is not square", matrix->desc.rows,
                   matrix->desc.cols);
  return ROCSPX_OK;
}

rocspx_matrix *matrix_retain(rocspx_matrix *matrix) {
  matrix->references++;
  return matrix;
}

void matrix_drop_recipe(rocspx_matrix *matrix) {
  matrix_recipe *recipe = matrix->recipe;
  if (recipe == NULL)
    return;
  arena_release(&recipe->memory);
  matrix_release(recipe->operands[0]);
  matrix_release(recipe->operands[1]);
  free(recipe);
  matrix->recipe = NULL;
}

void matrix_release(rocspx_matrix *matrix) {
  if (matrix == NULL || --matrix->references > 0)
    return;
  matrix_drop_recipe(matrix);
  arena_release(&matrix->memory);
  context_release(matrix->context);
  free(matrix);
}

rocspx_status require_csr(const rocspx_matrix *matrix, const char *name) {
  REQUIRE(matrix->desc.format == ROCSPX_CSR, ROCSPX_NOT_SUPPORTED,
          "%s is not CSR; rocspx_matrix_convert can make it so", name);
  return ROCSPX_OK;
}

rocspx_status require_floating_values(const rocspx_matrix *matrix, const char *name) {
  REQUIRE_ARGUMENT(type_is_floating(matrix->desc.value_type),
                   "%s has values of %s; this call needs ROCSPX_F32, F64, C32 or C64", name,
                   type_name(matrix->desc.value_type).text);
  return ROCSPX_OK;
}

/* A kernel that met a host pointer would end all GPU work in the process, so catch it here. */
static rocspx_status check_device_array(const rocspx_context *context, const matrix_array *array) {
  REQUIRE_ARGUMENT(array->count == 0 || *array->data == NULL ||
                       context->properties.reads_host_memory ||
                       runtime_is_device_pointer(*array->data),
                   "%s (%p) is not device memory; rocspx_matrix_upload takes host arrays",
                   array->name, *array->data);
  return check_array(*array->data, array->type, array->count, array->name);
}

rocspx_status read_device_description(const rocspx_context *context,
                                      const rocspx_matrix_desc *given, const char *name,
                                      rocspx_matrix_desc *desc) {
  TRY(read_description(given, name, desc));
  const matrix_arrays arrays = list_arrays(desc);
  for (int array = 0; array < arrays.count; array++)
    TRY(check_device_array(context, &arrays.array[array]));
  return ROCSPX_OK;
}

rocspx_status rocspx_matrix_wrap(rocspx_context *context, const rocspx_matrix_desc *desc,
                                 rocspx_matrix **matrix) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(matrix);
  TRY(context_enter(context));
  rocspx_matrix_desc checked;
  TRY(read_device_description(context, desc, "desc", &checked));
  return matrix_create(context, &checked, matrix);
}

static rocspx_status upload_arrays(rocspx_matrix *matrix, rocspx_matrix_desc *source) {
  TRY(matrix_allocate_arrays(matrix));
  if (source->format == ROCSPX_CSR && source->offsets == NULL)
    matrix->desc.offsets = NULL;
  const matrix_arrays from = list_arrays(source);
  const matrix_arrays to = list_arrays(&matrix->desc);
  for (int array = 0; array < from.count; array++)
    TRY(context_copy(matrix->context, (void *)*to.array[array].data, *from.array[array].data,
                     from.array[array].count * rocspx_type_size(from.array[array].type)));
  return matrix_validate(matrix, NULL);
}

rocspx_status rocspx_matrix_upload(rocspx_context *context, const rocspx_matrix_desc *desc,
                                   rocspx_matrix **matrix) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(matrix);
  rocspx_matrix_desc source;
  TRY(read_description(desc, "desc", &source));
  TRY(context_enter(context));
  rocspx_matrix *created = NULL;
  TRY(matrix_create(context, &source, &created));
  return matrix_hand_over(upload_arrays(created, &source), created, matrix);
}

rocspx_status rocspx_matrix_describe(const rocspx_matrix *matrix, rocspx_matrix_desc *desc) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  TRY(check_versioned(desc, "desc"));
  write_versioned(desc, &matrix->desc, sizeof matrix->desc);
  return ROCSPX_OK;
}

void rocspx_matrix_destroy(rocspx_matrix *matrix) {
  API_CALL();
  if (matrix == NULL)
    return;
  (void)context_enter(matrix->context);
  matrix_release(matrix);
}
