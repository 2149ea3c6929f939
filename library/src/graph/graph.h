#pragma once

#include "core/matrix.h"
#include "graph/walk.h"

struct rocspx_graph {
  rocspx_matrix *matrix;
  rocspx_matrix *transposed; /* null if the matrix is symmetric or the graph only pushes */
  bool can_pull;
  bool is_symmetric;
  graph_data data;
  graph_survey survey;
  random_walk walk; /* made by the first PageRank */
  arena memory;
};

/* context_enter, for a call that launches a graph kernel. Refuses a stream capture that would not
 * record the cooperative launch. */
rocspx_status graph_enter(const rocspx_graph *graph);

/* Checks options->direction, and makes it ROCSPX_PUSH where the graph has no choice. */
rocspx_status settle_direction(const rocspx_graph *graph, rocspx_direction *direction);

/* The graph's data, or for options->reverse that of the graph with each edge reversed. */
rocspx_status settle_reverse(const rocspx_graph *graph, bool reverse, graph_data *data);

rocspx_status require_no_negative_weight(const rocspx_graph *graph);

/* Whether the caller has filled in a view that may be left out. */
static inline bool is_given(const rocspx_dense *view) {
  return view->type != ROCSPX_NO_TYPE || view->data != NULL;
}

/* The view is one device vector of that length, without gaps, and is not complex. */
rocspx_status check_vertex_vector(const rocspx_dense *view, int64_t length, const char *name);

/* The matrix is square, and the view is such a vector, with an element for each vertex, that shares
 * no memory with it. */
rocspx_status check_vertex_output(const rocspx_graph *graph, const rocspx_dense *view,
                                  const char *name);

/* The same, of I32 or I64. */
rocspx_status check_index_output(const rocspx_graph *graph, const rocspx_dense *view,
                                 const char *name);
