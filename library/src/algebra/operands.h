/* What products, sums and tools ask of their operands, and the result that two operands give. */
#pragma once

#include <rocspx/algebra.h>

#include "core/matrix.h"

/* Bounds on the entries in a row of each operand. Zero is no bound, which costs a few launches. */
typedef struct longest_rows {
  int64_t of_a;
  int64_t of_b;
} longest_rows;

/* Checks a and b but for their sizes and arrays, and reads the options. */
rocspx_status check_operands(const rocspx_matrix *a, const rocspx_matrix *b,
                             const rocspx_algebra_options *given, rocspx_algebra_options *options);

/* Validates both, and says which one is bad. Waits. */
rocspx_status validate_operands(const rocspx_matrix *a, const rocspx_matrix *b,
                                longest_rows *longest);

/* A result of that size for these operands, with no entries yet. */
rocspx_status create_result(const rocspx_matrix *a, const rocspx_matrix *b,
                            const rocspx_algebra_options *options, int64_t rows, int64_t cols,
                            rocspx_matrix **result);

/* Gives the result its count of entries and its arrays, unless it is too large. */
rocspx_status allocate_result(rocspx_matrix *result, int64_t nnz);

/* A copy of valid CSR with sorted rows and no repeats. Waits. */
rocspx_status sorted_copy(const rocspx_matrix *matrix, bool refreshable, rocspx_matrix **sorted);

/* The same, or another reference to the matrix if it is so already. */
rocspx_status sorted_operand(const rocspx_matrix *matrix, bool refreshable, rocspx_matrix **sorted);

/* The view is one sound vector of that length. */
rocspx_status check_vector(const rocspx_dense *view, int64_t length, const char *name);
