#include "peers/sliced_ell.h"

#include <string.h>

#include "common/parallel.h"

static int64_t count_slices(const rocspx_matrix_desc *csr) {
  return (csr->rows + SLICE_ROWS - 1) / SLICE_ROWS;
}

static int64_t length_of(const rocspx_matrix_desc *csr, int64_t row) {
  return row < csr->rows ? row_end(csr, row) - row_begin(csr, row) : 0;
}

static int64_t slots_in_slice(const rocspx_matrix_desc *csr, int64_t slice) {
  int64_t width = 0;
  for (int64_t row = slice * SLICE_ROWS; row < (slice + 1) * SLICE_ROWS; row++)
    width = length_of(csr, row) > width ? length_of(csr, row) : width;
  return width * SLICE_ROWS;
}

int64_t count_sliced_slots(const rocspx_matrix_desc *csr) {
  int64_t slots = 0;
  for (int64_t slice = 0; slice < count_slices(csr); slice++)
    slots += slots_in_slice(csr, slice);
  return slots;
}

static void fill_slice(const rocspx_matrix_desc *csr, int64_t slice,
                       const rocspx_matrix_desc *sliced) {
  const int64_t size = rocspx_type_size(csr->value_type);
  const int64_t first = row_begin(sliced, slice);
  for (int64_t slot = first, end = row_end(sliced, slice); slot < end; slot++) {
    const int64_t row = slice * SLICE_ROWS + (slot - first) % SLICE_ROWS;
    const int64_t place = (slot - first) / SLICE_ROWS;
    int64_t column = -1;
    if (place < length_of(csr, row)) {
      const int64_t entry = row_begin(csr, row) + place;
      column = entry_column(csr, entry);
      memcpy((char *)sliced->values + slot * size, (const char *)csr->values + entry * size,
             (size_t)size);
    }
    set_index((void *)sliced->columns, sliced->index_type, slot, column);
  }
}

rocspx_matrix_desc slice_matrix(const rocspx_matrix_desc *csr) {
  const rocspx_matrix_desc sliced =
      host_matrix_allocate(count_slices(csr), csr->cols, count_sliced_slots(csr), types_of(csr));
  for (int64_t slice = 0; slice < sliced.rows; slice++)
    set_index((void *)sliced.offsets, sliced.offset_type, slice + 1,
              row_begin(&sliced, slice) + slots_in_slice(csr, slice));
  PARALLEL_FOR(sliced.nnz)
  for (int64_t slice = 0; slice < sliced.rows; slice++)
    fill_slice(csr, slice, &sliced);
  return sliced;
}
