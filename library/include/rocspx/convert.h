/* New matrices from old ones, made on the device. */
#ifndef ROCSPX_CONVERT_H
#define ROCSPX_CONVERT_H

#include <rocspx/matrix.h>

typedef struct rocspx_convert_options {
  size_t struct_size;
  int32_t base;            /* of the result: 0 or 1 */
  rocspx_type offset_type; /* of a CSR result; by default the source's */
  /* The most slots for each entry in an ELL or DIA result, by default 5. Past it the call returns
   * ROCSPX_TOO_LARGE, and the message gives the fill and the bytes. */
  double max_fill;
  /* Not zero, for CSR from COO or CSR: the result keeps its source and the place of each entry, for
   * rocspx_matrix_refresh. */
  int32_t refreshable;
  int32_t reserved; /* zero */
} rocspx_convert_options;

/* Makes a matrix of any format from one of any format. ELL and DIA need floating values. No entry
 * is lost, not even a stored zero. Validates, and waits.
 *
 * Between CSR and ELL, and from either to COO, each row keeps its order and its repeats. Anything
 * from COO, and CSR from CSR, is sorted, with repeats added. DIA gets ascending diagonals, with
 * repeats added and zeros in the slots that had no entry; from DIA, each slot inside the matrix
 * becomes an entry. */
ROCSPX_API rocspx_status rocspx_matrix_convert(const rocspx_matrix *matrix, rocspx_format format,
                                               const rocspx_convert_options *options,
                                               rocspx_matrix **result);

/* Computes a matrix's values again, from the present values of the matrices that it was made from
 * with the option refreshable. Their patterns must not have changed. The bits are those that making
 * it anew would give. Only enqueues, and a graph can capture it.
 *
 * FSAI and SPAI are the exception: their refresh waits, as their option describes.
 *
 * It refreshes neither those matrices nor this one's plans. */
ROCSPX_API rocspx_status rocspx_matrix_refresh(rocspx_matrix *matrix);

/* The length of a CSR matrix's longest row, stored on the host, on the device or on both; one
 * pointer may be null. Waits only for the host's. Does not validate. */
ROCSPX_API rocspx_status rocspx_ell_width(const rocspx_matrix *csr, int64_t *host_width,
                                          int64_t *device_width);

/* Writes a CSR matrix into the caller's device arrays, which ell describes. It has the same shape,
 * value type and index type, and a base of its own. Padding gets column -1 and value 0. A width too
 * small is an error that names the row. Validates, and waits.
 *
 * The columns are checked as they are copied, so after ROCSPX_INVALID_MATRIX the arrays may have
 * been written. */
ROCSPX_API rocspx_status rocspx_csr2ell(const rocspx_matrix *csr, const rocspx_matrix_desc *ell);

/* The transpose or adjoint of a CSR matrix, as CSR with the same types and base. Its rows are
 * sorted; repeats stay apart. Validates, and waits. */
ROCSPX_API rocspx_status rocspx_matrix_transpose(const rocspx_matrix *matrix,
                                                 rocspx_operation operation,
                                                 rocspx_matrix **result);

#endif
