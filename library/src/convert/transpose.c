#include "convert/transpose.h"

#include <rocspx/convert.h>

#include "convert/positions.h"

rocspx_status transpose_csr(rocspx_context *context, const rocspx_matrix_desc *source,
                            bool conjugate, rocspx_matrix **result) {
  rocspx_matrix *created = NULL;
  TRY(positions_of_transpose(context, source, &created));
  return matrix_hand_over(take_values(created, source, conjugate), created, result);
}

rocspx_status rocspx_matrix_transpose(const rocspx_matrix *matrix, rocspx_operation operation,
                                      rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(result);
  REQUIRE_ARGUMENT(operation == ROCSPX_TRANSPOSE || operation == ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_TRANSPOSE or ROCSPX_ADJOINT", (int)operation);
  TRY(require_csr(matrix, "matrix"));
  TRY(context_enter(matrix->context));
  TRY(matrix_validate(matrix, NULL));
  rocspx_matrix *created = NULL;
  TRY(transpose_csr(matrix->context, &matrix->desc, operation == ROCSPX_ADJOINT, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
