/* An algorithm of your own that stays on the device: the widest path from vertex 0 to each vertex,
 * where a path is as wide as its narrowest edge. That is a search in the max-min semiring. Each
 * product raises the widths that it can, and those vertices are the next frontier. */
#include "sample.h"

enum { VERTICES = 5, EDGES = 6 };

static void *upload(rocspx_context *context, const void *host, int64_t bytes) {
  void *device = NULL;
  check(rocspx_malloc(context, bytes, &device));
  check(rocspx_copy(context, device, host, bytes));
  return device;
}

int main(void) {
  const int32_t offsets[] = {0, 2, 3, 4, 5, EDGES}, targets[] = {1, 2, 3, 1, 4, 0};
  const int32_t capacities[] = {2, 9, 7, 8, 5, 3}, sources[VERTICES] = {0};
  int32_t widths[VERTICES] = {INT32_MAX};
  const rocspx_matrix_desc csr = {
      sizeof csr,   .value_type = ROCSPX_I32, .rows = VERTICES,   .cols = VERTICES,
      .nnz = EDGES, .offsets = offsets,       .columns = targets, .values = capacities};
  rocspx_context *context = NULL;
  rocspx_matrix *matrix = NULL;
  rocspx_graph *graph = NULL;
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context));
  check(rocspx_matrix_upload(context, &csr, &matrix));
  check(rocspx_graph_create(matrix, NULL, &graph));

  rocspx_sparse frontiers[2];
  for (int turn = 0; turn < 2; turn++)
    frontiers[turn] = (rocspx_sparse){ROCSPX_I32,
                                      ROCSPX_I32,
                                      upload(context, sources, sizeof sources),
                                      upload(context, widths, sizeof widths),
                                      VERTICES,
                                      1,
                                      NULL};
  rocspx_vxm_options step = {sizeof step, .add = ROCSPX_MAX, .multiply = ROCSPX_MIN};
  step.accumulator = rocspx_vector(ROCSPX_I32, VERTICES, upload(context, widths, sizeof widths));
  for (int turn = 0; frontiers[turn].count > 0; turn = 1 - turn)
    check(rocspx_vxm(graph, frontiers[turn], &step, &frontiers[1 - turn]));

  check(rocspx_copy(context, widths, step.accumulator.data, sizeof widths));
  printf("%d %d %d %d\n", widths[1], widths[2], widths[3], widths[4]);
  rocspx_graph_destroy(graph);
  rocspx_matrix_destroy(matrix);
  rocspx_context_destroy(context); /* frees the vectors too */
  return widths[1] == 8 && widths[3] == 7 && widths[4] == 5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
