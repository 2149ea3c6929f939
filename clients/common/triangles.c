#include "common/triangles.h"

#include <complex.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <rocspx/ilu.h>

#include "common/fatal.h"
#include "common/parallel.h"

typedef long double complex wide_complex;

/* A sum, with the sum of its terms' sizes and the error that it inherits from them. */
typedef struct bounded_sum {
  wide_complex value;
  long double size;
  long double error;
  int64_t terms;
} bounded_sum;

static wide_complex as_complex(wide_value value) {
  return value.real + value.imag * I;
}

static long double size_of(wide_complex value) {
  return fabsl(creall(value)) + fabsl(cimagl(value));
}

static bounded_sum exactly(wide_complex value) {
  return (bounded_sum){.value = value, .size = size_of(value)};
}

/* Each term may lose two roundings of the type, or underflow. */
static long double allowance(const bounded_sum *sum, rocspx_type type) {
  const bool single = is_single_type(type);
  const long double each =
      2 * (single ? FLT_EPSILON : DBL_EPSILON) * sum->size + (single ? FLT_MIN : DBL_MIN);
  return sum->error + (long double)(sum->terms + 2) * each;
}

static void add_term(bounded_sum *sum, wide_complex factor, bounded_sum term) {
  sum->value += factor * term.value;
  sum->size += size_of(factor) * term.size;
  sum->error += size_of(factor) * term.error;
  sum->terms++;
}

/* Frees the vector, and returns the product. */
static bounded_sum *multiply_by_triangle(const rocspx_matrix_desc *csr, rocspx_triangle triangle,
                                         bool unit_diagonal, rocspx_type type,
                                         bounded_sum *vector) {
  bounded_sum *product = allocate(csr->rows, sizeof *product);
  PARALLEL_FOR(csr->nnz)
  for (int64_t row = 0; row < csr->rows; row++) {
    if (unit_diagonal)
      add_term(&product[row], 1, vector[row]);
    for (int64_t entry = row_begin(csr, row); entry < row_end(csr, row); entry++) {
      const int64_t column = entry_column(csr, entry);
      if (column == row ? !unit_diagonal : (column > row) == (triangle == ROCSPX_UPPER))
        add_term(&product[row], as_complex(entry_value(csr, entry)), vector[column]);
    }
    product[row].error = allowance(&product[row], type);
  }
  free(vector);
  return product;
}

static int64_t row_at(const int32_t *order, int64_t place) {
  return order != NULL ? order[place] : place;
}

static bounded_sum *read_vector(rocspx_dense x, int64_t vector, const int32_t *order) {
  bounded_sum *elements = allocate(x.rows, sizeof *elements);
  for (int64_t place = 0; place < x.rows; place++)
    elements[place] = exactly(as_complex(get_element(&x, row_at(order, place), vector)));
  return elements;
}

/* Frees the product. */
static mismatch compare_with_b(bounded_sum *product, rocspx_dense b, int64_t vector,
                               const int32_t *order) {
  mismatch wrong = {0};
  for (int64_t place = 0; place < b.rows && !wrong.found; place++) {
    const int64_t row = row_at(order, place);
    const long double miss =
        size_of(product[place].value - as_complex(get_element(&b, row, vector)));
    wrong.found = !(isfinite(miss) && miss <= product[place].error);
    if (wrong.found)
      snprintf(wrong.text, sizeof wrong.text,
               "row %" PRId64 " of vector %" PRId64 " has a residual of %Lg, and may have %Lg", row,
               vector, miss, product[place].error);
  }
  free(product);
  return wrong;
}

mismatch find_triangular_mismatch(const rocspx_matrix_desc *csr, rocspx_triangle triangle,
                                  bool unit_diagonal, rocspx_dense x, rocspx_dense b) {
  mismatch wrong = {0};
  for (int64_t vector = 0; vector < x.cols && !wrong.found; vector++) {
    bounded_sum *product =
        multiply_by_triangle(csr, triangle, unit_diagonal, x.type, read_vector(x, vector, NULL));
    wrong = compare_with_b(product, b, vector, NULL);
  }
  return wrong;
}

