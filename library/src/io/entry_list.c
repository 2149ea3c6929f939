#include "io/entry_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <rocspx/io.h>

#include "core/description.h"
#include "core/error.h"
#include "core/types.h"

enum {
  FIRST_CAPACITY = 1024,
  /* A pass of the sort writes to 2^DIGIT_BITS places at once, which must fit the host's caches. */
  DIGIT_BITS = 11,
  DIGIT_VALUES = 1 << DIGIT_BITS
};

rocspx_status entry_list_append(entry_list *list, file_entry entry) {
  if (list->count == list->capacity) {
    const int64_t capacity = max_int64(2 * list->capacity, FIRST_CAPACITY);
    const size_t bytes = (size_t)capacity * sizeof entry;
    file_entry *grown = realloc(list->entries, bytes);
    REQUIRE_ALLOCATED(grown, bytes);
    list->entries = grown;
    list->capacity = capacity;
  }
  list->entries[list->count++] = entry;
  return ROCSPX_OK;
}

void entry_list_release(entry_list *list) {
  free(list->entries);
}

static int compare_positions(const void *first, const void *second) {
  const file_entry *a = first;
  const file_entry *b = second;
  if (a->row != b->row)
    return a->row < b->row ? -1 : 1;
  return (a->column > b->column) - (a->column < b->column);
}

static int64_t key_of(const file_entry *entry, bool by_row) {
  return by_row ? entry->row : entry->column;
}

static bool is_sorted(const entry_list *list) {
  for (int64_t entry = 1; entry < list->count; entry++)
    if (compare_positions(&list->entries[entry - 1], &list->entries[entry]) > 0)
      return false;
  return true;
}

/* One stable pass of a radix sort, from the list's entries to *spare, which then change places. */
static void sort_by_digit(entry_list *list, file_entry **spare, bool by_row, int shift) {
  int64_t next[DIGIT_VALUES + 1] = {0};
  const file_entry *end = list->entries + list->count;
  for (const file_entry *entry = list->entries; entry < end; entry++)
    next[(key_of(entry, by_row) >> shift) % DIGIT_VALUES + 1]++;
  for (int digit = 0; digit < DIGIT_VALUES; digit++)
    next[digit + 1] += next[digit];
  file_entry *sorted = *spare;
  for (const file_entry *entry = list->entries; entry < end; entry++)
    sorted[next[(key_of(entry, by_row) >> shift) % DIGIT_VALUES]++] = *entry;
  *spare = list->entries;
  list->entries = sorted;
}

/* Most files are already in order of one key, which then needs no pass. */
static void sort_by_key(entry_list *list, file_entry **spare, bool by_row) {
  int64_t largest = 0;
  bool in_order = true;
  for (int64_t entry = 0; entry < list->count; entry++) {
    const int64_t key = key_of(&list->entries[entry], by_row);
    in_order = in_order && key >= largest;
    largest = max_int64(largest, key);
  }
  for (int shift = 0; !in_order && (largest >> shift) != 0; shift += DIGIT_BITS)
    sort_by_digit(list, spare, by_row, shift);
}

static bool is_finite_in(rocspx_type type, double part) {
  return type_is_single(type) ? isfinite((float)part) : isfinite(part);
}

static bool sum_overflows(rocspx_type type, double first, double second) {
  return isfinite(first) && isfinite(second) && !is_finite_in(type, first + second);
}

static rocspx_status add_repeats(entry_list *list, rocspx_type type, const char *path) {
  int64_t kept = 0;
  for (int64_t position = 0; position < list->count; position++) {
    const file_entry entry = list->entries[position];
    if (kept == 0 || compare_positions(&list->entries[kept - 1], &entry) != 0) {
      list->entries[kept++] = entry;
      continue;
    }
    file_entry *sum = &list->entries[kept - 1];
    REQUIRE(!sum_overflows(type, sum->real, entry.real) &&
                !sum_overflows(type, sum->imag, entry.imag),
            ROCSPX_INVALID_FILE,
            "%s: the repeats of (%" PRId64 ", %" PRId64 ") add up to more than %s holds", path,
            entry.row + 1, entry.column + 1, type_name(type).text);
    sum->real += entry.real;
    sum->imag += entry.imag;
  }
  list->count = kept;
  return ROCSPX_OK;
}

/* A radix sort keeps the time linear and, unlike qsort, the order of repeats. */
rocspx_status entry_list_order(entry_list *list) {
  if (!is_sorted(list)) {
    const size_t bytes = (size_t)list->count * sizeof(file_entry);
    file_entry *spare = malloc(bytes);
    REQUIRE_ALLOCATED(spare, bytes);
    list->capacity = list->count;
    sort_by_key(list, &spare, false);
    sort_by_key(list, &spare, true);
    free(spare);
  }
  return ROCSPX_OK;
}

rocspx_status entry_list_sort(entry_list *list, rocspx_type type, const char *path) {
  TRY(entry_list_order(list));
  return add_repeats(list, type, path);
}

void entry_list_drop_zeros(entry_list *list) {
  int64_t kept = 0;
  for (int64_t position = 0; position < list->count; position++)
    if (list->entries[position].real != 0 || list->entries[position].imag != 0)
      list->entries[kept++] = list->entries[position];
  list->count = kept;
}

bool entry_list_holds(const entry_list *list, int64_t row, int64_t column) {
  const file_entry sought = {.row = row, .column = column};
  return bsearch(&sought, list->entries, (size_t)list->count, sizeof sought, compare_positions) !=
         NULL;
}

void store_entry_value(void *values, rocspx_type type, int64_t position, const file_entry *entry) {
  const double wide[2] = {entry->real, entry->imag};
  const float narrow[2] = {(float)entry->real, (float)entry->imag};
  memcpy(element_address(values, type, position),
         type_is_single(type) ? (void *)narrow : (void *)wide, (size_t)rocspx_type_size(type));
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
    for (; position < list->count && list->entries[position].row == row; position++) {
      const file_entry *entry = &list->entries[position];
      store_index((void *)csr->columns, csr->index_type, position, entry->column + csr->base);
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
