/* Solves A x = b, with A from a Matrix Market file and b all ones, by BiCGStab with SPAI.
 * Usage: sample-solve [FILE]. Without a file it solves a small system of its own. */
#include "sample.h"

static rocspx_matrix *load(rocspx_context *context, const char *path) {
  rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                            .value_type = ROCSPX_F64,
                            .rows = 3,
                            .cols = 3,
                            .nnz = 6,
                            .offsets = (const int32_t[]){0, 2, 4, 6},
                            .columns = (const int32_t[]){0, 1, 1, 2, 0, 2},
                            .values = (const double[]){4, -1, 5, -2, -3, 7}};
  const rocspx_mtx_options as_double = {.struct_size = sizeof as_double, .value_type = ROCSPX_F64};
  if (path != NULL)
    check(rocspx_mtx_read(path, &as_double, &csr));
  rocspx_matrix *matrix = NULL;
  check(rocspx_matrix_upload(context, &csr, &matrix));
  if (path != NULL)
    rocspx_mtx_release(&csr);
  return matrix;
}

int main(int argc, char **argv) {
  rocspx_context *context = NULL;
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context));
  rocspx_matrix *matrix = load(context, argc > 1 ? argv[1] : NULL);
  rocspx_matrix_desc shape = {.struct_size = sizeof shape};
  check(rocspx_matrix_describe(matrix, &shape));

  const rocspx_spai_options spai = {.struct_size = sizeof spai, .adaptive = 1, .eps = 0.3};
  rocspx_matrix *inverse = NULL;
  check(rocspx_spai(matrix, &spai, &inverse, NULL));
  rocspx_operator a = {.struct_size = sizeof a};
  rocspx_operator m = {.struct_size = sizeof m};
  check(rocspx_plan_create(matrix, ROCSPX_FORWARD, NULL, &a.plan));
  check(rocspx_plan_create(inverse, ROCSPX_FORWARD, NULL, &m.plan));

  const rocspx_dense b = ones(context, shape.rows);
  const rocspx_dense x = ones(context, shape.rows);
  rocspx_solve_report report = {.struct_size = sizeof report};
  check(rocspx_solve(context, &a, &m, b, x, NULL, &report));
  printf("%ld iterations, residual %.2g\n", (long)report.iterations, report.residual);

  rocspx_plan_destroy(a.plan);
  rocspx_plan_destroy(m.plan);
  rocspx_matrix_destroy(inverse);
  rocspx_matrix_destroy(matrix);
  rocspx_context_destroy(context); /* frees b and x too */
  return EXIT_SUCCESS;
}
