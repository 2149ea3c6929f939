/* The Fourier correction of a window. */
#include <math.h>

#include "gridding/gridding_desc.h"
#include "gridding/window.h"

/* Of the transform's largest values. Below it, the series holds only its rounding errors. */
static const double negligible_share = 1e-14;

static rocspx_status require_invertible(const window_transform *transform, int64_t count,
                                        int64_t size) {
  double peak = 0;
  for (int degree = 0; degree < TRANSFORM_TERMS; degree++)
    peak += fabs(transform->series[degree]);
  for (int64_t k = 0; k <= count / 2; k++)
    REQUIRE(fabs(transform_at_mode(transform, k, size)) > negligible_share * peak, ROCSPX_BREAKDOWN,
            "the window's Fourier transform is zero at mode %" PRId64 " of %" PRId64
            " cells; use a larger grid or a smoother window",
            k, size);
  return ROCSPX_OK;
}

rocspx_status rocspx_gridding_correction(const rocspx_gridding_desc *gridding, int64_t axis,
                                         int64_t count, double *corrections) {
  API_CALL();
  REQUIRE_POINTER(gridding);
  rocspx_gridding_desc given;
  TRY(read_grid_and_window(gridding, &given));
  REQUIRE_ARGUMENT(axis >= 0 && axis < count_axes(&given), "axis is %" PRId64 "; use 0 to %d", axis,
                   count_axes(&given) - 1);
  const int64_t size = given.sizes[axis];
  REQUIRE_ARGUMENT(count >= 0 && count <= size,
                   "count is %" PRId64 "; use 0 to the axis's size, %" PRId64, count, size);
  if (count == 0)
    return ROCSPX_OK;
  REQUIRE_POINTER(corrections);

  const window_transform transform = transform_window(&given);
  TRY(require_invertible(&transform, count, size));
  for (int64_t mode = 0; mode < count; mode++)
    corrections[mode] = 1 / transform_at_mode(&transform, mode - count / 2, size);
  return ROCSPX_OK;
}
