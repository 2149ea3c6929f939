#include "gridding/window.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/types.h"

enum { NARROWEST_WINDOW = 2, DEFAULT_WIDTH = 6, LONGEST_TABLE = 65536 };

static const double pi = 3.14159265358979323846;

static rocspx_status check_table(const rocspx_gridding_desc *gridding) {
  REQUIRE_ARGUMENT(gridding->table != NULL, "gridding->table is null, but table_length is %" PRId64,
                   gridding->table_length);
  REQUIRE_ARGUMENT(gridding->table_length >= 2 && gridding->table_length <= LONGEST_TABLE,
                   "gridding->table_length is %" PRId64 "; use 2 to %d values",
                   gridding->table_length, LONGEST_TABLE);
  REQUIRE_ARGUMENT(gridding->beta == 0, "gridding->beta is %g, but there is a table; give only one",
                   gridding->beta);
  for (int64_t node = 0; node < gridding->table_length; node++)
    REQUIRE(fabs(gridding->table[node]) <= FLT_MAX, ROCSPX_NOT_FINITE,
            "gridding->table[%" PRId64 "] is %g; use numbers that are finite as floats", node,
            gridding->table[node]);
  return ROCSPX_OK;
}

rocspx_status check_window(rocspx_gridding_desc *gridding) {
  if (gridding->width == 0)
    gridding->width = DEFAULT_WIDTH;
  REQUIRE_ARGUMENT(gridding->width >= NARROWEST_WINDOW && gridding->width <= WIDEST_WINDOW,
                   "gridding->width is %" PRId64 "; use %d to %d cells", gridding->width,
                   NARROWEST_WINDOW, WIDEST_WINDOW);
  if (gridding->table != NULL || gridding->table_length != 0)
    return check_table(gridding);
  const double width = (double)gridding->width;
  REQUIRE_ARGUMENT(gridding->beta >= 0 && gridding->beta <= pi * width,
                   "gridding->beta is %g; use 0 for the default, or at most pi * width, %g",
                   gridding->beta, pi * width);
  if (gridding->beta == 0)
    gridding->beta = pi * sqrt(0.75 * width * 0.75 * width - 0.8);
  return ROCSPX_OK;
}

/* By its power series, whose terms are all positive. */
static double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > DBL_EPSILON * sum; k++) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

static double kaiser_bessel(const rocspx_gridding_desc *gridding, double distance) {
  const double reach = 2 * distance / (double)gridding->width;
  return bessel_i0(gridding->beta * sqrt(1 - reach * reach)) / bessel_i0(gridding->beta);
}

static double chebyshev_angle(int node, int terms) {
  return pi * (node + 0.5) / terms;
}

/* The series that has these values at the cosines of the angles above. */
static void fit_chebyshev(const double *values, int terms, double *series) {
  for (int degree = 0; degree < terms; degree++) {
    double sum = 0;
    for (int node = 0; node < terms; node++)
      sum += values[node] * cos(degree * chebyshev_angle(node, terms));
    series[degree] = sum * (degree == 0 ? 1 : 2) / terms;
  }
}

/* Expands the series in powers of s, by T(n + 1) = 2 s T(n) - T(n - 1) with T(-1) = s. */
static void expand_chebyshev(const double *series, int terms, double *powers) {
  double present[DOUBLE_WINDOW_TERMS] = {1};
  double before[DOUBLE_WINDOW_TERMS] = {0, 1};
  memset(powers, 0, (size_t)terms * sizeof *powers);
  for (int degree = 0; degree < terms; degree++)
    for (int power = terms - 1; power >= 0; power--) {
      powers[power] += series[degree] * present[power];
      const double next = (power > 0 ? 2 * present[power - 1] : 0) - before[power];
      before[power] = present[power];
      present[power] = next;
    }
}

