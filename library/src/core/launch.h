/* The kernel behind validation. */
#pragma once

#include <rocspx/matrix.h>

#include "device/runtime.h"

#define NO_POSITION INT64_MAX

/* The host starts the positions at NO_POSITION. */
typedef struct pattern_findings {
  int64_t first_bad_row;   /* CSR: whose offsets are wrong */
  int64_t first_long_row;  /* CSR: past the length limit */
  int64_t first_bad_entry; /* whose index is out of range; ELL counts its slots row by row */
  int64_t longest_row;
} pattern_findings;

typedef struct inspect_pattern_args {
  rocspx_matrix_desc matrix;
  int64_t length_limit;
  pattern_findings *findings;
} inspect_pattern_args;

/* For CSR. */
EXTERN_C device_error launch_inspect_offsets(void *stream, const inspect_pattern_args *args);

/* For CSR, COO and ELL. */
EXTERN_C device_error launch_inspect_indices(void *stream, const inspect_pattern_args *args);
