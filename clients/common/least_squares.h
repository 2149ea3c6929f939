/* Checks of least-squares solutions in higher precision. A solution is right if its residual is
 * orthogonal to each column, to within what a backward stable method may leave. */
#pragma once

#include <rocspx/qr.h>
#include <rocspx/spai.h>

#include "common/reference.h"

/* Whether each column of x minimises that of a * x - b. All three are on the host. */
bool solves_least_squares(rocspx_dense a, rocspx_dense b, rocspx_dense x);

/* The first problem of these uniform host batches that x does not solve, or -1. The blocks of x
 * may have more rows than a's have columns. */
int64_t find_unsolved(const rocspx_batch *a, const rocspx_batch *b, const rocspx_batch *x);

/* Describes how the host matrix inverse fails to be the best of its pattern, or its report to be
 * true. eps is the one that the report's count of missed columns refers to. */
mismatch check_inverse(const rocspx_matrix_desc *matrix, const rocspx_matrix_desc *inverse,
                       rocspx_side side, double eps, const rocspx_spai_report *report);
