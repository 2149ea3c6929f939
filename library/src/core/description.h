/* A matrix's description, whether its arrays are on the host or the device. */
#pragma once

#include <rocspx/matrix.h>

/* One of the arrays that a description points to. */
typedef struct matrix_array {
  const char *name;
  const void **data; /* the description's field */
  rocspx_type type;
  int64_t count;
} matrix_array;

typedef struct matrix_arrays {
  int count;
  matrix_array array[3];
} matrix_arrays;

/* The elements of values, or that it would have. For ELL and DIA that counts padding. */
int64_t count_values(const rocspx_matrix_desc *desc);

/* The arrays that the description's format uses. */
matrix_arrays list_arrays(rocspx_matrix_desc *desc);

/* Copies the caller's description, fills in its defaults and checks all but the arrays' contents
 * and addresses. */
rocspx_status read_description(const rocspx_matrix_desc *given, const char *name,
                               rocspx_matrix_desc *desc);

rocspx_status check_format(rocspx_format format);

/* The base is 0 or 1, and the types are one of the three pairings. */
rocspx_status check_index_types(const rocspx_matrix_desc *desc);

/* The sizes fit the index types. */
rocspx_status check_index_range(const rocspx_matrix_desc *desc);
