#include "spmv/plan.h"

#include "core/dense.h"
#include "spmv/options.h"
#include "spmv/pack.h"
#include "spmv/wide/wide.h"

static const spmv_algorithm *in_place_algorithm(const matrix_plan *plan) {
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

static rocspx_status prepare_algorithm(matrix_plan *plan, const plan_source *source) {
  if (count_values(&source->matrix) == 0 || plan->base.rows == 0 || plan->base.cols == 0)
    return algorithm_prepare(plan, &scale_algorithm, source);
  if (plan->options.kind != ROCSPX_IN_PLACE)
    return pack(plan, *source);
  REQUIRE(!plan_is_of_pattern(plan) || source->matrix.format == ROCSPX_CSR, ROCSPX_NOT_SUPPORTED,
          "in place, only CSR can be multiplied as a pattern; a ROCSPX_PACKED plan can take any");
  const spmv_algorithm *algorithm = in_place_algorithm(plan);
  REQUIRE(algorithm_suits_options(algorithm, &plan->options), ROCSPX_NOT_SUPPORTED,
          "in place, this format and operation (%s) cannot give %s sums; a ROCSPX_PACKED plan can",
          algorithm->name, plan->options.compensated ? "compensated" : "reproducible");
  return algorithm_prepare(plan, algorithm, source);
}

static rocspx_status prepare(matrix_plan *plan) {
  plan_source source = {.matrix = plan->matrix->desc};
  TRY(matrix_validate(plan->matrix, &source.pattern));
  TRY(prepare_algorithm(plan, &source));
  plan->base.algorithm = plan->algorithm->name;
  plan->base.reproducible = plan->algorithm->reproducible && !plan->options.tune;
  return context_wait(plan_context(plan));
}

static rocspx_status multiply(const matrix_plan *plan, const spmv_operands *operands) {
  bool served = false;
  TRY(multiply_wide(plan, operands, &served));
  if (served)
    return ROCSPX_OK;
  return plan->algorithm->multiply_several != NULL
             ? plan->algorithm->multiply_several(plan, operands)
             : multiply_one_by_one(plan, operands);
}

static rocspx_status apply(rocspx_plan *base, const spmv_operands *all) {
  for (int64_t first = 0; first < all->y.cols; first += SPMV_MOST_VECTORS) {
    const spmv_operands operands = some_vectors(all, first, SPMV_MOST_VECTORS);
    TRY(multiply((const matrix_plan *)base, &operands));
  }
  return ROCSPX_OK;
}

/* New values may call for another coding. After a failure the plan keeps the old ones. */
static rocspx_status compress_again(matrix_plan *plan) {
  TRIAL_PLAN(trial, plan);
  /* A reproducible plan stays so, since its caller and the plans made of it rely on that. */
  trial.options.reproducible = plan->base.reproducible;
  if (plan->options.tune)
    trial.options.algorithm = plan->algorithm->name;
  TRY(prepare(&trial));
  algorithm_exchange(plan, &trial);
  return ROCSPX_OK;
}

static rocspx_status refresh(rocspx_plan *base) {
  matrix_plan *plan = (matrix_plan *)base;
  REQUIRE(!plan->options.no_refresh, ROCSPX_NOT_SUPPORTED,
          "the plan was made with options->no_refresh; make another from the new values");
  if (plan_is_of_pattern(plan))
    return ROCSPX_OK;
  switch (plan->options.kind) {
  case ROCSPX_COMPRESSED:
    return compress_again(plan);
  case ROCSPX_PACKED:
    return refresh_packed_values(plan);
  default:
    return ROCSPX_OK;
  }
}

static rocspx_status check_output(const rocspx_plan *base, const rocspx_dense *y) {
  const matrix_plan *plan = (const matrix_plan *)base;
  if (plan->options.kind != ROCSPX_IN_PLACE)
    return ROCSPX_OK;
  return check_apart_from_matrix(y, plan->matrix->desc, "y");
}

static void release(rocspx_plan *base) {
  matrix_plan *plan = (matrix_plan *)base;
  algorithm_discard(plan);
  matrix_release(plan->matrix);
}

static const plan_methods methods = {
    .apply = apply, .refresh = refresh, .check_output = check_output, .release = release};

const matrix_plan *as_matrix_plan(const rocspx_plan *plan) {
  return plan->methods == &methods ? (const matrix_plan *)plan : NULL;
}

static rocspx_status set_up(matrix_plan *plan) {
  TRY(prepare(plan));
  if (plan->options.no_refresh) {
    matrix_release(plan->matrix);
    plan->matrix = NULL;
  }
  return ROCSPX_OK;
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
  if (matrix->desc.value_type != ROCSPX_NO_TYPE)
    TRY(require_floating_values(matrix, "matrix"));
  rocspx_plan_options settings;
  TRY(read_plan_options(options, matrix->desc.value_type, &settings));
  settings.algorithm = own_layout_name(settings.algorithm);
  TRY(context_enter(matrix->context));

  const bool forward = operation == ROCSPX_FORWARD;
  const rocspx_plan model = {.methods = &methods,
                             .context = matrix->context,
                             .rows = forward ? matrix->desc.rows : matrix->desc.cols,
                             .cols = forward ? matrix->desc.cols : matrix->desc.rows,
                             .vector_type = settings.vector_type};
  matrix_plan *created = NULL;
  TRY(plan_allocate(model, sizeof *created, &created));
  created->matrix = matrix_retain(matrix);
  created->operation = operation;
  created->options = settings;
  return plan_hand_over(set_up(created), &created->base, plan);
}
