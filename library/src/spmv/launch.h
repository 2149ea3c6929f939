/* What the kernels of all product algorithms share. Each algorithm has its own launch.h. */
#pragma once

#include <rocspx/matrix.h>

#include "device/fault.h"
#include "device/operands.h"
#include "device/runtime.h"

/* In one launch, whose kernel counts them in an int. */
enum { SPMV_MOST_VECTORS = 1 << 20 };

/* Whether a row's elements of the vectors are neighbours in memory. */
static inline bool is_interleaved(const rocspx_dense *vectors) {
  return vectors->col_stride < vectors->row_stride;
}

/* Whether wide/ multiplies tiles of CSR by so many interleaved vectors faster than tiles/ does. */
static inline bool is_wide_for_tiles(rocspx_type vector_type, int64_t vectors) {
  return vectors >= (vector_type == ROCSPX_F32 ? 4 : vector_type == ROCSPX_F64 ? 8 : 32);
}

/* y = beta * y */
EXTERN_C device_error launch_scale(void *stream, const spmv_operands *operands);

typedef struct compose_sources_args {
  int64_t count;
  index_array sources; /* entries of op(A), or -1; with null data, 0, 1, 2 and so on */
  index_array origins; /* for each entry of op(A), its place in A's values */
  index_array result;  /* may be sources */
} compose_sources_args;

EXTERN_C device_error launch_compose_sources(void *stream, const compose_sources_args *args);

EXTERN_C device_error launch_fill_ones(void *stream, float *values, int64_t count);

typedef struct round_values_args {
  rocspx_matrix_desc matrix; /* of double precision */
  bool conjugate;
  int64_t count;
  index_array sources; /* places in the matrix's values, or -1; with null data, 0, 1, 2 and so on */
  void *result;
  fault_keeper keeper;
} round_values_args;

/* Rounds values to single precision. A finite one that overflows leaves a fault. */
EXTERN_C device_error launch_round_values(void *stream, const round_values_args *args);

typedef struct scatter_values_args {
  rocspx_matrix_desc matrix; /* CSR */
  const uint32_t *destinations;
  rocspx_type type; /* of the result: the matrix's, or its single precision */
  void *result;
  fault_keeper keeper;
} scatter_values_args;

/* Stores each value at its destination. A finite one that overflows leaves a fault. */
EXTERN_C device_error launch_scatter_values(void *stream, const scatter_values_args *args);

/* Starts zeroed. Values are compared bit for bit. */
typedef struct value_survey {
  uint32_t has_two_values;
  uint32_t needs_double; /* some value changes if it is rounded to single precision */
} value_survey;

typedef struct survey_values_args {
  rocspx_type type;
  int64_t count;
  const void *values;
  value_survey *survey;
} survey_values_args;

EXTERN_C device_error launch_survey_values(void *stream, const survey_values_args *args);

/* A census sorts a matrix's rows into a few kinds by their hashes, so that a byte can stand for a
 * row. A second pass compares each row with its kind, in case two hashes have collided. */
enum { MOST_ROW_KINDS = 256, CENSUS_TABLE_SIZE = 1024 };

typedef struct row_census {
  uint32_t kinds; /* found so far; above MOST_ROW_KINDS the search stops */
  uint32_t collisions;
  unsigned long long hashes[CENSUS_TABLE_SIZE];
  uint8_t kind_of_hash[CENSUS_TABLE_SIZE];
  int32_t examples[MOST_ROW_KINDS]; /* a row of each kind */
} row_census;
