/* Making, describing and destroying a plan. */
#include "spmv/plan.h"

#include <stdlib.h>

#include "core/types.h"
#include "core/versioned.h"
#include "packed/pack.h"

static const spmv_algorithm *in_place_algorithm(const rocspx_plan *plan) {
  const bool forward = plan->operation == ROCSPX_FORWARD;
  switch (plan->matrix->desc.format) {
  case ROCSPX_CSR:
    return forward ? &csr_tiles_algorithm : &csr_scatter_algorithm;
  case ROCSPX_ELL:
    return forward ? &slots_algorithm : &ell_scatter_algorithm;
  default:
    return &slots_algorithm;
  }
}

static rocspx_status prepare(rocspx_plan *plan) {
  plan_source source = {.matrix = plan->matrix->desc};
  TRY(matrix_validate(plan->matrix, &source.pattern));
  const bool is_empty = count_values(&source.matrix) == 0 || plan->rows == 0 || plan->cols == 0;
  if (plan->options.kind == ROCSPX_PACKED && !is_empty) {
    TRY(pack(plan, source));
  } else {
    const spmv_algorithm *only[] = {is_empty ? &scale_algorithm : in_place_algorithm(plan), NULL};
    TRY(plan_choose(plan, only, source));
  }
  return context_wait(plan_context(plan));
}

static void release(rocspx_plan *plan) {
  arena_release(&plan->memory);
  matrix_release(plan->matrix);
  free(plan->state);
  free(plan);
}

static rocspx_status check_vector_type(rocspx_type value_type, rocspx_type vector_type) {
  const rocspx_type complex_type = type_is_single(value_type) ? ROCSPX_C32 : ROCSPX_C64;
  REQUIRE_ARGUMENT(vector_type == value_type || vector_type == complex_type,
                   "options->vector_type is %s, which does not suit values of %s",
                   type_name(vector_type).text, type_name(value_type).text);
  return ROCSPX_OK;
}

static rocspx_status read_options(const rocspx_matrix *matrix, const rocspx_plan_options *given,
                                  rocspx_plan_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(options->kind <= ROCSPX_PACKED, "options->kind is %d, which is not a kind",
                   (int)options->kind);
  REQUIRE_SIZE(options->vectors);
  if (options->vector_type == ROCSPX_NO_TYPE)
    options->vector_type = matrix->desc.value_type;
  return check_vector_type(matrix->desc.value_type, options->vector_type);
}

rocspx_status rocspx_plan_create(rocspx_matrix *matrix, rocspx_operation operation,
                                 const rocspx_plan_options *options, rocspx_plan **plan) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(plan);
  REQUIRE_ARGUMENT(operation <= ROCSPX_ADJOINT, "operation is %d, which is not an operation",
                   (int)operation);
  REQUIRE(matrix->desc.format != ROCSPX_COO, ROCSPX_NOT_SUPPORTED,
          "matrix is COO, which has no product; rocspx_matrix_convert can make it CSR");
  TRY(require_floating_values(matrix, "matrix"));
  rocspx_plan_options settings;
  TRY(read_options(matrix, options, &settings));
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
                                  .vector_type = plan->options.vector_type,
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
