#include "solve_problem.h"

#include <inttypes.h>
#include <math.h>

#include "common/fatal.h"

enum { DEFAULT_MAX_ITERATIONS = 10000 };

static rocspx_dense one_column(rocspx_dense dense, int64_t column) {
  dense.data = (char *)dense.data + column * dense.col_stride * rocspx_type_size(dense.type);
  dense.cols = 1;
  return dense;
}

/* By default the first column is A * 1, and any others stay random. */
static void generate_b(const solve_problem *problem) {
  rocspx_dense ones = operand_download(problem->session, &problem->x);
  fill_with_ones(ones);
  host_multiply(&problem->matrix->host, one_column(ones, 0), one_column(problem->b.host, 0));
  rocspx_mtx_release_dense(&ones);
  operand_upload(problem->session, &problem->b);
}

solve_problem solve_problem_create(bench_session *session, const bench_case *which) {
  const bench_matrix *matrix = session_matrix(session, which);
  const rocspx_matrix_desc *host = &matrix->host;
  const int64_t vectors = which->vectors > 0 ? which->vectors : 1;
  const rocspx_dense shape = rocspx_column_major(host->value_type, host->rows, vectors, NULL);
  const rocspx_dense x_shape = rocspx_column_major(host->value_type, host->cols, vectors, NULL);
  if (host->rows != host->cols && which->solve.method != ROCSPX_LSMR)
    fatal("%s is %" PRId64 " x %" PRId64 ", and solve needs a square matrix or --solver lsmr",
          which->source.name, host->rows, host->cols);
  require_finite(host, which->source.name);
  solve_problem problem = {.session = session,
                           .which = which,
                           .matrix = matrix,
                           .options = which->solve,
                           .b = operand_create_rhs(session, which, shape, 0),
                           .x = operand_create(session, x_shape, which->x_path, 0)};
  if (which->rhs_path == NULL)
    generate_b(&problem);

  rocspx_solve_options *options = &problem.options;
  options->struct_size = sizeof *options;
  options->start_from_x = which->x_path != NULL;
  if (options->tolerance == 0)
    options->tolerance = is_single_type(shape.type) ? 1e-5 : 1e-8;
  if (options->max_iterations == 0)
    options->max_iterations = DEFAULT_MAX_ITERATIONS;
  return problem;
}

static double relative_difference(const rocspx_dense *given, const rocspx_dense *b,
                                  int64_t column) {
  long double error = 0;
  long double norm = 0;
  for (int64_t row = 0; row < b->rows; row++) {
    const wide_value exact = get_value(given->data, given->type, column * b->rows + row);
    const wide_value rounded = get_element(b, row, column);
    error = hypotl(error, hypotl(exact.real - rounded.real, exact.imag - rounded.imag));
    norm = hypotl(norm, hypotl(exact.real, exact.imag));
  }
  return error > 0 ? (double)(error / norm) : 0;
}

double find_b_rounding(const solve_problem *problem) {
  const rocspx_dense *b = &problem->b.host;
  const char *path = rhs_file(problem->which);
  if (path == NULL || !is_single_type(b->type))
    return 0;
  rocspx_dense given;
  require_ok(rocspx_mtx_read_dense(path, ROCSPX_C64, &given));
  double rounding = 0;
  for (int64_t column = 0; column < b->cols; column++)
    rounding = fmax(rounding, relative_difference(&given, b, column));
  rocspx_mtx_release_dense(&given);
  if (rounding >= problem->options.tolerance)
    fatal(
        "single precision changes the b of %s by %.3g of its norm, and --tol is %g; use -r %c or a "
        "larger --tol",
        path, rounding, problem->options.tolerance, is_complex_type(b->type) ? 'z' : 'd');
  return rounding;
}

void reset_solution(const solve_problem *problem) {
  if (problem->options.start_from_x)
    operand_upload(problem->session, &problem->x);
  else
    session_poison(problem->session, problem->x.device.data, operand_bytes(&problem->x));
}

host_residual residual_of_x(const solve_problem *problem, int64_t column) {
  rocspx_dense x = operand_download(problem->session, &problem->x);
  const host_residual residual =
      (problem->options.method == ROCSPX_LSMR ? find_normal_residual : find_residual)(
          &problem->matrix->host, one_column(x, column), one_column(problem->b.host, column));
  rocspx_mtx_release_dense(&x);
  return residual;
}
