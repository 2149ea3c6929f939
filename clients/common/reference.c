#include "common/reference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

static long double size_of(wide_value value) {
  return fabsl(value.real) + fabsl(value.imag);
}

/* Real data skips the imaginary parts, where 0 * Inf would make a NaN. */
static void add_product(tracked_sum *sum, wide_value a, wide_value b, bool is_complex) {
  sum->value.real += a.real * b.real;
  if (is_complex) {
    sum->value.real -= a.imag * b.imag;
    sum->value.imag += a.real * b.imag + a.imag * b.real;
  }
  sum->size += size_of(a) * size_of(b);
}

static wide_value rounded_scalar(rocspx_scalar scalar, rocspx_type type) {
  if (is_single_type(type))
    return (wide_value){(float)scalar.real, (float)scalar.imag};
  return (wide_value){scalar.real, scalar.imag};
}

/* FLT_EPSILON is twice the unit roundoff, which covers a complex product's second rounding. Each
 * term may also lose the smallest subnormal, before and after alpha scales it. */
static long double tolerance_of(rocspx_type type, int64_t terms, long double size,
                                long double unscaled_size, wide_value alpha) {
  const bool single = is_single_type(type);
  if (fmaxl(size, unscaled_size) > (single ? FLT_MAX : DBL_MAX) && isfinite(size))
    return INFINITY;
  const long double underflow = (single ? FLT_TRUE_MIN : DBL_TRUE_MIN) * (2 + 2 * size_of(alpha));
  return (long double)(terms + 2) * ((single ? FLT_EPSILON : DBL_EPSILON) * size + underflow);
}

expected_entry scaled_sum(wide_value alpha, tracked_sum terms, int64_t count, wide_value beta,
                          const rocspx_dense *old, int64_t row, int64_t vector) {
  const bool is_complex = is_complex_type(old->type);
  tracked_sum result = {{0, 0}, 0};
  if (size_of(beta) != 0)
    add_product(&result, beta, get_element(old, row, vector), is_complex);
  const long double size = result.size + size_of(alpha) * terms.size;
  add_product(&result, alpha, terms.value, is_complex);
  return (expected_entry){result.value, tolerance_of(old->type, count, size, terms.size, alpha)};
}

static expected_entry expect_entry(const rocspx_matrix_desc *csr, wide_value alpha,
                                   const rocspx_dense *x, wide_value beta, const rocspx_dense *y,
                                   int64_t row, int64_t vector) {
  const int64_t begin = row_begin(csr, row);
  const int64_t end = size_of(alpha) == 0 ? begin : row_end(csr, row);
  tracked_sum terms = {{0, 0}, 0};
  for (int64_t entry = begin; entry < end; entry++)
    add_product(&terms, entry_value(csr, entry), get_element(x, entry_column(csr, entry), vector),
                is_complex_type(y->type));
  return scaled_sum(alpha, terms, end - begin, beta, y, row, vector);
}

expected_product reference_product(const rocspx_matrix_desc *csr, rocspx_scalar alpha,
                                   rocspx_dense x, rocspx_scalar beta, rocspx_dense y) {
  const expected_product expected = {y.rows, y.cols,
                                     allocate(y.rows * y.cols, sizeof(expected_entry))};
  const wide_value wide_alpha = rounded_scalar(alpha, y.type);
  const wide_value wide_beta = rounded_scalar(beta, y.type);
  PARALLEL_FOR(csr->nnz * y.cols)
  for (int64_t row = 0; row < y.rows; row++)
    for (int64_t vector = 0; vector < y.cols; vector++)
      expected.entries[vector * y.rows + row] =
          expect_entry(csr, wide_alpha, &x, wide_beta, &y, row, vector);
  return expected;
}

static tracked_sum dot_rows(const rocspx_dense *u, int64_t row, const rocspx_dense *v,
                            int64_t column, bool conjugate) {
  tracked_sum terms = {{0, 0}, 0};
  for (int64_t index = 0; index < u->cols; index++) {
    wide_value factor = get_element(v, column, index);
    factor.imag = conjugate ? -factor.imag : factor.imag;
    add_product(&terms, get_element(u, row, index), factor, is_complex_type(u->type));
  }
  return terms;
}

