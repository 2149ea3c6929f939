#include "precondition/common.h"

rocspx_status enter_square_matrix(const rocspx_matrix *matrix) {
  TRY(require_square_csr(matrix));
  TRY(context_enter(matrix->context));
  return matrix_validate(matrix, NULL);
}

rocspx_status clear_row_faults(rocspx_context *context) {
  const row_faults none = {NO_POSITION, NO_POSITION};
  return context_copy(context, context->mailbox, &none, sizeof none);
}

rocspx_status check_row_faults(rocspx_context *context, const char *breaks_down,
                               const char *not_finite) {
  row_faults faults;
  TRY(context_copy(context, &faults, context->mailbox, sizeof faults));
  REQUIRE(faults.breaks_down >= faults.not_finite, ROCSPX_BREAKDOWN, "row %" PRId64 " has %s",
          faults.breaks_down, breaks_down);
  REQUIRE(faults.not_finite == NO_POSITION, ROCSPX_NOT_FINITE, "row %" PRId64 " has %s",
          faults.not_finite, not_finite);
  return ROCSPX_OK;
}
