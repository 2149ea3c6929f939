/* Sparse approximate inverses: the M of a sparse pattern that minimises the Frobenius norm of
 * A * M - I, or of M * A - I. It is applied as one product. */
#ifndef ROCSPX_SPAI_H
#define ROCSPX_SPAI_H

#include <rocspx/matrix.h>

/* The most entries that a column of M may start with, as its cost grows with their cube. */
#define ROCSPX_SPAI_MAX_COLUMN 4096

typedef enum rocspx_side ROCSPX_ENUM_BASE {
  ROCSPX_RIGHT = 0, /* A * M is near I */
  ROCSPX_LEFT = 1   /* M * A is near I; below, read "row" for "column" */
} rocspx_side;

typedef struct rocspx_spai_options {
  size_t struct_size;
  rocspx_side side;
  /* Not zero: each column of M gains entries until its residual's norm is at most eps. */
  int32_t adaptive;

  /* The pattern of M, or the one that an adaptive M starts from. Give at most one of these two.
   * With neither it is A's, or if adaptive the diagonal. */
  const rocspx_matrix *pattern; /* CSR of A's size, such as an earlier M; its values are not read */
  int64_t power;                /* that of A to this power, at most 32 */

  double eps;            /* by default 0.4; a static M uses it only for the report */
  int64_t max_steps;     /* in which a column grows; by default 50 */
  int64_t max_additions; /* to a column in one step; by default 5 */
  int64_t max_entries;   /* at which a column stops growing; by default there is no limit */

  /* Not zero: M keeps A, and rocspx_matrix_refresh computes M's values again from A's present ones.
   * They are those of a static inverse on the pattern that M has, even if it was adaptive. That
   * call then allocates and waits. If memory runs out, M is as it was. */
  int32_t refreshable;
  int32_t reserved; /* zero */
} rocspx_spai_options;

typedef struct rocspx_spai_report {
  size_t struct_size;
  double residual_norm;    /* the Frobenius norm of A * M - I, or of M * A - I */
  int64_t missed;          /* columns whose residual's norm is above eps */
  int64_t deficient;       /* columns whose least-squares problem lacked full rank */
  int64_t first_deficient; /* counted from 0, or -1 if there is none */
} rocspx_spai_report;

/* Makes M for a square CSR matrix of fewer than 2^31 rows. M is CSR with A's types and base, and
 * its rows are sorted and have no repeats. The report may be null.
 *
 * M is always finite, and a singular A is no failure: an entry whose column of A depends on the
 * others of its problem is a stored zero.
 *
 * Gives the same bits on every run, on one kind of device. Validates, and waits. */
ROCSPX_API rocspx_status rocspx_spai(const rocspx_matrix *matrix,
                                     const rocspx_spai_options *options, rocspx_matrix **inverse,
                                     rocspx_spai_report *report);

#endif
