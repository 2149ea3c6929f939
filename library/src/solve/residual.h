/* The true residual of the iterate in the work's direction, in the solve's measure. Evaluating it
 * waits, and leaves the vectors that a cycle starts from. */
#pragma once

#include "solve/solver.h"

typedef struct evaluation {
  double residual;           /* relative, as in the report */
  vector_norm plain_norm;    /* of b - A * x */
  vector_norm measured_norm; /* of the vector that the tolerance is for */
  const void *projected;     /* b - A * x, if a null space has been taken out of it */
} evaluation;

/* The first of a solve, while the work is all zeros. It sets the solver's norms and tolerance. */
rocspx_status evaluate_zero(column_solver *solve, evaluation *result);

rocspx_status evaluate(const column_solver *solve, evaluation *result);

/* Raises the residual of an evaluation if only rounding has made it small. */
rocspx_status confirm_solution(const column_solver *solve, evaluation *current);

typedef struct cycle_start {
  const void *vector; /* these two are for launch_begin_cycle */
  int exponent;
  int correction_exponent; /* which undoes that scaling and the operators' */
} cycle_start;

/* From the latest evaluation. */
cycle_start choose_start(const column_solver *solve, const evaluation *current);
