/* The right-hand sides of one call, a few at a time, and what the caller learns of each. */
#include "solve/columns.h"

#include <math.h>
#include <stdio.h>

#include "core/types.h"
#include "core/versioned.h"
#include "solve/null_space.h"
#include "solve/restart.h"

typedef struct results {
  rocspx_solve_report *reports;
  int64_t reported; /* the columns so far */
  bool was_told_to_stop;

  /* Of the first column that failed. */
  outcome failure;
  int64_t failed_column;
  double tolerance;
} results;

static void add_report(results *all, int64_t iterations, double residual, rocspx_status status) {
  const rocspx_solve_report result = {
      .iterations = iterations, .residual = residual, .status = status};
  if (all->reports != NULL) {
    const size_t size = all->reports->struct_size;
    size_t *report = (size_t *)((char *)all->reports + (size_t)all->reported * size);
    *report = size;
    write_versioned(report, &result, sizeof result);
  }
  all->reported++;
}

static rocspx_status write_history(const column_solver *solve, int64_t column,
                                   const outcome *result) {
  const int64_t length = solve->options.history_length;
  if (length == 0)
    return ROCSPX_OK;
  double *history = solve->options.history + column * length;
  const int64_t estimates = min_int64(result->iterations, solve->work.estimate_count);
  if (estimates > 0)
    TRY(context_copy(solve->context, history + 1, solve->work.estimates,
                     estimates * (int64_t)sizeof *history));
  history[0] = result->first_residual;
  if (result->iterations < length)
    history[result->iterations] = result->residual;
  return ROCSPX_OK;
}

static rocspx_status solve_together(column_solver *model, const work_memory *memory, int64_t count,
                                    results *all) {
  const int64_t first = all->reported;
  column_solver columns[MOST_COLUMNS];
  outcome outcomes[MOST_COLUMNS] = {0};
  TRY(deal_work(model, memory, first, count, columns));
  if (first == 0) {
    TRY(orthonormalise_null_space(&columns[0]));
    model->null_count = columns[0].null_count;
    for (int64_t column = 1; column < count; column++)
      columns[column].null_count = model->null_count;
  }
  const rocspx_status status = run_columns(columns, count, &all->was_told_to_stop, outcomes);
  for (int64_t column = 0; column < count; column++) {
    const outcome *result = &outcomes[column];
    /* A callback may return any status, even one that promises a report. */
    if (status != ROCSPX_OK) {
      add_report(all, result->iterations, NAN, status);
      continue;
    }
    TRY(write_history(&columns[column], first + column, result));
    add_report(all, result->iterations, result->residual, result->end.status);
    if (all->failure.end.status == ROCSPX_OK) {
      all->failure = *result;
      all->failed_column = first + column;
      all->tolerance = columns[column].options.tolerance;
    }
  }
  return status;
}

static rocspx_status explain_failure(const column_solver *model, const results *all) {
  const outcome *failure = &all->failure;
  char column[48] = "";
  if (model->work.b.cols > 1)
    (void)snprintf(column, sizeof column, "for column %" PRId64 " of b, ", all->failed_column);
  return FAILURE(failure->end.status,
                 "%s%s ended at iteration %" PRId64 " with residual %.3g for tolerance %.3g: %s",
                 column, model->method->name, failure->iterations, failure->residual,
                 all->tolerance, failure->end.reason);
}

rocspx_status solve_columns(column_solver *model, work_memory *memory,
                            rocspx_solve_report *reports) {
  const int64_t count = model->work.b.cols;
  int64_t width = 0;
  TRY(reserve_work(model, memory, &width));
  results all = {.reports = reports};
  rocspx_status status = ROCSPX_OK;
  while (status == ROCSPX_OK && all.reported < count)
    status = solve_together(model, memory, min_int64(width, count - all.reported), &all);
  while (all.reported < count)
    add_report(&all, 0, NAN, status);
  TRY(status);
  return all.failure.end.status == ROCSPX_OK ? ROCSPX_OK : explain_failure(model, &all);
}
