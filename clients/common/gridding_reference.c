#include "common/gridding_reference.h"

#include <math.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

enum { AXES = 3, WIDEST = 8, BESSEL_TERMS = 48, MOST_SLABS = 64 };

/* A device's window is right to a few roundings of its peak, not of each value. So the tolerance
 * counts so many more terms, and takes each entry to be larger by this share of the peak. */
enum { WINDOW_ROUNDINGS = 32 };
static const double peak_share = 1.0 / 16;

typedef struct host_gridding {
  const rocspx_gridding_desc *desc;
  int axes;
  double series[BESSEL_TERMS]; /* of the Kaiser-Bessel window, in powers of 1 - (2 u / width)^2 */
  rocspx_dense x;
  tracked_sum *sums; /* row-major */
  int64_t *terms;    /* of each row */
} host_gridding;

/* A sample's cells along one axis, and their weights. */
typedef struct footprint {
  int count;
  int64_t size;
  int64_t cells[WIDEST];
  double weights[WIDEST];
} footprint;

static void expand_kaiser_bessel(host_gridding *gridding) {
  const double width = (double)gridding->desc->width;
  const double beta = gridding->desc->beta != 0 ? gridding->desc->beta
                                                : acos(-1) * sqrt(pow(0.75 * width, 2) - 0.8);
  double peak = gridding->series[0] = 1;
  for (int k = 1; k < BESSEL_TERMS; k++) {
    gridding->series[k] = gridding->series[k - 1] * beta * beta / (4.0 * k * k);
    peak += gridding->series[k];
  }
  for (int k = 0; k < BESSEL_TERMS; k++)
    gridding->series[k] /= peak;
}

/* Reach is the distance over half the width. */
static double window_at(const host_gridding *gridding, double reach) {
  const rocspx_gridding_desc *desc = gridding->desc;
  if (desc->table != NULL) {
    const double position = fabs(reach) * (double)(desc->table_length - 1);
    const int64_t node = (int64_t)fmin(position, (double)(desc->table_length - 2));
    const double past = position - (double)node;
    return (1 - past) * desc->table[node] + past * desc->table[node + 1];
  }
  double sum = 0;
  for (int k = BESSEL_TERMS - 1; k >= 0; k--)
    sum = sum * (1 - reach * reach) + gridding->series[k];
  return sum;
}

/* In cells, and less than a period from zero. */
static double position_of(const rocspx_gridding_desc *desc, int64_t sample, int axis) {
  const double size = (double)desc->sizes[axis];
  const double period = desc->period != 0 ? desc->period : size;
  return fmod((double)get_element(&desc->coordinates, sample, axis).real, period) * (size / period);
}

static footprint footprint_of(const host_gridding *gridding, int64_t sample, int axis) {
  const rocspx_gridding_desc *desc = gridding->desc;
  if (axis >= gridding->axes)
    return (footprint){1, 1, {0}, {1}};
  footprint along = {.count = (int)desc->width, .size = desc->sizes[axis]};
  const double position = position_of(desc, sample, axis);
  const double half_width = along.count / 2.0;
  const int64_t first = (int64_t)floor(position - half_width) + 1;
  for (int step = 0; step < along.count; step++) {
    along.cells[step] = (first + step + WIDEST * along.size) % along.size;
    along.weights[step] = window_at(gridding, ((double)(first + step) - position) / half_width);
  }
  return along;
}

static void add_entry(const host_gridding *gridding, int64_t row, int64_t column, double entry,
                      double bound) {
  gridding->terms[row]++;
  for (int64_t vector = 0; vector < gridding->x.cols; vector++) {
    const wide_value value = get_element(&gridding->x, column, vector);
    tracked_sum *sum = &gridding->sums[row * gridding->x.cols + vector];
    sum->value.real += entry * value.real;
    sum->value.imag += entry * value.imag;
    sum->size += bound * (fabsl(value.real) + fabsl(value.imag));
  }
}

