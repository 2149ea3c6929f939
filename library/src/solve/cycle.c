#include "solve/cycle.h"

#include <math.h>

#include "solve/scaling.h"

/* The usual solution, which a single cycle reaches as its estimates foretold, is not in doubt. Nor
 * is one of a least-squares problem, which always has one. */
static bool needs_confirming(const column_solver *solve, const solve_history *history) {
  const krylov_state *state = &history->state;
  const bool is_usual = history->iterations == state->steps && state->stop == STOP_AT_TARGET &&
                        !state->is_diverging && history->current.residual != 0;
  return history->current.residual <= solve->options.tolerance && !is_usual &&
         solve->measure != MEASURE_NORMAL;
}

/* A fixed count asks for its last iterate, even where the residual has risen on the way. */
static bool has_run_its_count(const column_solver *solve, const solve_history *history) {
  const krylov_state *state = &history->state;
  return solve->options.iterations > 0 && history->iterations == solve->options.iterations &&
         state->stop == STOP_NONE && !state->is_diverging &&
         history->current.residual <= WORSE_FACTOR * state->residual;
}

rocspx_status return_to_best(const column_solver *solve, solve_history *history) {
  TRY(run_sweep(solve, launch_load_x, (pass_args){0}));
  return evaluate(solve, &history->current);
}

rocspx_status choose_result(const column_solver *solve, solve_history *history) {
  const bool keeps_current = has_run_its_count(solve, history) ||
                             (solve->method->form_correction == NULL && is_near_best(history));
  if (keeps_current && history->current.residual > history->best_residual) {
    TRY(run_sweep(solve, launch_store_x, (pass_args){0}));
    history->best_residual = history->current.residual;
  }
  history->current.residual = history->best_residual;
  return ROCSPX_OK;
}

rocspx_status set_first_iterate(column_solver *solve, solve_history *history) {
  TRY(evaluate_zero(solve, &history->current));
  if (solve->options.start_from_x != 0 && solve->reference_norm.fraction != 0) {
    TRY(run_sweep(solve, launch_load_x, (pass_args){0}));
    if (solve->null_count > 0) {
      TRY(remove_null_space_twice(solve, solve->work.direction));
      TRY(run_sweep(solve, launch_store_x, (pass_args){0}));
    }
    TRY(evaluate(solve, &history->current));
  } else {
    TRY(run_sweep(solve, launch_store_x, (pass_args){0}));
  }
  history->first_residual = history->best_residual = history->current.residual;
  return ROCSPX_OK;
}

/* Makes the iterate of one step of the cycle the current one, and the best if it is. Unless the
 * method can form any step's correction, the step is the last or the best. */
static rocspx_status try_step(const column_solver *solve, solve_history *history, int64_t step) {
  const krylov_state *state = &history->state;
  void *correction = solve->work.corrections[step == state->steps ? state->latest : state->best];
  if (solve->method->form_correction != NULL)
    TRY(run_sweep(solve, solve->method->form_correction,
                  (pass_args){.vector = correction_basis(solve), .count = step}));
  if (solve->method->preconditions_from_right && solve->is_preconditioned && !is_from_left(solve)) {
    TRY(apply_scaled(alone(solve), MAP_PRECONDITIONER, correction, solve->work.product));
    correction = solve->work.product;
  }
  /* Rounding lets a correction grow in the null space, where no residual shows it. */
  TRY(remove_null_space_twice(solve, correction));
  TRY(run_sweep(solve, launch_add_correction,
                (pass_args){.vector = correction, .exponent = history->correction_exponent}));
  TRY(evaluate(solve, &history->current));
  if (needs_confirming(solve, history))
    TRY(confirm_solution(solve, &history->current));
  if (!(history->current.residual < history->best_residual))
    return ROCSPX_OK;
  history->best_residual = history->current.residual;
  return run_sweep(solve, launch_store_x, (pass_args){0});
}

/* On a singular system GMRES's estimates go on falling after rounding has spoiled its iterates.
 * They grow toward the cycle's start, so the search ends where one is no better than the best. */
static rocspx_status try_earlier_steps(const column_solver *solve, solve_history *history) {
  for (int64_t step = history->state.steps - 1; step > 0; step--) {
    krylov_state earlier;
    TRY(try_step(solve, history, step));
    TRY(read_state(solve, &earlier));
    if (2 * earlier.residual >= history->best_residual || has_converged(solve, history))
      break;
  }
  return ROCSPX_OK;
}

/* Tries any earlier iterate of the cycle whose estimate beats the best, and returns to the last. */
static rocspx_status recover_best(const column_solver *solve, solve_history *history) {
  const krylov_state *state = &history->state;
  if (state->best_residual >= history->best_residual || has_converged(solve, history))
    return ROCSPX_OK;
  if (solve->method->form_correction != NULL) {
    if (history->current.residual <= WORSE_FACTOR * state->best_residual)
      return ROCSPX_OK;
    TRY(try_earlier_steps(solve, history));
  } else {
    if (state->best_step == 0 || state->best_step == state->steps)
      return ROCSPX_OK;
    TRY(try_step(solve, history, state->best_step));
  }
  return has_converged(solve, history) ? ROCSPX_OK : try_step(solve, history, state->steps);
}

/* BiCGStab's iterate can grow along A's null space until it overflows, unseen by the residual. An
 * operator's own NaN differs: it stops the cycle before it reaches the correction. */
static rocspx_status explain_overflow(const column_solver *solve, solve_history *history) {
  krylov_state *state = &history->state;
  bool is_huge = false;
  if (!isfinite(history->current.residual) && state->stop != STOP_DIVERGED)
    state->stop = STOP_NOT_FINITE;
  if (state->stop == STOP_NOT_FINITE && solve->method == &bicgstab_method)
    TRY(check_for_overflow(solve, solve->work.corrections[state->latest], &is_huge));
  if (is_huge)
    state->stop = STOP_DIVERGED;
  return ROCSPX_OK;
}

rocspx_status begin_cycle(const column_solver *solve, solve_history *history) {
  const cycle_start start = choose_start(solve, &history->current);
  history->correction_exponent = start.correction_exponent;
  history->best_before_cycle = history->best_residual;
  history->state =
      (krylov_state){.residual = history->current.residual, .target = solve->options.tolerance};
  return run_pass(solve, launch_begin_cycle,
                  (pass_args){.vector = start.vector,
                              .exponent = start.exponent,
                              .count = history->iterations,
                              .residual = history->current.residual,
                              .checks_gain = !solve->has_measured_gains});
}

rocspx_status end_cycle(const column_solver *solve, solve_history *history) {
  if (history->state.stop == STOP_NEEDS_SCALING)
    return ROCSPX_OK;
  if (solve->method->finish != NULL)
    TRY(run_sweep(solve, solve->method->finish, (pass_args){0}));
  TRY(try_step(solve, history, history->state.steps));
  if (!has_run_its_count(solve, history))
    TRY(recover_best(solve, history));
  return explain_overflow(solve, history);
}
