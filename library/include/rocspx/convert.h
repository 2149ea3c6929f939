/* New matrices from old ones, made on the device. */
#ifndef ROCSPX_CONVERT_H
#define ROCSPX_CONVERT_H

#include <rocspx/matrix.h>

/* The transpose or adjoint of a CSR matrix, as CSR with the same types and base. Its rows are
 * sorted; repeats stay apart. Validates, and waits. */
ROCSPX_API rocspx_status rocspx_matrix_transpose(const rocspx_matrix *matrix,
                                                 rocspx_operation operation,
                                                 rocspx_matrix **result);

#endif
