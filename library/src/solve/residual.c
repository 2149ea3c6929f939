#include "solve/residual.h"

#include <float.h>

#include "solve/null_space.h"
#include "solve/scaling.h"

/* A solution is refused if rounding alone moves its relative residual by more than this. */
#define LARGEST_ROUNDING 0.05

static map_role measuring_map(const column_solver *solve) {
  return solve->measure == MEASURE_NORMAL ? MAP_ADJOINT : MAP_PRECONDITIONER;
}

/* b - A * x goes to the measuring map times 2 to this power. */
static int measuring_exponent(const column_solver *solve, const evaluation *current) {
  return solve->maps[measuring_map(solve)].input_exponent - current->plain_norm.exponent;
}

static rocspx_status form_scaled_residual(const column_solver *solve, const evaluation *current,
                                          pass_args args) {
  const column_solver rows = over_rows(solve);
  args.vector = current->projected;
  args.factor = 1;
  return run_sweep(&rows, args.vector != NULL ? launch_scale_vector : launch_form_residual, args);
}

/* Sets the measured norm, given the plain one. */
static rocspx_status measure_further(const column_solver *solve, evaluation *result) {
  const double size = result->plain_norm.fraction;
  result->measured_norm = result->plain_norm;
  if (solve->measure == MEASURE_PLAIN || !isfinite(size) ||
      (size == 0 && result->projected != NULL))
    return ROCSPX_OK;
  const extra_vectors *extra = &solve->extra;
  const pass_args args = {.result = extra->scaled_residual,
                          .exponent = measuring_exponent(solve, result),
                          .factor = solve->options.damping};
  TRY(form_scaled_residual(solve, result, args));
  TRY(apply_unscaled(alone(solve), measuring_map(solve), extra->scaled_residual, extra->measured));
  if (solve->measure == MEASURE_NORMAL)
    TRY(run_sweep(solve, launch_lsmr_damp_residual, args));
  TRY(measure_vector(solve, extra->measured, &result->measured_norm));
  result->measured_norm.exponent -= args.exponent;
  return ROCSPX_OK;
}

/* The product holds A times the iterate. It and b are projected already, but a small residual is
 * largely their rounding, and no cycle could lower the part of that in the null space. */
static rocspx_status evaluate_product(const column_solver *solve, evaluation *result) {
  TRY(measure_residual(solve, &result->plain_norm));
  result->projected = NULL;
  if (solve->null_count > 0 && is_usable(result->plain_norm)) {
    result->projected = solve->extra.projected_residual;
    TRY(project_residual(solve, solve->extra.projected_residual, &result->plain_norm));
  }
  TRY(measure_further(solve, result));
  result->residual = ratio_of(result->measured_norm, solve->reference_norm);
  return ROCSPX_OK;
}

rocspx_status evaluate(const column_solver *solve, evaluation *result) {
  TRY(apply_unscaled(alone(solve), MAP_A, solve->work.direction, over_rows(solve).work.product));
  return evaluate_product(solve, result);
}

/* Once the norm that it is relative to is known, the absolute tolerance is a relative one. */
static void merge_tolerances(column_solver *solve) {
  rocspx_solve_options *options = &solve->options;
  vector_norm absolute;
  absolute.fraction = frexp(options->absolute_tolerance, &absolute.exponent);
  absolute.exponent += solve->work.system_exponent;
  if (is_usable(solve->reference_norm))
    options->tolerance =
        fmin(fmax(options->tolerance, ratio_of(absolute, solve->reference_norm)), DBL_MAX);
  solve->work.tolerance = options->tolerance;
}

rocspx_status evaluate_zero(column_solver *solve, evaluation *result) {
  TRY(scale_system(solve));
  TRY(project_b(solve));
  result->plain_norm = result->measured_norm = solve->b_norm;
  if (solve->b_norm.fraction != 0)
    TRY(measure_further(solve, result));
  solve->reference_norm = result->measured_norm;
  merge_tolerances(solve);
  /* M * b is zero for a singular M too, and that solves nothing. */
  const double size = solve->reference_norm.fraction;
  const bool is_solved = solve->measure == MEASURE_NORMAL ? size == 0 : solve->b_norm.fraction == 0;
  result->residual = is_solved ? 0 : (isfinite(size) ? 1 : NAN);
  return ROCSPX_OK;
}

/* On a singular system an iterate can grow so large that A times it rounds to b by chance. The
 * product of a multiple of it rounds differently, and shows that. */
rocspx_status confirm_solution(const column_solver *solve, evaluation *current) {
  const krylov_work *work = &solve->work;
  const double factor = 0.7;
  void *multiple = solve->method->form_correction != NULL ? work->corrections[0] : work->residual;
  TRY(run_sweep(solve, launch_scale_vector,
                (pass_args){.vector = work->direction, .result = multiple, .factor = factor}));
  TRY(apply_unscaled(alone(solve), MAP_A, multiple, work->product));
  TRY(run_sweep(
      solve, launch_scale_vector,
      (pass_args){.vector = work->product, .result = work->product, .factor = 1 / factor}));
  evaluation second;
  TRY(evaluate_product(solve, &second));
  if (second.residual > current->residual + LARGEST_ROUNDING)
    *current = second;
  return ROCSPX_OK;
}

cycle_start choose_start(const column_solver *solve, const evaluation *current) {
  const int a_exponent = solve->maps[MAP_A].exponent;
  const int m_exponent = solve->maps[MAP_PRECONDITIONER].exponent;
  const int measuring = measuring_exponent(solve, current);
  if (solve->measure == MEASURE_NORMAL)
    return (cycle_start){solve->extra.measured, a_exponent, a_exponent - measuring};
  if (is_from_left(solve)) {
    const int exponent = solve->residual_exponent - current->measured_norm.exponent;
    return (cycle_start){solve->extra.measured, exponent - measuring,
                         a_exponent + m_exponent - exponent};
  }
  /* Rows with a penalty make r far larger than M * r, though M's gain is safe on other vectors. The
   * two then lie equally far from 1. */
  const bool is_scaled = a_exponent != 0 || m_exponent != 0;
  const int gap = is_scaled ? 0 : current->plain_norm.exponent - current->measured_norm.exponent;
  const int exponent = solve->residual_exponent - current->plain_norm.exponent + gap / 2;
  return (cycle_start){current->projected, exponent, a_exponent - exponent};
}
