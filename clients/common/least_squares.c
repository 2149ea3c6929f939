#include "common/least_squares.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

/* The error allowed in a residual, as a share of the sum of the norms of its terms. */
static long double rounding_share(rocspx_type type, int64_t terms) {
  return 16 * (is_single_type(type) ? FLT_EPSILON : DBL_EPSILON) * sqrtl((long double)terms + 2);
}

static long double squared(wide_value value) {
  return value.real * value.real + value.imag * value.imag;
}

static void add_product(wide_value *sum, wide_value a, wide_value b) {
  sum->real += a.real * b.real - a.imag * b.imag;
  sum->imag += a.real * b.imag + a.imag * b.real;
}

static wide_value conjugate(wide_value value) {
  return (wide_value){value.real, -value.imag};
}

static long double column_norm(const rocspx_dense *view, int64_t column) {
  long double squares = 0;
  for (int64_t row = 0; row < view->rows; row++)
    squares += squared(get_element(view, row, column));
  return sqrtl(squares);
}

static bool solves_one(const rocspx_dense *a, const rocspx_dense *b, const rocspx_dense *x,
                       int64_t which, wide_value *residual) {
  long double terms = column_norm(b, which);
  for (int64_t row = 0; row < a->rows; row++) {
    const wide_value wanted = get_element(b, row, which);
    residual[row] = (wide_value){-wanted.real, -wanted.imag};
  }
  for (int64_t column = 0; column < a->cols; column++) {
    const wide_value unknown = get_element(x, column, which);
    terms += column_norm(a, column) * sqrtl(squared(unknown));
    for (int64_t row = 0; row < a->rows; row++)
      add_product(&residual[row], get_element(a, row, column), unknown);
  }
  const long double allowed = rounding_share(a->type, a->rows + a->cols) * terms;
  bool is_solved = isfinite(allowed);
  for (int64_t column = 0; column < a->cols; column++) {
    wide_value product = {0};
    for (int64_t row = 0; row < a->rows; row++)
      add_product(&product, conjugate(get_element(a, row, column)), residual[row]);
    is_solved = is_solved && sqrtl(squared(product)) <= allowed * column_norm(a, column);
  }
  return is_solved;
}

bool solves_least_squares(rocspx_dense a, rocspx_dense b, rocspx_dense x) {
  wide_value *residual = allocate(a.rows, sizeof *residual);
  bool is_solved = true;
  for (int64_t which = 0; which < b.cols; which++)
    is_solved = is_solved && solves_one(&a, &b, &x, which, residual);
  free(residual);
  return is_solved;
}

static rocspx_dense block_of(const rocspx_batch *batch, int64_t problem) {
  const int64_t start = problem * batch->block_stride * rocspx_type_size(batch->type);
  return rocspx_strided(batch->type, batch->rows, batch->cols, 1, batch->col_stride,
                        (const char *)batch->data + start);
}

int64_t find_unsolved(const rocspx_batch *a, const rocspx_batch *b, const rocspx_batch *x) {
  bool *is_solved = allocate(a->count, sizeof *is_solved);
  PARALLEL_FOR(a->count * a->block_stride)
  for (int64_t problem = 0; problem < a->count; problem++)
    is_solved[problem] =
        solves_least_squares(block_of(a, problem), block_of(b, problem), block_of(x, problem));
  int64_t first = 0;
  while (first < a->count && is_solved[first])
    first++;
  free(is_solved);
  return first < a->count ? first : -1;
}

/* The rows of inverse * matrix - I, one at a time. */
typedef struct row_check {
  const rocspx_matrix_desc *matrix;
  const rocspx_matrix_desc *inverse;
  wide_value *residual; /* dense, and zero between rows */
  long double allowed;  /* the error in the present row's residual */
} row_check;

/* No less than the row's norm, whatever its repeats. */
static long double row_magnitude(const rocspx_matrix_desc *matrix, int64_t row) {
  long double sum = 0;
  for (int64_t entry = row_begin(matrix, row); entry < row_end(matrix, row); entry++)
    sum += sqrtl(squared(entry_value(matrix, entry)));
  return sum;
}

