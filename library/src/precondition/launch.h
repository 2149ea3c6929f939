/* The kernels behind the preconditioners. Their matrices are valid square CSR with offsets. */
#pragma once

#include <rocspx/matrix.h>

#include "core/launch.h"
#include "triangular/launch.h"

/* The first row with each fault, or NO_POSITION. */
typedef struct row_faults {
  int64_t breaks_down;
  int64_t not_finite;
} row_faults;

typedef struct jacobi_args {
  rocspx_matrix_desc matrix;
  rocspx_matrix_desc inverse; /* all three arrays are written */
  row_faults *faults;
} jacobi_args;

EXTERN_C device_error launch_jacobi(void *stream, const jacobi_args *args);

typedef struct lower_summary {
  int64_t longest_row;
  int64_t first_too_long; /* for FSAI, or NO_POSITION */
} lower_summary;

/* The lower triangle of a pattern, with the whole diagonal. */
typedef struct lower_args {
  rocspx_matrix_desc pattern; /* sorted, with no repeats */
  int64_t *offsets;           /* rows + 1, counted from 0 */
  lower_summary *summary;
  rocspx_matrix_desc lower;
} lower_args;

/* Writes the rows' lengths to offsets, and the summary. */
EXTERN_C device_error launch_count_lower(void *stream, const lower_args *args);

/* From the scanned offsets, writes the offsets and columns of lower. */
EXTERN_C device_error launch_fill_lower(void *stream, const lower_args *args);

/* A block of threads takes this many rows at a time: one for each of its smallest groups. */
enum { FSAI_TILE_ROWS = 64 };

typedef struct fsai_args {
  rocspx_matrix_desc matrix;
  rocspx_matrix_desc factor; /* its values are written */
  row_faults *faults;
  int64_t blocks;
  int shared_bytes; /* of each block, for the submatrices of A */
  /* For submatrices that shared memory cannot hold: overflow_bytes for each block. */
  void *overflow;
  int64_t overflow_bytes;
} fsai_args;

EXTERN_C device_error launch_fsai(void *stream, const fsai_args *args);

typedef struct ilu_args {
  const working_matrix *working; /* its values are used up */
  const int32_t *rows;           /* in an order in which each depends only on earlier ones */
  bool has_real_pivots;
  double shift;
  double relative_shift;
  waiting_room room; /* its results are L - I + U */
  int lanes;
} ilu_args;

EXTERN_C device_error launch_ilu(void *stream, const ilu_args *args);
