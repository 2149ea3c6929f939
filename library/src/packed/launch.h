/* The kernels that build packed layouts and multiply by them. Each builder takes valid CSR. */
#pragma once

#include "spmv/launch.h"

typedef struct compose_sources_args {
  int64_t count;
  index_array sources; /* entries of op(A), or -1; with null data, 0, 1, 2 and so on */
  index_array origins; /* for each entry of op(A), its place in A's values */
  index_array result;  /* may be sources */
} compose_sources_args;

EXTERN_C device_error launch_compose_sources(void *stream, const compose_sources_args *args);

/* Stencils: each row follows one of a few shapes, which list its columns relative to the row. A row
 * then needs one byte of index in all. Values lie in slices: slot by slot for 32 rows at a time. */

enum { STENCIL_SHAPES = 256, STENCIL_TABLE_SIZE = 1024, STENCIL_SLICE_ROWS = 32 };

#define STENCIL_PADDING INT32_MIN

/* Starts zeroed. */
typedef struct stencil_census {
  uint32_t shapes; /* found so far; above STENCIL_SHAPES the search stops */
  uint32_t collisions;
  unsigned long long hashes[STENCIL_TABLE_SIZE];
  uint8_t shape_of_hash[STENCIL_TABLE_SIZE];
  int32_t first_rows[STENCIL_SHAPES]; /* a row of each shape */
} stencil_census;

typedef struct stencil_layout {
  int64_t rows;
  int64_t width;
  uint8_t *row_shapes;
  int32_t *offsets; /* width for each shape: column minus row, or STENCIL_PADDING */
} stencil_layout;

typedef struct stencil_build_args {
  rocspx_matrix_desc matrix;
  stencil_census *census;
  stencil_layout layout;
  index_array sources;
} stencil_build_args;

EXTERN_C device_error launch_count_shapes(void *stream, const stencil_build_args *args);

/* Fills the layout and the sources, and counts the rows that differ from their shape. */
EXTERN_C device_error launch_fill_stencil(void *stream, const stencil_build_args *args);

typedef struct stencil_product_args {
  stencil_layout layout;
  rocspx_type value_type;
  const void *values;
  spmv_operands operands;
} stencil_product_args;

EXTERN_C device_error launch_multiply_stencil(void *stream, const stencil_product_args *args);

/* Pages: see paged_pattern. */

typedef struct page_build_args {
  rocspx_matrix_desc matrix;
  csr_tiles tiles;
  int capacity;
  paged_pattern paged;
} page_build_args;

/* With null code_pairs, puts each tile's count of pages in page_starts. Otherwise fills the rest.
 */
EXTERN_C device_error launch_list_pages(void *stream, const page_build_args *args);

/* Panels: tiles so large that a multiprocessor takes one at a time. Their entries are in order of
 * column, so that x is read nearly in sequence, and each adds to a slot in shared memory. A long
 * row has several slots.
 *
 * A cell is a panel's entries within a band of 2^16 columns, padded to whole groups. An entry's
 * code is its slot in the upper half and its column within the band in the lower. */

enum {
  PANEL_THREADS = 1024,
  PANEL_BAND_BITS = 16,
  PANEL_GROUP_LANES = 32,
  PANEL_GROUP_TURNS = 4, /* so that a lane's codes are one 16-byte load */
  PANEL_GROUP_ENTRIES = PANEL_GROUP_LANES * PANEL_GROUP_TURNS,
  PANEL_NO_SLOT = 0xffff
};

typedef struct panel_layout {
  csr_tiles panels;
  int slots; /* the most in a panel */
  int64_t bands;
  int64_t *cell_groups; /* one a cell and one more: its first group */
  int32_t *group_bands; /* one a group */
  uint32_t *codes;
  uint16_t *slot_ends; /* one a row */
} panel_layout;

typedef struct panel_build_args {
  rocspx_matrix_desc matrix;
  panel_layout layout;
  int64_t groups;
  int key_column_bits; /* a key is a cell, then this many upper bits of the column in its band */
  uint32_t *keys;
  index_array entries;   /* sorted along with the keys */
  uint32_t *places;      /* in CSR order: the row in its panel, then the column in its band */
  int64_t *cell_entries; /* one a cell and one more: its first place in the sorted order */
  index_array sources;
} panel_build_args;

/* Fills keys, entries, places and slot_ends. */
EXTERN_C device_error launch_panel_keys(void *stream, const panel_build_args *args);

/* From sorted keys, fills cell_entries, and puts each cell's count of groups in cell_groups. */
EXTERN_C device_error launch_measure_cells(void *stream, const panel_build_args *args);

/* Fills group_bands, codes and sources. */
EXTERN_C device_error launch_fill_panels(void *stream, const panel_build_args *args);

typedef struct panel_product_args {
  panel_layout layout;
  rocspx_type value_type;
  const void *values;
  spmv_operands operands;
} panel_product_args;

EXTERN_C device_error launch_multiply_panels(void *stream, const panel_product_args *args);
