/* One cycle of a method, and the iterates that it leaves.
 *
 * Between cycles the current iterate is in the work's direction, with A times it in the product.
 * The best one so far is in the caller's x. */
#pragma once

#include "solve/residual.h"

/* An iterate whose residual is more than this many times the best is not returned. */
enum { WORSE_FACTOR = 10 };

/* Residuals are true ones, as in the report. */
typedef struct solve_history {
  int64_t iterations; /* in the cycles that have ended */
  double first_residual;
  double best_residual;
  double best_before_cycle;
  evaluation current;      /* of the current iterate */
  krylov_state state;      /* of the latest cycle, as last read */
  int correction_exponent; /* that cycle's correction counts times 2 to this power */
  bool is_in_cycle;
  bool was_told_to_stop;
} solve_history;

/* Makes the guess, or zero, the current iterate and the best. The work is still all zeros. */
rocspx_status set_first_iterate(column_solver *solve, solve_history *history);

/* Starts a cycle from the current iterate. */
rocspx_status begin_cycle(const column_solver *solve, solve_history *history);

/* Iterates on those of the columns that are in a cycle, until each has reached its end. */
rocspx_status iterate_columns(solver_group columns, solve_history *histories);

/* Makes the cycle's last iterate the current one. */
rocspx_status end_cycle(const column_solver *solve, solve_history *history);

/* Makes the best iterate the current one. */
rocspx_status return_to_best(const column_solver *solve, solve_history *history);

/* Leaves in x what a solve that ends here returns, and sets both residuals to its own. That is the
 * current iterate unless it is far worse than the best. GMRES's residual rises only where rounding
 * has spoiled the iterate, so it always returns the best. */
rocspx_status choose_result(const column_solver *solve, solve_history *history);

static inline bool is_near_best(const solve_history *history) {
  return history->current.residual <= WORSE_FACTOR * history->best_residual;
}

static inline bool has_converged(const column_solver *solve, const solve_history *history) {
  return history->best_residual <= solve->options.tolerance;
}
