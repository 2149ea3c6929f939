/* Checks of the results that rocspx/analytics.h gives for each vertex. All arrays are on the host,
 * and vertices count from 0. */
#pragma once

#include "common/reference.h"

/* One more iteration, with uniform jumps, changes the ranks by at most the tolerance and rounding.
 */
mismatch find_wrong_rank(const rocspx_matrix_desc *csr, double damping, double tolerance,
                         rocspx_dense ranks);

mismatch find_wrong_label(const rocspx_matrix_desc *csr, const int32_t *labels);

/* How many vertices find_wrong_triangle_count looks at: all, or in a large graph an even sample. */
int64_t count_checked_corners(const rocspx_matrix_desc *csr);

/* The rows are sorted. */
mismatch find_wrong_triangle_count(const rocspx_matrix_desc *csr, const int64_t *counts);
