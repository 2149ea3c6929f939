/* Triangles at each vertex. The vertices are ranked by degree, and each edge is kept once, from its
 * lower rank to its higher. No row of that oriented graph is longer than the root of twice the
 * entries, and a triangle u < v < w is found once: as a w that is in the rows of both u and v. */
#include <rocspx/analytics.h>

#include "convert/assemble.h"
#include "convert/canonical.h"
#include "core/primitives.h"
#include "graph/graph.h"

static rocspx_status reserve_triangle_scratch(arena *scratch, const rocspx_matrix_desc *matrix) {
  enum { VERTEX_BYTES = 24, ENTRY_BYTES = 12, ARRAYS = 8 };
  const int64_t sorted = max_int64(matrix->rows, matrix->nnz);
  return arena_reserve(scratch, VERTEX_BYTES * matrix->rows + ENTRY_BYTES * sorted +
                                    assembly_bytes(sorted) + ARRAYS * ARENA_ALIGNMENT);
}

static rocspx_status rank_by_degree(const arena *scratch, const triangles_args *args) {
  INNER_ARENA(inner, scratch);
  void *stream = inner.context->stream;
  const int64_t vertices = args->matrix.rows;
  sort_buffer degrees;
  sort_buffer order;
  TRY(allocate_sort_buffer(&inner, ROCSPX_I32, vertices, &degrees));
  TRY(allocate_sort_buffer(&inner, ROCSPX_I32, vertices, &order));
  TRY_DEVICE(launch_count_degrees(stream, args, degrees.data, order.data));
  TRY(sort_pairs(&inner, &degrees, &order, vertices,
                 min_int64(2 * args->matrix.nnz, UINT32_MAX) + 1));
  TRY_DEVICE(launch_rank_vertices(stream, args, order.data));
  return ROCSPX_OK;
}

static rocspx_status orient_edges(const arena *scratch, triangles_args *args) {
  INNER_ARENA(inner, scratch);
  int64_t *keys = NULL;
  TRY(arena_allocate(&inner, args->matrix.nnz + 1, sizeof *keys, &keys));
  TRY_DEVICE(launch_orient_edges(inner.context->stream, args, keys, bits_for(args->oriented.cols)));
  return fill_canonical(&inner, keys, NULL, &args->oriented);
}

static rocspx_status count_triangles(const rocspx_graph *graph, int64_t *counts) {
  rocspx_context *context = graph->memory.context;
  const rocspx_matrix_desc *matrix = &graph->data.forward;
  const int64_t vertices = matrix->rows;
  triangles_args args = {.matrix = *matrix,
                         .oriented = {.rows = vertices + 1, .cols = vertices, .nnz = matrix->nnz},
                         .multiprocessors = context->properties.multiprocessors};
  args.counts = counts;
  SCRATCH_ARENA(scratch, context);
  TRY(reserve_triangle_scratch(&scratch, matrix));
  const arena_array arrays[] = {{&args.ranks, vertices * (int64_t)sizeof *args.ranks},
                                {&args.tallies, vertices * (int64_t)sizeof *args.tallies},
                                {&args.long_rows, (vertices + 1) * (int64_t)sizeof(int32_t)}};
  TRY(arena_allocate_zeroed(&scratch, arrays, sizeof arrays / sizeof *arrays));
  TRY(allocate_canonical(&scratch, &args.oriented));
  TRY(rank_by_degree(&scratch, &args));
  TRY(orient_edges(&scratch, &args));
  TRY_DEVICE(launch_count_triangles(context->stream, &args));
  return context_wait(context);
}

rocspx_status rocspx_triangles(rocspx_graph *graph, rocspx_dense counts) {
  API_CALL();
  REQUIRE_POINTER(graph);
  TRY(check_vertex_output(graph, &counts, "counts"));
  REQUIRE_ARGUMENT(counts.type == ROCSPX_I64, "counts.type is %s; use ROCSPX_I64",
                   type_name(counts.type).text);
  rocspx_context *context = graph->memory.context;
  TRY(context_enter(context));
  if (graph->data.forward.nnz > 0)
    return count_triangles(graph, counts.data);
  TRY_DEVICE(runtime_fill(context->stream, counts.data, 0, counts.rows * (int64_t)sizeof(int64_t)));
  return context_wait(context);
}
