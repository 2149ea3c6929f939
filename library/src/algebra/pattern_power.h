/* Powers of a pattern, for approximate inverses. */
#pragma once

#include "algebra/launch.h"
#include "convert/canonical.h"

/* The first row that is past the limit, at the first power that has one. */
typedef struct long_row {
  int64_t row; /* or NO_POSITION */
  int64_t entries;
  int64_t power;
} long_row;

/* Checks a caller's options->power. */
rocspx_status check_pattern_power(int64_t power);

/* For square canonical CSR; the result is that too, without values. The powers 0 and 1 both give
 * the matrix's own pattern, in its own arrays. Each higher power is counted before it is formed,
 * and the first with a row past the limit ends the call with no result. Waits. */
rocspx_status raise_pattern(arena *scratch, const rocspx_matrix_desc *matrix, int64_t power,
                            row_limit limit, rocspx_matrix_desc *result, long_row *refused);
