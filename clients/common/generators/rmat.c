/* The Graph500 graph: recursive quadrants, shuffled vertices, symmetric, no loops or repeats. */
#include <stdlib.h>

#include "common/fatal.h"
#include "common/generators/patterns.h"
#include "common/parallel.h"
#include "common/random.h"

enum { EDGE_SEED = 15, SHUFFLE_SEED = 16, EDGES_PER_VERTEX = 16 };

typedef struct edge {
  int32_t from;
  int32_t to;
} edge;

static int32_t *shuffled_labels(int64_t vertices) {
  int32_t *labels = allocate(vertices, sizeof *labels);
  random_stream random = random_at(SHUFFLE_SEED, 0);
  for (int32_t vertex = 0; vertex < vertices; vertex++) {
    const int64_t other = random_below(&random, vertex + 1);
    labels[vertex] = labels[other];
    labels[other] = vertex;
  }
  return labels;
}

/* The quadrants have probabilities 0.57, 0.19, 0.19 and 0.05. */
static edge draw_edge(int64_t scale, int64_t index, const int32_t *labels) {
  random_stream random = random_at(EDGE_SEED, index);
  int32_t from = 0;
  int32_t to = 0;
  for (int64_t level = 0; level < scale; level++) {
    const double draw = random_unit(&random);
    const int quadrant = (draw >= 0.57) + (draw >= 0.76) + (draw >= 0.95);
    from = 2 * from + quadrant / 2;
    to = 2 * to + quadrant % 2;
  }
  return (edge){labels[from], labels[to]};
}

/* Returns the old value. */
static int64_t add_atomically(int64_t *counter, int64_t amount) {
  return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static rocspx_matrix_desc pattern_of_edges(int64_t vertices, const edge *edges, int64_t count) {
  int64_t *degrees = allocate(vertices, sizeof *degrees);
  PARALLEL_FOR(count)
  for (int64_t index = 0; index < count; index++)
    if (edges[index].from != edges[index].to) {
      add_atomically(&degrees[edges[index].from], 1);
      add_atomically(&degrees[edges[index].to], 1);
    }

  rocspx_matrix_desc draft = pattern_with_lengths(vertices, vertices, degrees);
  int64_t *columns = (int64_t *)draft.columns;
  PARALLEL_FOR(count)
  for (int64_t index = 0; index < count; index++) {
    const int32_t from = edges[index].from;
    const int32_t to = edges[index].to;
    if (from != to) {
      columns[row_end(&draft, from) - add_atomically(&degrees[from], -1)] = to;
      columns[row_end(&draft, to) - add_atomically(&degrees[to], -1)] = from;
    }
  }
  free(degrees);
  return pattern_tidy(&draft);
}

rocspx_matrix_desc generate_rmat(int64_t scale) {
  const int64_t vertices = INT64_C(1) << scale;
  const int64_t count = vertices * EDGES_PER_VERTEX;
  edge *edges = allocate(count, sizeof *edges);
  int32_t *labels = shuffled_labels(vertices);
  PARALLEL_FOR(count)
  for (int64_t index = 0; index < count; index++)
    edges[index] = draw_edge(scale, index, labels);
  free(labels);
  const rocspx_matrix_desc pattern = pattern_of_edges(vertices, edges, count);
  free(edges);
  return pattern;
}
