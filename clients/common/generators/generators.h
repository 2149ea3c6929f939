/* The generated matrices of the benchmarks and tests. */
#pragma once

#include "common/generators/trajectory.h"
#include "common/host_matrix.h"

typedef struct generator {
  const char *name;
  const char *description;
  int64_t default_size;
  int64_t largest_size; /* keeps the rows below 2^31 */
  /* Sorted CSR without repeats, with 64-bit indices, and with values only if they are special.
   * Null for a trajectory whose matrix is too large to store. */
  rocspx_matrix_desc (*generate)(int64_t size);
} generator;

/* Ends with a null name. */
extern const generator generators[];

/* These take NAME or NAME:SIZE. */
rocspx_matrix_desc generate_matrix(const char *specification);
trajectory generate_trajectory(const char *specification);
