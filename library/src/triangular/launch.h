/* The kernels behind triangular solves. Their patterns are square canonical CSR (canonical.h). */
#pragma once

#include "convert/launch.h"
#include "device/fault.h"
#include "device/operands.h"

/* Room for the results of a kernel whose blocks wait on each other (device/waiting.hpp). Its
 * launcher sets every bit of both parts, which are one allocation. */
typedef struct waiting_room {
  int64_t *tickets;
  void *results;
  int64_t threads; /* the most that the kernel is to have */
} waiting_room;

/* The working matrix (working.h). */

/* The entries that it is made of, which are numbered in this order: the matrix's own; if it is
 * mirrored, their mirror images; and a zero for each place on the diagonal. */
typedef struct entry_selection {
  rocspx_matrix_desc matrix;
  rocspx_operation operation;
  bool is_mirrored;
  bool drops_upper; /* the entries above the matrix's diagonal, and their images */
} entry_selection;

/* Sets the flag unless each row is sorted, has no repeats and holds its diagonal entry. */
EXTERN_C device_error launch_find_disorder(void *stream, const rocspx_matrix_desc *matrix,
                                           int32_t *flag);

EXTERN_C device_error launch_copy_pattern(void *stream, const rocspx_matrix_desc *matrix,
                                          const rocspx_matrix_desc *pattern);

typedef struct working_keys_args {
  entry_selection selection;
  const int32_t *ranks; /* each row's number in the working matrix, or null */
  key_format format;
  int64_t *keys; /* an entry that is dropped gets the key of a row past the last */
} working_keys_args;

EXTERN_C device_error launch_list_working_keys(void *stream, const working_keys_args *args);

typedef struct working_matrix {
  entry_selection selection;
  sorted_entries sources; /* with no keys; its count is 0 if the matrix's own order serves */
  rocspx_matrix_desc csr;
  int64_t *diagonals;   /* the position of each row's diagonal entry */
  const int32_t *order; /* each row's number in the matrix, or null if that is its own */
  int64_t *first_fault; /* scratch for launch_check_pivots */
} working_matrix;

EXTERN_C device_error launch_locate_diagonals(void *stream, const working_matrix *working);

/* Gives it the matrix's present values. */
EXTERN_C device_error launch_load_working_values(void *stream, const working_matrix *working);

typedef struct check_pivots_args {
  const working_matrix *working;
  const void *values; /* for its pattern */
  /* The fault to look for on the diagonal. With any but FAULT_ZERO_DIAGONAL the values are factors,
   * and must be finite too. */
  fault_kind kind;
  fault_keeper keeper; /* gets the fault of the first row that has one */
} check_pivots_args;

EXTERN_C device_error launch_check_pivots(void *stream, const check_pivots_args *args);

/* Labels: a number for each row that follows from those of the rows that it depends on. */

typedef struct label_args {
  const working_matrix *working;
  bool is_upper;
  waiting_room room; /* its results are the labels, as int32_t */
} label_args;

/* A row's level is one more than the highest among those that it depends on, or 0. */
EXTERN_C device_error launch_find_levels(void *stream, const label_args *args);

/* A row's colour is the lowest that none of those has. */
EXTERN_C device_error launch_find_colours(void *stream, const label_args *args);

/* ranks[order[i]] = i */
EXTERN_C device_error launch_invert_order(void *stream, int64_t count, const int32_t *order,
                                          int32_t *ranks);

/* The schedule of a triangle (schedule.h). */

enum {
  ENTRIES_PER_LANE = 4, /* in a batch */
  GROUP_BITS = 3        /* a row's key is its level, above so many bits for log2 of its lanes */
};

typedef struct warp_task {
  int32_t first; /* of its places, which end where the next task's begin */
  int32_t gate;  /* an earlier place, or a negative number if there is none */
  int32_t group_shift;
} warp_task;

typedef struct triangle_schedule {
  bool is_upper;
  int64_t row_count;
  int64_t task_count;
  warp_task *tasks; /* and one more, whose first place is the end */
  int32_t *rows;    /* of the working matrix, by place */
  int64_t *offsets; /* by place, and one more */
  int32_t *columns; /* as places; in each row the nearest to the diagonal comes first */
  void *values;
  void *pivots; /* by place, or null for a unit diagonal */
} triangle_schedule;

typedef struct schedule_args {
  const working_matrix *working;
  triangle_schedule schedule;
  int gate_levels;
  int gate_rows;
  int32_t *labels;       /* each row's level, and after launch_measure_places its place */
  index_array keys;      /* by row, and once they are sorted by place */
  int64_t *task_numbers; /* by place, and one more: the tasks that begin before it */
} schedule_args;

/* Writes the keys, and 0, 1, 2 and so on to the rows. */
EXTERN_C device_error launch_list_row_keys(void *stream, const schedule_args *args);

/* From sorted keys and rows, writes the terms whose scans are the offsets and the task numbers. */
EXTERN_C device_error launch_measure_places(void *stream, const schedule_args *args);

/* Writes the tasks and the columns. */
EXTERN_C device_error launch_fill_schedule(void *stream, const schedule_args *args);

/* Writes the values and the pivots, from values for the working matrix's pattern. */
EXTERN_C device_error launch_load_schedule(void *stream, const working_matrix *working,
                                           const void *values, const triangle_schedule *schedule);

/* The solve. */

typedef struct substitute_args {
  const triangle_schedule *schedule;
  const int32_t *order; /* the working matrix's */
  spmv_operands operands;
  waiting_room room; /* with a result for each element of y */
  int lanes;
} substitute_args;

EXTERN_C device_error launch_substitute(void *stream, const substitute_args *args);
