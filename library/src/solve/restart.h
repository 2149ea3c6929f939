#pragma once

#include "solve/solver.h"

typedef struct ending {
  rocspx_status status;
  const char *reason; /* null if the tolerance was met */
} ending;

/* How the solve of one right-hand side went. */
typedef struct outcome {
  ending end;
  int64_t iterations;
  double first_residual;
  double residual;
} outcome;

/* Solves for the columns together, whose work and outcomes are zeros. Once progress has asked to
 * stop, they take no iteration. Fails only if a call does. Waits. */
rocspx_status run_columns(column_solver *columns, int64_t count, bool *was_told_to_stop,
                          outcome *outcomes);
