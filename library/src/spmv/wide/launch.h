/* The product of wide operands (SpMM), for any layout.
 *
 * A block decodes one tile into shared memory as plain CSR, so the matrix is read once and all
 * layouts share the rest of the kernel. A group of threads then takes each row, with its threads
 * across a slab of the vectors. Where those are interleaved, an entry's part of x is one coalesced
 * load. Neighbouring groups take neighbouring rows in step, so the L1 cache serves the columns that
 * those rows share.
 *
 * A row of more than two pieces would keep the other groups waiting. It is cut at the tile's
 * multiples of a piece, and the partial sums meet in shared memory. A task is what one group sums
 * at a time: a whole row, the head of a cut row, or one of its later pieces. Here only c is cut:
 *
 *   pieces   |    0    |    1    |    2    |    3    |    4    |
 *   rows     | a  |  b  |  c                              | d  |
 *   tasks    | a  |  b  |  c: head         |    3    | 4  | d  |
 */
#pragma once

#include "spmv/diagonals/launch.h"
#include "spmv/dictionary/launch.h"
#include "spmv/panels/launch.h"
#include "spmv/stencil/launch.h"
#include "spmv/tiles/launch.h"

enum {
  WIDE_MOST_THREADS = 512,
  WIDE_THREAD_BYTES = 16,      /* what a thread takes of an aligned row of x */
  WIDE_ROW_LANES = 32,         /* that share a long row of floats which is not aligned */
  WIDE_UNALIGNED_VECTORS = 160 /* the most in a slab of those */
};

/* The vectors that a thread takes where one load cannot fetch them: as many as its registers hold
 * for a batch of entries. */
#define WIDE_SPREAD_VECTORS(vector_bytes) ((vector_bytes) == 4 ? 3 : (vector_bytes) == 8 ? 2 : 1)

typedef enum row_format {
  ROWS_OF_CSR,
  ROWS_OF_PAGES,
  ROWS_OF_DICTIONARY,
  ROWS_OF_PANELS,
  /* These have the same number of slots in each row, and a tile is a fixed number of rows. */
  ROWS_OF_ELL,
  ROWS_OF_DIA,
  ROWS_OF_STENCIL,
  ROWS_OF_DIAGONALS
} row_format;

typedef struct row_layout {
  row_format format;
  union {
    rocspx_matrix_desc matrix; /* CSR; or ELL or DIA, with 32-bit indices */
    paged_pattern paged;
    dictionary_layout dictionary;
    panel_layout panels;
    stencil_layout stencil;
    diagonal_layout diagonals;
  };
  int64_t rows;
  rocspx_type value_type;
  const void *values;
  bool has_one_value;
  bool transposed; /* DIA only */
  bool conjugate;  /* for transposed DIA, and for scattering */
  csr_tiles tiles; /* with slots, only their count, capacity and longest row */
} row_layout;

typedef struct wide_shape {
  int threads;
  int slabs;
  int slab_vectors;
  int log2_piece;
  int partial_bytes; /* for the sums of all pieces; 0 if no row is long enough to be cut */
  int shared_bytes;  /* those, and the tile */
} wide_shape;

typedef struct wide_args {
  row_layout layout;
  wide_shape shape;
  spmv_operands operands;
} wide_args;

/* The product but for the rows that tiles cut. */
EXTERN_C device_error launch_multiply_wide(void *stream, const wide_args *args);

/* y += alpha * A^T x or alpha * A^H x, for CSR or ELL. */
EXTERN_C device_error launch_scatter_wide(void *stream, const wide_args *args);
