/* From a file's entries to the arrays that the readers give. */
#pragma once

#include <rocspx/matrix.h>

#include "io/entry_list.h"

/* Writes an entry's value to an array of a floating type. */
void store_entry_value(void *values, rocspx_type type, int64_t position, file_entry entry);

/* Fills in nnz and host arrays from a sorted list. The description has its shape, base and value
 * type; an index type that it lacks becomes the narrowest that fits. */
rocspx_status entry_list_to_csr(const entry_list *list, rocspx_matrix_desc *csr);
