#include "common/generators/patterns.h"

#include <stdlib.h>
#include <string.h>

#include "common/fatal.h"
#include "common/parallel.h"

/* A row costs tens of elements' work. */
enum { WORK_PER_ROW = 32 };

static int64_t *row_columns(const rocspx_matrix_desc *pattern, int64_t row) {
  return (int64_t *)pattern->columns + row_begin(pattern, row);
}

rocspx_matrix_desc pattern_with_lengths(int64_t rows, int64_t cols, const int64_t *lengths) {
  int64_t nnz = 0;
  for (int64_t row = 0; row < rows; row++)
    nnz += lengths[row];
  const rocspx_matrix_desc pattern = host_matrix_allocate(
      rows, cols, nnz, (matrix_types){ROCSPX_NO_TYPE, ROCSPX_I64, ROCSPX_I64, 0});
  int64_t *offsets = (int64_t *)pattern.offsets;
  for (int64_t row = 0; row < rows; row++)
    offsets[row + 1] = offsets[row] + lengths[row];
  return pattern;
}

static int compare_columns(const void *first, const void *second) {
  const int64_t a = *(const int64_t *)first;
  const int64_t b = *(const int64_t *)second;
  return (a > b) - (a < b);
}

/* Returns how many columns remain. */
static int64_t sort_unique(int64_t *columns, int64_t count) {
  int64_t ascending = 1;
  while (ascending < count && columns[ascending - 1] < columns[ascending])
    ascending++;
  if (ascending >= count)
    return count;
  qsort(columns, (size_t)count, sizeof *columns, compare_columns);
  int64_t kept = 1;
  for (int64_t position = 1; position < count; position++)
    if (columns[position] != columns[kept - 1])
      columns[kept++] = columns[position];
  return kept;
}

rocspx_matrix_desc pattern_tidy(rocspx_matrix_desc *draft) {
  int64_t *lengths = allocate(draft->rows, sizeof *lengths);
  PARALLEL_FOR(draft->nnz)
  for (int64_t row = 0; row < draft->rows; row++)
    lengths[row] =
        sort_unique(row_columns(draft, row), row_end(draft, row) - row_begin(draft, row));

  const rocspx_matrix_desc pattern = pattern_with_lengths(draft->rows, draft->cols, lengths);
  PARALLEL_FOR(draft->nnz)
  for (int64_t row = 0; row < draft->rows; row++)
    memcpy(row_columns(&pattern, row), row_columns(draft, row),
           (size_t)lengths[row] * sizeof(int64_t));
  free(lengths);
  rocspx_mtx_release(draft);
  return pattern;
}

rocspx_matrix_desc pattern_from_rows(int64_t rows, int64_t cols, row_function *function,
                                     const void *parameters) {
  /* Counting the rows of a matrix that cannot fit would take minutes. It is made twice over. */
  row_sink typical = {NULL, 0};
  if (rows > 0)
    function(parameters, rows / 2 + rows / 7, &typical);
  require_host_room(2 * (double)rows * (double)(1 + (typical.count < 8 ? typical.count : 8)) *
                    sizeof(int64_t));
  int64_t *lengths = allocate(rows, sizeof *lengths);
  PARALLEL_FOR(rows * WORK_PER_ROW)
  for (int64_t row = 0; row < rows; row++) {
    row_sink counter = {NULL, 0};
    function(parameters, row, &counter);
    lengths[row] = counter.count;
  }
  rocspx_matrix_desc draft = pattern_with_lengths(rows, cols, lengths);
  free(lengths);
  PARALLEL_FOR(draft.nnz)
  for (int64_t row = 0; row < rows; row++)
    function(parameters, row, &(row_sink){row_columns(&draft, row), 0});
  return pattern_tidy(&draft);
}
