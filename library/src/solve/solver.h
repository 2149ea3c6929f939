/* One solve, as its methods see it. */
#pragma once

#include "core/context.h"
#include "solve/launch.h"
#include "solve/operator.h"

typedef struct solver solver;

/* A method finds a correction to x from the residual. Its functions only enqueue. */
typedef struct krylov_method {
  const char *name;
  /* Works on A * M, so that its correction has yet to go through the preconditioner. */
  bool preconditions_from_right;
  /* Its residual can grow only by rounding, as on a singular system, and then that x is useless. */
  bool returns_best_x;
  /* One iteration, counted from the start of the cycle. */
  rocspx_status (*iterate)(const solver *solve, int64_t step);
  /* Completes the correction. May be null. */
  pass_launcher *end;
} krylov_method;

extern const krylov_method cg_method;
extern const krylov_method bicgstab_method;
extern const krylov_method gmres_method;

struct solver {
  rocspx_context *context;
  rocspx_solve_options options; /* with the defaults filled in */
  const krylov_method *method;
  linear_map a;
  linear_map preconditioner;
  bool is_preconditioned;
  krylov_work work;
};

/* Fills in the work, of which b and x are set, and the operators' vectors. Enqueues. */
rocspx_status allocate_work(solver *solve, arena *scratch);

/* Solves, and fills the checked report, if any, as rocspx_solve says. Waits. */
rocspx_status run_cycles(const solver *solve, rocspx_solve_report *report);

/* The steps that methods are made of. Vectors are work vectors, and args need no work. */

rocspx_status apply_a(const solver *solve, const void *x, void *y);

/* Points *result to M * x: at room, or at x itself if there is no preconditioner. */
rocspx_status precondition(const solver *solve, const void *x, void *room, const void **result);

/* y = A * M * x */
rocspx_status apply_both(const solver *solve, const void *x, void *room, void *y);

/* A pass that has no conclusion. */
rocspx_status run_sweep(const solver *solve, pass_launcher *launch_pass, pass_args args);

/* A pass that has one, with its sums taken across processes. */
rocspx_status run_pass(const solver *solve, pass_launcher *launch_pass, pass_args args);

rocspx_status sum_across_processes(const solver *solve, void *numbers, int64_t count);
