#pragma once

#include <rocspx/matrix.h>

/* Checks, before any time goes into a file, the caller's description that is to be filled and the
 * base and index types that it wants. */
rocspx_status check_read_request(const rocspx_matrix_desc *matrix, rocspx_matrix_desc wanted);
