/* The kernels behind multigrid. Their matrices are valid CSR of any index types, whose rows may be
 * unsorted. In set-up, all values and vectors are wide: ROCSPX_F64 or ROCSPX_C64. */
#pragma once

#include <rocspx/matrix.h>

#include "device/operands.h"
#include "device/runtime.h"

/* A matrix, each of whose rows is shared by this many lanes: a power of two up to 32. */
typedef struct row_groups {
  rocspx_matrix_desc csr;
  int lanes;
} row_groups;

/* Copies between any floating types. A source with null data is the identity, repeated down the
 * rows. Unless it is null, *not_finite is set by a NaN or Inf. */
EXTERN_C device_error launch_cast_dense(void *stream, const rocspx_dense *source,
                                        const rocspx_dense *result, int32_t *not_finite);

/* The diagonal D, and the spectrum of D^-1 * A. */

enum { LANCZOS_STEPS = 10, LANCZOS_BLOCKS = 1024 };

/* All start as zero. Each of the first six is a maximum over the rows. */
typedef struct level_survey {
  double gershgorin;
  double row_sum; /* of magnitudes */
  double inverse_diagonal;
  int64_t longest_row;
  int64_t rows_from_not_finite; /* the first such row, counted from the end */
  int64_t rows_from_zero_diagonal;
  /* For the Lanczos vector v of each step, which is not normalised. */
  double norms[LANCZOS_STEPS];    /* v^H * |D| * v */
  double energies[LANCZOS_STEPS]; /* v^H * |D| * D^-1 * A * v */
} level_survey;

typedef struct survey_args {
  row_groups a;
  /* The size of the terms that were summed into each diagonal entry. One that is no larger than
   * their rounding counts as zero. On the finest level the kernel writes them. */
  double *scales;
  double rounding;
  bool is_finest;
  void *inverse_diagonal; /* zero where the diagonal is */
  level_survey *survey;
} survey_args;

EXTERN_C device_error launch_survey_level(void *stream, const survey_args *args);

/* The next level's scales, from the restriction. */
EXTERN_C device_error launch_restrict_scales(void *stream, const row_groups *r, const double *fine,
                                             double *coarse);

typedef struct lanczos_args {
  row_groups a;
  const void *inverse_diagonal;
  void *vectors;        /* room for three */
  double *partial_sums; /* two for each of LANCZOS_BLOCKS, which start as zero */
  level_survey *survey;
} lanczos_args;

EXTERN_C device_error launch_lanczos(void *stream, const lanczos_args *args);

/* Aggregation. A node is a block of rows, and a link is a strong entry. The roots are a maximal set
 * of nodes of which none is within two links of another, and the other nodes join them. */

typedef struct aggregate_args {
  row_groups a;
  int block_size;
  int modes; /* the count of near-null vectors */
  double strength;
  const void *inverse_diagonal;
  /* Row by row, or null for ones. With follows_phases it starts as ones, and a row that joins an
   * aggregate takes the phase that its link calls for. */
  void *near_null;
  bool follows_phases;
  int32_t *links;      /* for each entry, its column or -1 */
  int32_t *aggregates; /* for each row, or -1 for one that is left to the smoother */
  uint32_t *keys;      /* for each node, as is each of the following */
  uint32_t *near_keys;
  int32_t *roots; /* one more: 1 for a root, and after a scan its aggregate */
} aggregate_args;

EXTERN_C device_error launch_find_links(void *stream, const aggregate_args *args);

/* One round of the search for roots. Unless it is null, *unfinished is set if more are needed. */
EXTERN_C device_error launch_elect_roots(void *stream, const aggregate_args *args,
                                         int32_t *unfinished);

EXTERN_C device_error launch_join_roots(void *stream, const aggregate_args *args);

/* The prolongator P = (I - weight * D^-1 * A) * T. Row i of the tentative prolongator T has its
 * entries in the columns of i's aggregate. */

/* A row that links to more aggregates is not smoothed, since it would couple them all. */
enum { MOST_AGGREGATES_IN_ROW = 32 };

typedef struct tentative_args {
  rocspx_dense near_null; /* becomes T's values */
  rocspx_dense coarse;    /* the next level's, which start as zeros */
  const int32_t *aggregates;
  int32_t *sorted_aggregates; /* of the members; the count of aggregates stands for none */
  int32_t *members;
} tentative_args;

/* Writes the last two arrays, still to be sorted. */
EXTERN_C device_error launch_list_members(void *stream, const tentative_args *args);

/* A QR factorisation for each aggregate. A dependent vector leaves a column of zeros in T. */
EXTERN_C device_error launch_orthonormalise(void *stream, const tentative_args *args);

typedef struct prolongator_args {
  row_groups a;
  const int32_t *links; /* for the pattern; null gives that of T */
  const int32_t *aggregates;
  int modes;
  const void *tentative; /* T's values row by row, or null for ones */
  bool follows_phases;
  const void *inverse_diagonal;
  double weight;
  rocspx_matrix_desc p;
} prolongator_args;

/* Writes each row's length in place of its offset, if P has no columns yet, and else the columns.
 */
EXTERN_C device_error launch_prolongator_pattern(void *stream, const prolongator_args *args);
EXTERN_C device_error launch_prolongator_values(void *stream, const prolongator_args *args);

/* The coarsest level. */

enum { MOST_INVERTED_ROWS = 128 };

/* Writes all arrays of the inverse, as CSR with full rows and 32-bit indices. Of a singular matrix
 * it is a generalised inverse. */
EXTERN_C device_error launch_invert_level(void *stream, const survey_args *level,
                                          const rocspx_matrix_desc *inverse);

/* One step of a cycle. With s = A * x, or b - A * x if there is a b, it is one of
 *
 *   y = alpha * (base + s) + beta * y
 *   y = alpha * (base + weight * D^-1 * s) + beta * y, with an inverse diagonal
 *   y = s and first_sweep = weight * D^-1 * s, with both of those
 *
 * What is null counts as zero. The vectors have y's type, and only the inverse diagonal is wide. */
typedef struct cycle_step {
  row_groups a;
  spmv_operands operands;
  const void *product; /* A * x, if a plan has made it. It may be y, and so may base. */
  rocspx_dense b;
  const void *base;
  const void *inverse_diagonal;
  double weight;
  void *first_sweep;
} cycle_step;

EXTERN_C device_error launch_cycle_step(void *stream, const cycle_step *step);
