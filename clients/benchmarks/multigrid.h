/* The multigrid plan of --precond amg, and its figures. */
#pragma once

#include "report.h"
#include "solve_problem.h"

/* The vectors of --near-null, or an operand with no columns. */
operand read_near_null(const solve_problem *problem);

rocspx_plan *create_multigrid(const solve_problem *problem);

/* Adds the plan's size, and the times of its set-up, its refresh and one cycle. It overwrites x. */
void measure_multigrid(const solve_problem *problem, bench_result *result);
