/* Householder QR and least squares for many small dense blocks, each of its own size.
 *
 * Every call here only enqueues: it does not allocate or wait, so it can be captured in a graph. A
 * problem's results depend on that problem alone, and are the same bits on every run. */
#ifndef ROCSPX_QR_H
#define ROCSPX_QR_H

#include <rocspx/dense.h>
#include <rocspx/matrix.h>

/* A column-major block: its element (i, j) is element start + i + j * col_stride of the data. */
typedef struct rocspx_block {
  int64_t start;
  int64_t rows;
  int64_t cols;
  int64_t col_stride;
} rocspx_block;

/* A view of blocks in device memory, which do not overlap. It owns nothing. */
typedef struct rocspx_batch {
  void *data;
  rocspx_type type; /* F32, F64, C32 or C64 */
  int64_t count;
  int64_t rows; /* of each block, or with a list the most that any has; at most 2^30 */
  int64_t cols; /* likewise */
  /* Without a list, block p is {p * block_stride, rows, cols, col_stride}. */
  int64_t col_stride;
  int64_t block_stride;
  const rocspx_block *list; /* null, or count blocks in device memory */
} rocspx_batch;

/* Blocks of one size that follow one another in memory. */
static inline rocspx_batch rocspx_uniform_batch(rocspx_type type, int64_t count, int64_t rows,
                                                int64_t cols, void *data) {
  rocspx_batch batch = {data, type, count, rows, cols, rows, rows * cols, NULL};
  return batch;
}

/* Blocks of any sizes up to these, wherever the list puts them. */
static inline rocspx_batch rocspx_listed_batch(rocspx_type type, int64_t count, int64_t most_rows,
                                               int64_t most_cols, const rocspx_block *list,
                                               void *data) {
  rocspx_batch batch = {data, type, count, most_rows, most_cols, 0, 0, list};
  return batch;
}

/* The problems A = Q * R, and the device memory that holds their factors.
 *
 * Columns are taken in order. One that depends on those before it, or that is not finite, has
 * tau = 0. Any other column has the next free row as its pivot: it holds R down to there and,
 * below, the rest of a vector v that is 1 at the pivot. Q is the product, from left to right, of
 * the reflectors I - tau * v * v^H. At full rank LAPACK reads this as the result of its geqrf. */
typedef struct rocspx_qr_desc {
  size_t struct_size;
  rocspx_batch a;
  rocspx_dense tau; /* of a's type: a column for each problem, with at least a.cols rows */
  /* a.count numbers, which every call writes: the problem's independent columns, or -1 if a list
   * gives it sizes that are out of range or do not match. Such a problem is left untouched,
   * and the next call that waits returns ROCSPX_INVALID_ARGUMENT. */
  int64_t *ranks;
  /* A column is dependent if no more than this share of its norm lies outside the span of those
   * before it. From the type's epsilon up to 1; by default sqrt(rows) times 8 epsilons of a float
   * or 128 of a double. */
  double tolerance;
} rocspx_qr_desc;

/* Replaces each block with its factors. */
ROCSPX_API rocspx_status rocspx_qr_factor(rocspx_context *context, const rocspx_qr_desc *qr);

/* Extends the factors of smaller blocks, each the top left corner of its block of qr->a, without
 * computing them again. The new rows are taken to be zero in the old columns, and are not read. */
ROCSPX_API rocspx_status rocspx_qr_append(rocspx_context *context, const rocspx_qr_desc *qr,
                                          rocspx_batch factored);

/* B = op(Q) * B for factored blocks, with ROCSPX_FORWARD or ROCSPX_ADJOINT. Q is square. */
ROCSPX_API rocspx_status rocspx_qr_apply(rocspx_context *context, const rocspx_qr_desc *qr,
                                         rocspx_operation operation, rocspx_batch b);

/* The X that minimises the norm of each column of A * X - B, for factored blocks, with zero for
 * each dependent column of A. B is overwritten, and its rows from the rank on then have the norm of
 * the residual. */
ROCSPX_API rocspx_status rocspx_qr_solve(rocspx_context *context, const rocspx_qr_desc *qr,
                                         rocspx_batch b, rocspx_batch x);

/* rocspx_qr_factor and then rocspx_qr_solve, in one pass over memory. */
ROCSPX_API rocspx_status rocspx_qr_factor_solve(rocspx_context *context, const rocspx_qr_desc *qr,
                                                rocspx_batch b, rocspx_batch x);

#endif
