/* Making a plan, and the choice of its algorithm. */
#include "spmv/plan.h"

#include <stdlib.h>

#include "core/versioned.h"

static const spmv_algorithm *choose_algorithm(const rocspx_plan *plan) {
  if (plan->matrix->desc.nnz == 0)
    return &scale_algorithm;
  return &csr_tiles_algorithm;
}

static rocspx_status prepare(rocspx_plan *plan) {
  pattern_summary pattern;
  TRY(matrix_validate(plan->matrix, &pattern));
  plan->algorithm = choose_algorithm(plan);
  if (plan->algorithm->prepare == NULL)
    return ROCSPX_OK;
  plan->state = calloc(1, plan->algorithm->state_bytes);
  REQUIRE_ALLOCATED(plan->state, plan->algorithm->state_bytes);
  TRY(plan->algorithm->prepare(plan, &pattern));
  return context_wait(plan->matrix->context);
}

static void release(rocspx_plan *plan) {
  arena_release(&plan->memory);
  matrix_release(plan->matrix);
  free(plan->state);
  free(plan);
}

static rocspx_status read_request(rocspx_operation operation, const rocspx_plan_options *given,
                                  rocspx_plan_options *options) {
  REQUIRE_ARGUMENT(operation <= ROCSPX_ADJOINT, "operation is %d, which is not an operation",
                   (int)operation);
  REQUIRE(operation == ROCSPX_FORWARD, ROCSPX_NOT_SUPPORTED, "operation must be ROCSPX_FORWARD");
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(options->kind == ROCSPX_IN_PLACE, "options->kind is %d, which is not a kind",
                   (int)options->kind);
  return ROCSPX_OK;
}

rocspx_status rocspx_plan_create(rocspx_matrix *matrix, rocspx_operation operation,
                                 const rocspx_plan_options *options, rocspx_plan **plan) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(plan);
  TRY(require_floating_values(matrix, "matrix"));
  rocspx_plan_options settings;
  TRY(read_request(operation, options, &settings));
  TRY(context_enter(matrix->context));

  rocspx_plan *created = malloc(sizeof *created);
  REQUIRE_ALLOCATED(created, sizeof *created);
  const bool forward = operation == ROCSPX_FORWARD;
  *created = (rocspx_plan){.matrix = matrix_retain(matrix),
                           .operation = operation,
                           .options = settings,
                           .rows = forward ? matrix->desc.rows : matrix->desc.cols,
                           .cols = forward ? matrix->desc.cols : matrix->desc.rows,
                           .memory = {.context = matrix->context}};
  const rocspx_status status = prepare(created);
  if (status == ROCSPX_OK)
    *plan = created;
  else
    release(created);
  return status;
}

rocspx_status rocspx_plan_describe(const rocspx_plan *plan, rocspx_plan_info *info) {
  API_CALL();
  REQUIRE_POINTER(plan);
  TRY(check_versioned(info, "info"));
  const rocspx_plan_info known = {.algorithm = plan->algorithm->name,
                                  .rows = plan->rows,
                                  .cols = plan->cols,
                                  .bytes = plan->memory.bytes,
                                  .vector_type = plan->matrix->desc.value_type,
                                  .reproducible = plan->algorithm->reproducible};
  write_versioned(info, &known, sizeof known);
  return ROCSPX_OK;
}

void rocspx_plan_destroy(rocspx_plan *plan) {
  API_CALL();
  if (plan == NULL)
    return;
  (void)context_enter(plan->matrix->context);
  release(plan);
}
