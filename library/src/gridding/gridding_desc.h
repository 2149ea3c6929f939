/* Reading the caller's description of a gridding. */
#pragma once

#include <rocspx/gridding.h>

#include "core/context.h"
#include "core/types.h"
#include "gridding/launch.h"

/* Copies the description, checks its sizes and its window, and fills in the window's defaults. */
rocspx_status read_grid_and_window(const rocspx_gridding_desc *given,
                                   rocspx_gridding_desc *gridding);

/* The same for all of it. Enters the context, and waits to see that each coordinate is finite. */
rocspx_status read_gridding(rocspx_context *context, const rocspx_gridding_desc *given,
                            rocspx_gridding_desc *gridding);

/* The rest take a description that has been read. */

int count_axes(const rocspx_gridding_desc *gridding);
int64_t count_cells(const rocspx_gridding_desc *gridding);

/* The grid, not yet cut into bins. */
grid_shape grid_of(const rocspx_gridding_desc *gridding);

static inline sample_source source_of(const rocspx_gridding_desc *gridding) {
  return (sample_source){gridding->coordinates, gridding->weights, gridding->period};
}

static inline rocspx_type real_type_of(const rocspx_gridding_desc *gridding) {
  return type_is_single(gridding->vector_type) ? ROCSPX_F32 : ROCSPX_F64;
}
