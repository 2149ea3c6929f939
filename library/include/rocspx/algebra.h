/* Products and sums of sparse matrices, and small tools. Each call takes CSR, whose columns may be
 * unsorted and may repeat. Each gives the same bits on every run, validates, and waits.
 *
 * The operands of a product or a sum belong to one context and have one value type, which is
 * floating, or ROCSPX_NO_TYPE for two patterns. The result is CSR whose rows are sorted and have no
 * repeats. An entry that cancels is a stored zero. It has A's base, and the wider of the operands'
 * index types. One that is too large for its offset type or for the device is refused before it is
 * allocated, with its size in the message. */
#ifndef ROCSPX_ALGEBRA_H
#define ROCSPX_ALGEBRA_H

#include <rocspx/dense.h>
#include <rocspx/matrix.h>

typedef struct rocspx_algebra_options {
  size_t struct_size;
  rocspx_type offset_type; /* of the result; by default the wider of the operands' */
  /* Not zero: the result keeps its operands and their analysis, for rocspx_matrix_refresh. */
  int32_t refreshable;
} rocspx_algebra_options;

/* C = op(A) * B. No dimension may reach 2^31. The scratch follows the rows of C, and never the
 * count of terms. A transposed A is copied first, and so is a B that is unsorted or has repeats. */
ROCSPX_API rocspx_status rocspx_spgemm(rocspx_operation operation, const rocspx_matrix *a,
                                       const rocspx_matrix *b,
                                       const rocspx_algebra_options *options, rocspx_matrix **c);

/* C = alpha * A + beta * B, with an entry wherever either has one. A scalar of zero keeps its
 * matrix's pattern and reads none of its values. A refresh reads device scalars again. */
ROCSPX_API rocspx_status rocspx_add(rocspx_scalar alpha, const rocspx_matrix *a, rocspx_scalar beta,
                                    const rocspx_matrix *b, const rocspx_algebra_options *options,
                                    rocspx_matrix **c);

/* result(i, j) = A(order[i], order[j]), for a square A of any value type. The order is a device
 * vector of ROCSPX_I32 or ROCSPX_I64 that holds each row once, counted from A's base. The result's
 * rows are sorted, with repeats added. */
ROCSPX_API rocspx_status rocspx_matrix_permute(const rocspx_matrix *matrix, rocspx_dense order,
                                               const rocspx_algebra_options *options,
                                               rocspx_matrix **result);

/* Writes A(i, i), or zero where there is none, to a device vector of A's value type and of the
 * length of its shorter side. */
ROCSPX_API rocspx_status rocspx_matrix_diagonal(const rocspx_matrix *matrix, rocspx_dense diagonal);

/* result(i, j) = row_scales[i] * A(i, j) * col_scales[j], with A's entries in their order. Each
 * device vector has A's value type or its real type, or is null for no scaling. */
ROCSPX_API rocspx_status rocspx_matrix_scale(const rocspx_matrix *matrix,
                                             const rocspx_dense *row_scales,
                                             const rocspx_dense *col_scales,
                                             rocspx_matrix **result);

/* Finds scales for rocspx_matrix_scale that bring the largest magnitude of each row and each column
 * into [0.5, 2), as far as their type reaches. They are device vectors of A's real type.
 *
 * They are powers of two, so scaling rounds nothing, and the two are equal if A's magnitudes are
 * symmetric. NaN and Inf are passed over, and a row or column with only zeros gets 1. */
ROCSPX_API rocspx_status rocspx_matrix_equilibrate(const rocspx_matrix *matrix,
                                                   rocspx_dense row_scales,
                                                   rocspx_dense col_scales);

#endif
