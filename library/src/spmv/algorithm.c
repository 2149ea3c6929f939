/* Giving a plan an algorithm, and taking it away again. */
#include <stdlib.h>

#include "spmv/plan.h"

bool algorithm_suits_options(const spmv_algorithm *algorithm, const rocspx_plan_options *options) {
  return (algorithm->reproducible || !options->reproducible) &&
         (algorithm->can_compensate || !options->compensated);
}

rocspx_status algorithm_prepare(matrix_plan *plan, const spmv_algorithm *algorithm,
                                const plan_source *source) {
  bool accepted = algorithm->prepare == NULL;
  if (!accepted) {
    plan->state = calloc(1, algorithm->state_bytes);
    REQUIRE_ALLOCATED(plan->state, algorithm->state_bytes);
    TRY(algorithm->prepare(plan, source, &accepted));
  }
  if (accepted)
    plan->algorithm = algorithm;
  else
    algorithm_discard(plan);
  return ROCSPX_OK;
}

rocspx_status multiply_one_by_one(const matrix_plan *plan, const spmv_operands *operands) {
  for (int64_t vector = 0; vector < operands->y.cols; vector++) {
    const spmv_operands one = some_vectors(operands, vector, 1);
    TRY(plan->algorithm->multiply(plan, &one));
  }
  return ROCSPX_OK;
}

matrix_plan trial_plan_like(const matrix_plan *model) {
  matrix_plan trial = {model->base, model->matrix, model->operation, .options = model->options};
  trial.base.memory = (arena){.context = plan_context(model)};
  return trial;
}

void algorithm_discard(matrix_plan *plan) {
  arena_release(&plan->base.memory);
  free(plan->state);
  *plan = trial_plan_like(plan);
}

/* A trial differs from its plan only in the algorithm, so the whole structs are exchanged. */
void algorithm_exchange(matrix_plan *plan, matrix_plan *trial) {
  const matrix_plan old = *plan;
  *plan = *trial;
  *trial = old;
}
