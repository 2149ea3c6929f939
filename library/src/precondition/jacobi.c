#include <rocspx/precondition.h>

#include "precondition/common.h"

static rocspx_status fill_inverse(const rocspx_matrix *matrix, rocspx_matrix *inverse) {
  rocspx_context *context = matrix->context;
  TRY(matrix_allocate_arrays(inverse));
  TRY(clear_row_faults(context));
  const jacobi_args args = {matrix->desc, inverse->desc, context->mailbox};
  TRY_DEVICE(launch_jacobi(context->stream, &args));
  return check_row_faults(context, "zero on its diagonal",
                          "a diagonal entry that is not finite, or whose inverse is not");
}

rocspx_status rocspx_jacobi(const rocspx_matrix *matrix, rocspx_matrix **inverse) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(inverse);
  TRY(enter_square_matrix(matrix));
  rocspx_matrix_desc shape = matrix->desc;
  shape.nnz = shape.rows;
  rocspx_matrix *created = NULL;
  TRY(matrix_create(matrix->context, &shape, &created));
  return matrix_hand_over(fill_inverse(matrix, created), created, inverse);
}
