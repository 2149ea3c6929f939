/* The window on the host: Kaiser-Bessel's, or the caller's table. */
#pragma once

#include <rocspx/gridding.h>

#include "core/context.h"
#include "gridding/launch.h"

/* Checks the description's window, and fills in its defaults. */
rocspx_status check_window(rocspx_gridding_desc *gridding);

/* The form in which kernels take a checked window. A table is copied to the arena, which waits. */
rocspx_status upload_window(arena *memory, const rocspx_gridding_desc *gridding,
                            device_window *window);

/* The Fourier transform at frequencies up to pi radians a cell, as a Chebyshev series. */
enum { TRANSFORM_TERMS = 32 };
typedef struct window_transform {
  double series[TRANSFORM_TERMS];
} window_transform;

window_transform transform_window(const rocspx_gridding_desc *gridding);

/* The transform at mode k of an axis, where |k| is at most half of the size. */
double transform_at_mode(const window_transform *transform, int64_t k, int64_t size);
