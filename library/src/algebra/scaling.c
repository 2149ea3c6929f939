/* A matrix's diagonal, and its products with diagonal matrices. */
#include "algebra/launch.h"
#include "algebra/operands.h"
#include "core/dense.h"
#include "core/types.h"

static rocspx_type real_type_of(rocspx_type floating) {
  return type_is_single(floating) ? ROCSPX_F32 : ROCSPX_F64;
}

static rocspx_status enter_floating_csr(const rocspx_matrix *matrix) {
  REQUIRE_POINTER(matrix);
  TRY(require_csr(matrix, "matrix"));
  TRY(require_floating_values(matrix, "matrix"));
  return context_enter(matrix->context);
}

static rocspx_status check_output_vector(const rocspx_matrix *matrix, const rocspx_dense *view,
                                         rocspx_type type, int64_t length, const char *name) {
  TRY(check_vector(view, length, name));
  REQUIRE_ARGUMENT(view->type == type, "%s.type is %s, but this matrix needs %s", name,
                   type_name(view->type).text, type_name(type).text);
  return check_apart_from_matrix(view, matrix->desc, name);
}

rocspx_status rocspx_matrix_diagonal(const rocspx_matrix *matrix, rocspx_dense diagonal) {
  API_CALL();
  TRY(enter_floating_csr(matrix));
  const rocspx_matrix_desc *desc = &matrix->desc;
  TRY(check_output_vector(matrix, &diagonal, desc->value_type, min_int64(desc->rows, desc->cols),
                          "diagonal"));
  TRY(matrix_validate(matrix, NULL));
  TRY_DEVICE(launch_take_diagonal(matrix->context->stream, desc, &diagonal));
  return context_wait(matrix->context);
}

static rocspx_status read_scales(const rocspx_dense *given, rocspx_type value_type, int64_t length,
                                 const char *name, rocspx_dense *scales) {
  if (given == NULL)
    return ROCSPX_OK;
  TRY(check_vector(given, length, name));
  REQUIRE_ARGUMENT(given->type == value_type || given->type == real_type_of(value_type),
                   "%s.type is %s, but matrix has values of %s; use that or its real type", name,
                   type_name(given->type).text, type_name(value_type).text);
  *scales = *given;
  return ROCSPX_OK;
}

static rocspx_status fill_scaled(scale_args *args, rocspx_matrix *scaled) {
  void *stream = scaled->context->stream;
  const rocspx_matrix_desc *source = &args->matrix;
  rocspx_matrix_desc *desc = &scaled->desc;
  TRY(matrix_allocate_arrays(scaled));
  if (source->offsets == NULL)
    desc->offsets = NULL;
  else
    TRY_DEVICE(runtime_copy(stream, (void *)desc->offsets, source->offsets,
                            (desc->rows + 1) * rocspx_type_size(desc->offset_type)));
  TRY_DEVICE(runtime_copy(stream, (void *)desc->columns, source->columns,
                          desc->nnz * rocspx_type_size(desc->index_type)));
  args->values = (void *)desc->values;
  TRY_DEVICE(launch_scale_entries(stream, args));
  return context_wait(scaled->context);
}

rocspx_status rocspx_matrix_scale(const rocspx_matrix *matrix, const rocspx_dense *row_scales,
                                  const rocspx_dense *col_scales, rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(result);
  TRY(enter_floating_csr(matrix));
  const rocspx_matrix_desc *desc = &matrix->desc;
  scale_args args = {.matrix = *desc};
  TRY(read_scales(row_scales, desc->value_type, desc->rows, "row_scales", &args.row_scales));
  TRY(read_scales(col_scales, desc->value_type, desc->cols, "col_scales", &args.col_scales));
  TRY(matrix_validate(matrix, NULL));
  rocspx_matrix *created = NULL;
  TRY(matrix_create(matrix->context, desc, &created));
  return matrix_hand_over(fill_scaled(&args, created), created, result);
}

/* After the first sweep no entry reaches 2, and each further one halves the exponent that a line
 * falls short by. So there are about a dozen at most. */
static rocspx_status equilibrate(rocspx_context *context, equilibrate_args *args) {
  SCRATCH_ARENA(scratch, context);
  const int64_t bytes = (args->matrix.rows + args->matrix.cols) * (int64_t)sizeof(int32_t);
  const arena_array arrays[] = {{&args->exponents, bytes}, {&args->largest, bytes}};
  TRY(arena_allocate_zeroed(&scratch, arrays, 2));
  for (int32_t changed = 1; changed;) {
    TRY_DEVICE(runtime_fill(context->stream, args->changed, 0, sizeof changed));
    TRY_DEVICE(launch_equilibrate(context->stream, args));
    TRY(context_copy(context, &changed, args->changed, sizeof changed));
  }
  return ROCSPX_OK;
}

rocspx_status rocspx_matrix_equilibrate(const rocspx_matrix *matrix, rocspx_dense row_scales,
                                        rocspx_dense col_scales) {
  API_CALL();
  TRY(enter_floating_csr(matrix));
  const rocspx_type type = real_type_of(matrix->desc.value_type);
  TRY(check_output_vector(matrix, &row_scales, type, matrix->desc.rows, "row_scales"));
  TRY(check_output_vector(matrix, &col_scales, type, matrix->desc.cols, "col_scales"));
  TRY(check_apart(&row_scales, "row_scales", col_scales, "col_scales"));
  TRY(matrix_validate(matrix, NULL));
  SCOPED_MATRIX(sorted); /* so that repeats are added before they are measured */
  TRY(sorted_operand(matrix, false, &sorted));
  equilibrate_args args = {.matrix = sorted->desc,
                           .row_scales = row_scales,
                           .col_scales = col_scales,
                           .changed = matrix->context->mailbox};
  return equilibrate(matrix->context, &args);
}
