/* The loop around every method: where the next cycle starts, and when to give up.
 *
 * Each cycle starts from a true residual. So a method's own estimate never decides the result:
 * where rounding has carried it away from the truth, another cycle follows. */
#include "solve/restart.h"

#include <math.h>

#include "solve/cycle.h"
#include "solve/scaling.h"

enum {
  /* Near the limit of its precision a residual wanders, so one cycle without a gain proves little.
   */
  MOST_IDLE_CYCLES = 3,
  /* A cycle that ends this many times above the best residual has diverged. */
  DIVERGED_FACTOR = 1000
};

/* A cycle that diverged is worth repeating only if it first brought the best residual this low. */
#define WORTHWHILE_GAIN 0.9

/* A cycle on a singular system gains at least this before rounding ends it, even in a float. */
#define FAR_BELOW_START 0.01

typedef struct restarts {
  solve_history *history;
  krylov_stop stop;  /* of the latest cycle */
  int idle_cycles;   /* since the latest gain */
  bool has_diverged; /* in a cycle since that gain */
} restarts;

/* Why no further cycle should be tried, if so. A zero divisor is most often an accident of
 * the cycle's start, so it counts only when restarts do not help. */
static ending find_ending(const column_solver *solve, const restarts *run) {
  const solve_history *history = run->history;
  const bool has_stalled = run->idle_cycles >= MOST_IDLE_CYCLES;
  const bool is_at_limit = history->iterations >= solve->options.max_iterations;
  const bool is_indefinite = run->stop == STOP_INDEFINITE_MATRIX;
  if (!isfinite(solve->b_norm.fraction))
    return (ending){ROCSPX_NOT_FINITE, "b holds NaN or Inf"};
  if (solve->reference_norm.fraction == 0)
    return (ending){ROCSPX_BREAKDOWN, "the preconditioner maps b to zero"};
  if (run->stop == STOP_NOT_FINITE || !isfinite(history->current.residual))
    return (ending){ROCSPX_NOT_FINITE,
                    "the guess or an operator gave NaN or Inf, or a number overflowed"};
  if (run->has_diverged && (has_stalled || is_indefinite))
    return (ending){ROCSPX_NOT_CONVERGED,
                    "the iteration diverged (divergence most often means that a is singular and b "
                    "is not in its range, or that a needs another method)"};
  if (is_indefinite)
    return (ending){
        ROCSPX_BREAKDOWN,
        "a is not positive definite, nor negative definite; use MINRES, BiCGStab or GMRES"};
  if (run->stop == STOP_INDEFINITE_PRECONDITIONER)
    return (ending){ROCSPX_BREAKDOWN,
                    "the preconditioner is not positive definite, nor negative definite"};
  if (run->stop == STOP_ZERO_DIVISOR && has_stalled)
    return (ending){ROCSPX_BREAKDOWN,
                    "a divisor is zero; an operator may be singular, or need another method"};
  if (history->was_told_to_stop)
    return (ending){ROCSPX_STOPPED, "options->progress asked to stop"};
  if (has_stalled)
    return (ending){
        ROCSPX_NOT_CONVERGED,
        run->stop == STOP_AT_TARGET
            ? "rounding in this precision allows no smaller residual, or an operator is singular"
            : "restarts no longer lower the residual"};
  if (is_at_limit)
    return (ending){ROCSPX_NOT_CONVERGED,
                    run->has_diverged
                        ? "that is options->max_iterations, and the iteration diverged (divergence "
                          "most often means that a is singular or needs another method)"
                        : "that is options->max_iterations"};
  return (ending){ROCSPX_OK, NULL};
}

/* Whether the cycle's residual ran away. One that reached its target has come back. */
static bool cycle_diverged(const restarts *run) {
  const solve_history *history = run->history;
  return run->stop == STOP_DIVERGED || history->state.is_diverging ||
         (run->stop == STOP_NONE &&
          history->current.residual > DIVERGED_FACTOR * history->best_residual);
}

/* A cycle that ends above the best residual is not idle if it gained digits on its own start:
 * restarts are then working off the rounding of an earlier peak. */
static void judge_cycle(const column_solver *solve, restarts *run, double best_before) {
  const solve_history *history = run->history;
  const bool diverged = cycle_diverged(run);
  run->has_diverged = run->has_diverged || diverged;
  const bool gained_on_start =
      WORSE_FACTOR * history->current.residual < history->state.initial_residual;
  if (history->best_residual < (run->has_diverged ? WORTHWHILE_GAIN : 1) * best_before) {
    run->idle_cycles = 0;
    run->has_diverged = diverged || (run->has_diverged && run->stop == STOP_INDEFINITE_MATRIX);
  } else if (run->stop == STOP_DIVERGED && !solve->method->uses_seed) {
    run->idle_cycles = MOST_IDLE_CYCLES; /* another try would take the same course */
  } else if (diverged || !gained_on_start) {
    run->idle_cycles++;
  }
}

/* The operators' gains are measured at the first sign of trouble with the range, so an ordinary
 * solve never pays for that. A NaN or Inf that they do not explain still ends the solve. */
