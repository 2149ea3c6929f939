/* The kernels that cut CSR into tiles and multiply by them, in place or packed. */
#pragma once

#include "spmv/launch.h"

/* Tiles are a merge-path decomposition (Merrill and Garland, "Merge-based Parallel Sparse
 * Matrix-Vector Multiplication", SC 2016).
 *
 * The path takes one step for each entry of CSR, and row_steps more at the end of each row. A tile
 * is a fixed number of those steps, so tiles are equal work whatever the rows' lengths. Where a
 * tile would end no more than slack steps into a row, it ends before that row. Otherwise the row is
 * cut: its tiles leave their parts of the sum as carries, and a second kernel finishes it. */

enum {
  TILE_THREADS = 128,
  /* A tile's loads start at a multiple of this many entries, so that each warp's stay within whole
   * cache lines. */
  TILE_ALIGNMENT = 32,
  TILE_ORDER_KEYS = 1 << 16
};

/* The most entries in a tile: as many loads as a thread's registers can have in flight. */
#define TILE_CAPACITY(vector_bytes)                                                                \
  (TILE_THREADS * ((vector_bytes) == 4 ? 16 : (vector_bytes) == 8 ? 12 : 6))

typedef struct __attribute__((aligned(16))) csr_tile {
  int64_t first_row;
  int64_t first_entry;
  int32_t rows; /* that end in this tile */
  int32_t entries;
  int32_t number;     /* in the matrix's order */
  int32_t carried_in; /* the earlier tiles that carry into the first row, if that ends here */
} csr_tile;

typedef struct csr_tiles {
  int64_t count;
  csr_tile *tiles;     /* in the order in which they are run */
  void *carries;       /* two sums for each tile and vector; null if no row is cut */
  int32_t capacity;    /* the most steps in a tile */
  int32_t longest_row; /* or the capacity, if that is less */
  int32_t carried_vectors;
  bool compensated;
} csr_tiles;

typedef struct find_tiles_args {
  rocspx_matrix_desc matrix;
  int64_t steps;
  int64_t row_steps;
  int64_t slack;
  int64_t skipped;      /* after each tile that is found; for a sample */
  const int32_t *order; /* the tiles' numbers, or null for the matrix's order */
  csr_tiles tiles;
} find_tiles_args;

EXTERN_C device_error launch_find_tiles(void *stream, const find_tiles_args *args);

typedef struct tile_keys_args {
  rocspx_matrix_desc matrix;
  csr_tiles tiles;
  int32_t *keys; /* below TILE_ORDER_KEYS */
  int32_t *numbers;
} tile_keys_args;

/* Keys that put a tile of a long row beside the other tiles that read the same part of x. */
EXTERN_C device_error launch_tile_keys(void *stream, const tile_keys_args *args);

/* Columns in 16 bits. A page is an aligned run of columns, and each tile lists the pages that it
 * touches. A code is a place in that list, then a column within the page. */
enum { PAGE_BITS = 5 };

typedef struct paged_pattern {
  /* A thread's codes for two items in one word. Null to read the matrix's own pattern. */
  uint32_t *code_pairs;
  int tile_pairs;       /* that each tile has room for: half of TILE_CAPACITY */
  uint16_t *row_ends;   /* one a row, from the aligned start of the tile that ends it */
  int64_t *page_starts; /* one a tile and one more: where its list begins */
  int32_t *pages;       /* each page's first column */
} paged_pattern;

typedef struct tile_product_args {
  rocspx_matrix_desc matrix; /* CSR */
  bool has_one_value;        /* and then only a tile's worth of copies of it */
  paged_pattern paged;
  csr_tiles tiles;
  bool conjugate; /* for scattering */
  spmv_operands operands;
} tile_product_args;

/* The product but for the cut rows, for one vector and plain sums. */
EXTERN_C device_error launch_multiply_tiles(void *stream, const tile_product_args *args);

/* The same for a few vectors, and for either kind of sum. */
EXTERN_C device_error launch_multiply_tiles_multivector(void *stream,
                                                        const tile_product_args *args);

typedef struct carries_args {
  csr_tiles tiles;
  spmv_operands operands;
} carries_args;

EXTERN_C device_error launch_finish_cut_rows(void *stream, const carries_args *args);

/* y += alpha * A^T x or alpha * A^H x */
EXTERN_C device_error launch_scatter_tiles(void *stream, const tile_product_args *args);

typedef struct page_build_args {
  rocspx_matrix_desc matrix;
  csr_tiles tiles;
  paged_pattern paged;
} page_build_args;

/* With null code_pairs, puts each tile's count of pages in page_starts. Otherwise fills the rest.
 */
EXTERN_C device_error launch_list_pages(void *stream, const page_build_args *args);

/* Checked operands. */
typedef struct sddmm_args {
  rocspx_matrix_desc matrix; /* CSR; only its pattern is read */
  csr_tiles tiles;
  int parts; /* the blocks that share a tile */
  bool conjugate;
  rocspx_scalar alpha;
  rocspx_dense u;
  rocspx_dense v;
  rocspx_scalar beta;
  rocspx_dense values;
} sddmm_args;

EXTERN_C device_error launch_sddmm(void *stream, const sddmm_args *args);
