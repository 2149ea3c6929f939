/* What the graph functions share: the case's matrix as a graph, for the library and its peer. */
#pragma once

#include "peers/plain.h"
#include "report.h"

typedef enum graph_weights {
  NO_WEIGHTS,
  OWN_WEIGHTS,
  POSITIVE_WEIGHTS /* random values move into (0, 1]; a file's stay as they are */
} graph_weights;

typedef struct graph_problem {
  const bench_session *session;
  const bench_case *which;
  rocspx_matrix_desc host; /* the session's arrays, unless the weights are new */
  void *new_host_weights;
  void *new_device_weights;
  rocspx_graph *graph;
  plain_graph *plain; /* null where the peer cannot serve */
} graph_problem;

/* Gives the result its matrix and the time of the set-up. */
graph_problem graph_problem_create(bench_session *session, const bench_case *which,
                                   graph_weights weights, bench_result *result);

void graph_problem_release(graph_problem *problem);

/* --source, or else a random vertex for each number, of degree 3 or more if there is one. */
int64_t choose_source(const graph_problem *problem, int number);
