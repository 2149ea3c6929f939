/* The host enqueues iterations in batches. Once the device has met a reason to stop, the passes of
 * the rest do nothing. All that the host decides comes from the options and from sums, never from
 * a clock or a local size, so the processes of one system stay in step. */
#include <math.h>

#include "core/types.h"
#include "solve/cycle.h"

/* The steps that the column's cycle may still take. */
static int64_t steps_left(const column_solver *solve, const solve_history *history) {
  if (!history->is_in_cycle || history->state.stop != STOP_NONE || history->was_told_to_stop)
    return 0;
  const int64_t allowed = solve->options.max_iterations - history->iterations;
  const int64_t restart = solve->work.restart;
  return (restart > 0 ? min_int64(restart, allowed) : allowed) - history->state.steps;
}

/* Half of the iterations that remain at the rate so far, since operators still run in those that
 * prove needless. The rate is in whole bits, which every host computes alike. */
static int64_t choose_batch(const column_solver *solve, const solve_history *history) {
  if (solve->options.wait_interval > 0)
    return solve->options.wait_interval;
  const krylov_state *state = &history->state;
  const int64_t done = history->iterations + state->steps;
  const int64_t bits_gained = (int64_t)ilogb(history->first_residual) - ilogb(state->residual);
  const int64_t bits_to_go = max_int64((int64_t)ilogb(state->residual) - ilogb(state->target), 0);
  const int64_t longest = min_int64(done / 2 + 1, solve->context->tuning.solve_longest_batch);
  return bits_gained <= 0 ? longest : min_int64(bits_to_go * done / (2 * bits_gained) + 1, longest);
}

/* The next iterations of the columns that can go on, which are all at the same step. */
typedef struct batch {
  int64_t first_step;
  int64_t steps;
  bool includes[MOST_COLUMNS];
} batch;

static batch plan_batch(solver_group columns, const solve_history *histories) {
  batch next = {0};
  int64_t most = INT64_MAX;
  for (int64_t column = 0; column < columns.count; column++) {
    const column_solver *solve = &columns.first[column];
    const int64_t left = steps_left(solve, &histories[column]);
    if (left == 0)
      continue;
    next.includes[column] = true;
    next.first_step = histories[column].state.steps;
    next.steps = max_int64(next.steps, choose_batch(solve, &histories[column]));
    most = min_int64(most, left);
  }
  next.steps = min_int64(next.steps, most);
  return next;
}

/* Each run of neighbours in the batch is one group. */
static rocspx_status enqueue_step(solver_group columns, const batch *next, int64_t step) {
  for (int64_t first = 0, end = 0; first < columns.count; first = ++end) {
    while (end < columns.count && next->includes[end])
      end++;
    if (end > first)
      TRY(columns.first->method->iterate((solver_group){columns.first + first, end - first}, step));
  }
  return ROCSPX_OK;
}

/* The columns' states are neighbours, so one copy brings them all. */
static rocspx_status read_states(solver_group columns, const batch *done,
                                 solve_history *histories) {
  krylov_state states[MOST_COLUMNS];
  TRY(context_copy(columns.first->context, states, columns.first->work.state,
                   columns.count * (int64_t)sizeof *states));
  for (int64_t column = 0; column < columns.count; column++)
    if (done->includes[column])
      histories[column].state = states[column];
  return ROCSPX_OK;
}

static bool progress_says_stop(solver_group columns, const batch *done,
                               const solve_history *histories) {
  const rocspx_solve_options *options = &columns.first->options;
  rocspx_solve_report so_far = {.struct_size = sizeof so_far};
  bool has_news = false;
  for (int64_t column = 0; column < columns.count; column++) {
    const solve_history *history = &histories[column];
    if (!done->includes[column] || history->state.stop == STOP_NEEDS_SCALING)
      continue;
    has_news = true;
    so_far.iterations = max_int64(so_far.iterations, history->iterations + history->state.steps);
    if (!(history->state.residual <= so_far.residual))
      so_far.residual = history->state.residual;
  }
  return has_news && options->progress != NULL &&
         options->progress(options->progress_data, &so_far) != 0;
}

rocspx_status iterate_columns(solver_group columns, solve_history *histories) {
  for (batch next; (next = plan_batch(columns, histories)).steps > 0;) {
    for (int64_t step = 0; step < next.steps; step++)
      TRY(enqueue_step(columns, &next, next.first_step + step));
    TRY(read_states(columns, &next, histories));
    if (progress_says_stop(columns, &next, histories))
      for (int64_t column = 0; column < columns.count; column++)
        histories[column].was_told_to_stop = true;
  }
  for (int64_t column = 0; column < columns.count; column++)
    if (histories[column].is_in_cycle)
      histories[column].iterations += histories[column].state.steps;
  return ROCSPX_OK;
}