expected_product reference_sddmm(const rocspx_matrix_desc *csr, bool conjugate, rocspx_scalar alpha,
                                 rocspx_dense u, rocspx_dense v, rocspx_scalar beta,
                                 rocspx_dense values) {
  const expected_product expected = {csr->nnz, 1, allocate(csr->nnz, sizeof(expected_entry))};
  const wide_value wide_alpha = rounded_scalar(alpha, values.type);
  const wide_value wide_beta = rounded_scalar(beta, values.type);
  u.cols = size_of(wide_alpha) == 0 ? 0 : u.cols;
  PARALLEL_FOR(csr->nnz * u.cols)
  for (int64_t row = 0; row < csr->rows; row++)
    for (int64_t entry = row_begin(csr, row); entry < row_end(csr, row); entry++)
      expected.entries[entry] =
          scaled_sum(wide_alpha, dot_rows(&u, row, &v, entry_column(csr, entry), conjugate), u.cols,
                     wide_beta, &values, entry, 0);
  return expected;
}

void expected_product_release(expected_product *expected) {
  free(expected->entries);
  expected->entries = NULL;
}

/* Which parts of a complex sum are Inf and which NaN depends on the order of its operations. */
static bool matches(const expected_entry *expected, wide_value actual, rocspx_type type) {
  const wide_value value = expected->value;
  if (isfinite(size_of(value)))
    return isinf(expected->tolerance) ||
           size_of((wide_value){actual.real - value.real, actual.imag - value.imag}) <=
               expected->tolerance;
  if (is_complex_type(type))
    return !isfinite(size_of(actual));
  return isnan(value.real) ? isnan(actual.real) : actual.real == value.real;
}

mismatch find_mismatch(const expected_product *expected, rocspx_dense actual) {
  const int64_t count = expected->rows * expected->vectors;
  int64_t first = count;
#pragma omp parallel for reduction(min : first) if (count > 1000000)
  for (int64_t entry = 0; entry < count; entry++) {
    const wide_value value = get_element(&actual, entry % expected->rows, entry / expected->rows);
    if (entry < first && !matches(&expected->entries[entry], value, actual.type))
      first = entry;
  }

  mismatch result = {.found = first < count};
  if (result.found) {
    const int64_t row = first % expected->rows;
    const int64_t vector = first / expected->rows;
    const wide_value value = get_element(&actual, row, vector);
    const expected_entry *entry = &expected->entries[first];
    snprintf(result.text, sizeof result.text,
             "row %" PRId64 " of vector %" PRId64 " is (%.17Lg, %.17Lg), not (%.17Lg, %.17Lg) "
             "within %.3Lg",
             row, vector, value.real, value.imag, entry->value.real, entry->value.imag,
             entry->tolerance);
  }
  return result;
}

/* A * B, or alpha * A + beta * B. */
typedef struct sparse_expression {
  const rocspx_matrix_desc *a;
  const rocspx_matrix_desc *b;
  bool is_sum;
  wide_value alpha;
  wide_value beta;
} sparse_expression;

typedef struct counted_sum {
  tracked_sum sum;
  int64_t terms;
} counted_sum;

/* One row of a result, with a sum for each of its entries. */
typedef struct row_check {
  const rocspx_matrix_desc *result;
  int64_t row;
  counted_sum *sums;
  bool lacks_entry;
} row_check;

/* With a null weight, only the entries are counted. */
static void add_weighted_row(row_check *check, const wide_value *weight,
                             const rocspx_matrix_desc *source, int64_t row) {
  const int64_t begin = row_begin(check->result, check->row);
  for (int64_t entry = row_begin(source, row); entry < row_end(source, row); entry++) {
    const int64_t place = find_entry(check->result, check->row, entry_column(source, entry));
    if (place < 0) {
      check->lacks_entry = true;
      return;
    }
    counted_sum *own = &check->sums[place - begin];
    own->terms++;
    if (weight != NULL)
      add_product(&own->sum, *weight, entry_value(source, entry),
                  is_complex_type(source->value_type));
  }
}

