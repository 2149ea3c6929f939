#include "common/gridding_reference.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

enum { AXES = 3, WIDEST = 8, BESSEL_TERMS = 48 };

/* A device's window is right to a few roundings of its peak, not of each value. So the tolerance
 * counts so many more terms, and takes each entry to be larger by this share of the peak. */
enum { WINDOW_ROUNDINGS = 32 };
static const double peak_share = 1.0 / 16;

typedef struct row_tally {
  int64_t terms;
  atomic_bool is_locked; /* while a thread adds to the row */
} row_tally;

typedef struct host_gridding {
  const rocspx_gridding_desc *desc;
  int axes;
  double series[BESSEL_TERMS]; /* of the Kaiser-Bessel window, in powers of 1 - (2 u / width)^2 */
  rocspx_dense x;
  bool spreads;
  int64_t row_step;
  tracked_sum *sums; /* of the rows that are wanted, row-major */
  row_tally *tallies;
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
static double table_at(const rocspx_gridding_desc *desc, double reach) {
  const double position = fabs(reach) * (double)(desc->table_length - 1);
  const int64_t node = (int64_t)fmin(position, (double)(desc->table_length - 2));
  const double past = position - (double)node;
  return (1 - past) * desc->table[node] + past * desc->table[node + 1];
}

/* The series are summed side by side, since each alone is one long chain of dependent steps. */
static void weigh(const host_gridding *gridding, const double reaches[WIDEST], footprint *along) {
  if (gridding->desc->table != NULL) {
    for (int step = 0; step < along->count; step++)
      along->weights[step] = table_at(gridding->desc, reaches[step]);
    return;
  }
  for (int k = BESSEL_TERMS - 1; k >= 0; k--)
    for (int step = 0; step < WIDEST; step++)
      along->weights[step] =
          along->weights[step] * (1 - reaches[step] * reaches[step]) + gridding->series[k];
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
  double reaches[WIDEST] = {0};
  for (int step = 0; step < along.count; step++) {
    along.cells[step] = (first + step + WIDEST * along.size) % along.size;
    reaches[step] = ((double)(first + step) - position) / half_width;
  }
  weigh(gridding, reaches, &along);
  return along;
}

static void add_entry(const host_gridding *gridding, int64_t row, int64_t column, double entry,
                      double bound) {
  row_tally *tally = &gridding->tallies[row];
  while (gridding->spreads && atomic_exchange(&tally->is_locked, true))
    continue;
  tally->terms++;
  for (int64_t vector = 0; vector < gridding->x.cols; vector++) {
    const wide_value value = get_element(&gridding->x, column, vector);
    tracked_sum *sum = &gridding->sums[row * gridding->x.cols + vector];
    sum->value.real += entry * value.real;
    sum->value.imag += entry * value.imag;
    sum->size += bound * (fabsl(value.real) + fabsl(value.imag));
  }
  atomic_store_explicit(&tally->is_locked, false, memory_order_release);
}

/* Adds those of a sample's entries that are in wanted rows. */
static void add_sample(const host_gridding *gridding, int64_t sample) {
  const rocspx_dense *weights = &gridding->desc->weights;
  const double weight = weights->data != NULL ? (double)get_element(weights, sample, 0).real : 1;
  const footprint planes = footprint_of(gridding, sample, 0);
  const footprint rows = footprint_of(gridding, sample, 1);
  const footprint columns = footprint_of(gridding, sample, 2);
  for (int i = 0; i < planes.count; i++)
    for (int j = 0; j < rows.count; j++)
      for (int k = 0; k < columns.count; k++) {
        const int64_t cell =
            (planes.cells[i] * rows.size + rows.cells[j]) * columns.size + columns.cells[k];
        const int64_t row = gridding->spreads ? cell : sample;
        if (row % gridding->row_step != 0)
          continue;
        const double entry = weight * planes.weights[i] * rows.weights[j] * columns.weights[k];
        add_entry(gridding, row / gridding->row_step, gridding->spreads ? sample : cell, entry,
                  fabs(entry) + fabs(weight) * peak_share);
      }
}

static void add_samples(const host_gridding *gridding) {
  const int64_t samples = gridding->desc->coordinates.rows;
  const int64_t step = gridding->spreads ? 1 : gridding->row_step;
  PARALLEL_FOR(samples * WIDEST * WIDEST)
  for (int64_t sample = 0; sample < samples; sample += step)
    add_sample(gridding, sample);
}

expected_product reference_gridding(const rocspx_gridding_desc *gridding,
                                    rocspx_operation operation, rocspx_scalar alpha, rocspx_dense x,
                                    rocspx_scalar beta, rocspx_dense y, int64_t row_step) {
  y = every_nth_row(y, row_step);
  host_gridding host = {.desc = gridding,
                        .axes = (int)gridding->coordinates.cols,
                        .x = x,
                        .spreads = operation != ROCSPX_FORWARD,
                        .row_step = row_step,
                        .sums = allocate(y.rows * y.cols, sizeof *host.sums),
                        .tallies = allocate(y.rows, sizeof *host.tallies)};
  expand_kaiser_bessel(&host);
  if (alpha.real != 0 || alpha.imag != 0)
    add_samples(&host);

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
          host.tallies[row].terms + roundings, (wide_value){beta.real, beta.imag}, &y, row, vector);
  free(host.sums);
  free(host.tallies);
  return expected;
}

rocspx_dense every_nth_row(rocspx_dense dense, int64_t step) {
  dense.rows = (dense.rows + step - 1) / step;
  dense.row_stride *= step;
  return dense;
}
