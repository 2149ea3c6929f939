/* The kernels behind conversions. Their matrices are valid unless a comment says otherwise. */
#pragma once

#include <rocspx/matrix.h>

#include "device/runtime.h"

/* Lists of entries. */

typedef struct list_entries_args {
  rocspx_matrix_desc matrix; /* CSR or COO */
  int64_t base;              /* of the lists */
  /* Each may have null data. */
  index_array rows;
  index_array columns;
  index_array positions; /* 0, 1, 2 and so on */
} list_entries_args;

EXTERN_C device_error launch_list_entries(void *stream, const list_entries_args *args);

/* Assembly (assemble.h). */

/* A key is an entry's row above this many bits of its column, so keys sort into CSR order. */
typedef struct key_format {
  int column_bits;
  bool transposed; /* the key is that of the entry in the transpose */
} key_format;

typedef struct list_keys_args {
  rocspx_matrix_desc matrix; /* CSR or COO */
  key_format format;
  int64_t *keys;
} list_keys_args;

EXTERN_C device_error launch_list_keys(void *stream, const list_keys_args *args);

typedef struct number_entries_args {
  int64_t count;
  index_array positions; /* receives 0, 1, 2 and so on */
} number_entries_args;

EXTERN_C device_error launch_number_entries(void *stream, const number_entries_args *args);

/* Entries in CSR order. Rows and columns count from 0.
 *
 *   keys, as (row, column)   (0, 2)  (1, 0)  (1, 0)  (1, 3)
 *   positions                   3       0       2       1
 *   destinations                0       1       2       2       3
 */
typedef struct sorted_entries {
  int64_t count;
  index_array keys;
  int column_bits;
  index_array positions; /* where each entry was before the sort */
  index_array columns;   /* by position, if the keys hold only rows; otherwise null data */
  /* For each entry and one more, the count of distinct keys before it. For the first of equal keys
   * that is its place in the result. With null data, repeats stay apart. */
  index_array destinations;
} sorted_entries;

/* Puts 1 in destinations for the first of each run of equal entries, and 0 for the others. */
EXTERN_C device_error launch_flag_heads(void *stream, const sorted_entries *entries);

typedef struct csr_from_sorted_args {
  sorted_entries entries;
  rocspx_matrix_desc result;
  const void *values; /* the source's, where repeats are to be added; otherwise null */
} csr_from_sorted_args;

/* Writes the offsets and the columns, and the sums if there are values. */
EXTERN_C device_error launch_csr_from_sorted(void *stream, const csr_from_sorted_args *args);

/* The sums alone. Of the entries it reads only the count, the positions and the destinations. */
EXTERN_C device_error launch_add_repeats(void *stream, const csr_from_sorted_args *args);

/* Values. */

typedef struct gather_values_args {
  rocspx_type value_type; /* any */
  bool conjugate;
  int64_t count;
  index_array positions;
  const void *source;
  void *result;
} gather_values_args;

/* result[i] = source[positions[i]], or zero where the position is negative. */
EXTERN_C device_error launch_gather_values(void *stream, const gather_values_args *args);

/* From ELL and DIA. */

typedef struct slots_to_csr_args {
  rocspx_matrix_desc matrix;
  int64_t *row_starts;       /* rows + 1 */
  rocspx_matrix_desc result; /* its values are the entries' positions */
} slots_to_csr_args;

/* Puts each row's count of entries in row_starts. */
EXTERN_C device_error launch_count_slot_entries(void *stream, const slots_to_csr_args *args);

EXTERN_C device_error launch_slots_to_csr(void *stream, const slots_to_csr_args *args);

/* To ELL. */

enum { WIDTH_BLOCKS = 1024 };

typedef struct ell_width_args {
  rocspx_matrix_desc matrix; /* with any offsets, or none */
  int64_t *block_maxima;     /* WIDTH_BLOCKS */
  int64_t *width;
} ell_width_args;

EXTERN_C device_error launch_ell_width(void *stream, const ell_width_args *args);

typedef struct csr_to_ell_args {
  rocspx_matrix_desc matrix; /* its columns are not yet checked */
  rocspx_matrix_desc result;
  int32_t *found_bad_column;
} csr_to_ell_args;

EXTERN_C device_error launch_csr_to_ell(void *stream, const csr_to_ell_args *args);

/* To DIA. Bit column - row + rows - 1 of a bitmap marks a diagonal that has an entry. */

enum { DIAGONALS_PER_WORD = 32, DIA_SAMPLED_ROWS = 256 };

typedef struct csr_to_dia_args {
  rocspx_matrix_desc matrix; /* its columns are checked only before launch_add_to_dia */
  int64_t words;
  uint32_t *bitmap;
  int64_t *ranks; /* words + 1: the diagonals before each word */
  int64_t *unplaced_entries;
  rocspx_matrix_desc result;
} csr_to_dia_args;

EXTERN_C device_error launch_mark_sampled_diagonals(void *stream, const csr_to_dia_args *args);
EXTERN_C device_error launch_mark_all_diagonals(void *stream, const csr_to_dia_args *args);

/* Puts each word's count of diagonals in ranks. */
EXTERN_C device_error launch_count_diagonals(void *stream, const csr_to_dia_args *args);

EXTERN_C device_error launch_list_diagonals(void *stream, const csr_to_dia_args *args);

/* Gives each slot of a result that is indexed by row one entry or zero, and counts the entries that
 * are left over. No row is longer than the width. */
EXTERN_C device_error launch_copy_to_dia(void *stream, const csr_to_dia_args *args);

/* Adds the entries to the values of either kind of result. */
EXTERN_C device_error launch_add_to_dia(void *stream, const csr_to_dia_args *args);
