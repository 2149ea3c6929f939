/* The generated matrices of the benchmarks and tests. */
#pragma once

#include "common/host_matrix.h"

typedef struct generator {
  const char *name;
  const char *description;
  int64_t default_size;
  int64_t largest_size; /* keeps the rows below 2^31 */
  /* Sorted CSR without repeats, with 64-bit indices, and with values only if they are special. */
  rocspx_matrix_desc (*generate)(int64_t size);
} generator;

/* Ends with a null name. */
extern const generator generators[];

/* Takes NAME or NAME:SIZE. */
rocspx_matrix_desc generate_matrix(const char *specification);
