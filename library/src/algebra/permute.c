#include "algebra/launch.h"
#include "algebra/operands.h"
#include "convert/coo.h"
#include "core/types.h"
#include "core/versioned.h"

static rocspx_status invert_order(arena *scratch, permute_args *args) {
  rocspx_context *context = scratch->context;
  const int64_t rows = args->matrix.rows;
  const int64_t base = args->matrix.base;
  int64_t bad = NO_POSITION;
  TRY(arena_allocate(scratch, rows, sizeof *args->places, &args->places));
  TRY_DEVICE(runtime_fill(context->stream, args->places, -1, rows * (int64_t)sizeof(int64_t)));
  TRY(context_copy(context, args->first_bad, &bad, sizeof bad));
  TRY_DEVICE(launch_place_rows(context->stream, args));
  TRY(context_copy(context, &bad, args->first_bad, sizeof bad));
  if (bad == NO_POSITION)
    return ROCSPX_OK;
  int64_t row = 0;
  TRY(context_read_index(context, args->order.data, args->order.type, bad * args->order.row_stride,
                         &row));
  REQUIRE_ARGUMENT(row >= base && row < rows + base,
                   "order[%" PRId64 "] is %" PRId64 ", outside %" PRId64 " to %" PRId64, bad, row,
                   base, rows - 1 + base);
  return FAILURE(ROCSPX_INVALID_ARGUMENT,
                 "order[%" PRId64 "] repeats %" PRId64 "; give each row once", bad, row);
}

static rocspx_status permute(const rocspx_matrix *matrix, rocspx_dense order,
                             const rocspx_convert_options *options, rocspx_matrix **result) {
  SCRATCH_ARENA(scratch, matrix->context);
  permute_args args = {.matrix = matrix->desc,
                       .order = order,
                       .first_bad = matrix->context->mailbox,
                       .listed = matrix->desc};
  TRY(invert_order(&scratch, &args));
  rocspx_matrix_desc *listed = &args.listed;
  listed->format = ROCSPX_COO;
  listed->base = 0;
  TRY(arena_allocate(&scratch, listed->nnz, rocspx_type_size(listed->index_type),
                     &listed->row_indices));
  TRY(arena_allocate(&scratch, listed->nnz, rocspx_type_size(listed->index_type),
                     &listed->columns));
  TRY_DEVICE(launch_list_permuted(matrix->context->stream, &args));
  return rearrange_to_csr(matrix, listed, options, result);
}

rocspx_status rocspx_matrix_permute(const rocspx_matrix *matrix, rocspx_dense order,
                                    const rocspx_algebra_options *options, rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(result);
  rocspx_algebra_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  TRY(require_csr(matrix, "matrix"));
  rocspx_matrix_desc shape = matrix->desc;
  REQUIRE_ARGUMENT(shape.rows == shape.cols,
                   "matrix is %" PRId64 " x %" PRId64 ", which is not square", shape.rows,
                   shape.cols);
  if (settings.offset_type != ROCSPX_NO_TYPE)
    shape.offset_type = settings.offset_type;
  TRY(check_index_types(&shape));
  REQUIRE_ARGUMENT(type_is_index(order.type), "order.type is %s; use ROCSPX_I32 or ROCSPX_I64",
                   type_name(order.type).text);
  TRY(context_enter(matrix->context));
  TRY(check_vector(&order, shape.rows, "order"));
  TRY(matrix_validate(matrix, NULL));
  const rocspx_convert_options conversion = {.base = (int32_t)shape.base,
                                             .offset_type = shape.offset_type,
                                             .refreshable = settings.refreshable};
  rocspx_matrix *created = NULL;
  TRY(permute(matrix, order, &conversion, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
