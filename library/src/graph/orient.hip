// From a graph to its edges in the order of degrees, on which triangles are counted.
#include "convert/keys.hpp"
#include "graph/views.hpp"

namespace rocspx {
namespace {

__global__ void start_degrees(Adjacency graph, uint32_t *degrees, int32_t *order) {
  for (const int64_t position : grid_range(graph.rows)) {
    const auto vertex = static_cast<int32_t>(position);
    degrees[vertex] = static_cast<uint32_t>(graph.row(vertex).end - graph.row(vertex).begin);
    order[vertex] = vertex;
  }
}

__global__ void add_entering_degrees(Adjacency graph, uint32_t *degrees) {
  for (const int64_t entry : grid_range(graph.nnz))
    atomicAdd(&degrees[graph.column(entry)], 1U);
}

__global__ void invert_order(int64_t vertices, const int32_t *order, int32_t *ranks) {
  for (const int64_t rank : grid_range(vertices))
    ranks[order[rank]] = static_cast<int32_t>(rank);
}

__global__ void list_oriented_keys(Adjacency graph, const int32_t *ranks, key_format format,
                                   int64_t *keys) {
  for (const int64_t entry : grid_range(graph.nnz)) {
    const int32_t from = ranks[graph.row_of(entry)];
    const int32_t to = ranks[graph.column(entry)];
    keys[entry] = from == to ? make_key(format, graph.rows, 0)
                             : make_key(format, smaller(from, to), larger(from, to));
  }
}

} // namespace

EXTERN_C device_error launch_count_degrees(void *stream, const triangles_args *args,
                                           uint32_t *degrees, int32_t *order) {
  const Adjacency graph(args->matrix);
  TRY_LAUNCH(launch(start_degrees, threads_for(graph.rows), stream, graph, degrees, order));
  return launch(add_entering_degrees, threads_for(graph.nnz), stream, graph, degrees);
}

EXTERN_C device_error launch_rank_vertices(void *stream, const triangles_args *args,
                                           const int32_t *order) {
  const int64_t vertices = args->matrix.rows;
  return launch(invert_order, threads_for(vertices), stream, vertices, order, args->ranks);
}

EXTERN_C device_error launch_orient_edges(void *stream, const triangles_args *args, int64_t *keys,
                                          int column_bits) {
  return launch(list_oriented_keys, threads_for(args->matrix.nnz), stream, Adjacency(args->matrix),
                args->ranks, key_format{column_bits, false}, keys);
}

} // namespace rocspx