/* Adds those of a sample's entries whose cells along the first axis are from begin to below end. */
static void add_sample(const host_gridding *gridding, int64_t sample, bool spreads, int64_t begin,
                       int64_t end) {
  const rocspx_dense *weights = &gridding->desc->weights;
  const double weight = weights->data != NULL ? (double)get_element(weights, sample, 0).real : 1;
  const footprint planes = footprint_of(gridding, sample, 0);
  const footprint rows = footprint_of(gridding, sample, 1);
  const footprint columns = footprint_of(gridding, sample, 2);
  for (int i = 0; i < planes.count; i++)
    for (int j = 0; j < rows.count && planes.cells[i] >= begin && planes.cells[i] < end; j++)
      for (int k = 0; k < columns.count; k++) {
        const int64_t cell =
            (planes.cells[i] * rows.size + rows.cells[j]) * columns.size + columns.cells[k];
        const double entry = weight * planes.weights[i] * rows.weights[j] * columns.weights[k];
        add_entry(gridding, spreads ? cell : sample, spreads ? sample : cell, entry,
                  fabs(entry) + fabs(weight) * peak_share);
      }
}

static void interpolate(const host_gridding *gridding) {
  const int64_t samples = gridding->desc->coordinates.rows;
  PARALLEL_FOR(samples * WIDEST * WIDEST)
  for (int64_t sample = 0; sample < samples; sample++)
    add_sample(gridding, sample, false, 0, gridding->desc->sizes[0]);
}

/* Each slab of the first axis takes the samples near it, so no two threads add to one cell. */
static void spread(const host_gridding *gridding) {
  const int64_t samples = gridding->desc->coordinates.rows;
  const int64_t size = gridding->desc->sizes[0];
  const int64_t slabs = size / WIDEST < MOST_SLABS ? 1 + size / WIDEST : MOST_SLABS;
#pragma omp parallel for schedule(dynamic) if (samples > 100000)
  for (int64_t slab = 0; slab < slabs; slab++) {
    const int64_t begin = size * slab / slabs;
    const int64_t end = size * (slab + 1) / slabs;
    for (int64_t sample = 0; sample < samples; sample++) {
      const double offset = position_of(gridding->desc, sample, 0) - (double)(begin + end) / 2;
      if (2 * fabs(remainder(offset, (double)size)) <= (double)(end - begin + WIDEST + 1))
        add_sample(gridding, sample, true, begin, end);
    }
  }
}

expected_product reference_gridding(const rocspx_gridding_desc *gridding,
                                    rocspx_operation operation, rocspx_scalar alpha, rocspx_dense x,
                                    rocspx_scalar beta, rocspx_dense y) {
  host_gridding host = {.desc = gridding,
                        .axes = (int)gridding->coordinates.cols,
                        .x = x,
                        .sums = allocate(y.rows * y.cols, sizeof *host.sums),
                        .terms = allocate(y.rows, sizeof *host.terms)};
  expand_kaiser_bessel(&host);
  if (alpha.real != 0 || alpha.imag != 0)
    (operation == ROCSPX_FORWARD ? interpolate : spread)(&host);

  /* In double precision, the rounding of a position grows with its axis. */
  int64_t roundings = WINDOW_ROUNDINGS;
  for (int axis = 0; axis < AXES && !is_single_type(y.type); axis++)
    roundings += gridding->sizes[axis];
  const expected_product expected = {y.rows, y.cols,
                                     allocate(y.rows * y.cols, sizeof(expected_entry))};
  PARALLEL_FOR(y.rows * y.cols)
  for (int64_t row = 0; row < y.rows; row++)
    for (int64_t vector = 0; vector < y.cols; vector++)
      expected.entries[vector * y.rows + row] = scaled_sum(
          (wide_value){alpha.real, alpha.imag}, host.sums[row * y.cols + vector],
          host.terms[row] + roundings, (wide_value){beta.real, beta.imag}, &y, row, vector);
  free(host.sums);
  free(host.terms);
  return expected;
}
