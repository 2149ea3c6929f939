/* An unstructured mesh: a random point in each cell of a cube, numbered in Morton order, each
 * joined to the points within a radius. */
#include <stdlib.h>

#include "common/fatal.h"
#include "common/generators/patterns.h"
#include "common/random.h"

enum { MESH_SEED = 12, REACH = 2 /* cells that the radius can span */ };
static const float radius = 1.55F;

typedef struct mesh_cell {
  float offset[3]; /* of its point, within the cell */
  int32_t number;
} mesh_cell;

typedef struct mesh {
  int64_t side;
  mesh_cell *cells;
  int32_t *cell_of_number;
} mesh;

/* Every third bit of a Morton code. */
static int64_t morton_coordinate(int64_t code, int axis) {
  int64_t coordinate = 0;
  for (int bit = 0; (code >> (3 * bit)) != 0; bit++)
    coordinate |= ((code >> (3 * bit + axis)) & 1) << bit;
  return coordinate;
}

static void number_cells(const mesh *cube) {
  const int64_t side = cube->side;
  int32_t number = 0;
  for (int64_t code = 0; number < side * side * side; code++) {
    const int64_t x = morton_coordinate(code, 0);
    const int64_t y = morton_coordinate(code, 1);
    const int64_t z = morton_coordinate(code, 2);
    if (x >= side || y >= side || z >= side)
      continue;
    const int64_t cell = (z * side + y) * side + x;
    random_stream random = random_at(MESH_SEED, cell);
    for (int axis = 0; axis < 3; axis++)
      cube->cells[cell].offset[axis] = (float)random_unit(&random);
    cube->cells[cell].number = number;
    cube->cell_of_number[number++] = (int32_t)cell;
  }
}

static bool within_radius(const mesh_cell *from, const mesh_cell *to, const int64_t step[3]) {
  float squared_distance = 0;
  for (int axis = 0; axis < 3; axis++) {
    const float difference = (float)step[axis] + (to->offset[axis] - from->offset[axis]);
    squared_distance += difference * difference;
  }
  return squared_distance <= radius * radius;
}

static void mesh_row(const void *parameters, int64_t row, row_sink *sink) {
  const mesh *cube = parameters;
  const int64_t side = cube->side;
  const int64_t cell = cube->cell_of_number[row];
  const int64_t place[3] = {cell % side, cell / side % side, cell / side / side};
  int64_t low[3];
  int64_t high[3];
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = place[axis] < REACH ? -place[axis] : -REACH;
    high[axis] = place[axis] + REACH >= side ? side - 1 - place[axis] : REACH;
  }
  int64_t step[3];
  for (step[2] = low[2]; step[2] <= high[2]; step[2]++)
    for (step[1] = low[1]; step[1] <= high[1]; step[1]++)
      for (step[0] = low[0]; step[0] <= high[0]; step[0]++) {
        const mesh_cell *other = &cube->cells[cell + (step[2] * side + step[1]) * side + step[0]];
        if (within_radius(&cube->cells[cell], other, step))
          emit(sink, other->number);
      }
}

rocspx_matrix_desc generate_mesh(int64_t side) {
  const int64_t points = side * side * side;
  const mesh cube = {side, allocate(points, sizeof(mesh_cell)), allocate(points, sizeof(int32_t))};
  number_cells(&cube);
  const rocspx_matrix_desc pattern = pattern_from_rows(points, points, mesh_row, &cube);
  free(cube.cells);
  free(cube.cell_of_number);
  return pattern;
}
