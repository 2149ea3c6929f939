/* The entries of a file in the order read, and their assembly into host CSR. */
#pragma once

#include <stdbool.h>

#include <rocspx/matrix.h>

/* Positions count from 0. */
typedef struct file_entry {
  int64_t row;
  int64_t column;
  double real;
  double imag;
} file_entry;

/* Grows as entries come, so its memory follows what a file holds and not what it claims. */
typedef struct entry_list {
  file_entry *entries;
  int64_t count;
  int64_t capacity;
} entry_list;

rocspx_status entry_list_append(entry_list *list, file_entry entry);
void entry_list_release(entry_list *list);

/* Sorts by row, then column. Repeats stay apart, in the order read. */
rocspx_status entry_list_order(entry_list *list);

/* Sorts by row, then column, and adds repeats in the order read. */
rocspx_status entry_list_sort(entry_list *list, rocspx_type type, const char *path);

void entry_list_drop_zeros(entry_list *list);

/* Whether a sorted list holds that position. */
bool entry_list_holds(const entry_list *list, int64_t row, int64_t column);

/* Writes an entry's value to an array of a floating type. */
void store_entry_value(void *values, rocspx_type type, int64_t position, const file_entry *entry);

/* Fills in nnz and host arrays from a sorted list. The description has its shape, base and value
 * type; an index type that it lacks becomes the narrowest that fits. */
rocspx_status entry_list_to_csr(const entry_list *list, rocspx_matrix_desc *csr);
