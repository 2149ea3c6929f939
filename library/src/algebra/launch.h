/* The kernels behind sparse algebra. Their matrices are valid CSR of any index types. One is called
 * sorted if the columns of each row strictly ascend. */
#pragma once

#include <rocspx/dense.h>

#include "convert/launch.h"
#include "core/launch.h"

/* Adds to *disorder a number that is zero only if the matrix is sorted. */
EXTERN_C device_error launch_measure_disorder(void *stream, const rocspx_matrix_desc *matrix,
                                              int64_t *disorder);

/* The product C = A * B, row by row. A term is a pair of entries A(i, k) and B(k, j).
 *
 * Each row of C is counted in the first tier that can hold its columns. A tier lists the rows that
 * it cannot hold for the next, so the host need not wait between them.
 *
 *   tier     threads   set of columns                   values
 *   merge    one       none: it merges the rows of B    the same thread
 *   narrow   8 lanes   hash table                       the same lanes
 *   warp     a warp    bitmap, or else hash table       a warp for each piece
 *   wide     a warp    large hash table                 a warp for each piece
 *   bitmap   a block   bitmap of a window of columns    a warp for each piece
 */
enum { MERGE_TIER, NARROW_TIER, WARP_TIER, WIDE_TIER, BITMAP_TIER, PRODUCT_TIERS };

/* The most entries in A, and the most terms, of a row in the merge tier. */
enum { MERGE_WAYS = 8, MERGE_TERMS = 96 };

/* The most terms of a row in the narrow tier. */
enum { NARROW_TERMS = 256 };

/* The most columns of each tier's hash table, and those of one window of a block's bitmap. */
enum { NARROW_COLUMNS = 64, WARP_COLUMNS = 256, WIDE_COLUMNS = 2048, BITMAP_COLUMNS = 376 * 1024 };

/* A piece is this many entries of a row, or its rest. Only those after a row's first are listed. */
enum { PIECE_ENTRIES = WARP_COLUMNS };

typedef struct row_piece {
  int32_t row;
  int32_t first; /* its first entry's place in the row */
} row_piece;

typedef struct product_summary {
  int64_t first_long_row;        /* past the limit, or NO_POSITION */
  int64_t disorder;              /* of B; unless it is zero, nothing is counted */
  int64_t listed[PRODUCT_TIERS]; /* the rows in each tier's list */
  int64_t pieces;
  int64_t placed_pieces;
  int64_t nnz;
} product_summary;

/* The counts are added up in runs of this many rows: whole warps, and at most 4,096 runs. */
static inline int64_t count_run_rows(int64_t rows) {
  enum { SHORTEST_RUN = 256, MOST_RUNS = 4096 };
  return (rows / SHORTEST_RUN / MOST_RUNS + 1) * SHORTEST_RUN;
}

/* What a row of a product may hold. Zero is no limit. */
typedef struct row_limit {
  int64_t entries;
  bool below_diagonal; /* the product has no other entries */
} row_limit;

typedef struct product_args {
  rocspx_matrix_desc a;
  rocspx_matrix_desc b; /* sorted */
  rocspx_matrix_desc c;
  row_limit limit;
  product_summary *summary;
  int32_t *counts;               /* of each row's entries */
  int64_t *run_totals;           /* of the counts */
  uint8_t *tiers;                /* of each row */
  int first_tier;                /* which tries every row */
  int32_t *lists[PRODUCT_TIERS]; /* null for the first tier, and for one that is not used */
  row_piece *pieces;             /* null for a pattern */
  int64_t counting_blocks;       /* for a list whose length the host has yet to learn */
} product_args;

/* Adds to *count the rows that the merge tier would pass on. B need not be sorted. */
EXTERN_C device_error launch_count_unmerged(void *stream, const product_args *args, int64_t *count);

/* Writes each row's count and tier, and the summary but for nnz. Once a row is past the limit,
 * later ones may keep a count of zero. */
EXTERN_C device_error launch_count_product(void *stream, const product_args *args);

/* Writes the totals of the runs, and the summary's nnz. */
EXTERN_C device_error launch_total_counts(void *stream, const product_args *args);

EXTERN_C device_error launch_product_offsets(void *stream, const product_args *args);

/* Writes C's columns, and the pieces. The summary is the host's copy. If C has values,
 * the merge tier leaves its columns to the first launch for them, which finds them anyway. */
EXTERN_C device_error launch_product_pattern(void *stream, const product_args *args,
                                             const product_summary *summary);

EXTERN_C device_error launch_product_values(void *stream, const product_args *args,
                                            const product_summary *summary, bool is_first);

/* The sum C = alpha * A + beta * B, of sorted matrices. */

typedef struct sum_args {
  rocspx_scalar alpha;
  rocspx_matrix_desc a;
  rocspx_scalar beta;
  rocspx_matrix_desc b;
  rocspx_matrix_desc c;
  /* For each entry of B and one more: 1 if A lacks it, and after a scan the count of those before.
   */
  index_array additions;
  /* For each entry of C, its position in A and in B, or -1. Only a refresh needs them: for any
   * other sum, and for a pattern, their data are null. */
  index_array from_a;
  index_array from_b;
} sum_args;

EXTERN_C device_error launch_flag_additions(void *stream, const sum_args *args);

/* Writes C's arrays, from_a and from_b. */
EXTERN_C device_error launch_merge_summands(void *stream, const sum_args *args);

/* Writes C's values again. */
EXTERN_C device_error launch_sum_values(void *stream, const sum_args *args);

/* Permutation. */

typedef struct permute_args {
  rocspx_matrix_desc matrix;
  rocspx_dense order;
  int64_t *places;           /* of each row in the order; they start as -1 */
  int64_t *first_bad;        /* the first place that is out of range or a repeat, or NO_POSITION */
  rocspx_matrix_desc listed; /* COO from 0: where each of the matrix's entries goes */
} permute_args;

EXTERN_C device_error launch_place_rows(void *stream, const permute_args *args);
EXTERN_C device_error launch_list_permuted(void *stream, const permute_args *args);

/* The diagonal and scaling. */

EXTERN_C device_error launch_take_diagonal(void *stream, const rocspx_matrix_desc *matrix,
                                           const rocspx_dense *diagonal);

typedef struct scale_args {
  rocspx_matrix_desc matrix;
  rocspx_dense row_scales; /* either may have null data */
  rocspx_dense col_scales;
  void *values;
} scale_args;

EXTERN_C device_error launch_scale_entries(void *stream, const scale_args *args);

/* A line is a row or a column. The arrays hold the rows and then the columns, and start as zeros.
 */
typedef struct equilibrate_args {
  rocspx_matrix_desc matrix; /* sorted */
  rocspx_dense row_scales;
  rocspx_dense col_scales;
  int32_t *exponents; /* of the scales */
  int32_t *largest; /* the exponent of each line's largest scaled entry, biased so that 0 is none */
  int32_t *changed;
} equilibrate_args;

/* One sweep. It writes the scales, and sets *changed if any of them moved. */
EXTERN_C device_error launch_equilibrate(void *stream, const equilibrate_args *args);
