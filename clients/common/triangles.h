/* Checks of triangular solves and incomplete factors on the host, in higher precision. Each bounds
 * the backward error, so it holds however ill-conditioned the matrix is. */
#pragma once

#include <rocspx/triangular.h>

#include "common/reference.h"

/* Describes the first row in which T * x misses b by more than rounding explains. */
mismatch find_triangular_mismatch(const rocspx_matrix_desc *csr, rocspx_triangle triangle,
                                  bool unit_diagonal, rocspx_dense x, rocspx_dense b);

/* What rocspx_plan_factors gives, on the host. */
typedef struct host_factors {
  rocspx_matrix_desc csr;
  int32_t *order;
} host_factors;

host_factors host_factors_download(rocspx_context *context, const rocspx_plan *plan);
void host_factors_release(host_factors *factors);

/* Describes the first row in which L * U * x misses b. */
mismatch find_factored_solve_mismatch(const host_factors *factors, rocspx_dense x, rocspx_dense b);

/* Describes the first row in which the factors do not have the pattern of the matrix and its
 * diagonal, or in which L * U misses the matrix on that pattern. */
mismatch find_factor_mismatch(const rocspx_matrix_desc *csr, const host_factors *factors);
