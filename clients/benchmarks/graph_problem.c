#include "graph_problem.h"

#include <math.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"
#include "common/random.h"
#include "vertex_output.h"

enum { SOURCE_SEED = 21, LEAST_SOURCE_DEGREE = 3, MOST_DRAWS = 1000 };

static void make_weights_positive(graph_problem *problem) {
  rocspx_matrix_desc *host = &problem->host;
  const int64_t size = rocspx_type_size(host->value_type);
  void *weights = allocate(host->nnz, size);
  PARALLEL_FOR(host->nnz)
  for (int64_t entry = 0; entry < host->nnz; entry++) {
    const long double magnitude = fabsl(entry_value(host, entry).real);
    set_value(weights, host->value_type, entry, (wide_value){magnitude > 0 ? magnitude : 1, 0});
  }
  host->values = problem->new_host_weights = weights;
  problem->new_device_weights = session_upload(problem->session, weights, host->nnz * size);
}

graph_problem graph_problem_create(bench_session *session, const bench_case *which,
                                   graph_weights weights, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  graph_problem problem = {.session = session, .which = which, .host = matrix->host};
  result_set_matrix(result, &matrix->host);
  rocspx_matrix_desc device = {.struct_size = sizeof device};
  require_ok(rocspx_matrix_describe(matrix->device, &device));
  const bool is_random =
      which->source.kind == SOURCE_GENERATOR || which->tile != 0 || which->tile_to != 0;
  if (weights == NO_WEIGHTS) {
    problem.host.value_type = device.value_type = ROCSPX_NO_TYPE;
    problem.host.values = device.values = NULL;
  } else if (weights == POSITIVE_WEIGHTS && is_random) {
    make_weights_positive(&problem);
    device.values = problem.new_device_weights;
  }

  rocspx_matrix *weighted = NULL;
  require_ok(rocspx_matrix_wrap(session->context, &device, &weighted));
  const rocspx_graph_options options = {.struct_size = sizeof options,
                                        .push_only = weights == POSITIVE_WEIGHTS};
  const double start = clock_us();
  require_ok(rocspx_graph_create(weighted, &options, &problem.graph));
  result_add_number(result, "setup_us", clock_us() - start);
  rocspx_matrix_destroy(weighted);
  problem.plain = plain_create(&device, session->device.stream);
  return problem;
}

void graph_problem_release(graph_problem *problem) {
  plain_destroy(problem->plain);
  rocspx_graph_destroy(problem->graph);
  session_free(problem->session, problem->new_device_weights);
  free(problem->new_host_weights);
}

int64_t choose_source(const graph_problem *problem, int number) {
  const rocspx_matrix_desc *host = &problem->host;
  if (problem->which->graph.has_source || host->rows == 0)
    return given_source(problem->session, problem->which);
  random_stream random = random_at(SOURCE_SEED, number);
  int64_t vertex = 0;
  for (int draw = 0; draw < MOST_DRAWS; draw++) {
    vertex = random_below(&random, host->rows);
    if (row_end(host, vertex) - row_begin(host, vertex) >= LEAST_SOURCE_DEGREE)
      break;
  }
  return vertex;
}
