#include "gridding/gridding_desc.h"

#include <math.h>

#include "core/dense.h"
#include "core/versioned.h"
#include "gridding/window.h"

/* A cell's place along its axis then fits an int, even before it wraps. */
enum { LONGEST_AXIS = 1 << 30 };

int count_axes(const rocspx_gridding_desc *gridding) {
  int axes = GRID_AXES;
  while (axes > 1 && gridding->sizes[axes - 1] == 0)
    axes--;
  return axes;
}

int64_t count_cells(const rocspx_gridding_desc *gridding) {
  int64_t cells = 1;
  for (int axis = 0; axis < count_axes(gridding); axis++)
    cells *= gridding->sizes[axis];
  return cells;
}

grid_shape grid_of(const rocspx_gridding_desc *gridding) {
  const int absent = GRID_AXES - count_axes(gridding);
  grid_shape grid;
  for (int axis = 0; axis < GRID_AXES; axis++) {
    const int size = axis < absent ? 1 : (int)gridding->sizes[axis - absent];
    grid.axes[axis] = (grid_axis){size, axis < absent ? 1 : (int)gridding->width, size, 1};
  }
  return grid;
}

static rocspx_status check_sizes(const rocspx_gridding_desc *gridding) {
  double cells = 1;
  for (int axis = 0; axis < count_axes(gridding); axis++) {
    const int64_t size = gridding->sizes[axis];
    REQUIRE(size >= 1 && size <= LONGEST_AXIS,
            size < 1 ? ROCSPX_INVALID_ARGUMENT : ROCSPX_TOO_LARGE,
            "gridding->sizes[%d] is %" PRId64 "; use 1 to %d cells", axis, size, LONGEST_AXIS);
    cells *= (double)size;
  }
  REQUIRE(cells <= (double)MAX_ELEMENTS, ROCSPX_TOO_LARGE,
          "gridding->sizes make %.0f cells, which is past any memory", cells);
  return ROCSPX_OK;
}

rocspx_status read_grid_and_window(const rocspx_gridding_desc *given,
                                   rocspx_gridding_desc *gridding) {
  TRY(read_versioned(gridding, sizeof *gridding, given, "gridding"));
  TRY(check_sizes(gridding));
  return check_window(gridding);
}

static rocspx_status check_real_input(const rocspx_dense *view, const char *name) {
  REQUIRE_ARGUMENT(view->type == ROCSPX_F32 || view->type == ROCSPX_F64,
                   "%s.type is %s; use ROCSPX_F32 or F64", name, type_name(view->type).text);
  return check_device_input(view, name);
}

static rocspx_status check_samples(const rocspx_gridding_desc *gridding) {
  const rocspx_dense *coordinates = &gridding->coordinates;
  const rocspx_dense *weights = &gridding->weights;
  TRY(check_real_input(coordinates, "gridding->coordinates"));
  REQUIRE_ARGUMENT(coordinates->cols == count_axes(gridding),
                   "gridding->coordinates.cols is %" PRId64 ", but gridding->sizes has %d axes; "
                   "give a row for each sample and a column for each axis",
                   coordinates->cols, count_axes(gridding));
  REQUIRE_ARGUMENT(gridding->period >= 0 && isfinite(gridding->period),
                   "gridding->period is %g; use a positive length, or 0 for coordinates in cells",
                   gridding->period);
  if (weights->type == ROCSPX_NO_TYPE && weights->data == NULL)
    return ROCSPX_OK;
  TRY(check_real_input(weights, "gridding->weights"));
  REQUIRE_ARGUMENT(weights->rows == coordinates->rows && weights->cols == 1,
                   "gridding->weights is %" PRId64 " x %" PRId64 "; use a vector of %" PRId64
                   ", with one for each sample",
                   weights->rows, weights->cols, coordinates->rows);
  return ROCSPX_OK;
}

static rocspx_status require_finite(rocspx_context *context, rocspx_dense coordinates) {
  uint64_t first = 0;
  TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0xff, sizeof first));
  TRY_DEVICE(launch_find_bad_coordinate(context->stream, coordinates, context->mailbox));
  TRY(context_copy(context, &first, context->mailbox, sizeof first));
  REQUIRE(first == UINT64_MAX, ROCSPX_NOT_FINITE,
          "the coordinate of sample %" PRIu64 " along axis %" PRIu64
          " is not finite; remove that sample",
          first / GRID_AXES, first % GRID_AXES);
  return ROCSPX_OK;
}

rocspx_status read_gridding(rocspx_context *context, const rocspx_gridding_desc *given,
                            rocspx_gridding_desc *gridding) {
  TRY(read_grid_and_window(given, gridding));
  TRY(check_samples(gridding));
  if (gridding->vector_type == ROCSPX_NO_TYPE)
    gridding->vector_type = type_is_single(gridding->coordinates.type) ? ROCSPX_C32 : ROCSPX_C64;
  REQUIRE_ARGUMENT(type_is_floating(gridding->vector_type),
                   "gridding->vector_type is %s; use ROCSPX_F32, F64, C32 or C64",
                   type_name(gridding->vector_type).text);
  TRY(require_device_room(context, (double)gridding->coordinates.rows * sizeof(float)));
  TRY(context_enter(context));
  return require_finite(context, gridding->coordinates);
}
