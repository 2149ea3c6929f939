/* Incomplete factorisations with no fill, ILU(0) and IC(0), as plans. Each is a plan of the inverse
 * of L * U, which serves as the preconditioner of rocspx_solve. L has ones on its diagonal. The
 * factors have the pattern of the matrix and its whole diagonal, and there L * U equals the matrix.
 *
 * The matrix is square CSR of fewer than 2^31 rows. Making a plan validates it, and waits. The
 * factors and the solves have the same bits on every run.
 *
 * A pivot that fails gives ROCSPX_BREAKDOWN, and NaN or Inf in the factors ROCSPX_NOT_FINITE. The
 * message names the first row of the elimination that has either, in the matrix's numbering.
 *
 * rocspx_plan_refresh factorises the matrix's present values and only enqueues, so the next call
 * that waits reports such a failure. The plan is then of no use until a refresh succeeds. */
#ifndef ROCSPX_ILU_H
#define ROCSPX_ILU_H

#include <rocspx/spmv.h>

/* The order in which the rows are eliminated. */
typedef enum rocspx_ordering ROCSPX_ENUM_BASE {
  ROCSPX_NATURAL = 0,
  /* Colour by colour, where no entry joins two rows of one colour. A solve then has no more steps
   * than there are colours, but a solver usually needs more iterations. */
  ROCSPX_MULTICOLOUR = 1
} rocspx_ordering;

typedef struct rocspx_ilu_options {
  size_t struct_size;
  rocspx_ordering ordering;
  rocspx_type vector_type; /* as in rocspx_triangular_options, and the type of the factors */
  int64_t vectors;         /* as in rocspx_triangular_options */
  /* Each diagonal entry d is factorised as d + relative_shift * d + shift. */
  double shift;
  double relative_shift;
} rocspx_ilu_options;

/* ILU(0) of op(A). In exact arithmetic, the plan of A's transpose or adjoint is the transpose or
 * adjoint of the plan of A. A pivot fails if it is zero. */
ROCSPX_API rocspx_status rocspx_plan_create_ilu(rocspx_matrix *matrix, rocspx_operation operation,
                                                const rocspx_ilu_options *options,
                                                rocspx_plan **plan);

/* IC(0) of op(A), for a Hermitian positive definite A, of which only the lower triangle is read.
 * Up to rounding U is D * L^H, where D holds the pivots. A pivot fails unless it is positive. */
ROCSPX_API rocspx_status rocspx_plan_create_ic(rocspx_matrix *matrix, rocspx_operation operation,
                                               const rocspx_ilu_options *options,
                                               rocspx_plan **plan);

/* A copy of the factors of either kind of plan, as the one matrix L - I + U: sorted CSR with 64-bit
 * offsets, 32-bit columns and base 0. Its row and column i stand for row and column order[i] of the
 * plan's matrix, counted from 0. order is host or device memory with room for each row, or null.
 * Waits. */
ROCSPX_API rocspx_status rocspx_plan_factors(const rocspx_plan *plan, rocspx_matrix **factors,
                                             int32_t *order);

#endif
