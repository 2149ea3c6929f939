/* Making a distributed matrix. Steps that a rank takes alone alternate with collective ones, and
 * the ranks agree before each of those. */
#include "mpi/matrix.h"

#include <limits.h>
#include <stdlib.h>

#include <rocspx/convert.h>

#include "core/versioned.h"

typedef struct extent {
  int64_t rows;
  int64_t cols;
} extent;

/* What set-up holds for a while. The neighbours here are all the ranks, in order. */
typedef struct set_up {
  host_arena *scratch;
  host_rows own_rows;
  extent own;
  extent *extents; /* of each rank */
  index_list ghosts;
  neighbours owners;
  index_list requested; /* by other ranks, as their ghosts */
  neighbours readers;
} set_up;

rocspx_status allocate_neighbours(host_arena *memory, int most, neighbours *list) {
  *list = (neighbours){0};
  TRY(host_allocate(memory, most, sizeof(int), &list->ranks));
  TRY(host_allocate(memory, most, sizeof(int), &list->lengths));
  return host_allocate(memory, most, sizeof(int), &list->starts);
}

static rocspx_status read_arguments(rocspx_mpi_matrix *matrix, const rocspx_matrix_desc *own_rows,
                                    int64_t own_cols, set_up *work) {
  rocspx_context *context = matrix->context;
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(own_rows);
  REQUIRE_SIZE(own_cols);
  TRY(fetch_rows(context, own_rows, work->scratch, &work->own_rows));
  work->own = (extent){work->own_rows.rows, own_cols};
  TRY(host_allocate(work->scratch, matrix->all.count, sizeof(extent), &work->extents));
  TRY(allocate_neighbours(work->scratch, matrix->all.count, &work->owners));
  return allocate_neighbours(work->scratch, matrix->all.count, &work->readers);
}

/* Collective. All ranks get the same status. */
static rocspx_status find_extents(rocspx_mpi_matrix *matrix, set_up *work) {
  const ranks *all = &matrix->all;
  const int64_t cols = work->own_rows.cols;
  const setting settings[] = {{"own_rows->value_type", work->own_rows.value_type},
                              {"own_rows->cols", (double)cols}};
  TRY(require_same(all, settings, sizeof settings / sizeof *settings));
  TRY_MPI(
      MPI_Allgather(&work->own, 2, MPI_INT64_T, work->extents, 2, MPI_INT64_T, all->communicator));
  rocspx_mpi_matrix_info *info = &matrix->info;
  for (int rank = 0; rank < all->count; rank++) {
    if (rank == all->own) {
      info->first_row = info->rows;
      info->first_col = info->cols;
    }
    REQUIRE_ARGUMENT(work->extents[rank].cols <= cols - info->cols,
                     "own_cols of ranks 0 to %d add up to more than the %" PRId64 " columns", rank,
                     cols);
    info->rows += work->extents[rank].rows;
    info->cols += work->extents[rank].cols;
  }
  REQUIRE_ARGUMENT(info->cols == cols,
                   "own_cols add up to %" PRId64 ", but there are %" PRId64 " columns", info->cols,
                   cols);
  return ROCSPX_OK;
}

static rocspx_status require_countable(int64_t halo_length) {
  REQUIRE(halo_length <= INT_MAX, ROCSPX_TOO_LARGE,
          "the halo has %" PRId64 " elements, and MPI counts up to %d", halo_length, INT_MAX);
  return ROCSPX_OK;
}

/* Finds each rank's displacement in the halo, and keeps the ranks whose part is not empty. */
static rocspx_status list_neighbours(rocspx_mpi_matrix *matrix, neighbours *everyone,
                                     neighbours *kept) {
  int count = 0;
  for (int rank = 0; rank < matrix->all.count; rank++) {
    everyone->starts[rank] = (int)everyone->halo_length;
    everyone->halo_length += everyone->lengths[rank];
    TRY(require_countable(everyone->halo_length));
    count += everyone->lengths[rank] > 0;
  }
  TRY(allocate_neighbours(&matrix->memory, count, kept));
  kept->halo_length = everyone->halo_length;
  for (int rank = 0; rank < matrix->all.count; rank++)
    if (everyone->lengths[rank] > 0) {
      kept->ranks[kept->count] = rank;
      kept->lengths[kept->count] = everyone->lengths[rank];
      kept->starts[kept->count++] = everyone->starts[rank];
    }
  return ROCSPX_OK;
}

/* The ghosts are sorted, so those of one owner are contiguous. Each is replaced by its local index
 * on that owner. */
static rocspx_status find_owners(rocspx_mpi_matrix *matrix, set_up *work) {
  TRY(require_countable(work->ghosts.count));
  int owner = 0;
  int64_t first_col = 0;
  for (int64_t place = 0; place < work->ghosts.count; place++) {
    while (work->ghosts.indices[place] - first_col >= work->extents[owner].cols)
      first_col += work->extents[owner++].cols;
    work->ghosts.indices[place] -= first_col;
    work->owners.lengths[owner]++;
  }
  return list_neighbours(matrix, &work->owners, &matrix->rows.neighbours);
}

