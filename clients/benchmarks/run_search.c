/* -f bfs and -f sssp */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/fatal.h"
#include "common/paths.h"
#include "functions.h"
#include "graph_problem.h"
#include "operand.h"
#include "vertex_output.h"

enum { RANDOM_SOURCES = 7 };

typedef struct search_run {
  graph_problem problem;
  bool is_bfs;
  int64_t source;
  operand distances; /* or levels */
} search_run;

static void search(void *data) {
  const search_run *run = data;
  const graph_case *asked = &run->problem.which->graph;
  const rocspx_bfs_options bfs = {.struct_size = sizeof bfs, .direction = asked->direction};
  const rocspx_sssp_options sssp = {.struct_size = sizeof sssp, .window = asked->window};
  rocspx_graph *graph = run->problem.graph;
  require_ok(run->is_bfs ? rocspx_bfs(graph, run->source, &bfs, run->distances.device)
                         : rocspx_sssp(graph, run->source, &sssp, run->distances.device));
  require_ok(rocspx_context_synchronize(run->problem.session->context));
}

static void search_plainly(const search_run *run) {
  if (run->is_bfs)
    plain_bfs(run->problem.plain, (int32_t)run->source, run->distances.device.data);
  else
    plain_sssp(run->problem.plain, (int32_t)run->source, run->distances.device.data);
}

static void poison(const search_run *run) {
  /* Neither a level nor a distance, whereas all bits set would pass for "not reached". */
  const int byte = 0xfe;
  const bench_session *session = run->problem.session;
  gpu_fill(session->device.stream, run->distances.device.data, byte,
           operand_bytes(&run->distances));
  require_ok(rocspx_context_synchronize(session->context));
}

/* Leaves the result in distances.host. */
static double time_library(search_run *run, bench_result *result) {
  const bench_session *session = run->problem.session;
  const double time_us = time_waiting(session, search, NULL, run).median_us;
  poison(run);
  search(run);
  rocspx_mtx_release_dense(&run->distances.host);
  run->distances.host = operand_download(session, &run->distances);
  if (session->settings.verify) {
    const mismatch wrong =
        find_wrong_distance(&run->problem.host, run->source, run->distances.host);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  }
  write_vertex_values(session, run->problem.which, run->distances.host, PLAIN_NUMBERS);
  return time_us;
}

/* The peer's best call, of as many as fit a short while, since one may take a second. Every correct
 * method gives the same bits, and a peer that does not is left out. */
static double time_peer(const search_run *run, bool *agrees) {
  enum { MOST_CALLS = 5, ENOUGH_US = 100000 };
  const int calls = run->problem.session->is_emulated ? 1 : MOST_CALLS;
  double time_us = INFINITY;
  double spent_us = 0;
  for (int call = 0; call < calls && spent_us < ENOUGH_US; call++) {
    poison(run);
    const double start = clock_us();
    search_plainly(run);
    const double taken_us = clock_us() - start;
    time_us = fmin(time_us, taken_us);
    spent_us += taken_us;
  }
  rocspx_dense theirs = operand_download(run->problem.session, &run->distances);
  *agrees =
      memcmp(theirs.data, run->distances.host.data, (size_t)operand_bytes(&run->distances)) == 0;
  rocspx_mtx_release_dense(&theirs);
  if (!*agrees)
    fputs("plain is left out: its result differs\n", stderr);
  return time_us;
}

static void run_search(bench_session *session, const bench_case *which, bool is_bfs,
                       bench_result *result) {
  search_run run = {.problem = graph_problem_create(session, which,
                                                    is_bfs ? NO_WEIGHTS : POSITIVE_WEIGHTS, result),
                    .is_bfs = is_bfs};
  const rocspx_matrix_desc *host = &run.problem.host;
  run.distances.host = rocspx_vector(is_bfs ? ROCSPX_I32 : host->value_type, host->rows, NULL);
  run.distances.device = run.distances.host;
  run.distances.device.data = session_upload(session, NULL, operand_bytes(&run.distances));

  const bool needs_one = which->graph.has_source || which->out_path != NULL || session->is_emulated;
  const int sources = needs_one ? 1 : RANDOM_SOURCES;
  double times[RANDOM_SOURCES];
  double peer_times[RANDOM_SOURCES];
  bool has_peer = run.problem.plain != NULL;
  for (int number = 0; number < sources; number++) {
    run.source = choose_source(&run.problem, number);
    times[number] = time_library(&run, result);
    if (has_peer)
      peer_times[number] = time_peer(&run, &has_peer);
  }
  result->time = summarise_samples(times, sources);
  if (has_peer)
    result_add_peer(result, "plain", summarise_samples(peer_times, sources).median_us);
  const char *key = needs_one ? "source" : "sources";
  const double number = needs_one ? (double)run.source : sources;
  result_add_number(result, key, number);
  snprintf(result->variant, sizeof result->variant, "%s %.0f", key, number);

  operand_release(session, &run.distances);
  graph_problem_release(&run.problem);
}

void run_bfs(bench_session *session, const bench_case *which, bench_result *result) {
  run_search(session, which, true, result);
}

void run_sssp(bench_session *session, const bench_case *which, bench_result *result) {
  run_search(session, which, false, result);
}
