#pragma once

#include "algebra/operands.h"

/* rocspx_add, for operands that are known to be valid and to fit each other. It waits for the count
 * of entries, and not for the result. */
rocspx_status add_matrices(rocspx_scalar alpha, const rocspx_matrix *a, rocspx_scalar beta,
                           const rocspx_matrix *b, const rocspx_algebra_options *options,
                           rocspx_matrix **result);
