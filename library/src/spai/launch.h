/* The kernels behind SPAI.
 *
 * They always find a right inverse, column by column; a left one is that of the transpose. They see
 * matrices as "lines": CSR whose rows are the columns to work on, sorted and without repeats, with
 * 64-bit offsets and 32-bit indices that count from 0. */
#pragma once

#include <rocspx/matrix.h>

#include "device/runtime.h"

/* A key is an entry's row above this many bits of its column, so keys sort into CSR order. */
typedef struct key_format {
  int column_bits;
  bool transposed; /* the key is that of the entry's place in the transpose */
} key_format;

typedef struct list_keys_args {
  rocspx_matrix_desc matrix; /* any valid CSR */
  key_format format;
  int64_t *keys;
} list_keys_args;

EXTERN_C device_error launch_list_keys(void *stream, const list_keys_args *args);

/* The pattern of first * second, both lines, as keys with repeats. */
typedef struct pattern_product_args {
  rocspx_matrix_desc first;
  rocspx_matrix_desc second;
  key_format format;
  int64_t *starts; /* for each entry of first and one more: its count of keys, and then their sum */
  int64_t *keys;
} pattern_product_args;

EXTERN_C device_error launch_count_product_keys(void *stream, const pattern_product_args *args);
EXTERN_C device_error launch_list_product_keys(void *stream, const pattern_product_args *args);

typedef struct merge_keys_args {
  int64_t count;
  int column_bits;
  const int64_t *keys; /* sorted */
  int64_t *positions;  /* for each key, where in values to find its value */
  const void *values;
  /* count + 1: 1 at the first of equal keys, and then the sum of these, which is the key's place */
  int64_t *places;
  rocspx_matrix_desc result; /* CSR; its arrays are written */
} merge_keys_args;

/* positions[i] = i */
EXTERN_C device_error launch_number_keys(void *stream, const merge_keys_args *args);
EXTERN_C device_error launch_mark_new_keys(void *stream, const merge_keys_args *args);
EXTERN_C device_error launch_merge_keys(void *stream, const merge_keys_args *args);

/* What a thread block has for one column's least-squares problem. */
typedef struct spai_class {
  int64_t bytes; /* at least 128 a row */
  int rows;      /* a power of two, 64 or more; there is room for half as many columns */
  int threads;
  int64_t blocks;
  void *memory; /* bytes for each block, or null for shared memory */
} spai_class;

enum { SPAI_MOST_SHARED_THREADS = 128, SPAI_MOST_THREADS = 1024 };

/* The host starts this at zero, but for first_deficient at INT64_MAX. */
typedef struct spai_progress {
  int64_t entries;
  int64_t deferred; /* columns that did not fit their class */
  int64_t deficient;
  int64_t first_deficient;
  int64_t missed;
  double residual_squares;
} spai_progress;

typedef struct spai_problem {
  rocspx_matrix_desc columns; /* lines, with values */
  rocspx_matrix_desc start;   /* lines: M's first pattern, or with null offsets the diagonal */
  rocspx_matrix_desc rows;    /* the transpose of columns; only a column that grows needs it */
  void *column_norms;         /* real; likewise */
  double eps;
  int max_steps;
  int max_additions;
  int max_entries;

  /* M's entries, in any order. */
  key_format format;
  int64_t *keys;
  void *values;
  double *residual_squares; /* of each column */
  spai_progress *progress;
} spai_problem;

EXTERN_C device_error launch_measure_columns(void *stream, const spai_problem *problem);

typedef struct spai_batch_args {
  spai_problem problem;
  spai_class size_class;
  const int32_t *pending; /* columns, or null for all in order */
  int64_t first;          /* the batch is pending[first] to pending[first + count - 1] */
  int64_t count;
  int32_t *deferred;
} spai_batch_args;

/* Appends each column's entries to keys and values, which have room, or its number to deferred. */
EXTERN_C device_error launch_invert_columns(void *stream, const spai_batch_args *args);

/* Sets the progress's missed and residual_squares. */
EXTERN_C device_error launch_sum_residuals(void *stream, const spai_problem *problem);
