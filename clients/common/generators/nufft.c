/* Interpolation from a periodic grid to samples on radial spokes through its centre. A spoke has as
 * many samples as the grid has cells along a side. */
#include <math.h>

#include "common/generators/patterns.h"

static const double pi = 3.14159265358979323846;

typedef struct trajectory {
  int64_t side;
  int axes;
  int64_t kernel_width;
} trajectory;

/* Successive spokes turn by the golden angle, or in 3D by the two golden means. */
static void spoke_direction(const trajectory *radial, int64_t spoke, double direction[3]) {
  const bool is_flat = radial->axes == 2;
  const double height = is_flat ? 0 : fmod((double)spoke * 0.4655712318767680, 1);
  const double angle = (double)spoke * pi * (is_flat ? 0.6180339887498949 : 2 * 0.6823278038280193);
  const double reach = sqrt(1 - height * height);
  direction[0] = reach * cos(angle);
  direction[1] = reach * sin(angle);
  direction[2] = height;
}

static void sample_row(const void *parameters, int64_t row, row_sink *sink) {
  const trajectory *radial = parameters;
  const int64_t side = radial->side;
  const int64_t width = radial->kernel_width;
  double direction[3];
  spoke_direction(radial, row / side, direction);
  const double centre = (double)side / 2;

  int64_t corner[3];
  for (int axis = 0; axis < 3; axis++) {
    const double place = centre + ((double)(row % side) - centre) * direction[axis];
    corner[axis] = (int64_t)floor(place) - width / 2 + 1 + width * side; /* never negative */
  }
  const int64_t layers = radial->axes == 3 ? width : 1;
  for (int64_t z = 0; z < layers; z++)
    for (int64_t y = 0; y < width; y++) {
      const int64_t layer = radial->axes == 3 ? (corner[2] + z) % side : 0;
      const int64_t line = (layer * side + (corner[1] + y) % side) * side;
      for (int64_t x = 0; x < width; x++)
        emit(sink, line + (corner[0] + x) % side);
    }
}

rocspx_matrix_desc generate_nufft2d(int64_t side) {
  const int64_t spokes = llround(pi / 2 * (double)side);
  return pattern_from_rows(spokes * side, side * side, sample_row, &(trajectory){side, 2, 6});
}

rocspx_matrix_desc generate_nufft3d(int64_t side) {
  const int64_t spokes = (side * side + 7) / 8;
  return pattern_from_rows(spokes * side, side * side * side, sample_row,
                           &(trajectory){side, 3, 4});
}
