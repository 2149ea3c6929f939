/* A traversal written with vxm: counts the shortest paths from one corner of a grid to every
 * vertex. Each step adds up the counts of the frontier's neighbours, where the mask shows no count
 * yet. */
#include "sample.h"

enum { SIDE = 5, VERTICES = SIDE * SIDE, MOST_EDGES = 4 * VERTICES };

static rocspx_graph *make_grid(rocspx_context *context) {
  int32_t offsets[VERTICES + 1] = {0};
  int32_t columns[MOST_EDGES];
  int32_t edges = 0;
  for (int32_t from = 0; from < VERTICES; from++) {
    for (int32_t to = 0; to < VERTICES; to++)
      if (abs(from / SIDE - to / SIDE) + abs(from % SIDE - to % SIDE) == 1)
        columns[edges++] = to;
    offsets[from + 1] = edges;
  }
  const rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                                  .rows = VERTICES,
                                  .cols = VERTICES,
                                  .nnz = edges,
                                  .offsets = offsets,
                                  .columns = columns};
  const rocspx_graph_options options = {.struct_size = sizeof options, .symmetric = 1};
  rocspx_matrix *matrix = NULL;
  rocspx_graph *graph = NULL;
  check(rocspx_matrix_upload(context, &csr, &matrix));
  check(rocspx_graph_create(matrix, &options, &graph));
  rocspx_matrix_destroy(matrix); /* the graph keeps it alive */
  return graph;
}

static rocspx_sparse make_frontier(rocspx_context *context) {
  rocspx_sparse frontier = {.value_type = ROCSPX_I64, .capacity = VERTICES};
  check(rocspx_malloc(context, VERTICES * sizeof(int32_t), &frontier.indices));
  check(rocspx_malloc(context, VERTICES * sizeof(int64_t), &frontier.values));
  return frontier;
}

int main(void) {
  rocspx_context *context = NULL;
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context));
  rocspx_graph *graph = make_grid(context);

  int32_t source = 0;
  int64_t count = 1;
  rocspx_sparse frontier = make_frontier(context);
  rocspx_sparse next = make_frontier(context);
  frontier.count = 1;
  check(rocspx_copy(context, frontier.indices, &source, sizeof source));
  check(rocspx_copy(context, frontier.values, &count, sizeof count));

  int64_t paths[VERTICES] = {1};
  void *counts = NULL;
  check(rocspx_malloc(context, sizeof paths, &counts));
  check(rocspx_copy(context, counts, paths, sizeof paths));
  const rocspx_vxm_options step = {.struct_size = sizeof step,
                                   .add = ROCSPX_PLUS,
                                   .multiply = ROCSPX_FIRST,
                                   .mask = rocspx_vector(ROCSPX_I64, VERTICES, counts),
                                   .select = ROCSPX_IF_ZERO,
                                   .accumulator = rocspx_vector(ROCSPX_I64, VERTICES, counts)};
  while (frontier.count > 0) {
    check(rocspx_vxm(graph, frontier, &step, &next));
    const rocspx_sparse spent = frontier;
    frontier = next;
    next = spent;
  }

  check(rocspx_copy(context, paths, counts, sizeof paths));
  for (int vertex = 0; vertex < VERTICES; vertex++)
    printf("%3d%s", (int)paths[vertex], vertex % SIDE == SIDE - 1 ? "\n" : "");
  rocspx_graph_destroy(graph);
  rocspx_context_destroy(context);                                /* frees the vectors too */
  return paths[VERTICES - 1] == 70 ? EXIT_SUCCESS : EXIT_FAILURE; /* 8 choose 4 */
}