static void add_terms(row_check *check, const sparse_expression *expression) {
  const rocspx_matrix_desc *a = expression->a;
  const bool has_values = a->value_type != ROCSPX_NO_TYPE;
  if (expression->is_sum) {
    const wide_value *alpha = &expression->alpha;
    const wide_value *beta = &expression->beta;
    add_weighted_row(check, has_values && size_of(*alpha) != 0 ? alpha : NULL, a, check->row);
    add_weighted_row(check, has_values && size_of(*beta) != 0 ? beta : NULL, expression->b,
                     check->row);
    return;
  }
  for (int64_t entry = row_begin(a, check->row); entry < row_end(a, check->row); entry++) {
    const wide_value weight = has_values ? entry_value(a, entry) : (wide_value){0, 0};
    add_weighted_row(check, has_values ? &weight : NULL, expression->b, entry_column(a, entry));
  }
}

static const char *find_entry_fault(const rocspx_matrix_desc *result, int64_t entry,
                                    const counted_sum *own) {
  const rocspx_type type = result->value_type;
  if (own->terms == 0)
    return "has an entry on which no term falls";
  if (type == ROCSPX_NO_TYPE)
    return NULL;
  const expected_entry expected = {own->sum.value, tolerance_of(type, own->terms, own->sum.size,
                                                                own->sum.size, (wide_value){0, 0})};
  return matches(&expected, entry_value(result, entry), type) ? NULL : "has a wrong value";
}

/* Null if the row is right. */
static const char *find_row_fault(const sparse_expression *expression,
                                  const rocspx_matrix_desc *result, int64_t row) {
  const int64_t begin = row_begin(result, row);
  const int64_t end = row_end(result, row);
  for (int64_t entry = begin + 1; entry < end; entry++)
    if (entry_column(result, entry - 1) >= entry_column(result, entry))
      return "has columns that do not ascend";
  row_check check = {result, row, calloc((size_t)(end - begin + 1), sizeof *check.sums), false};
  if (check.sums == NULL)
    fatal("the host has no room to check row %" PRId64, row);
  add_terms(&check, expression);
  const char *fault = check.lacks_entry ? "lacks an entry" : NULL;
  for (int64_t entry = begin; entry < end && fault == NULL; entry++)
    fault = find_entry_fault(result, entry, &check.sums[entry - begin]);
  free(check.sums);
  return fault;
}

static mismatch find_sparse_mismatch(const sparse_expression *expression,
                                     const rocspx_matrix_desc *result) {
  if (result->rows != expression->a->rows || result->cols != expression->b->cols)
    return (mismatch){true, "the result has another shape"};
  int64_t first = result->rows;
#pragma omp parallel for schedule(dynamic, 64) reduction(min : first) if (result->nnz > 100000)
  for (int64_t row = 0; row < result->rows; row++)
    if (row < first && find_row_fault(expression, result, row) != NULL)
      first = row;
  mismatch wrong = {.found = first < result->rows};
  if (wrong.found)
    snprintf(wrong.text, sizeof wrong.text, "row %" PRId64 " %s", first,
             find_row_fault(expression, result, first));
  return wrong;
}

mismatch find_spgemm_mismatch(const rocspx_matrix_desc *a, const rocspx_matrix_desc *b,
                              const rocspx_matrix_desc *c) {
  return find_sparse_mismatch(&(sparse_expression){.a = a, .b = b}, c);
}

mismatch find_sum_mismatch(rocspx_scalar alpha, const rocspx_matrix_desc *a, rocspx_scalar beta,
                           const rocspx_matrix_desc *b, const rocspx_matrix_desc *c) {
  const sparse_expression sum = {a, b, true, rounded_scalar(alpha, c->value_type),
                                 rounded_scalar(beta, c->value_type)};
  return find_sparse_mismatch(&sum, c);
}