static rocspx_status restart_with_scaling(column_solver *solve, restarts *run) {
  bool has_scaled = false;
  if (run->stop == STOP_NOT_FINITE)
    TRY(choose_result(solve, run->history));
  TRY(scale_operators(solve, &has_scaled));
  if (run->stop == STOP_NOT_FINITE && !has_scaled)
    return ROCSPX_OK;
  run->stop = STOP_NONE;
  return return_to_best(solve, run->history);
}

/* The rounding of a cycle's first residuals stays in the null space. Once the rest has fallen far
 * enough, it decides the sign of the inner product with M. That is as far as the cycle can go, and
 * says nothing of M. One that is indefinite shows it again in the next cycle. */
static krylov_stop interpret_stop(const column_solver *solve, const krylov_state *state) {
  const bool is_rounding = state->stop == STOP_INDEFINITE_PRECONDITIONER && solve->null_count > 0 &&
                           state->residual < FAR_BELOW_START * state->initial_residual;
  return is_rounding ? STOP_AT_TARGET : state->stop;
}

/* Ends a cycle, and chooses how the next one starts. */
static rocspx_status advance(column_solver *solve, restarts *run) {
  solve_history *history = run->history;
  const double best_before = history->best_before_cycle;
  TRY(end_cycle(solve, history));
  if (has_converged(solve, history))
    return ROCSPX_OK;
  run->stop = interpret_stop(solve, &history->state);
  if (!solve->has_measured_gains &&
      (run->stop == STOP_NEEDS_SCALING || run->stop == STOP_NOT_FINITE))
    return restart_with_scaling(solve, run);

  judge_cycle(solve, run, best_before);
  /* The residual is a poor shadow for some systems, and a random vector for almost none. */
  if (run->stop != STOP_AT_TARGET || run->idle_cycles > 0 || solve->seed != 0)
    solve->seed++;
  /* Only rounding raises a residual that is minimised. The way back is only to a best that is new,
   * as from an old one the method would repeat itself. */
  const bool is_spoiled =
      solve->method->minimises && !is_near_best(history) && history->best_residual < best_before;
  return run->stop == STOP_DIVERGED || is_spoiled ? return_to_best(solve, history) : ROCSPX_OK;
}

/* A fixed count of iterations fails only where the method cannot run. */
static ending judge_ending(const column_solver *solve, const restarts *run) {
  ending end = find_ending(solve, run);
  const bool has_run_dry = end.status == ROCSPX_BREAKDOWN && run->stop == STOP_ZERO_DIVISOR &&
                           run->history->best_residual < run->history->first_residual;
  if (solve->options.iterations > 0 && (end.status == ROCSPX_NOT_CONVERGED || has_run_dry))
    end.status = ROCSPX_OK;
  return end;
}

/* Begins the column's next cycle, or else ends its solve. */
static rocspx_status go_on(const column_solver *solve, restarts *run, ending *end) {
  solve_history *history = run->history;
  history->is_in_cycle = false;
  if (has_converged(solve, history))
    return ROCSPX_OK;
  *end = judge_ending(solve, run);
  history->is_in_cycle = end->reason == NULL;
  return history->is_in_cycle ? begin_cycle(solve, history) : choose_result(solve, history);
}

static bool is_any_in_cycle(const solve_history *histories, int64_t count) {
  for (int64_t column = 0; column < count; column++)
    if (histories[column].is_in_cycle)
      return true;
  return false;
}

/* The columns begin their cycles together, so that they share products throughout. */
static rocspx_status run_to_the_end(column_solver *columns, int64_t count, solve_history *histories,
                                    outcome *outcomes) {
  restarts runs[MOST_COLUMNS];
  for (int64_t column = 0; column < count; column++) {
    runs[column] = (restarts){.history = &histories[column]};
    TRY(set_first_iterate(&columns[column], &histories[column]));
    TRY(go_on(&columns[column], &runs[column], &outcomes[column].end));
  }
  while (is_any_in_cycle(histories, count)) {
    TRY(iterate_columns((solver_group){columns, count}, histories));
    for (int64_t column = 0; column < count; column++)
      if (histories[column].is_in_cycle) {
        TRY(advance(&columns[column], &runs[column]));
        TRY(go_on(&columns[column], &runs[column], &outcomes[column].end));
      }
  }
  return context_wait(columns->context);
}

rocspx_status run_columns(column_solver *columns, int64_t count, bool *was_told_to_stop,
                          outcome *outcomes) {
  solve_history histories[MOST_COLUMNS];
  for (int64_t column = 0; column < count; column++)
    histories[column] = (solve_history){.was_told_to_stop = *was_told_to_stop};
  const rocspx_status status = run_to_the_end(columns, count, histories, outcomes);
  for (int64_t column = 0; column < count; column++) {
    const solve_history *history = &histories[column];
    outcomes[column].iterations = history->iterations;
    outcomes[column].first_residual = history->first_residual;
    outcomes[column].residual = history->best_residual;
    *was_told_to_stop = *was_told_to_stop || history->was_told_to_stop;
  }
  return status;
}
