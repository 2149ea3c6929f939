/* Running a plan. */
#include "core/dense.h"
#include "core/types.h"
#include "spmv/plan.h"

static rocspx_status check_vectors(const rocspx_plan *plan, const rocspx_dense *view,
                                   int64_t length, const char *name) {
  const rocspx_type type = plan->options.vector_type;
  REQUIRE_ARGUMENT(view->type == type, "%s.type is %s, but the plan takes %s", name,
                   type_name(view->type).text, type_name(type).text);
  REQUIRE_ARGUMENT(view->rows == length,
                   "%s.rows is %" PRId64 ", but op(A) is %" PRId64 " x %" PRId64, name, view->rows,
                   plan->rows, plan->cols);
  REQUIRE(length <= 1 || view->row_stride <= SPMV_MAX_ROW_STRIDE, ROCSPX_TOO_LARGE,
          "%s.row_stride is %" PRId64 ", past the limit of %d", name, view->row_stride,
          SPMV_MAX_ROW_STRIDE);
  return ROCSPX_OK;
}

static rocspx_status require_apart(const rocspx_dense *y, rocspx_dense input, const char *name) {
  REQUIRE_ARGUMENT(input.data == NULL || !dense_overlap(y, &input), "y (%p) overlaps %s (%p)",
                   y->data, name, input.data);
  return ROCSPX_OK;
}

static rocspx_dense scalar_view(const rocspx_scalar *scalar) {
  return rocspx_vector(scalar->device_type, 1, scalar->device_value);
}

static rocspx_status check_overlaps(const rocspx_plan *plan, const spmv_operands *operands) {
  const rocspx_dense *y = &operands->y;
  TRY(require_apart(y, operands->x, "x"));
  TRY(require_apart(y, scalar_view(&operands->alpha), "alpha"));
  TRY(require_apart(y, scalar_view(&operands->beta), "beta"));
  if (plan->options.kind == ROCSPX_PACKED)
    return ROCSPX_OK;
  return check_apart_from_matrix(y, plan->matrix->desc, "y");
}

static rocspx_status check_operands(const rocspx_plan *plan, const spmv_operands *operands) {
  const rocspx_dense *x = &operands->x;
  const rocspx_dense *y = &operands->y;
  TRY(check_vectors(plan, x, plan->cols, "x"));
  TRY(check_vectors(plan, y, plan->rows, "y"));
  REQUIRE_ARGUMENT(x->cols == y->cols, "x.cols is %" PRId64 ", but y.cols is %" PRId64, x->cols,
                   y->cols);
  TRY(check_device_input(x, "x"));
  TRY(check_device_output(y, "y"));
  TRY(check_scalar(&operands->alpha, y->type, "alpha"));
  TRY(check_scalar(&operands->beta, y->type, "beta"));
  return check_overlaps(plan, operands);
}

rocspx_status rocspx_spmv(rocspx_plan *plan, rocspx_scalar alpha, rocspx_dense x,
                          rocspx_scalar beta, rocspx_dense y) {
  API_CALL();
  REQUIRE_POINTER(plan);
  const spmv_operands all = {alpha, x, beta, y};
  TRY(check_operands(plan, &all));
  if (y.rows == 0)
    return ROCSPX_OK;
  TRY(context_enter(plan->matrix->context));
  const int64_t group = plan->algorithm->takes_vector_groups ? plan_vector_group(plan) : 1;
  for (int64_t first = 0; first < y.cols; first += group) {
    const spmv_operands operands = {alpha, columns_of(x, first, group), beta,
                                    columns_of(y, first, group)};
    TRY(plan->algorithm->multiply(plan, &operands));
  }
  return ROCSPX_OK;
}
