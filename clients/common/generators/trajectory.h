/* Samples on radial spokes through the centre of a periodic square or cubic grid. A spoke has as
 * many samples as the grid has cells along a side. */
#pragma once

#include <stdint.h>

typedef struct trajectory {
  int64_t side;
  int axes;
  int64_t spokes;
  int64_t window_width;
} trajectory;

/* That of a generator. Exits if it has none. */
trajectory trajectory_of(const char *generator_name, int64_t side);

/* In cells, with a row for each sample and the slowest axis first. The caller frees them. */
double *trajectory_coordinates(const trajectory *radial);
