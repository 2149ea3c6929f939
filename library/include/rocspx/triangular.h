/* Triangular solves, as plans. */
#ifndef ROCSPX_TRIANGULAR_H
#define ROCSPX_TRIANGULAR_H

#include <rocspx/spmv.h>

typedef enum rocspx_triangle ROCSPX_ENUM_BASE {
  ROCSPX_LOWER = 0,
  ROCSPX_UPPER = 1
} rocspx_triangle;

typedef struct rocspx_triangular_options {
  size_t struct_size;
  /* Not zero: the diagonal counts as ones, whatever is stored there. */
  int32_t unit_diagonal;
  /* Of x, y, device scalars and the plan's copy of the values. By default the matrix's value type.
   * It may be any type that holds those values exactly. */
  rocspx_type vector_type;
  /* The count of vectors that are solved for at once: 1, and at most 256. Any plan takes any count,
   * so many at a time. */
  int64_t vectors;
} rocspx_triangular_options;

/* A plan of the inverse of op(T), where T is one triangle of a square CSR matrix of fewer than 2^31
 * rows. The values in the other triangle play no part. rocspx_spmv with alpha = 1 and beta = 0 then
 * solves op(T) * y = x, with the same bits on every run. Validates, and waits.
 *
 * A diagonal entry that is zero or missing gives ROCSPX_BREAKDOWN, and the message names the first
 * such row.
 *
 * The plan has a copy of the values. rocspx_plan_refresh takes the matrix's present ones and only
 * enqueues, so the next call that waits reports a zero among them. */
ROCSPX_API rocspx_status rocspx_plan_create_triangular(rocspx_matrix *matrix,
                                                       rocspx_triangle triangle,
                                                       rocspx_operation operation,
                                                       const rocspx_triangular_options *options,
                                                       rocspx_plan **plan);

#endif
