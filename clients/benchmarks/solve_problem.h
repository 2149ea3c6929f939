/* The system that -f solve and its peers work on. */
#pragma once

#include "common/solution.h"
#include "operand.h"
#include "preconditioner.h"

typedef struct solve_problem {
  const bench_session *session;
  const bench_case *which;
  const bench_matrix *matrix;
  preconditioner inverse;
  rocspx_solve_options options; /* with its tolerance and max_iterations filled in */
  operand b;
  operand x;
  operand near_null; /* for multigrid */
} solve_problem;

/* With no preconditioner yet. */
solve_problem solve_problem_create(bench_session *session, const bench_case *which);

/* How far, relative to its norm, a column of the device's b is from the file's, at most. Single
 * precision rounds the b of a file, and success must be true of the file's. */
double find_b_rounding(const solve_problem *problem);

/* Puts the guess in x, or else NaN. */
void reset_solution(const solve_problem *problem);

/* Of one column of x on the device, as the problem's method measures it. */
host_residual residual_of_x(const solve_problem *problem, int64_t column);
