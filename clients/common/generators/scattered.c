/* Matrices whose rows draw their columns at random. */
#include "common/generators/patterns.h"
#include "common/random.h"

enum { SCATTER_SEED = 13, CIRCUIT_SEED = 14 };

typedef struct scatter {
  int64_t cols;
  int64_t draws;
} scatter;

static void scattered_row(const void *parameters, int64_t row, row_sink *sink) {
  const scatter *shape = parameters;
  random_stream random = random_at(SCATTER_SEED, row);
  for (int64_t draw = 0; draw < shape->draws; draw++)
    emit(sink, random_below(&random, shape->cols));
}

rocspx_matrix_desc generate_uniform(int64_t rows) {
  return pattern_from_rows(rows, rows, scattered_row, &(scatter){rows, 16});
}

rocspx_matrix_desc generate_wide(int64_t rows) {
  const scatter shape = {1 << 20, 4096};
  return pattern_from_rows(rows, shape.cols, scattered_row, &shape);
}

static void circuit_row(const void *parameters, int64_t row, row_sink *sink) {
  enum { BAND = 1000, MOST_IN_BAND = 8, DENSE_ROWS = 16 };
  const int64_t rows = *(const int64_t *)parameters;
  random_stream random = random_at(CIRCUIT_SEED, row);
  emit(sink, row);

  const int64_t low = row > BAND ? row - BAND : 0;
  const int64_t high = row + BAND < rows ? row + BAND : rows - 1;
  for (int64_t draws = 1 + random_below(&random, MOST_IN_BAND); draws > 0; draws--)
    emit(sink, low + random_below(&random, high - low + 1));
  if (random_below(&random, 10) == 0)
    emit(sink, random_below(&random, rows));

  const int64_t dense_spacing = (rows + DENSE_ROWS - 1) / DENSE_ROWS;
  if (row % dense_spacing == dense_spacing / 2)
    scattered_row(&(scatter){rows, rows / 8}, row, sink);
}

rocspx_matrix_desc generate_circuit(int64_t rows) {
  return pattern_from_rows(rows, rows, circuit_row, &rows);
}
