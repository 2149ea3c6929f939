#include "common/solution.h"

#include <complex.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"

void host_multiply(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b) {
  expected_product product = reference_product(csr, rocspx_real(1), x, rocspx_real(0), b);
  for (int64_t row = 0; row < b.rows; row++)
    set_value(b.data, b.type, row, product.entries[row].value);
  expected_product_release(&product);
}

static long double square(wide_value value) {
  return value.real * value.real + value.imag * value.imag;
}

host_residual find_residual(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b) {
  expected_product residual = reference_product(csr, rocspx_real(-1), x, rocspx_real(1), b);
  long double residual_square = 0;
  long double rounding_square = 0;
  long double b_square = 0;
  for (int64_t row = 0; row < b.rows; row++) {
    const expected_entry *entry = &residual.entries[row];
    residual_square += square(entry->value);
    rounding_square += entry->tolerance * entry->tolerance;
    b_square += square(get_element(&b, row, 0));
  }
  expected_product_release(&residual);
  const long double divisor = b_square == 0 ? 1 : b_square;
  return (host_residual){(double)sqrtl(residual_square / divisor),
                         (double)sqrtl(rounding_square / divisor)};
}

typedef long double complex number;

static number entry_number(const rocspx_matrix_desc *csr, int64_t entry) {
  const wide_value value = entry_value(csr, entry);
  return value.real + value.imag * I;
}

host_residual find_normal_residual(const rocspx_matrix_desc *csr, rocspx_dense x, rocspx_dense b) {
  struct column_sums {
    number residual;
    number b;
    long double rounding;
  } *sums = allocate(csr->cols, sizeof *sums);
  expected_product residual = reference_product(csr, rocspx_real(-1), x, rocspx_real(1), b);
  for (int64_t row = 0; row < b.rows; row++) {
    const expected_entry *r = &residual.entries[row];
    const wide_value given = get_element(&b, row, 0);
    for (int64_t entry = row_begin(csr, row); entry < row_end(csr, row); entry++) {
      struct column_sums *sum = &sums[entry_column(csr, entry)];
      const number value = conjl(entry_number(csr, entry));
      sum->residual += value * (r->value.real + r->value.imag * I);
      sum->b += value * (given.real + given.imag * I);
      sum->rounding += (fabsl(creall(value)) + fabsl(cimagl(value))) * r->tolerance;
    }
  }
  expected_product_release(&residual);
  long double norm = 0;
  long double b_norm = 0;
  long double rounding = 0;
  for (int64_t column = 0; column < csr->cols; column++) {
    norm = hypotl(norm, cabsl(sums[column].residual));
    b_norm = hypotl(b_norm, cabsl(sums[column].b));
    rounding = hypotl(rounding, sums[column].rounding);
  }
  free(sums);
  const long double divisor = b_norm == 0 ? 1 : b_norm;
  return (host_residual){(double)(norm / divisor), (double)(rounding / divisor)};
}

/* Of the Hermitian matrix that the lower triangle stands for. */
static number element(const rocspx_matrix_desc *csr, int64_t row, int64_t column) {
  const bool is_mirrored = column > row;
  const int64_t stored_row = is_mirrored ? column : row;
  number sum = 0;
  for (int64_t entry = row_begin(csr, stored_row); entry < row_end(csr, stored_row); entry++)
    if (entry_column(csr, entry) == (is_mirrored ? row : column))
      sum += entry_number(csr, entry);
  return is_mirrored ? conjl(sum) : sum;
}

/* An elimination changes element (i, j) of a positive definite block by a few roundings of the root
 * of a(i, i) * a(j, j). Roots holds the root of each a(i, i). */
static bool row_is_right(const rocspx_matrix_desc *csr, const rocspx_matrix_desc *factor,
                         const long double *roots, int64_t row) {
  const int64_t begin = row_begin(factor, row);
  const int64_t end = row_end(factor, row);
  if (begin == end || entry_column(factor, end - 1) != row)
    return false;
  const long double rounding = (is_single_type(csr->value_type) ? FLT_EPSILON : 0) +
                               4 * (long double)(end - begin + 2) * DBL_EPSILON;
  long double size = 0;
  for (int64_t entry = begin; entry < end; entry++)
    size += cabsl(entry_number(factor, entry)) * roots[entry_column(factor, entry)];

  for (int64_t entry = begin; entry < end; entry++) {
    const int64_t column = entry_column(factor, entry);
    number error = column == row ? -1 / entry_value(factor, entry).real : 0;
    for (int64_t term = begin; term < end; term++)
      error += entry_number(factor, term) * element(csr, entry_column(factor, term), column);
    const bool is_in_order = entry == begin || entry_column(factor, entry - 1) < column;
    if (!is_in_order || !(cabsl(error) <= 2 * rounding * size * roots[column]))
      return false;
  }
  return true;
}

mismatch find_fsai_mismatch(const rocspx_matrix_desc *csr, const rocspx_matrix_desc *factor) {
  long double *roots = allocate(csr->rows, sizeof *roots);
  for (int64_t row = 0; row < csr->rows; row++)
    roots[row] = sqrtl(creall(element(csr, row, row)));
  int64_t first = csr->rows;
#pragma omp parallel for reduction(min : first) if (factor->nnz > 100000)
  for (int64_t row = 0; row < csr->rows; row++)
    if (row < first && !row_is_right(csr, factor, roots, row))
      first = row;
  free(roots);

  mismatch result = {.found = first < csr->rows};
  if (result.found)
    snprintf(result.text, sizeof result.text,
             "row %" PRId64 " of the factor is out of order or does not meet its equations", first);
  return result;
}
