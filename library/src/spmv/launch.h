/* The kernels behind products. */
#pragma once

#include <rocspx/dense.h>
#include <rocspx/matrix.h>

#include "device/runtime.h"

/* Checked operands, none of them empty but x, which may have no rows. */
typedef struct spmv_operands {
  rocspx_scalar alpha;
  rocspx_dense x;
  rocspx_scalar beta;
  rocspx_dense y;
} spmv_operands;

/* y = beta * y, for one vector. */
EXTERN_C device_error launch_scale(void *stream, const spmv_operands *operands);

/* CSR in tiles.
 *
 * Walk the matrix in order, one step for each entry and one more at the end of each row. A tile is
 * a fixed number of those steps, so tiles are equal work whatever the rows' lengths. Where a tile
 * would end no more than slack entries into a row, it ends before that row. Otherwise the row is
 * cut, and the tile leaves its part of the sum as a carry. */

enum {
  CSR_TILE_THREADS = 256,
  /* A tile's loads start at a multiple of this many entries, so that each warp's stay within whole
   * cache lines. */
  CSR_TILE_ALIGNMENT = 32
};

/* The most steps in a tile: as many loads as a thread's registers can have in flight. */
#define CSR_TILE_CAPACITY(value_bytes) (CSR_TILE_THREADS * ((value_bytes) > 8 ? 4 : 8))

typedef struct csr_tile_start {
  int64_t row;
  int64_t entry;
} csr_tile_start;

typedef struct csr_tiles {
  int64_t count;
  int steps;
  int slack;
  csr_tile_start *starts; /* count + 1 */
  /* These two have one element a tile, and are null if no row is cut. */
  void *carries;
  int32_t *carry_counts; /* of the tiles before this one, how many carry into its first row */
} csr_tiles;

typedef struct csr_tiles_args {
  rocspx_matrix_desc matrix;
  csr_tiles tiles;
  spmv_operands operands; /* one vector each; finding the tiles does not use them */
} csr_tiles_args;

/* Fills starts and carry_counts. */
EXTERN_C device_error launch_find_csr_tiles(void *stream, const csr_tiles_args *args);

/* The product, but for the carries. */
EXTERN_C device_error launch_multiply_csr_tiles(void *stream, const csr_tiles_args *args);

EXTERN_C device_error launch_add_csr_carries(void *stream, const csr_tiles_args *args);
