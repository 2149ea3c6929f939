/* The transpose is a stable sort of the entries by column. */
#include "convert/transpose.h"

#include <rocspx/convert.h>

#include "convert/launch.h"
#include "core/primitives.h"
#include "core/types.h"

static rocspx_status fill_transpose(const rocspx_matrix_desc *source, bool conjugate,
                                    rocspx_matrix *result) {
  rocspx_context *context = result->context;
  TRY(matrix_allocate_arrays(result));
  SCRATCH_ARENA(scratch, context);
  void *rows = NULL;
  sort_buffer columns;
  sort_buffer positions;
  TRY(arena_allocate(&scratch, source->nnz, rocspx_type_size(source->index_type), &rows));
  TRY(allocate_sort_buffer(&scratch, source->index_type, source->nnz, &columns));
  TRY(allocate_sort_buffer(&scratch, source->offset_type, source->nnz, &positions));

  const list_entries_args listing = {*source, rows, columns.data, positions.data};
  TRY_DEVICE(launch_list_entries(context->stream, &listing));
  TRY(sort_pairs(&scratch, &columns, &positions, source->nnz, source->cols));
  const csr_from_sorted_args pattern = {result->desc, columns.data, positions.data, rows};
  TRY_DEVICE(launch_csr_from_sorted(context->stream, &pattern));
  if (source->value_type == ROCSPX_NO_TYPE)
    return ROCSPX_OK;
  const gather_values_args values = {.value_type = source->value_type,
                                     .position_type = positions.type,
                                     .conjugate = conjugate,
                                     .count = source->nnz,
                                     .positions = positions.data,
                                     .source = source->values,
                                     .result = (void *)result->desc.values};
  TRY_DEVICE(launch_gather_values(context->stream, &values));
  return ROCSPX_OK;
}

rocspx_status transpose_csr(rocspx_context *context, const rocspx_matrix_desc *source,
                            bool conjugate, rocspx_matrix **result) {
  rocspx_matrix_desc shape = *source;
  shape.rows = source->cols;
  shape.cols = source->rows;
  rocspx_matrix *created = NULL;
  TRY(matrix_create(context, &shape, &created));
  return matrix_hand_over(fill_transpose(source, conjugate, created), created, result);
}

rocspx_status rocspx_matrix_transpose(const rocspx_matrix *matrix, rocspx_operation operation,
                                      rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(result);
  REQUIRE_ARGUMENT(operation == ROCSPX_TRANSPOSE || operation == ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_TRANSPOSE or ROCSPX_ADJOINT", (int)operation);
  TRY(require_csr(matrix, "matrix"));
  TRY(context_enter(matrix->context));
  TRY(matrix_validate(matrix, NULL));
  rocspx_matrix *created = NULL;
  TRY(transpose_csr(matrix->context, &matrix->desc, operation == ROCSPX_ADJOINT, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