static rocspx_status make_row_side(rocspx_mpi_matrix *matrix, set_up *work) {
  rocspx_context *context = matrix->context;
  split_rows split;
  TRY(split_by_column(&work->own_rows, matrix->info.first_col, work->own.cols, work->scratch,
                      &split));
  TRY(upload_rows(context, &split.local, &matrix->info.diagonal_block));
  TRY(upload_rows(context, &split.remote, &matrix->rows.coupling));
  TRY(upload_selection(context, split.boundary, work->own.rows, &matrix->rows.selection));
  TRY(copy_indices(&matrix->memory, split.remote_positions, &matrix->remote_positions));
  matrix->own_nnz = work->own_rows.offsets[work->own.rows];
  work->ghosts = split.ghosts;
  return find_owners(matrix, work);
}

static rocspx_status make_room_for_requests(rocspx_mpi_matrix *matrix, set_up *work) {
  TRY(list_neighbours(matrix, &work->readers, &matrix->cols.neighbours));
  work->requested.count = work->readers.halo_length;
  return host_allocate(work->scratch, work->requested.count, sizeof(int64_t),
                       &work->requested.indices);
}

/* Collective. Each rank tells the owners of its ghosts which they are. */
static rocspx_status exchange_requests(rocspx_mpi_matrix *matrix, set_up *work) {
  MPI_Comm communicator = matrix->all.communicator;
  const neighbours *owners = &work->owners;
  const neighbours *readers = &work->readers;
  TRY_MPI(MPI_Alltoall(owners->lengths, 1, MPI_INT, readers->lengths, 1, MPI_INT, communicator));
  TRY(agree(&matrix->all, make_room_for_requests(matrix, work)));
  TRY_MPI(MPI_Alltoallv(work->ghosts.indices, owners->lengths, owners->starts, MPI_INT64_T,
                        work->requested.indices, readers->lengths, readers->starts, MPI_INT64_T,
                        communicator));
  return ROCSPX_OK;
}

static rocspx_status make_column_side(rocspx_mpi_matrix *matrix, set_up *work) {
  rocspx_context *context = matrix->context;
  index_list shared;
  TRY(renumber(work->scratch, work->requested, &shared));
  TRY(upload_selection(context, shared, work->own.cols, &matrix->cols.selection));
  rocspx_matrix *copies = NULL;
  TRY(upload_selection(context, work->requested, shared.count, &copies));
  const rocspx_status status =
      rocspx_matrix_transpose(copies, ROCSPX_TRANSPOSE, &matrix->cols.coupling);
  rocspx_matrix_destroy(copies);
  return status;
}

static rocspx_status assemble(rocspx_mpi_matrix *matrix, const rocspx_matrix_desc *own_rows,
                              int64_t own_cols) {
  HOST_SCRATCH(scratch);
  set_up work = {.scratch = &scratch};
  const ranks *all = &matrix->all;
  TRY(agree(all, read_arguments(matrix, own_rows, own_cols, &work)));
  TRY(find_extents(matrix, &work));
  TRY(agree(all, make_row_side(matrix, &work)));
  TRY(exchange_requests(matrix, &work));
  return agree(all, make_column_side(matrix, &work));
}

static rocspx_status allocate_matrix(rocspx_mpi_matrix *const *matrix,
                                     rocspx_mpi_matrix **created) {
  REQUIRE_POINTER(matrix);
  *created = calloc(1, sizeof **created);
  REQUIRE_ALLOCATED(*created, sizeof **created);
  return ROCSPX_OK;
}

rocspx_status rocspx_mpi_matrix_create(rocspx_context *context, MPI_Comm communicator,
                                       const rocspx_matrix_desc *own_rows, int64_t own_cols,
                                       rocspx_mpi_matrix **matrix) {
  MPI_API_CALL();
  ranks all;
  TRY(find_ranks(communicator, &all));
  rocspx_mpi_matrix *created = NULL;
  rocspx_status status = agree(&all, allocate_matrix(matrix, &created));
  if (status == ROCSPX_OK) {
    *created = (rocspx_mpi_matrix){.context = context, .all = all};
    status = assemble(created, own_rows, own_cols);
  }
  if (status == ROCSPX_OK)
    *matrix = created;
  else
    rocspx_mpi_matrix_destroy(created);
  return status;
}

rocspx_status rocspx_mpi_matrix_describe(const rocspx_mpi_matrix *matrix,
                                         rocspx_mpi_matrix_info *info) {
  MPI_API_CALL();
  REQUIRE_POINTER(matrix);
  TRY(check_versioned(info, "info"));
  write_versioned(info, &matrix->info, sizeof matrix->info);
  return ROCSPX_OK;
}

void release_gathers(value_gathers *gathers) {
  rocspx_plan_destroy(gathers->local);
  rocspx_plan_destroy(gathers->remote);
  *gathers = (value_gathers){0};
}

void rocspx_mpi_matrix_destroy(rocspx_mpi_matrix *matrix) {
  if (matrix == NULL)
    return;
  rocspx_matrix_destroy(matrix->info.diagonal_block);
  rocspx_matrix_destroy(matrix->rows.selection);
  rocspx_matrix_destroy(matrix->rows.coupling);
  rocspx_matrix_destroy(matrix->cols.selection);
  rocspx_matrix_destroy(matrix->cols.coupling);
  release_gathers(&matrix->gathers);
  host_release(&matrix->memory);
  free(matrix);
}
