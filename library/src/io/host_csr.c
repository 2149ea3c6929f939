#include "io/host_csr.h"

#include <stdlib.h>

#include <rocspx/io.h>

#include "core/description.h"
#include "core/types.h"

static void store_part(void *values, rocspx_type type, int64_t position, double part) {
  if (type_is_single(type))
    ((float *)values)[position] = (float)part;
  else
    ((double *)values)[position] = part;
}

void store_entry_value(void *values, rocspx_type type, int64_t position, file_entry entry) {
  if (type_is_complex(type)) {
    store_part(values, type, 2 * position, entry.real);
    store_part(values, type, 2 * position + 1, entry.imag);
  } else {
    store_part(values, type, position, entry.real);
  }
}

static rocspx_status choose_index_types(rocspx_matrix_desc *csr) {
  if (csr->index_type == ROCSPX_NO_TYPE) {
    const bool needs_wide = csr->cols > INT32_MAX && csr->offset_type != ROCSPX_I32;
    csr->index_type = needs_wide ? ROCSPX_I64 : ROCSPX_I32;
  }
  if (csr->offset_type == ROCSPX_NO_TYPE)
    csr->offset_type = csr->nnz + csr->base > INT32_MAX ? ROCSPX_I64 : csr->index_type;
  return check_index_range(csr);
}

static void fill_csr(const entry_list *list, const rocspx_matrix_desc *csr) {
  int64_t position = 0;
  for (int64_t row = 0; row <= csr->rows; row++) {
    store_index((void *)csr->offsets, csr->offset_type, row, position + csr->base);
    for (; position < list->count && entry_list_get(list, position).row == row; position++) {
      const file_entry entry = entry_list_get(list, position);
      store_index((void *)csr->columns, csr->index_type, position, entry.column + csr->base);
      if (csr->values != NULL)
        store_entry_value((void *)csr->values, csr->value_type, position, entry);
    }
  }
}

static rocspx_status allocate_host_array(const void **array, rocspx_type type, int64_t count) {
  const size_t bytes = (size_t)(max_int64(count, 1) * rocspx_type_size(type));
  *array = malloc(bytes);
  REQUIRE_ALLOCATED(*array, bytes);
  return ROCSPX_OK;
}

static rocspx_status allocate_csr(rocspx_matrix_desc *csr) {
  TRY(allocate_host_array(&csr->offsets, csr->offset_type, csr->rows + 1));
  TRY(allocate_host_array(&csr->columns, csr->index_type, csr->nnz));
  if (csr->value_type == ROCSPX_NO_TYPE)
    return ROCSPX_OK;
  return allocate_host_array(&csr->values, csr->value_type, csr->nnz);
}

rocspx_status entry_list_to_csr(const entry_list *list, rocspx_matrix_desc *csr) {
  csr->nnz = list->count;
  TRY(choose_index_types(csr));
  const rocspx_status status = allocate_csr(csr);
  if (status == ROCSPX_OK)
    fill_csr(list, csr);
  else
    rocspx_mtx_release(csr);
  return status;
}

void rocspx_mtx_release(rocspx_matrix_desc *matrix) {
  if (matrix == NULL)
    return;
  free((void *)matrix->offsets);
  free((void *)matrix->columns);
  free((void *)matrix->values);
  matrix->offsets = matrix->columns = matrix->values = NULL;
}
