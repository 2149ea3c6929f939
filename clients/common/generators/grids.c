/* Matrices of regular grids. */
#include <stdlib.h>

#include "common/fatal.h"
#include "common/generators/patterns.h"
#include "common/parallel.h"
#include "common/random.h"

typedef struct stencil {
  int64_t side;
  int64_t layers; /* 1 for a square, side for a cube */
  int most_axes;  /* along how many axes a neighbour may differ */
  int64_t block;  /* unknowns at each point */
} stencil;

static bool inside(int64_t coordinate, int64_t extent) {
  return coordinate >= 0 && coordinate < extent;
}

static void stencil_row(const void *parameters, int64_t row, row_sink *sink) {
  const stencil *grid = parameters;
  const int64_t side = grid->side;
  const int64_t point = row / grid->block;
  const int64_t x = point % side;
  const int64_t y = point / side % side;
  const int64_t z = point / side / side;
  for (int step = 0; step < 27; step++) {
    const int dx = step % 3 - 1;
    const int dy = step / 3 % 3 - 1;
    const int dz = step / 9 - 1;
    if (abs(dx) + abs(dy) + abs(dz) > grid->most_axes || !inside(x + dx, side) ||
        !inside(y + dy, side) || !inside(z + dz, grid->layers))
      continue;
    for (int64_t unknown = 0; unknown < grid->block; unknown++)
      emit(sink, (point + (dz * side + dy) * side + dx) * grid->block + unknown);
  }
}

static rocspx_matrix_desc generate_stencil(stencil grid) {
  const int64_t rows = grid.side * grid.side * grid.layers * grid.block;
  return pattern_from_rows(rows, rows, stencil_row, &grid);
}

rocspx_matrix_desc generate_stencil5(int64_t side) {
  return generate_stencil((stencil){side, 1, 1, 1});
}

rocspx_matrix_desc generate_stencil7(int64_t side) {
  return generate_stencil((stencil){side, side, 1, 1});
}

rocspx_matrix_desc generate_stencil27(int64_t side) {
  return generate_stencil((stencil){side, side, 3, 1});
}

rocspx_matrix_desc generate_fem(int64_t side) {
  return generate_stencil((stencil){side, side, 3, 3});
}

static rocspx_matrix_desc generate_equation(int64_t side, double below, double above) {
  rocspx_matrix_desc matrix = generate_stencil7(side);
  double *values = allocate(matrix.nnz, sizeof *values);
  PARALLEL_FOR(matrix.nnz)
  for (int64_t row = 0; row < matrix.rows; row++)
    for (int64_t entry = row_begin(&matrix, row); entry < row_end(&matrix, row); entry++) {
      const int64_t column = entry_column(&matrix, entry);
      values[entry] = column == row ? 6 : (column < row ? below : above);
    }
  matrix.value_type = ROCSPX_F64;
  matrix.values = values;
  return matrix;
}

rocspx_matrix_desc generate_convdiff(int64_t side) {
  return generate_equation(side, -1.3, -0.7);
}
rocspx_matrix_desc generate_poisson(int64_t side) {
  return generate_equation(side, -1, -1);
}

/* An edge is named by its lower end and its axis, so that both ends agree on it. */
static bool keeps_edge(int64_t lower_end, int axis) {
  enum { ROAD_SEED = 11 };
  random_stream random = random_at(ROAD_SEED, 2 * lower_end + axis);
  return random_unit(&random) < 0.7;
}

static void road_row(const void *parameters, int64_t row, row_sink *sink) {
  const int64_t side = *(const int64_t *)parameters;
  if (row >= side && keeps_edge(row - side, 1))
    emit(sink, row - side);
  if (row % side > 0 && keeps_edge(row - 1, 0))
    emit(sink, row - 1);
  if (row % side < side - 1 && keeps_edge(row, 0))
    emit(sink, row + 1);
  if (row / side < side - 1 && keeps_edge(row, 1))
    emit(sink, row + side);
}

rocspx_matrix_desc generate_road(int64_t side) {
  return pattern_from_rows(side * side, side * side, road_row, &side);
}
