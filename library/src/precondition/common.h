/* What the set-up of Jacobi and of FSAI share. */
#pragma once

#include "core/matrix.h"
#include "precondition/launch.h"

/* Checks and validates the argument, and makes its device current. Waits. */
rocspx_status enter_square_matrix(const rocspx_matrix *matrix);

/* Readies the mailbox for a kernel's row_faults. Waits. */
rocspx_status clear_row_faults(rocspx_context *context);

/* Fails with the first fault in the mailbox, as "row 3 has " and one of the two texts. Waits. */
rocspx_status check_row_faults(rocspx_context *context, const char *breaks_down,
                               const char *not_finite);
