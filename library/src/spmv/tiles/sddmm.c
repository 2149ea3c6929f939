/* The sampled product, on the tiles of an in-place plan. */
#include "core/dense.h"
#include "spmv/tiles/tiles.h"

/* The blocks that share a tile. A small matrix needs enough to fill the device once. A large one
 * needs enough that the rows of U and V which resident blocks read stay in the last cache. */
static int count_parts(const rocspx_context *context, const sddmm_args *args) {
  enum { BLOCKS_PER_MULTIPROCESSOR = 8, U_BYTES_PER_BLOCK = 20 * 1024, MOST_PARTS = 16 };
  const int64_t tiles = args->tiles.count;
  const int64_t blocks = (int64_t)context->properties.multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
  const int64_t u_bytes = args->u.rows / tiles * args->u.cols * rocspx_type_size(args->u.type);
  const int64_t to_fill = max_int64(blocks / tiles, 2);
  return (int)min_int64(max_int64(to_fill, divide_up_int64(u_bytes, U_BYTES_PER_BLOCK)),
                        MOST_PARTS);
}

static rocspx_status check_factor(const rocspx_dense *factor, const rocspx_dense *values,
                                  int64_t rows, const char *name, const char *extent) {
  TRY(check_device_input(factor, name));
  REQUIRE_ARGUMENT(factor->type == values->type, "%s.type is %s, but values.type is %s", name,
                   type_name(factor->type).text, type_name(values->type).text);
  REQUIRE_ARGUMENT(factor->rows == rows,
                   "%s.rows is %" PRId64 ", but the matrix has %" PRId64 " %s", name, factor->rows,
                   rows, extent);
  return check_apart(values, "values", *factor, name);
}

static rocspx_status check_values(const rocspx_dense *values, rocspx_matrix_desc pattern) {
  TRY(check_device_output(values, "values"));
  REQUIRE_ARGUMENT(type_is_floating(values->type), "values.type is %s, which is not floating",
                   type_name(values->type).text);
  REQUIRE_ARGUMENT(values->rows == pattern.nnz && values->cols == 1,
                   "values is %" PRId64 " x %" PRId64 ", but the matrix has %" PRId64 " entries",
                   values->rows, values->cols, pattern.nnz);
  /* The result may overwrite the matrix's values, so only its pattern is checked for overlap. */
  pattern.value_type = ROCSPX_NO_TYPE;
  pattern.values = NULL;
  return check_apart_from_matrix(values, pattern, "values");
}

static rocspx_status check_operands(const sddmm_args *args) {
  const rocspx_dense *values = &args->values;
  TRY(check_values(values, args->matrix));
  TRY(check_factor(&args->u, values, args->matrix.rows, "u", "rows"));
  TRY(check_factor(&args->v, values, args->matrix.cols, "v", "columns"));
  REQUIRE_ARGUMENT(args->u.cols == args->v.cols, "u.cols is %" PRId64 ", but v.cols is %" PRId64,
                   args->u.cols, args->v.cols);
  TRY(check_scalar(&args->alpha, values->type, "alpha"));
  TRY(check_scalar(&args->beta, values->type, "beta"));
  TRY(check_apart(values, "values", scalar_view(&args->alpha), "alpha"));
  return check_apart(values, "values", scalar_view(&args->beta), "beta");
}

rocspx_status rocspx_sddmm(rocspx_plan *plan, rocspx_operation v_operation, rocspx_scalar alpha,
                           rocspx_dense u, rocspx_dense v, rocspx_scalar beta,
                           rocspx_dense values) {
  API_CALL();
  REQUIRE_POINTER(plan);
  const matrix_plan *own = as_matrix_plan(plan);
  REQUIRE_ARGUMENT(own != NULL && own->options.kind == ROCSPX_IN_PLACE &&
                       own->operation == ROCSPX_FORWARD && own->matrix->desc.format == ROCSPX_CSR,
                   "plan is %s; make it from a CSR matrix, with ROCSPX_FORWARD and ROCSPX_IN_PLACE",
                   plan->algorithm);
  REQUIRE_ARGUMENT(v_operation == ROCSPX_TRANSPOSE || v_operation == ROCSPX_ADJOINT,
                   "v_operation is %d; use ROCSPX_TRANSPOSE or ROCSPX_ADJOINT", (int)v_operation);
  sddmm_args args = {.matrix = own->matrix->desc,
                     .conjugate = v_operation == ROCSPX_ADJOINT,
                     .alpha = alpha,
                     .u = u,
                     .v = v,
                     .beta = beta,
                     .values = values};
  TRY(check_operands(&args));
  if (args.matrix.nnz == 0)
    return ROCSPX_OK;
  TRY(context_enter(plan->context));
  args.tiles = ((const tiled_matrix *)own->state)->tiles;
  args.parts = count_parts(plan->context, &args);
  TRY_DEVICE(launch_sddmm(plan_stream(own), &args));
  return ROCSPX_OK;
}
