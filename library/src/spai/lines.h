/* Making the lines of launch.h, and CSR from keys. All matrices here are square. */
#pragma once

#include "core/workspace.h"
#include "spai/launch.h"

/* About the workspace that each key needs while it is sorted, besides itself. */
enum { SORT_BYTES_PER_KEY = 26 };

/* Lines can hold the matrix, and the power is one that raise_pattern takes. */
rocspx_status check_lines_request(const rocspx_matrix_desc *matrix, int64_t power);

/* Fills the result's arrays from count keys, which it overwrites, and their values. Repeats add.
 * The keys' array has room for one more. */
rocspx_status assemble_keys(const workspace *space, int64_t *keys, const void *values,
                            int64_t count, const rocspx_matrix_desc *result);

/* The rows of valid CSR, or its columns, as lines in the workspace. Waits. */
rocspx_status make_lines(workspace *space, const rocspx_matrix_desc *source, bool transposed,
                         rocspx_matrix_desc *lines);

/* The pattern of a power of lines. Waits. */
rocspx_status raise_pattern(workspace *space, const rocspx_matrix_desc *lines, int64_t power,
                            rocspx_matrix_desc *result);

static inline rocspx_matrix_desc without_values(rocspx_matrix_desc matrix) {
  matrix.value_type = ROCSPX_NO_TYPE;
  matrix.values = NULL;
  return matrix;
}
