/* The kernel behind validation. */
#pragma once

#include <rocspx/matrix.h>

#include "device/runtime.h"

#define NO_POSITION INT64_MAX

/* The host starts this at {NO_POSITION, NO_POSITION, 0}. */
typedef struct pattern_findings {
  int64_t first_bad_row;   /* whose offsets are wrong */
  int64_t first_bad_entry; /* whose index is out of range */
  int64_t longest_row;
} pattern_findings;

typedef struct inspect_pattern_args {
  rocspx_matrix_desc matrix;
  pattern_findings *findings;
} inspect_pattern_args;

EXTERN_C device_error launch_inspect_pattern(void *stream, const inspect_pattern_args *args);