static void fit_polynomials(const rocspx_gridding_desc *gridding, device_window *window) {
  const int terms =
      type_is_single(gridding->vector_type) ? SINGLE_WINDOW_TERMS : DOUBLE_WINDOW_TERMS;
  for (int cell = 0; cell < window->width; cell++) {
    double values[DOUBLE_WINDOW_TERMS];
    double series[DOUBLE_WINDOW_TERMS];
    for (int node = 0; node < terms; node++) {
      const double fraction = (1 + cos(chebyshev_angle(node, terms))) / 2;
      values[node] = kaiser_bessel(gridding, cell + 1 - fraction - window->width / 2.0);
    }
    fit_chebyshev(values, terms, series);
    expand_chebyshev(series, terms, window->polynomials[cell]);
  }
}

static rocspx_status copy_as_floats(rocspx_context *context, void *destination,
                                    const double *source, int64_t count) {
  const size_t bytes = (size_t)count * sizeof(float);
  float *rounded = malloc(bytes);
  REQUIRE_ALLOCATED(rounded, bytes);
  for (int64_t position = 0; position < count; position++)
    rounded[position] = (float)source[position];
  const rocspx_status status = context_copy(context, destination, rounded, (int64_t)bytes);
  free(rounded);
  return status;
}

rocspx_status upload_window(arena *memory, const rocspx_gridding_desc *gridding,
                            device_window *window) {
  const int64_t length = gridding->table_length;
  *window = (device_window){.width = (int)gridding->width, .table_length = (int)length};
  if (gridding->table == NULL) {
    fit_polynomials(gridding, window);
    return ROCSPX_OK;
  }
  const bool is_single = type_is_single(gridding->vector_type);
  const int64_t size = is_single ? sizeof(float) : sizeof(double);
  void *table = NULL;
  TRY(arena_allocate(memory, length, size, &table));
  window->table = table;
  return is_single ? copy_as_floats(memory->context, table, gridding->table, length)
                   : context_copy(memory->context, table, gridding->table, length * size);
}

static double sinc(double x) {
  return x == 0 ? 1 : sin(x) / x;
}

static double kaiser_bessel_transform(const rocspx_gridding_desc *gridding, double frequency) {
  const double width = (double)gridding->width;
  const double phase = frequency * width / 2;
  const double square = gridding->beta * gridding->beta - phase * phase;
  const double root = sqrt(fabs(square));
  return width * (square > 0 ? sinh(root) / root : sinc(root)) / bessel_i0(gridding->beta);
}

/* The interpolated table is a rectangle as high as its last value, plus a triangle at each node. */
static double table_transform(const rocspx_gridding_desc *gridding, double frequency) {
  const int64_t last = gridding->table_length - 1;
  const double *table = gridding->table;
  const double width = (double)gridding->width;
  const double spacing = width / 2 / (double)last;
  double triangles = table[0] - table[last];
  for (int64_t node = 1; node < last; node++)
    triangles += 2 * (table[node] - table[last]) * cos(frequency * spacing * (double)node);
  return table[last] * width * sinc(frequency * width / 2) +
         triangles * spacing * pow(sinc(frequency * spacing / 2), 2);
}

/* The transform of so short a window is smooth. Through the series, a mode's cost does not grow
 * with the table. */
window_transform transform_window(const rocspx_gridding_desc *gridding) {
  double values[TRANSFORM_TERMS];
  for (int node = 0; node < TRANSFORM_TERMS; node++) {
    const double frequency = pi * (1 + cos(chebyshev_angle(node, TRANSFORM_TERMS))) / 2;
    values[node] = gridding->table != NULL ? table_transform(gridding, frequency)
                                           : kaiser_bessel_transform(gridding, frequency);
  }
  window_transform transform;
  fit_chebyshev(values, TRANSFORM_TERMS, transform.series);
  return transform;
}

/* By Clenshaw's recurrence. */
double transform_at_mode(const window_transform *transform, int64_t k, int64_t size) {
  const double s = 4 * fabs((double)k) / (double)size - 1;
  double sum = 0;
  double before = 0;
  for (int degree = TRANSFORM_TERMS - 1; degree > 0; degree--) {
    const double next = transform->series[degree] + 2 * s * sum - before;
    before = sum;
    sum = next;
  }
  return transform->series[0] + s * sum - before;
}
