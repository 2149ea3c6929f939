/* Checks of solutions and preconditioners on the host, in higher precision. */
#pragma once

#include "common/reference.h"

/* Stores A * x in b. Both are contiguous host vectors. */
void host_multiply(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b);

typedef struct host_residual {
  double relative; /* |b - A * x| / |b|; if b is 0, |A * x| */
  double rounding; /* how far from that a device's own figure may be */
} host_residual;

host_residual find_residual(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b);

/* The same for the normal equations: |A^H * (b - A * x)| / |A^H * b|. */
host_residual find_normal_residual(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b);

/* Describes the first row of the factor that is not sorted, does not end on the diagonal, or misses
 * FSAI's equations by more than rounding explains. Reads only the matrix's lower triangle. */
mismatch find_fsai_mismatch(const rocspx_matrix_desc *csr, const rocspx_matrix_desc *factor);
