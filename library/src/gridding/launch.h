/* The kernels of gridding, and the arrays of its plan.
 *
 * A sample's first cell is the lowest that its window touches along each axis. The grid is cut into
 * bins, and the samples are sorted by the bin of their first cell. A task is what one block does:
 * a run of one bin's samples. A crowded bin has many tasks, and an empty one has none.
 *
 *   cells        0 1 2 | 3 4 5 | 6 7         samples  7.25 1.5 2.0 1.0, with a width of 2
 *
 *   numbers      1     2     3     0         task bins    0 2
 *   places       1+.5  2+.0  1+.0  1+.25     task starts  0 3 4
 */
#pragma once

#include "convert/launch.h"
#include "device/operands.h"
#include "device/runtime.h"

enum {
  GRID_AXES = 3,
  WIDEST_WINDOW = 8,
  /* Polynomials with so many terms match a Kaiser-Bessel window to the precision's rounding. */
  SINGLE_WINDOW_TERMS = 10,
  DOUBLE_WINDOW_TERMS = 18,
  /* The high bits of a place, which hold the first cell within its bin. */
  PLACE_CELL_BITS = 8,
  /* The longest edge of a bin for interpolation, along any but the fastest of three axes. */
  CUBIC_BIN_EDGE = 8,
  /* A box is the cells that a warp sums in its registers: 8 x 8 x 8, or 8 x 16 on a flat grid. */
  BOX_EDGE = 8,
  FLAT_BOX_LENGTH = 16
};

/* A grid of fewer dimensions starts with absent axes, on which all of these are 1. */
typedef struct grid_axis {
  int size;
  int width; /* of the window */
  int edge;  /* of a bin; the last may be shorter */
  int bins;
} grid_axis;

typedef struct grid_shape {
  grid_axis axes[GRID_AXES];
} grid_shape;

typedef struct device_window {
  int width;
  int table_length;
  const void *table; /* in the vectors' precision; or null, for the polynomials */
  /* The weight of each of a sample's cells, in powers of 2 * fraction - 1. */
  double polynomials[WIDEST_WINDOW][DOUBLE_WINDOW_TERMS];
} device_window;

/* The samples as the caller gave them. */
typedef struct sample_source {
  rocspx_dense coordinates;
  rocspx_dense weights; /* with null data if there are none */
  double period;
} sample_source;

typedef struct sorted_samples {
  index_array numbers; /* the row of each in the caller's order */
  /* For each axis that is present, fixed-point numbers as wide as the vectors' real type: the first
   * cell within the bin, and the fraction of a cell by which the sample is past the lowest position
   * that has this first cell. */
  void *places[GRID_AXES];
  void *weights; /* in the vectors' precision, or null */
} sorted_samples;

/* Where a plan gathers, its bins are boxes. Each has one task or more, which share the samples of
 * all bins that reach into it. */
typedef struct task_list {
  int64_t count;
  int32_t *bins;
  int64_t *starts;        /* each task's first sample, and the end; not for gathering */
  index_array bin_starts; /* each bin's first sample, and the end; for gathering */
  int32_t *first_tasks;   /* each bin's, and the end; for gathering */
} task_list;

typedef struct gridding_layout {
  grid_shape grid;
  device_window window;
  sorted_samples samples;
  task_list tasks;
  void *partial_boxes; /* for gathering: the sums of each task that is not its box's first */
  int lanes;
} gridding_layout;

/* Set-up. */

/* Lowers *first to sample * GRID_AXES + column of each coordinate that is not finite. */
EXTERN_C device_error launch_find_bad_coordinate(void *stream, rocspx_dense coordinates,
                                                 int64_t *first);

typedef struct sample_sort_args {
  sample_source source;
  grid_shape grid;
  int64_t bin_count;
  int keys_per_bin; /* 1, or a bin's cells if its samples are to be in order of them */
  index_array keys;
  index_array numbers;
  int task_samples; /* the most in a task; where it gathers, the fewest in one of several */
  bool gathers;
  task_list tasks; /* with bin_starts and first_tasks, whether it gathers or not */
} sample_sort_args;

/* Writes each sample's key and number. */
EXTERN_C device_error launch_key_samples(void *stream, const sample_sort_args *args);

/* From sorted keys, writes bin_starts, and in first_tasks the count of each bin's tasks. */
EXTERN_C device_error launch_count_tasks(void *stream, const sample_sort_args *args);

/* With first_tasks scanned, writes the layout's samples, and its tasks' bins and starts. */
EXTERN_C device_error launch_fill_layout(void *stream, const sample_sort_args *args,
                                         rocspx_type real_type, const gridding_layout *layout);

typedef struct window_entries_args {
  sample_source source;
  grid_shape grid;
  device_window window;
  rocspx_type real_type;
  key_format format;
  int64_t *keys;
  void *values;
} window_entries_args;

/* Lists the operator's entries for assembly. */
EXTERN_C device_error launch_list_window_entries(void *stream, const window_entries_args *args);

/* Products, of at most SPMV_MOST_VECTORS vectors. */

EXTERN_C device_error launch_interpolate(void *stream, const gridding_layout *layout,
                                         const spmv_operands *operands);

/* The adjoint, with atomics. */
EXTERN_C device_error launch_scatter_samples(void *stream, const gridding_layout *layout,
                                             const spmv_operands *operands);

/* The adjoint, in a fixed order. */
EXTERN_C device_error launch_gather_samples(void *stream, const gridding_layout *layout,
                                            const spmv_operands *operands);
