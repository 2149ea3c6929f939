/* Preconditioners that suit CG. Each takes a square CSR matrix and makes a CSR matrix with the same
 * types and base, whose plans serve as an operator of rocspx_solve.
 *
 * Each gives the same bits on every run, validates, and waits. A failure that the values cause
 * names the first row with one, counted from 0. */
#ifndef ROCSPX_PRECONDITION_H
#define ROCSPX_PRECONDITION_H

#include <rocspx/matrix.h>

/* The inverse of A's diagonal. A zero there gives ROCSPX_BREAKDOWN, and an entry or an inverse that
 * is not finite gives ROCSPX_NOT_FINITE. */
ROCSPX_API rocspx_status rocspx_jacobi(const rocspx_matrix *matrix, rocspx_matrix **inverse);

/* The most entries in a row of FSAI's factor, whose cost grows with their cube. */
#define ROCSPX_FSAI_MAX_ROW 1024

typedef struct rocspx_fsai_options {
  size_t struct_size;
  int64_t power; /* G has the lower triangle of the pattern of A to this power: 1, and at most 32 */
  /* Not zero: G keeps A, and rocspx_matrix_refresh computes G's values again from A's present ones,
   * on the same pattern. That call then waits, may allocate, and fails on a block as this one does.
   * After a failure G's values are of no use until a refresh succeeds. */
  int32_t refreshable;
  int32_t reserved; /* zero */
} rocspx_fsai_options;

/* The factored sparse approximate inverse of a Hermitian positive definite A of fewer than 2^31
 * rows: the lower triangular G for which G^H * G is near the inverse of A. G * A is zero at each of
 * G's entries below the diagonal, and G * A * G^H has ones on its diagonal. G's rows are sorted and
 * have no repeats.
 *
 * No value above A's diagonal is read. Row i of G comes from the block of A in the rows and columns
 * that it stores. A block that is not positive definite gives ROCSPX_BREAKDOWN, and one with NaN or
 * Inf gives ROCSPX_NOT_FINITE. */
ROCSPX_API rocspx_status rocspx_fsai(const rocspx_matrix *matrix,
                                     const rocspx_fsai_options *options, rocspx_matrix **factor);

#endif
