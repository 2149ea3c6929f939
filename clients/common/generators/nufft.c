/* Radial trajectories, and the patterns of interpolation from their grids to their samples. */
#include <math.h>
#include <string.h>

#include "common/fatal.h"
#include "common/generators/patterns.h"
#include "common/generators/trajectory.h"
#include "common/parallel.h"

static const double pi = 3.14159265358979323846;

trajectory trajectory_of(const char *generator_name, int64_t side) {
  if (strcmp(generator_name, "nufft2d") == 0)
    return (trajectory){side, 2, llround(pi / 2 * (double)side), 6};
  if (strcmp(generator_name, "nufft3d") == 0)
    return (trajectory){side, 3, (side * side + 7) / 8, 4};
  if (strcmp(generator_name, "nufft3d_large") == 0)
    return (trajectory){side, 3, side * side, 6};
  fatal("%s has no samples to grid; use nufft2d, nufft3d or nufft3d_large", generator_name);
}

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

/* With the fastest axis first. */
static void locate_sample(const trajectory *radial, int64_t sample, double place[3]) {
  const double centre = (double)radial->side / 2;
  spoke_direction(radial, sample / radial->side, place);
  for (int axis = 0; axis < 3; axis++)
    place[axis] = centre + ((double)(sample % radial->side) - centre) * place[axis];
}

double *trajectory_coordinates(const trajectory *radial) {
  const int64_t samples = radial->spokes * radial->side;
  double *coordinates = allocate(samples * radial->axes, sizeof *coordinates);
  PARALLEL_FOR(samples * radial->axes)
  for (int64_t sample = 0; sample < samples; sample++) {
    double place[3];
    locate_sample(radial, sample, place);
    for (int axis = 0; axis < radial->axes; axis++)
      coordinates[sample * radial->axes + axis] = place[radial->axes - 1 - axis];
  }
  return coordinates;
}

static void sample_row(const void *parameters, int64_t row, row_sink *sink) {
  const trajectory *radial = parameters;
  const int64_t side = radial->side;
  const int64_t width = radial->window_width;
  double place[3];
  locate_sample(radial, row, place);

  int64_t corner[3];
  for (int axis = 0; axis < 3; axis++)
    corner[axis] = (int64_t)floor(place[axis]) - width / 2 + 1 + width * side; /* never negative */
  const int64_t layers = radial->axes == 3 ? width : 1;
  for (int64_t z = 0; z < layers; z++)
    for (int64_t y = 0; y < width; y++) {
      const int64_t layer = radial->axes == 3 ? (corner[2] + z) % side : 0;
      const int64_t line = (layer * side + (corner[1] + y) % side) * side;
      for (int64_t x = 0; x < width; x++)
        emit(sink, line + (corner[0] + x) % side);
    }
}

static rocspx_matrix_desc pattern_of_trajectory(trajectory radial) {
  const int64_t side = radial.side;
  return pattern_from_rows(radial.spokes * side, side * side * (radial.axes == 3 ? side : 1),
                           sample_row, &radial);
}

rocspx_matrix_desc generate_nufft2d(int64_t side) {
  return pattern_of_trajectory(trajectory_of("nufft2d", side));
}

rocspx_matrix_desc generate_nufft3d(int64_t side) {
  return pattern_of_trajectory(trajectory_of("nufft3d", side));
}
