/* Sparse matrices in device memory. */
#ifndef ROCSPX_MATRIX_H
#define ROCSPX_MATRIX_H

#include <rocspx/context.h>

typedef struct rocspx_matrix rocspx_matrix;

typedef enum rocspx_format ROCSPX_ENUM_BASE {
  /* Row i holds entries offsets[i] - base up to offsets[i + 1] - base of columns and values. */
  ROCSPX_CSR = 0,
  /* Entry e is at row_indices[e] and columns[e], in any order. Convert it to use it. */
  ROCSPX_COO = 1,
  /* Slot k of row i is element k * stride + i of columns and values, for k below width. Padding
   * has column -1 in either base, and its value is never used. This is rocSPARSE's layout. */
  ROCSPX_ELL = 2,
  /* values[d * stride + i] is A(i, i + diagonals[d]), for d below width, as in rocALUTION. The
   * diagonals may come in any order. Each slot inside the matrix is an entry; no other is used. */
  ROCSPX_DIA = 3,
  /* values[d * stride + j] is A(j - diagonals[d], j), as in SciPy. Columns from stride on are
     empty. */
  ROCSPX_DIA_BY_COLUMN = 4
} rocspx_format;

typedef enum rocspx_operation ROCSPX_ENUM_BASE {
  ROCSPX_FORWARD = 0,   /* op(A) = A */
  ROCSPX_TRANSPOSE = 1, /* op(A)(i, j) = A(j, i) */
  ROCSPX_ADJOINT = 2    /* op(A)(i, j) = conj(A(j, i)); the transpose, for real data */
} rocspx_operation;

/* A matrix's shape and arrays. Fields that its format does not use are ignored, and read as zero.
 *
 * Columns may be unsorted and may repeat; repeats add, except in a graph. A stored zero is an
 * entry. An array need only be aligned to the size of its element, and a matrix with no entries
 * needs no arrays. */
typedef struct rocspx_matrix_desc {
  size_t struct_size;
  rocspx_format format;
  rocspx_type
      value_type; /* ROCSPX_NO_TYPE for a pattern; products take that, F32, F64, C32 or C64 */
  rocspx_type offset_type; /* I32 or I64; by default index_type */
  rocspx_type index_type;  /* I32 (the default) or I64, and no wider than offset_type */
  int64_t base;            /* 0 or 1: where offsets and indices start counting */
  int64_t rows;
  int64_t cols;
  int64_t nnz;             /* CSR and COO: stored entries */
  const void *offsets;     /* CSR: rows + 1 of offset_type */
  const void *columns;     /* CSR, COO and ELL: of index_type */
  const void *values;      /* of value_type */
  const void *row_indices; /* COO: of index_type */
  const void *diagonals;   /* DIA: width of index_type */
  int64_t width;           /* ELL: slots in a row. DIA: diagonals */
  int64_t stride;          /* ELL and DIA: by default rows, or cols for DIA_BY_COLUMN */
} rocspx_matrix_desc;

/* Makes a matrix of the caller's device arrays, which it neither reads nor copies. They must
 * outlive the matrix and its plans. The values may change between calls; the pattern may not
 * change once a plan has been made. Does not wait. */
ROCSPX_API rocspx_status rocspx_matrix_wrap(rocspx_context *context, const rocspx_matrix_desc *desc,
                                            rocspx_matrix **matrix);

/* Makes a matrix that owns a validated device copy of the caller's arrays. Waits. */
ROCSPX_API rocspx_status rocspx_matrix_upload(rocspx_context *context,
                                              const rocspx_matrix_desc *desc,
                                              rocspx_matrix **matrix);

/* Copies a matrix's arrays to the caller's host arrays. Their description is the one from
 * rocspx_matrix_describe with its pointers replaced; an array whose pointer is null is left out.
 * Waits. */
ROCSPX_API rocspx_status rocspx_matrix_download(const rocspx_matrix *matrix,
                                                const rocspx_matrix_desc *host);

/* Gives the shape, the types with their defaults filled in, and the device arrays. */
ROCSPX_API rocspx_status rocspx_matrix_describe(const rocspx_matrix *matrix,
                                                rocspx_matrix_desc *desc);

/* Checks every offset and index on the device. ROCSPX_INVALID_MATRIX comes with a message that
 * names the first bad row, counted from 0. Waits. */
ROCSPX_API rocspx_status rocspx_matrix_validate(const rocspx_matrix *matrix);

/* Gives up the handle, which may be null. The matrix lives on while a plan or a refreshable
 * matrix needs it. */
ROCSPX_API void rocspx_matrix_destroy(rocspx_matrix *matrix);

#endif
