/* The kernels that build the panel layout from valid CSR, and multiply by it. */
#pragma once

#include "spmv/tiles/launch.h"

/* Panels: tiles so large that a multiprocessor takes one at a time. Their entries are in order of
 * column, so that x is read nearly in sequence, and each adds to an accumulator in shared memory. A
 * long row has several accumulators.
 *
 * A cell is a panel's entries within a band of 2^16 columns, padded to whole groups. An entry's
 * code is its accumulator in the upper half and its column within the band in the lower. */

enum {
  PANEL_THREADS = 1024,
  PANEL_BAND_BITS = 16,
  PANEL_GROUP_LANES = 32,
  PANEL_LANE_ITEMS = 4, /* so that a lane's codes are one 16-byte load */
  PANEL_GROUP_ENTRIES = PANEL_GROUP_LANES * PANEL_LANE_ITEMS,
  PANEL_PADDING = 0xffff,
  /* The copies that a panel stores if all of its values are the same. They keep the next aligned.
   */
  PANEL_SINGLE_VALUE_COPIES = 32
};

/* The way back to CSR's order, for many vectors, whose sums the accumulators have no room for. A
 * layout that goes without it has no tiles. */
typedef struct panel_rows {
  csr_tiles tiles;
  uint32_t *ends;        /* one a row: the count of entries up to its end */
  uint32_t *places;      /* one an entry: its group, and where in that its value is */
  int64_t *group_values; /* one a group: its first value, complemented if that serves them all */
} panel_rows;

typedef struct panel_layout {
  csr_tiles panels;
  int accumulators; /* the most in a panel */
  int64_t bands;
  int64_t *cell_groups;  /* one a cell and one more: its first group */
  int64_t *first_values; /* one a panel and one more */
  int32_t *group_bands;  /* one a group */
  uint32_t *codes;
  uint16_t *accumulator_ends; /* one a row */
  panel_rows by_rows;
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

/* Fills keys, entries, places and accumulator_ends. */
EXTERN_C device_error launch_panel_keys(void *stream, const panel_build_args *args);

/* From sorted keys, fills cell_entries, and puts each cell's count of groups in cell_groups. */
EXTERN_C device_error launch_measure_cells(void *stream, const panel_build_args *args);

typedef struct single_value_args {
  rocspx_matrix_desc matrix;
  csr_tiles panels;
  int64_t *is_single; /* one a panel: 1 if it has entries and all are of one value, else 0 */
} single_value_args;

/* A matrix with null values has no such panel. */
EXTERN_C device_error launch_find_single_values(void *stream, const single_value_args *args);

/* Replaces each panel's is_single, in first_values, with the count of values that it stores. */
EXTERN_C device_error launch_count_panel_values(void *stream, const panel_build_args *args);

/* Fills by_rows.ends and by_rows.group_values. */
EXTERN_C device_error launch_index_by_rows(void *stream, const panel_build_args *args);

/* Fills group_bands, codes, sources and by_rows.places. */
EXTERN_C device_error launch_fill_panels(void *stream, const panel_build_args *args);

typedef struct panel_product_args {
  panel_layout layout;
  rocspx_type value_type;
  const void *values;
  spmv_operands operands;
} panel_product_args;

EXTERN_C device_error launch_multiply_panels(void *stream, const panel_product_args *args);
