/* The product y = alpha * op(A) * x + beta * y: plan it once, then run it many times. */
#ifndef ROCSPX_SPMV_H
#define ROCSPX_SPMV_H

#include <rocspx/dense.h>
#include <rocspx/matrix.h>

typedef struct rocspx_plan rocspx_plan;

typedef enum rocspx_plan_kind ROCSPX_ENUM_BASE {
  /* Each product reads the matrix's own arrays, so new values count at once. */
  ROCSPX_IN_PLACE = 0
} rocspx_plan_kind;

typedef struct rocspx_plan_options {
  size_t struct_size;
  rocspx_plan_kind kind;
  /* Not zero: the same bits on every run and in every process, on one kind of device. */
  int32_t reproducible;
} rocspx_plan_options;

typedef struct rocspx_plan_info {
  size_t struct_size;
  const char *algorithm; /* a name for people to read; it lives as long as the library */
  int64_t rows;          /* of op(A): the length of y */
  int64_t cols;          /* of op(A): the length of x */
  int64_t bytes;         /* the device memory that the plan holds */
  rocspx_type vector_type;
  int32_t reproducible; /* whether it is, asked for or not */
} rocspx_plan_info;

/* Validates the matrix, studies it on the device and chooses an algorithm. Waits. */
ROCSPX_API rocspx_status rocspx_plan_create(rocspx_matrix *matrix, rocspx_operation operation,
                                            const rocspx_plan_options *options, rocspx_plan **plan);

ROCSPX_API rocspx_status rocspx_plan_describe(const rocspx_plan *plan, rocspx_plan_info *info);

/* Destroys the plan, which may be null. Its work may still be queued. */
ROCSPX_API void rocspx_plan_destroy(rocspx_plan *plan);

/* y = alpha * op(A) * x + beta * y, for each column of x and y, which are in device memory and do
 * not overlap.
 *
 * With beta = 0, y is not read. With alpha = 0, neither A nor x is read.
 *
 * Only enqueues: it does not allocate, wait or use another stream, so it can be captured in a
 * graph. A plan runs one call at a time. */
ROCSPX_API rocspx_status rocspx_spmv(rocspx_plan *plan, rocspx_scalar alpha, rocspx_dense x,
                                     rocspx_scalar beta, rocspx_dense y);

#endif
