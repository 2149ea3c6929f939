#include "mpi/rows.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/types.h"

static rocspx_status allocate_rows(host_arena *memory, int64_t nnz, host_rows *rows) {
  TRY(host_allocate(memory, rows->rows + 1, sizeof *rows->offsets, &rows->offsets));
  TRY(host_allocate(memory, nnz, sizeof *rows->columns, &rows->columns));
  return host_allocate(memory, nnz, rocspx_type_size(rows->value_type), &rows->values);
}

static rocspx_status download_indices(rocspx_context *context, const void *source, rocspx_type type,
                                      int64_t base, index_list wide) {
  HOST_SCRATCH(scratch);
  void *given = NULL;
  TRY(host_allocate(&scratch, wide.count, rocspx_type_size(type), &given));
  TRY(rocspx_copy(context, given, source, wide.count * rocspx_type_size(type)));
  for (int64_t place = 0; place < wide.count; place++)
    wide.indices[place] = load_index(given, type, place) - base;
  return ROCSPX_OK;
}

static rocspx_status download_rows(rocspx_context *context, const rocspx_matrix *matrix,
                                   host_arena *memory, host_rows *rows) {
  rocspx_matrix_desc csr = {.struct_size = sizeof csr};
  TRY(rocspx_matrix_describe(matrix, &csr));
  REQUIRE(csr.format == ROCSPX_CSR, ROCSPX_NOT_SUPPORTED,
          "own_rows is not CSR; rocspx_matrix_convert can make it so");
  REQUIRE_ARGUMENT(type_is_floating(csr.value_type),
                   "own_rows->value_type is %d; use ROCSPX_F32, F64, C32 or C64",
                   (int)csr.value_type);
  *rows = (host_rows){.value_type = csr.value_type, .rows = csr.rows, .cols = csr.cols};
  TRY(allocate_rows(memory, csr.nnz, rows));
  if (csr.nnz == 0)
    return ROCSPX_OK;
  TRY(download_indices(context, csr.offsets, csr.offset_type, csr.base,
                       (index_list){csr.rows + 1, rows->offsets}));
  TRY(download_indices(context, csr.columns, csr.index_type, csr.base,
                       (index_list){csr.nnz, rows->columns}));
  return rocspx_copy(context, rows->values, csr.values, csr.nnz * rocspx_type_size(csr.value_type));
}

/* The way through the device validates, and takes arrays from either kind of memory. */
rocspx_status fetch_rows(rocspx_context *context, const rocspx_matrix_desc *given,
                         host_arena *memory, host_rows *rows) {
  rocspx_matrix *matrix = NULL;
  TRY(rocspx_matrix_upload(context, given, &matrix));
  const rocspx_status status = download_rows(context, matrix, memory, rows);
  rocspx_matrix_destroy(matrix);
  return status;
}

static void narrow_in_place(int64_t *indices, int64_t count, rocspx_type type) {
  for (int64_t place = 0; place < count && type == ROCSPX_I32; place++) {
    const int32_t narrow = (int32_t)indices[place];
    memcpy(element_address(indices, type, place), &narrow, sizeof narrow);
  }
}

rocspx_status upload_rows(rocspx_context *context, host_rows *rows, rocspx_matrix **matrix) {
  const int64_t nnz = rows->offsets[rows->rows];
  const int64_t extent = max_int64(rows->rows, rows->cols);
  const rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                                  .value_type = rows->value_type,
                                  .offset_type = position_type_for(max_int64(nnz, extent)),
                                  .index_type = position_type_for(extent),
                                  .rows = rows->rows,
                                  .cols = rows->cols,
                                  .nnz = nnz,
                                  .offsets = rows->offsets,
                                  .columns = rows->columns,
                                  .values =
                                      rows->value_type != ROCSPX_NO_TYPE ? rows->values : NULL};
  narrow_in_place(rows->offsets, rows->rows + 1, csr.offset_type);
  narrow_in_place(rows->columns, nnz, csr.index_type);
  return rocspx_matrix_upload(context, &csr, matrix);
}

rocspx_status upload_selection(rocspx_context *context, index_list picks, int64_t length,
                               rocspx_matrix **matrix) {
  HOST_SCRATCH(scratch);
  host_rows rows = {.value_type = ROCSPX_NO_TYPE, .rows = picks.count, .cols = length};
  TRY(allocate_rows(&scratch, picks.count, &rows));
  for (int64_t row = 0; row < picks.count; row++) {
    rows.offsets[row + 1] = row + 1;
    rows.columns[row] = picks.indices[row];
  }
  return upload_rows(context, &rows, matrix);
}

