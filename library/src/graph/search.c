/* Breadth-first search and shortest paths. */
#include <math.h>

#include "core/dense.h"
#include "core/fault.h"
#include "core/types.h"
#include "core/versioned.h"
#include "graph/graph.h"

static rocspx_status check_source(const rocspx_matrix_desc *desc, int64_t source) {
  REQUIRE_ARGUMENT(desc->rows > 0, "source is %" PRId64 ", but the graph has no vertices", source);
  REQUIRE_ARGUMENT(source >= desc->base && source - desc->base < desc->rows,
                   "source is %" PRId64 ", but the vertices are %" PRId64 " to %" PRId64, source,
                   desc->base, desc->rows - 1 + desc->base);
  return ROCSPX_OK;
}

static rocspx_status read_sources(const rocspx_graph *graph, int64_t source,
                                  const rocspx_dense *list, search_sources *sources) {
  *sources = (search_sources){.single = source, .count = 1};
  if (!is_given(list))
    return check_source(&graph->data.forward, source);
  TRY(check_vertex_vector(list, list->rows, "options->sources"));
  REQUIRE_ARGUMENT(type_is_index(list->type),
                   "options->sources.type is %s; use ROCSPX_I32 or ROCSPX_I64",
                   type_name(list->type).text);
  *sources = (search_sources){.list = {list->data, list->type},
                              .count = list->rows,
                              .keeper = fault_expect(graph->memory.context)};
  return ROCSPX_OK;
}

/* The result and the sources are checked. */
static rocspx_status check_parents(const rocspx_graph *graph, const rocspx_dense *result,
                                   const char *name, const rocspx_dense *parents,
                                   const rocspx_dense *sources) {
  TRY(check_apart(result, name, *sources, "options->sources"));
  if (!is_given(parents))
    return ROCSPX_OK;
  TRY(check_index_output(graph, parents, "options->parents"));
  REQUIRE_ARGUMENT(!dense_overlap(result, parents), "%s and options->parents overlap", name);
  return check_apart(parents, "options->parents", *sources, "options->sources");
}

static rocspx_status check_cutoff(bool has_cutoff, double cutoff) {
  REQUIRE_ARGUMENT(cutoff >= 0, "options->cutoff is %g; use 0 or more", cutoff);
  REQUIRE_ARGUMENT(has_cutoff || cutoff == 0,
                   "options->cutoff is %g, but options->has_cutoff is not set", cutoff);
  return ROCSPX_OK;
}

/* A lane can then follow a vertex's edges alone, and a pull has few edges to skip. */
static bool has_short_rows(const graph_data *graph) {
  enum { LONGEST_ROW = 16, MEAN_ROW = 8 };
  return graph->longest_row <= LONGEST_ROW && graph->forward.nnz <= MEAN_ROW * graph->forward.rows;
}

rocspx_status rocspx_bfs(rocspx_graph *graph, int64_t source, const rocspx_bfs_options *options,
                         rocspx_dense levels) {
  API_CALL();
  REQUIRE_POINTER(graph);
  rocspx_bfs_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  REQUIRE_UNUSED(settings.reserved);
  TRY(settle_direction(graph, &settings.direction));
  TRY(check_cutoff(settings.has_cutoff, (double)settings.cutoff));
  const device_tuning *tuning = &graph->memory.context->tuning;
  bfs_args args = {.last_level = settings.has_cutoff
                                     ? (int32_t)min_int64(settings.cutoff, INT32_MAX)
                                     : INT32_MAX,
                   .direction = settings.direction,
                   .levels = levels,
                   .parents = settings.parents,
                   .tuning = {tuning->bfs_pull_fraction, tuning->bfs_vertex_cost,
                              tuning->bfs_pull_edges, tuning->bfs_entries_per_lane}};
  TRY(settle_reverse(graph, settings.reverse, &args.graph));
  TRY(read_sources(graph, source, &settings.sources, &args.sources));
  TRY(check_index_output(graph, &levels, "levels"));
  TRY(check_parents(graph, &levels, "levels", &settings.parents, &settings.sources));
  TRY(graph_enter(graph));
  void *stream = graph->memory.context->stream;
  if (args.direction != ROCSPX_PULL && has_short_rows(&args.graph))
    TRY_DEVICE(launch_thin_bfs(stream, &args));
  else
    TRY_DEVICE(launch_bfs(stream, &args));
  return ROCSPX_OK;
}

static rocspx_status check_weights(const rocspx_graph *graph, rocspx_type distance_type) {
  const rocspx_matrix_desc *desc = &graph->data.forward;
  REQUIRE_ARGUMENT(distance_type != ROCSPX_BOOL,
                   "distances.type is ROCSPX_BOOL, which has no sums");
  REQUIRE_ARGUMENT(desc->value_type == ROCSPX_NO_TYPE || desc->value_type == distance_type,
                   "distances.type is %s, but the matrix has values of %s",
                   type_name(distance_type).text, type_name(desc->value_type).text);
  return require_no_negative_weight(graph);
}

/* A light edge is the mean weight over the mean degree: about the lightest of a typical vertex. */
static double default_window(const rocspx_graph *graph) {
  const double edges = (double)max_int64(graph->data.forward.nnz, 1);
  const double mean_degree = edges / (double)max_int64(graph->data.forward.rows, 1);
  const double light_edges = graph->memory.context->tuning.sssp_window;
  return light_edges * (graph->survey.weight_sum / edges) / mean_degree;
}

rocspx_status rocspx_sssp(rocspx_graph *graph, int64_t source, const rocspx_sssp_options *options,
                          rocspx_dense distances) {
  API_CALL();
  REQUIRE_POINTER(graph);
  rocspx_sssp_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  REQUIRE_ARGUMENT(settings.window >= 0, "options->window is %g; use a positive number, or 0",
                   settings.window);
  TRY(check_cutoff(settings.has_cutoff, settings.cutoff));
  sssp_args args = {.cutoff = settings.has_cutoff ? settings.cutoff : INFINITY,
                    .window = settings.window,
                    .distances = distances,
                    .parents = settings.parents,
                    .busy_edges_per_thread = graph->memory.context->tuning.sssp_busy_edges};
  TRY(settle_reverse(graph, settings.reverse, &args.graph));
  TRY(read_sources(graph, source, &settings.sources, &args.sources));
  TRY(check_vertex_output(graph, &distances, "distances"));
  TRY(check_parents(graph, &distances, "distances", &settings.parents, &settings.sources));
  TRY(check_weights(graph, distances.type));
  if (args.window == 0)
    args.window = default_window(graph);
  TRY(graph_enter(graph));
  TRY_DEVICE(launch_sssp(graph->memory.context->stream, &args));
  if (is_given(&settings.parents))
    TRY_DEVICE(launch_find_parents(graph->memory.context->stream, &args));
  return ROCSPX_OK;
}
