#pragma once

#include "algebra/operands.h"

/* rocspx_spgemm, for operands that are known to be valid and to fit each other. It waits for the
 * count of entries, and not for the result. The longest rows are those of op(A) and B. */
rocspx_status multiply_matrices(rocspx_operation operation, const rocspx_matrix *a,
                                const rocspx_matrix *b, longest_rows longest,
                                const rocspx_algebra_options *options, rocspx_matrix **result);
