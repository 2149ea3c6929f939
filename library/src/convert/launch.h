/* The kernels behind conversions. Their matrices are valid unless a comment says otherwise. */
#pragma once

#include <rocspx/matrix.h>

#include "device/runtime.h"

typedef struct list_entries_args {
  rocspx_matrix_desc matrix; /* CSR */
  void *rows;                /* of index_type, counted from 0 */
  void *columns;             /* likewise */
  void *positions;           /* of offset_type: 0, 1, 2 and so on */
} list_entries_args;

/* Writes each entry's row, column and position. */
EXTERN_C device_error launch_list_entries(void *stream, const list_entries_args *args);

typedef struct csr_from_sorted_args {
  rocspx_matrix_desc result; /* CSR; its offsets and columns are written */
  const void *sorted_rows;   /* each entry's row, ascending, counted from 0 */
  const void *positions;     /* for each entry, where in columns to find its column */
  const void *columns;       /* counted from 0 */
} csr_from_sorted_args;

EXTERN_C device_error launch_csr_from_sorted(void *stream, const csr_from_sorted_args *args);

typedef struct gather_values_args {
  rocspx_type value_type; /* any */
  rocspx_type position_type;
  bool conjugate;
  int64_t count;
  const void *positions;
  const void *source;
  void *result;
} gather_values_args;

/* result[i] = source[positions[i]] */
EXTERN_C device_error launch_gather_values(void *stream, const gather_values_args *args);