mismatch find_factored_solve_mismatch(const host_factors *factors, rocspx_dense x, rocspx_dense b) {
  mismatch wrong = {0};
  for (int64_t vector = 0; vector < x.cols && !wrong.found; vector++) {
    bounded_sum *product = read_vector(x, vector, factors->order);
    product = multiply_by_triangle(&factors->csr, ROCSPX_UPPER, false, x.type, product);
    product = multiply_by_triangle(&factors->csr, ROCSPX_LOWER, true, x.type, product);
    wrong = compare_with_b(product, b, vector, factors->order);
  }
  return wrong;
}

host_factors host_factors_download(rocspx_context *context, const rocspx_plan *plan) {
  rocspx_plan_info info = {.struct_size = sizeof info};
  require_ok(rocspx_plan_describe(plan, &info));
  host_factors factors = {.order = allocate(info.rows, sizeof *factors.order)};
  rocspx_matrix *matrix = NULL;
  rocspx_matrix_desc device = {.struct_size = sizeof device};
  require_ok(rocspx_plan_factors(plan, &matrix, factors.order));
  require_ok(rocspx_matrix_validate(matrix));
  require_ok(rocspx_matrix_describe(matrix, &device));
  factors.csr = host_matrix_download(context, &device);
  rocspx_matrix_destroy(matrix);
  return factors;
}

void host_factors_release(host_factors *factors) {
  rocspx_mtx_release(&factors->csr);
  free(factors->order);
}

/* Subtracts the multiplier times U's row from the sums of a row's entries. It walks the shorter of
 * the two rows. */
static void subtract_upper_row(const rocspx_matrix_desc *lu, int64_t row, int64_t pivot_row,
                               wide_complex multiplier, bounded_sum *sums) {
  const int64_t begin = row_begin(lu, row);
  const bool walks_own =
      row_end(lu, row) - begin <= row_end(lu, pivot_row) - row_begin(lu, pivot_row);
  const int64_t walked = walks_own ? row : pivot_row;
  for (int64_t entry = row_begin(lu, walked); entry < row_end(lu, walked); entry++) {
    const int64_t column = entry_column(lu, entry);
    const int64_t other =
        column >= pivot_row ? find_entry(lu, walks_own ? pivot_row : row, column) : -1;
    if (other >= 0)
      add_term(&sums[(walks_own ? entry : other) - begin], -multiplier,
               exactly(as_complex(entry_value(lu, walks_own ? other : entry))));
  }
}

static bool is_row_factorised(const rocspx_matrix_desc *csr, const host_factors *factors,
                              const int64_t *places, int64_t place) {
  const rocspx_matrix_desc *lu = &factors->csr;
  const int64_t begin = row_begin(lu, place);
  const int64_t length = row_end(lu, place) - begin;
  const int64_t row = factors->order[place];
  bounded_sum *sums = allocate(length, sizeof *sums);
  bool is_right = find_entry(lu, place, place) >= 0;
  for (int64_t entry = row_begin(csr, row); is_right && entry < row_end(csr, row); entry++) {
    const int64_t found = find_entry(lu, place, places[entry_column(csr, entry)]);
    is_right = found >= 0;
    if (is_right)
      add_term(&sums[found - begin], 1, exactly(as_complex(entry_value(csr, entry))));
  }
  for (int64_t index = 0; index < length; index++)
    is_right = is_right && (sums[index].terms > 0 || entry_column(lu, begin + index) == place);
  for (int64_t index = 0; is_right && index < length; index++) {
    const int64_t column = entry_column(lu, begin + index);
    if (column <= place)
      subtract_upper_row(lu, place, column,
                         column < place ? as_complex(entry_value(lu, begin + index)) : 1, sums);
    const long double miss = size_of(sums[index].value);
    is_right = isfinite(miss) && miss <= allowance(&sums[index], lu->value_type);
  }
  free(sums);
  return is_right;
}

mismatch find_factor_mismatch(const rocspx_matrix_desc *csr, const host_factors *factors) {
  int64_t *places = allocate(csr->rows, sizeof *places);
  for (int64_t place = 0; place < csr->rows; place++)
    places[factors->order[place]] = place;
  int64_t first = csr->rows;
#pragma omp parallel for reduction(min : first) if (csr->nnz > 100000)
  for (int64_t place = 0; place < csr->rows; place++)
    if (place < first && !is_row_factorised(csr, factors, places, place))
      first = place;
  free(places);
  mismatch wrong = {.found = first < csr->rows};
  if (wrong.found)
    snprintf(wrong.text, sizeof wrong.text, "row %" PRId64 " of L * U does not match the matrix",
             first);
  return wrong;
}
