/* Gridding: interpolation from a periodic grid to scattered samples, and its adjoint, with no
 * stored matrix. With an FFT, it makes a non-uniform FFT.
 *
 * The operator G has a row for each sample and a column for each cell, in C order: the last axis is
 * the fastest. Along an axis, a sample at position p touches the `width` cells c with
 * -width / 2 < c - p <= width / 2, taken around the period. The entry is the sample's weight times
 * the product over the axes of window(c - p). The window is also known as the gridding kernel. */
#ifndef ROCSPX_GRIDDING_H
#define ROCSPX_GRIDDING_H

#include <rocspx/spmv.h>

typedef struct rocspx_gridding_desc {
  size_t struct_size;
  /* ROCSPX_F32 or F64 in device memory, with a row for each sample and a column for each of the 1,
   * 2 or 3 axes. Any finite number will do, since they wrap. */
  rocspx_dense coordinates;
  /* The cells along each axis, from 1 to 2^30, and zero past the last axis. */
  int64_t sizes[3];
  /* The length of every axis in the coordinates' unit, such as 2 pi for radians. By default the
   * unit is a cell. Cell 0 is at coordinate 0. */
  double period;
  /* Optional: a vector of ROCSPX_F32 or F64 in device memory, which scales each sample. */
  rocspx_dense weights;

  int64_t width; /* of the window, from 2 to 8 cells; by default 6 */
  /* Of the Kaiser-Bessel window I0(beta * sqrt(1 - (2 u / width)^2)) / I0(beta); at most
   * pi * width. The default, pi * sqrt((0.75 * width)^2 - 0.8), suits a grid of twice the image's
   * size. */
  double beta;
  /* Optional, in host memory: an even window of the caller's own, at 2 to 65,536 evenly spaced
   * distances from 0 to width / 2, both included. It is interpolated linearly. */
  const double *table;
  int64_t table_length;

  /* Of x, y and the sums: any floating type. By default complex, in the coordinates' precision. */
  rocspx_type vector_type;
  /* Not zero: the adjoint gives the same bits on every run, as interpolation always does. */
  int32_t reproducible;
} rocspx_gridding_desc;

/* A plan of G, which interpolates; or of its transpose or adjoint, which are the same and spread.
 * It copies what it needs from the description's arrays. A coordinate that is not finite gives
 * ROCSPX_NOT_FINITE, with its index in the message. Waits.
 *
 * Unless it is reproducible, spreading adds to y with atomics, so on AMD y must be ordinary
 * (coarse-grained) device memory. A sample that is Inf or NaN may spoil cells up to 15 away. */
ROCSPX_API rocspx_status rocspx_plan_create_gridding(rocspx_context *context,
                                                     const rocspx_gridding_desc *gridding,
                                                     rocspx_operation operation,
                                                     rocspx_plan **plan);

/* G as CSR with sorted rows and the narrowest index types. Its values are real, in the precision
 * of vector_type. Waits. */
ROCSPX_API rocspx_status rocspx_gridding_to_csr(rocspx_context *context,
                                                const rocspx_gridding_desc *gridding,
                                                rocspx_matrix **matrix);

/* The factors by which a non-uniform FFT undoes the window's roll-off along one axis. In host
 * memory, corrections[i] becomes the reciprocal of the window's Fourier transform at
 * 2 pi k / sizes[axis] radians a cell, where k = i - floor(count / 2). The count is at most the
 * axis's size. A transform of zero gives ROCSPX_BREAKDOWN.
 *
 * Only the description's sizes and window are read, and no device is used. */
ROCSPX_API rocspx_status rocspx_gridding_correction(const rocspx_gridding_desc *gridding,
                                                    int64_t axis, int64_t count,
                                                    double *corrections);

#endif
