/* -f pagerank, -f components and -f triangles */
#include <stdio.h>

#include "common/fatal.h"
#include "common/vertex_checks.h"
#include "functions.h"
#include "graph_problem.h"
#include "product.h"
#include "vertex_output.h"

typedef struct analytics_run {
  graph_problem problem;
  operand vertices; /* the result */
  rocspx_pagerank_options pagerank;
  rocspx_pagerank_report report;
} analytics_run;

/* With ROCSPX_NO_TYPE the result has the matrix's type. */
static analytics_run begin_run(bench_session *session, const bench_case *which,
                               graph_weights weights, rocspx_type type, bench_result *result) {
  analytics_run run = {.problem = graph_problem_create(session, which, weights, result)};
  const rocspx_matrix_desc *host = &run.problem.host;
  run.vertices.host =
      rocspx_vector(type != ROCSPX_NO_TYPE ? type : host->value_type, host->rows, NULL);
  run.vertices.device = run.vertices.host;
  run.vertices.device.data = session_upload(session, NULL, operand_bytes(&run.vertices));
  return run;
}

/* Leaves the result of one more call in vertices.host, and in --out. */
static timing time_call(analytics_run *run, gpu_work *work, vertex_values kind) {
  const bench_session *session = run->problem.session;
  const timing time = time_waiting(session, work, NULL, run);
  session_poison(session, run->vertices.device.data, operand_bytes(&run->vertices));
  work(run);
  run->vertices.host = operand_download(session, &run->vertices);
  write_vertex_values(session, run->problem.which, run->vertices.host, kind);
  return time;
}

static void judge(mismatch wrong, bench_result *result) {
  result_set_verdict(result, wrong.found ? wrong.text : NULL);
}

static void add_count(const char *key, int64_t count, bench_result *result) {
  result_add_number(result, key, (double)count);
  snprintf(result->variant, sizeof result->variant, "%s %lld", key, (long long)count);
}

static void end_run(analytics_run *run) {
  operand_release(run->problem.session, &run->vertices);
  graph_problem_release(&run->problem);
}

static void rank_vertices(void *data) {
  analytics_run *run = data;
  require_ok(
      rocspx_pagerank(run->problem.graph, &run->pagerank, run->vertices.device, &run->report));
}

/* The peers' bare product with a stored transpose, which is the heart of an iteration. */
static void time_transposed_peers(const analytics_run *run, bench_result *result) {
  enum { X_SEED = 2, Y_SEED = 3 };
  const bench_session *session = run->problem.session;
  rocspx_matrix *transposed = NULL;
  require_ok(rocspx_matrix_transpose(session->matrix.device, ROCSPX_TRANSPOSE, &transposed));
  rocspx_matrix_desc host = session_download(session, transposed);
  product_problem problem = {.session = session,
                             .which = run->problem.which,
                             .host = &host,
                             .device = {.struct_size = sizeof problem.device},
                             .x = operand_create(session, run->vertices.host, NULL, X_SEED),
                             .y = operand_create(session, run->vertices.host, NULL, Y_SEED)};
  require_ok(rocspx_matrix_describe(transposed, &problem.device));
  set_peer_scalars(&problem);
  expected_product expected = {0};
  if (session->settings.verify)
    expected = reference_product(&host, problem.which->alpha, problem.x.host, problem.which->beta,
                                 problem.y.host);
  for (const product_peer *peer = product_peers; peer->name != NULL; peer++) {
    const double time_us = time_product_peer(&problem, &expected, peer, csr_bytes(&host));
    if (time_us > 0)
      result_add_peer(result, peer->name, time_us);
  }
  expected_product_release(&expected);
  operand_release(session, &problem.x);
  operand_release(session, &problem.y);
  rocspx_mtx_release(&host);
  rocspx_matrix_destroy(transposed);
}

void run_pagerank(bench_session *session, const bench_case *which, bench_result *result) {
  analytics_run run = begin_run(session, which, POSITIVE_WEIGHTS, ROCSPX_NO_TYPE, result);
  const double default_tolerance = run.vertices.host.type == ROCSPX_F32 ? 1e-6 : 1e-10;
  run.report.struct_size = sizeof run.report;
  run.pagerank = (rocspx_pagerank_options){.struct_size = sizeof run.pagerank,
                                           .damping = 0.85,
                                           .reproducible = which->plan.reproducible};
  const double start = clock_us();
  rank_vertices(&run);
  result_add_number(result, "first_call_us", clock_us() - start);
  result->time = time_call(&run, rank_vertices, PLAIN_NUMBERS);
  result_add_number(result, "call_us", result->time.median_us);
  if (run.report.iterations > 0)
    result->time.median_us /= (double)run.report.iterations;
  add_count("iterations", run.report.iterations, result);
  if (session->settings.verify)
    judge(find_wrong_rank(&run.problem.host, run.pagerank.damping, default_tolerance,
                          run.vertices.host),
          result);
  time_transposed_peers(&run, result);
  end_run(&run);
}

static void label_components(void *data) {
  const analytics_run *run = data;
  require_ok(rocspx_connected_components(run->problem.graph, run->vertices.device));
  require_ok(rocspx_context_synchronize(run->problem.session->context));
}

void run_components(bench_session *session, const bench_case *which, bench_result *result) {
  analytics_run run = begin_run(session, which, NO_WEIGHTS, ROCSPX_I32, result);
  result->time = time_call(&run, label_components, OTHER_VERTICES);
  const int32_t *labels = run.vertices.host.data;
  int64_t components = 0;
  for (int64_t vertex = 0; vertex < run.vertices.host.rows; vertex++)
    components += labels[vertex] == vertex;
  add_count("components", components, result);
  if (session->settings.verify)
    judge(find_wrong_label(&run.problem.host, labels), result);
  end_run(&run);
}

static void count_triangles(void *data) {
  const analytics_run *run = data;
  require_ok(rocspx_triangles(run->problem.graph, run->vertices.device));
}

void run_triangles(bench_session *session, const bench_case *which, bench_result *result) {
  analytics_run run = begin_run(session, which, NO_WEIGHTS, ROCSPX_I64, result);
  result->time = time_call(&run, count_triangles, PLAIN_NUMBERS);
  const int64_t *counts = run.vertices.host.data;
  int64_t corners = 0;
  for (int64_t vertex = 0; vertex < run.vertices.host.rows; vertex++)
    corners += counts[vertex];
  add_count("triangles", corners / 3, result);
  if (session->settings.verify) {
    result_add_number(result, "verified_vertices",
                      (double)count_checked_corners(&run.problem.host));
    judge(find_wrong_triangle_count(&run.problem.host, counts), result);
  }
  end_run(&run);
}
