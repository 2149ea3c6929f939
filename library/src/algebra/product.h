/* The steps of a product of sparse matrices: count each row, list its columns, sum its values. They
 * are Gustavson's row-by-row method; launch.h has the tiers that share out the rows. */
#pragma once

#include "algebra/launch.h"
#include "algebra/operands.h"

typedef struct product_analysis {
  product_args args;
  product_summary summary; /* the host's copy */
} product_analysis;

/* Starts an analysis, with its arrays in kept. Those that the values do not need are in scratch,
 * which may be the same. */
rocspx_status prepare_product(arena *kept, arena *scratch, const rocspx_matrix_desc *a,
                              const rocspx_matrix_desc *b, longest_rows longest,
                              product_analysis *analysis);

/* Fills the summary. If that shows B's disorder, nothing was counted: put a sorted B in the
 * arguments and call again. Waits. */
rocspx_status count_product(arena *scratch, product_analysis *analysis);

/* Writes the arrays of a result that has the counted entries. Does not wait. */
rocspx_status write_product(arena *kept, product_analysis *analysis, const rocspx_matrix_desc *c);
