/* A rank's part of a distributed matrix.
 *
 * Its ghosts are the elements of x that its rows need and other ranks own. With X for their
 * exchange, the whole matrix is, rank by rank,
 *
 *   diagonal_block + rows.selection^T * rows.coupling * X * cols.coupling^T * cols.selection
 *
 * The transpose has the same form with the two sides swapped, so one code serves both. */
#pragma once

#include "mpi/ranks.h"
#include "mpi/rows.h"

/* The ranks that one side exchanges with, and each one's run of that side's halo. */
typedef struct neighbours {
  int count;
  int *ranks;
  int *lengths;
  int *starts;
  int64_t halo_length;
} neighbours;

typedef struct halo_side {
  /* Picks the rank's rows that have ghosts, or its columns that are other ranks' ghosts. */
  rocspx_matrix *selection;
  /* A row for each of those, and a column for each element of the halo. For the rows it holds the
   * matrix's entries. For the columns it has a one for each rank that reads the column. */
  rocspx_matrix *coupling;
  neighbours neighbours;
} halo_side;

/* The plans that pick each part's values from those of the rank's rows. The first new values make
 * them, so that a matrix that never changes does not pay for them. */
typedef struct value_gathers {
  rocspx_plan *local;
  rocspx_plan *remote;
} value_gathers;

struct rocspx_mpi_matrix {
  rocspx_context *context; /* kept alive by the matrices */
  ranks all;
  rocspx_mpi_matrix_info info;
  halo_side rows;
  halo_side cols;
  int64_t own_nnz;
  index_list remote_positions; /* of the entries of rows.coupling among the rank's own */
  value_gathers gathers;
  host_arena memory;
};

/* Room for that many neighbours, and none yet. */
rocspx_status allocate_neighbours(host_arena *memory, int most, neighbours *list);

void release_gathers(value_gathers *gathers);