static void scatter_residual(row_check *check, int64_t row) {
  const rocspx_matrix_desc *matrix = check->matrix;
  const rocspx_matrix_desc *inverse = check->inverse;
  long double terms = 1;
  int64_t count = 0;
  check->residual[row].real = -1;
  for (int64_t term = row_begin(inverse, row); term < row_end(inverse, row); term++) {
    const int64_t source = entry_column(inverse, term);
    const wide_value weight = entry_value(inverse, term);
    terms += row_magnitude(matrix, source) * sqrtl(squared(weight));
    for (int64_t entry = row_begin(matrix, source); entry < row_end(matrix, source);
         entry++, count++)
      add_product(&check->residual[entry_column(matrix, entry)], entry_value(matrix, entry),
                  weight);
  }
  check->allowed = rounding_share(matrix->value_type, count < matrix->rows ? count : matrix->rows);
  check->allowed *= terms;
}

static bool is_orthogonal(const row_check *check, int64_t row) {
  const rocspx_matrix_desc *matrix = check->matrix;
  for (int64_t term = row_begin(check->inverse, row); term < row_end(check->inverse, row); term++) {
    const int64_t source = entry_column(check->inverse, term);
    wide_value product = {0};
    for (int64_t entry = row_begin(matrix, source); entry < row_end(matrix, source); entry++)
      add_product(&product, conjugate(entry_value(matrix, entry)),
                  check->residual[entry_column(matrix, entry)]);
    if (!(sqrtl(squared(product)) <= check->allowed * row_magnitude(matrix, source)))
      return false;
  }
  return isfinite(check->allowed);
}

static long double take_square(wide_value *element) {
  const long double square = squared(*element);
  *element = (wide_value){0};
  return square;
}

/* Returns its norm. */
static long double clear_residual(const row_check *check, int64_t row) {
  const rocspx_matrix_desc *matrix = check->matrix;
  long double squares = take_square(&check->residual[row]);
  for (int64_t term = row_begin(check->inverse, row); term < row_end(check->inverse, row); term++) {
    const int64_t source = entry_column(check->inverse, term);
    for (int64_t entry = row_begin(matrix, source); entry < row_end(matrix, source); entry++)
      squares += take_square(&check->residual[entry_column(matrix, entry)]);
  }
  return sqrtl(squares);
}

static mismatch check_left_inverse(row_check *check, double eps, const rocspx_spai_report *report) {
  mismatch wrong = {.found = true};
  long double squares = 0;
  long double allowed_squares = 0;
  int64_t surely_missed = 0;
  int64_t perhaps_missed = 0;
  for (int64_t row = 0; row < check->matrix->rows; row++) {
    scatter_residual(check, row);
    if (!is_orthogonal(check, row)) {
      snprintf(wrong.text, sizeof wrong.text, "problem %" PRId64 " is not solved", row);
      return wrong;
    }
    const long double norm = clear_residual(check, row);
    squares += norm * norm;
    allowed_squares += check->allowed * check->allowed;
    surely_missed += norm > eps + check->allowed;
    perhaps_missed += norm > eps - check->allowed;
  }
  /* The second term is for the report's own sum. */
  const long double allowed =
      sqrtl(allowed_squares) + rounding_share(ROCSPX_F64, check->matrix->rows) * sqrtl(squares);
  wrong.found = !(fabsl(sqrtl(squares) - report->residual_norm) <= allowed) ||
                report->missed < surely_missed || report->missed > perhaps_missed;
  snprintf(wrong.text, sizeof wrong.text,
           "the report has norm %.17g and %" PRId64 " missed, for %.17Lg and %" PRId64,
           report->residual_norm, report->missed, sqrtl(squares), surely_missed);
  return wrong;
}

mismatch check_inverse(const rocspx_matrix_desc *matrix, const rocspx_matrix_desc *inverse,
                       rocspx_side side, double eps, const rocspx_spai_report *report) {
  if (side == ROCSPX_LEFT) {
    row_check check = {matrix, inverse, allocate(matrix->rows, sizeof(wide_value)), 0};
    const mismatch wrong = check_left_inverse(&check, eps, report);
    free(check.residual);
    return wrong;
  }
  rocspx_matrix_desc columns = host_matrix_transpose(matrix, false);
  rocspx_matrix_desc inverse_columns = host_matrix_transpose(inverse, false);
  const mismatch wrong = check_inverse(&columns, &inverse_columns, ROCSPX_LEFT, eps, report);
  rocspx_mtx_release(&columns);
  rocspx_mtx_release(&inverse_columns);
  return wrong;
}
