/* Dense operands and scalars. Both are small views, passed by value, that own nothing. */
#ifndef ROCSPX_DENSE_H
#define ROCSPX_DENSE_H

#include <rocspx/base.h>

/* One vector, or several as the columns of a matrix. Element (i, j) is element
 * i * row_stride + j * col_stride of data. Strides are positive. */
typedef struct rocspx_dense {
  void *data;
  rocspx_type type;
  int64_t rows;
  int64_t cols;
  int64_t row_stride;
  int64_t col_stride;
} rocspx_dense;

/* A number on the host, or one in device memory that is read when the work runs. */
typedef struct rocspx_scalar {
  double real;
  double imag;
  const void *device_value;
  rocspx_type device_type; /* ROCSPX_NO_TYPE for a number on the host */
} rocspx_scalar;

/* A view with any strides. It takes const data so that it serves inputs and outputs alike. */
static inline rocspx_dense rocspx_strided(rocspx_type type, int64_t rows, int64_t cols,
                                          int64_t row_stride, int64_t col_stride,
                                          const void *data) {
  rocspx_dense view = {(void *)(uintptr_t)data, type, rows, cols, row_stride, col_stride};
  return view;
}

/* Vectors that follow one another in memory. */
static inline rocspx_dense rocspx_column_major(rocspx_type type, int64_t length, int64_t vectors,
                                               const void *data) {
  return rocspx_strided(type, length, vectors, 1, length, data);
}

/* Vectors that are interleaved: the first elements of all of them come first. */
static inline rocspx_dense rocspx_row_major(rocspx_type type, int64_t length, int64_t vectors,
                                            const void *data) {
  return rocspx_strided(type, length, vectors, vectors, 1, data);
}

static inline rocspx_dense rocspx_vector(rocspx_type type, int64_t length, const void *data) {
  return rocspx_column_major(type, length, 1, data);
}

/* A host number. The call that takes it rounds it to the vectors' type. */
static inline rocspx_scalar rocspx_complex(double real, double imag) {
  rocspx_scalar scalar = {real, imag, NULL, ROCSPX_NO_TYPE};
  return scalar;
}

static inline rocspx_scalar rocspx_real(double value) {
  return rocspx_complex(value, 0);
}

/* A number in device memory, of the vectors' type. */
static inline rocspx_scalar rocspx_device_scalar(rocspx_type type, const void *value) {
  rocspx_scalar scalar = {0, 0, value, type};
  return scalar;
}

#endif
