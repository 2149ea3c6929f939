/* Krylov methods for A * x = b, and for least squares. */
#ifndef ROCSPX_SOLVE_H
#define ROCSPX_SOLVE_H

#include <rocspx/spmv.h>

/* A linear map: one plan, two in turn, or a function. The plans are from the context that solves.
 * Those of a preconditioner may take single precision where b has double. */
typedef struct rocspx_operator {
  size_t struct_size;
  rocspx_plan *plan;
  rocspx_plan *second_plan; /* if not null, y = second_plan * (plan * x) */

  /* In place of plans: sets y to the map of x, in the order of the context's stream, and need not
   * wait. Both are contiguous device vectors. It may call the library. */
  rocspx_status (*apply)(void *apply_data, rocspx_dense x, rocspx_dense y);
  void *apply_data;

  const struct rocspx_operator *adjoint; /* only LSMR needs it */
} rocspx_operator;

typedef enum rocspx_solve_method ROCSPX_ENUM_BASE {
  ROCSPX_BICGSTAB = 0, /* any A; an iteration applies A and the preconditioner twice */
  ROCSPX_CG = 1,       /* A and the preconditioner are Hermitian and definite, of either sign */
  ROCSPX_GMRES = 2,    /* any A; it returns no x worse than the one it began with */
  ROCSPX_FGMRES = 3,   /* GMRES for a preconditioner that changes from one call to the next */
  ROCSPX_MINRES = 4,   /* A is Hermitian, and the preconditioner Hermitian and definite */
  /* Minimises |b - A * x|^2 + damping^2 * |x|^2 for an A of any shape, with no preconditioner. Its
   * residual is that of the normal equations: |A^H * (b - A * x) - damping^2 * x| / |A^H * b|. */
  ROCSPX_LSMR = 5
} rocspx_solve_method;

/* How the residual r = b - A * x is measured, for the tolerances and the report. */
typedef enum rocspx_solve_norm ROCSPX_ENUM_BASE {
  ROCSPX_NORM_PLAIN = 0,         /* |r| / |b| */
  ROCSPX_NORM_PRECONDITIONED = 1 /* |M * r| / |M * b| for the preconditioner M; not for FGMRES */
} rocspx_solve_norm;

typedef struct rocspx_solve_report {
  size_t struct_size;
  int64_t iterations;
  double residual;      /* by default |b - A * x| / |b|, computed afresh from x; 0 if b is 0 */
  rocspx_status status; /* of this right-hand side */
  int32_t reserved;
} rocspx_solve_report;

typedef struct rocspx_solve_options {
  size_t struct_size;
  rocspx_solve_method method;
  int32_t start_from_x;   /* not zero: x holds a guess. By default x is not read */
  double tolerance;       /* for the report's residual: 1e-8, or 1e-5 in single precision */
  int64_t max_iterations; /* 10,000 */
  int64_t restart;        /* the iterations in a cycle of GMRES: 30 */

  /* The most iterations that are enqueued between two waits. By default up to 16, and fewer as the
   * end nears. It changes no bit of the result. */
  int64_t wait_interval;

  /* Called after each of those waits, with the method's own estimate of the residual. A result
   * other than zero stops the solve. */
  int (*progress)(void *progress_data, const rocspx_solve_report *so_far);
  void *progress_data;

  /* For a system whose rows are spread over processes, each of which calls rocspx_solve with its
   * part of b and x. It replaces each element of a contiguous F64 device vector by its sum over
   * the processes, in the order of the context's stream, and need not wait.
   *
   * Given the same options and the same sums, all processes make the same calls in the same order
   * and end alike. The first is a call of sum, and every check and allocation comes before it. */
  rocspx_status (*sum)(void *sum_data, rocspx_dense values);
  void *sum_data;

  /* A solve also ends when the residual's numerator, by default |b - A * x|, is at most this. With
   * it, tolerance has no default. */
  double absolute_tolerance;

  /* Not zero: run this many iterations, and succeed whatever the residual. It takes the place of
   * max_iterations, and tolerance then has no default. Fewer are run if a given tolerance is met,
   * or if more could gain nothing. */
  int64_t iterations;

  rocspx_solve_norm norm;
  int32_t reserved; /* zero */
  double damping;   /* LSMR's */

  /* Device vectors like x that span the null space of a singular A; they need not be orthogonal.
   * They are projected out of b, x and the results of A and the preconditioner, so the residual is
   * that of the projected b. Not for LSMR. */
  rocspx_dense null_space;

  /* Host memory for history_length numbers for each right-hand side in turn. As far as there is
   * room, number i gets the residual after i iterations. The first and the last are true ones, and
   * the others the method's estimates. */
  double *history;
  int64_t history_length;
} rocspx_solve_options;

/* Solves a * x = b, where b and x are single device vectors that do not overlap. The
 * preconditioner approximates the inverse of a. It may be null, and so may the report.
 *
 * ROCSPX_OK means that the true residual meets the tolerance. These four failures also fill the
 * report and leave in x the iterate that it describes:
 *
 *   ROCSPX_NOT_CONVERGED  the iterations ran out, or the residual has stalled or diverged
 *   ROCSPX_BREAKDOWN      the method cannot go on with this matrix or preconditioner
 *   ROCSPX_NOT_FINITE     NaN or Inf arose
 *   ROCSPX_STOPPED        progress asked for it
 *
 * That is the last iterate, unless it is not finite or its residual is over 10 times the best that
 * the solve saw; then it is that best one.
 *
 * A failure of apply or sum is returned at once, with some earlier iterate in x and NaN as the
 * report's residual.
 *
 * With reproducible operators the result repeats bit for bit. Allocates once, and waits. */
ROCSPX_API rocspx_status rocspx_solve(rocspx_context *context, const rocspx_operator *a,
                                      const rocspx_operator *preconditioner, rocspx_dense b,
                                      rocspx_dense x, const rocspx_solve_options *options,
                                      rocspx_solve_report *report);

/* An operator and its preconditioner, with the work vectors of their solves. */
typedef struct rocspx_solver rocspx_solver;

/* Copies the operators and holds a reference to each of their plans, which may be refreshed between
 * solves. The preconditioner may be null. Allocates no device memory. */
ROCSPX_API rocspx_status rocspx_solver_create(rocspx_context *context, const rocspx_operator *a,
                                              const rocspx_operator *preconditioner,
                                              rocspx_solver **solver);

/* rocspx_solve for each column of b and x. It allocates only if it needs more memory than the
 * solver has kept from earlier calls. Waits.
 *
 * Up to 16 columns iterate together, with one product of each plan for all of them, and each ends
 * by its own residual. progress sees the most iterations and the largest residual among them.
 *
 * reports is null, or has an element for each column; only the first needs its struct_size. The
 * status is that of the first column that failed. */
ROCSPX_API rocspx_status rocspx_solver_run(rocspx_solver *solver, rocspx_dense b, rocspx_dense x,
                                           const rocspx_solve_options *options,
                                           rocspx_solve_report *reports);

typedef struct rocspx_solver_info {
  size_t struct_size;
  rocspx_context *context;
  int64_t bytes; /* the device memory that the solver holds */
  int32_t is_preconditioned;
  rocspx_type preconditioner_type; /* of its plans' vectors, or ROCSPX_NO_TYPE if it has none */
} rocspx_solver_info;

ROCSPX_API rocspx_status rocspx_solver_describe(const rocspx_solver *solver,
                                                rocspx_solver_info *info);

/* Destroys the solver, which may be null. */
ROCSPX_API void rocspx_solver_destroy(rocspx_solver *solver);

#endif
