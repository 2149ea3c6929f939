/* The V-cycle. Its smoother is Chebyshev's polynomial in D^-1 * A, as a Jacobi sweep for each root.
 * The sweeps before and after a correction are the same, which makes the cycle Hermitian. */
#include "multigrid/v_cycle.h"

#include <math.h>

/* The part of the spectrum that the smoother damps, as shares of the radius. */
#define LOWEST_DAMPED 0.1
#define LOWEST_DAMPED_BY_ONE_SWEEP 0.25
#define HIGHEST_DAMPED 1.05

/* A level's part in one cycle. A sweep writes the spare vector, and the two then change places. */
typedef struct level_run {
  const amg_plan *plan;
  const amg_level *level;
  rocspx_dense b;
  void *x;
  void *spare;
} level_run;

static rocspx_dense vector_of(const level_run *run, const void *data) {
  return rocspx_vector(run->plan->base.vector_type, run->level->a.csr.rows, data);
}

static spmv_operands from_to(rocspx_dense x, rocspx_dense y) {
  return (spmv_operands){rocspx_real(1), x, rocspx_real(0), y};
}

static double sweep_weight(const level_run *run, int64_t sweep) {
  const int64_t degree = run->plan->options.degree;
  const double lowest = degree == 1 ? LOWEST_DAMPED_BY_ONE_SWEEP : LOWEST_DAMPED;
  const double node = cos(acos(-1) * (double)(2 * sweep + 1) / (double)(2 * degree));
  return 2 / (run->level->radius * (HIGHEST_DAMPED + lowest + (HIGHEST_DAMPED - lowest) * node));
}

/* The step's result belongs to this level. If a plan makes the product, it goes to the spare. */
static rocspx_status take_step(const level_run *run, const level_operator *matrix,
                               cycle_step step) {
  const rocspx_context *context = run->plan->base.context;
  if (matrix->plan != NULL && step.operands.x.data != NULL) {
    const spmv_operands product = from_to(step.operands.x, vector_of(run, run->spare));
    TRY(plan_apply(matrix->plan, &product));
    step.product = run->spare;
  }
  step.a = grouped_rows(context, &matrix->csr);
  TRY_DEVICE(launch_cycle_step(context->stream, &step));
  return ROCSPX_OK;
}

static spmv_operands with_x(const spmv_operands *result, rocspx_dense x) {
  return (spmv_operands){result->alpha, x, result->beta, result->y};
}

/* The sweeps from first on. The last writes the result, unless that is null. */
static rocspx_status smooth(level_run *run, int64_t first, const spmv_operands *result) {
  const int64_t degree = run->plan->options.degree;
  for (int64_t sweep = first; sweep < degree; sweep++) {
    const rocspx_dense x = vector_of(run, run->x);
    const bool ends_cycle = result != NULL && sweep == degree - 1;
    TRY(take_step(run, &run->level->a,
                  (cycle_step){.operands = ends_cycle ? with_x(result, x)
                                                      : from_to(x, vector_of(run, run->spare)),
                               .b = run->b,
                               .base = run->x,
                               .inverse_diagonal = run->level->inverse_diagonal,
                               .weight = sweep_weight(run, sweep)}));
    run->x = run->spare;
    run->spare = x.data;
  }
  return ROCSPX_OK;
}

/* From a guess of zero, it needs no product. On a coarse level it comes with the restriction. */
static rocspx_status sweep_from_zero(const level_run *run) {
  return take_step(run, &run->level->a,
                   (cycle_step){.operands = from_to(vector_of(run, NULL), vector_of(run, run->x)),
                                .b = run->b,
                                .inverse_diagonal = run->level->inverse_diagonal,
                                .weight = sweep_weight(run, 0)});
}

static rocspx_status restrict_residual(const level_run *run, const level_run *coarse) {
  const rocspx_dense residual = vector_of(run, run->spare);
  TRY(take_step(run, &run->level->a,
                (cycle_step){.operands = from_to(vector_of(run, run->x), residual), .b = run->b}));
  return take_step(coarse, &run->level->transfer.r,
                   (cycle_step){.operands = from_to(residual, coarse->b),
                                .inverse_diagonal = coarse->level->inverse_diagonal,
                                .weight = sweep_weight(coarse, 0),
                                .first_sweep = coarse->x});
}

static rocspx_status add_correction(const level_run *run, const level_run *coarse) {
  const spmv_operands operands = from_to(vector_of(coarse, coarse->x), vector_of(run, run->x));
  return take_step(run, &run->level->transfer.p,
                   (cycle_step){.operands = operands, .base = run->x});
}

static rocspx_status solve_last_level(level_run *run, const spmv_operands *result) {
  if (run->level->inverse.csr.rows == 0) {
    TRY(smooth(run, 1, NULL));
    return smooth(run, 0, result);
  }
  const spmv_operands operands = result != NULL ? *result : from_to(run->b, vector_of(run, run->x));
  return take_step(run, &run->level->inverse, (cycle_step){.operands = operands});
}

static level_run start_run(const amg_plan *plan, int depth, const spmv_operands *operands) {
  const amg_level *level = &plan->levels[depth];
  level_run run = {plan, level, operands->x, level->work[0], level->work[1]};
  if (depth > 0)
    run.b = vector_of(&run, level->b);
  return run;
}

rocspx_status run_v_cycle(const amg_plan *plan, const spmv_operands *operands) {
  const int last = plan->level_count - 1;
  level_run runs[ROCSPX_AMG_MAX_LEVELS];
  runs[0] = start_run(plan, 0, operands);
  TRY(sweep_from_zero(runs));
  for (int depth = 0; depth < last; depth++) {
    runs[depth + 1] = start_run(plan, depth + 1, operands);
    TRY(smooth(&runs[depth], 1, NULL));
    TRY(restrict_residual(&runs[depth], &runs[depth + 1]));
  }
  TRY(solve_last_level(&runs[last], last == 0 ? operands : NULL));
  for (int depth = last - 1; depth >= 0; depth--) {
    TRY(add_correction(&runs[depth], &runs[depth + 1]));
    TRY(smooth(&runs[depth], 0, depth == 0 ? operands : NULL));
  }
  return ROCSPX_OK;
}
