/* The product on the host, in higher precision, and the bound that a device's result must meet. */
#pragma once

#include "common/host_matrix.h"

typedef struct expected_entry {
  wide_value value;
  long double tolerance; /* infinite where the sum may overflow the value type */
} expected_entry;

/* Column-major. */
typedef struct expected_product {
  int64_t rows;
  int64_t vectors;
  expected_entry *entries;
} expected_product;

/* A sum in the making, with the sum of its terms' sizes. */
typedef struct tracked_sum {
  wide_value value;
  long double size;
} tracked_sum;

/* alpha * terms + beta * old, where an old value is read only if beta is not zero. */
expected_entry scaled_sum(wide_value alpha, tracked_sum terms, int64_t count, wide_value beta,
                          const rocspx_dense *old, int64_t row, int64_t vector);

/* alpha * A * x + beta * y for host arrays. Each entry's tolerance is a small multiple of
 * (terms + 2) * eps * (|alpha| |A| |x| + |beta| |y|). */
expected_product reference_product(const rocspx_matrix_desc *csr, rocspx_scalar alpha,
                                   rocspx_dense x, rocspx_scalar beta, rocspx_dense y);

/* The same for the sampled product, with a row for each entry. */
expected_product reference_sddmm(const rocspx_matrix_desc *csr, bool conjugate, rocspx_scalar alpha,
                                 rocspx_dense u, rocspx_dense v, rocspx_scalar beta,
                                 rocspx_dense values);

void expected_product_release(expected_product *expected);

typedef struct mismatch {
  bool found;
  char text[256];
} mismatch;

/* Describes the first entry of a host array that misses its tolerance. */
mismatch find_mismatch(const expected_product *expected, rocspx_dense actual);

/* Describes the first row in which C is not A * B: sorted, with an entry wherever a term falls and
 * nowhere else, and with values within that tolerance. The matrices may be patterns. */
mismatch find_spgemm_mismatch(const rocspx_matrix_desc *a, const rocspx_matrix_desc *b,
                              const rocspx_matrix_desc *c);

/* The same for alpha * A + beta * B. */
mismatch find_sum_mismatch(rocspx_scalar alpha, const rocspx_matrix_desc *a, rocspx_scalar beta,
                           const rocspx_matrix_desc *b, const rocspx_matrix_desc *c);