rocspx_status copy_indices(host_arena *memory, index_list source, index_list *copy) {
  TRY(host_allocate(memory, source.count, sizeof(int64_t), &copy->indices));
  memcpy(copy->indices, source.indices, (size_t)source.count * sizeof(int64_t));
  copy->count = source.count;
  return ROCSPX_OK;
}

rocspx_status complement(host_arena *memory, index_list ascending, int64_t length,
                         index_list *others) {
  *others = (index_list){0};
  TRY(host_allocate(memory, length - ascending.count, sizeof(int64_t), &others->indices));
  for (int64_t index = 0, next = 0; index < length; index++)
    if (next < ascending.count && ascending.indices[next] == index)
      next++;
    else
      others->indices[others->count++] = index;
  return ROCSPX_OK;
}

static int compare_indices(const void *first, const void *second) {
  const int64_t a = *(const int64_t *)first;
  const int64_t b = *(const int64_t *)second;
  return (a > b) - (a < b);
}

rocspx_status renumber(host_arena *memory, index_list all, index_list *distinct) {
  TRY(copy_indices(memory, all, distinct));
  int64_t *sorted = distinct->indices;
  qsort(sorted, (size_t)all.count, sizeof *sorted, compare_indices);
  int64_t count = 0;
  for (int64_t place = 0; place < all.count; place++)
    if (count == 0 || sorted[place] != sorted[count - 1])
      sorted[count++] = sorted[place];
  for (int64_t *index = all.indices; index < all.indices + all.count; index++)
    *index =
        (int64_t *)bsearch(index, sorted, (size_t)count, sizeof *sorted, compare_indices) - sorted;
  distinct->count = count;
  return ROCSPX_OK;
}

/* The part's last row is open: its end is the count of entries so far. */
static void append_entry(host_rows *part, int64_t column, const host_rows *source, int64_t entry) {
  const int64_t size = rocspx_type_size(source->value_type);
  const int64_t place = part->offsets[part->rows]++;
  part->columns[place] = column;
  memcpy(part->values + place * size, source->values + entry * size, (size_t)size);
}

static void open_row(host_rows *part) {
  part->offsets[part->rows + 1] = part->offsets[part->rows];
  part->rows++;
}

static void split_row(const host_rows *rows, int64_t row, int64_t first_col, split_rows *split) {
  index_list *boundary = &split->boundary;
  bool is_boundary = false;
  open_row(&split->local);
  for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
    const int64_t column = rows->columns[entry];
    if (column >= first_col && column - first_col < split->local.cols) {
      append_entry(&split->local, column - first_col, rows, entry);
      continue;
    }
    if (!is_boundary) {
      is_boundary = true;
      boundary->indices[boundary->count++] = row;
      open_row(&split->remote);
    }
    append_entry(&split->remote, column, rows, entry);
    split->remote_positions.indices[split->remote_positions.count++] = entry;
  }
}

rocspx_status split_by_column(const host_rows *rows, int64_t first_col, int64_t own_cols,
                              host_arena *memory, split_rows *split) {
  /* Either part may get all the entries. Pages that it does not touch cost nothing. */
  const int64_t nnz = rows->offsets[rows->rows];
  const host_rows shape = {.value_type = rows->value_type, .rows = rows->rows, .cols = own_cols};
  *split = (split_rows){.local = shape, .remote = shape};
  TRY(allocate_rows(memory, nnz, &split->local));
  TRY(allocate_rows(memory, nnz, &split->remote));
  TRY(host_allocate(memory, rows->rows, sizeof(int64_t), &split->boundary.indices));
  TRY(host_allocate(memory, nnz, sizeof(int64_t), &split->remote_positions.indices));
  split->local.rows = split->remote.rows = 0;
  for (int64_t row = 0; row < rows->rows; row++)
    split_row(rows, row, first_col, split);

  host_rows *remote = &split->remote;
  TRY(renumber(memory, (index_list){remote->offsets[remote->rows], remote->columns},
               &split->ghosts));
  remote->cols = split->ghosts.count;
  return ROCSPX_OK;
}
