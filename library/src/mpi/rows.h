/* CSR on the host, where set-up takes a rank's rows apart. */
#pragma once

#include <rocspx/matrix.h>

#include "mpi/host_arena.h"

/* Its base is 0. */
typedef struct host_rows {
  rocspx_type value_type;
  int64_t rows;
  int64_t cols;
  int64_t *offsets;
  int64_t *columns;
  char *values;
} host_rows;

/* A validated copy of the caller's CSR, wherever that lives. */
rocspx_status fetch_rows(rocspx_context *context, const rocspx_matrix_desc *given,
                         host_arena *memory, host_rows *rows);

/* Makes a matrix with the narrowest indices that fit. It overwrites the rows' indices. */
rocspx_status upload_rows(rocspx_context *context, host_rows *rows, rocspx_matrix **matrix);

typedef struct index_list {
  int64_t count;
  int64_t *indices;
} index_list;

/* The pattern whose product picks these elements from a vector of that length. */
rocspx_status upload_selection(rocspx_context *context, index_list picks, int64_t length,
                               rocspx_matrix **matrix);

rocspx_status copy_indices(host_arena *memory, index_list source, index_list *copy);

/* Lists the indices below length that an ascending list lacks. */
rocspx_status complement(host_arena *memory, index_list ascending, int64_t length,
                         index_list *others);

/* Lists the distinct indices in ascending order, and replaces each by its place in that list. */
rocspx_status renumber(host_arena *memory, index_list all, index_list *distinct);

typedef struct split_rows {
  host_rows local;     /* the entries in the rank's own columns, counted from the first of those */
  host_rows remote;    /* the others: a row for each of boundary, and a column for each of ghosts */
  index_list boundary; /* the rows that have such entries */
  index_list ghosts;   /* their columns in the whole matrix */
  index_list remote_positions; /* of the remote part's entries among those of the rows */
} split_rows;

rocspx_status split_by_column(const host_rows *rows, int64_t first_col, int64_t own_cols,
                              host_arena *memory, split_rows *split);
