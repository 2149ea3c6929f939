/* y = A x for a 2 x 3 matrix, from host arrays to a host result. */
#include "sample.h"

int main(void) {
  const int32_t offsets[] = {0, 2, 3};
  const int32_t columns[] = {0, 2, 1};
  const double values[] = {1, 2, 3};
  const double host_x[] = {1, 10, 100};
  double host_y[2];

  rocspx_context *context = NULL;
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context));

  const rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                                  .value_type = ROCSPX_F64,
                                  .rows = 2,
                                  .cols = 3,
                                  .nnz = 3,
                                  .offsets = offsets,
                                  .columns = columns,
                                  .values = values};
  rocspx_matrix *a = NULL;
  rocspx_plan *plan = NULL;
  check(rocspx_matrix_upload(context, &csr, &a));
  check(rocspx_plan_create(a, ROCSPX_FORWARD, NULL, &plan));

  void *x = NULL;
  void *y = NULL;
  check(rocspx_malloc(context, sizeof host_x, &x));
  check(rocspx_malloc(context, sizeof host_y, &y));
  check(rocspx_copy(context, x, host_x, sizeof host_x));
  check(rocspx_spmv(plan, rocspx_real(1), rocspx_vector(ROCSPX_F64, 3, x), rocspx_real(0),
                    rocspx_vector(ROCSPX_F64, 2, y)));
  check(rocspx_copy(context, host_y, y, sizeof host_y));
  printf("y = (%g, %g)\n", host_y[0], host_y[1]);

  rocspx_plan_destroy(plan);
  rocspx_matrix_destroy(a);
  rocspx_context_destroy(context); /* frees x and y too */
  return host_y[0] == 201 && host_y[1] == 30 ? EXIT_SUCCESS : EXIT_FAILURE;
}
