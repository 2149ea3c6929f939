/* -f spmv */
#include <stdio.h>

#include "common/fatal.h"
#include "common/reference.h"
#include "functions.h"
#include "peers/product_peers.h"

enum { X_SEED = 2, Y_SEED = 3 };

typedef struct product_run {
  product_problem problem;
  rocspx_matrix *matrix;
  rocspx_plan *plan;
  expected_product expected;
} product_run;

static bool is_zero(rocspx_scalar scalar) {
  return scalar.real == 0 && scalar.imag == 0;
}

static product_problem make_problem(const bench_session *session, const bench_case *which,
                                    const bench_matrix *matrix) {
  const rocspx_matrix_desc *host = &matrix->host;
  const rocspx_type type = host->value_type;
  const int64_t vectors = which->vectors > 0 ? which->vectors : 1;
  product_problem problem = {
      .session = session,
      .which = which,
      .host = host,
      .device = {.struct_size = sizeof problem.device},
      .x = operand_create(session, rocspx_row_major(type, host->cols, vectors, NULL), which->x_path,
                          X_SEED),
      .y = operand_create(session, rocspx_row_major(type, host->rows, vectors, NULL), which->y_path,
                          Y_SEED)};
  require_ok(rocspx_matrix_describe(matrix->device, &problem.device));
  set_value(problem.alpha, type, 0, (wide_value){which->alpha.real, which->alpha.imag});
  set_value(problem.beta, type, 0, (wide_value){which->beta.real, which->beta.imag});
  return problem;
}

static void create_plan(void *data) {
  product_run *run = data;
  rocspx_plan_options options = run->problem.which->plan;
  options.struct_size = sizeof options;
  require_ok(rocspx_plan_create(run->matrix, run->problem.which->operation, &options, &run->plan));
}

static void destroy_plan(void *data) {
  rocspx_plan_destroy(((product_run *)data)->plan);
}

static void multiply(void *data) {
  const product_run *run = data;
  const product_problem *problem = &run->problem;
  require_ok(rocspx_spmv(run->plan, problem->which->alpha, problem->x.device, problem->which->beta,
                         problem->y.device));
}

/* The result of one call. With beta = 0 it starts from NaN, unless y was given. */
static rocspx_dense multiply_once(const product_problem *problem, gpu_work *work, void *data) {
  const bench_session *session = problem->session;
  const operand *y = &problem->y;
  if (is_zero(problem->which->beta) && problem->which->y_path == NULL)
    session_poison(session, y->device.data, operand_bytes(y));
  else
    require_ok(rocspx_copy(session->context, y->device.data, y->host.data, operand_bytes(y)));
  work(data);
  return operand_download(session, y);
}

static void check_product(product_run *run, bench_result *result) {
  const product_problem *problem = &run->problem;
  rocspx_dense y = multiply_once(problem, multiply, run);
  if (problem->session->settings.verify) {
    run->expected = reference_product(problem->host, problem->which->alpha, problem->x.host,
                                      problem->which->beta, problem->y.host);
    const mismatch wrong = find_mismatch(&run->expected, y);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  }
  if (problem->which->out_path != NULL)
    require_ok(rocspx_mtx_write_dense(problem->which->out_path, y));
  rocspx_mtx_release_dense(&y);
}

/* A peer that computes something else has not done the same work, and its time would mislead. */
static bool peer_agrees(const product_run *run, const product_peer *peer, void *state) {
  if (!run->problem.session->settings.verify)
    return true;
  rocspx_dense y = multiply_once(&run->problem, peer->multiply, state);
  const mismatch wrong = find_mismatch(&run->expected, y);
  rocspx_mtx_release_dense(&y);
  if (wrong.found)
    fprintf(stderr, "%s is left out: %s\n", peer->name, wrong.text);
  return !wrong.found;
}

static void time_peers(const product_run *run, bench_result *result) {
  for (const product_peer *peer = product_peers; peer->name != NULL; peer++) {
    void *state = peer->create(&run->problem);
    if (state == NULL)
      continue;
    if (peer_agrees(run, peer, state))
      result_add_peer(
          result, peer->name,
          time_enqueued(run->problem.session, peer->multiply, state, result->floor_bytes)
              .median_us);
    peer->destroy(state);
  }
}

static void describe_plan(const product_run *run, double setup_us, bench_result *result) {
  static const char *const operations[] = {"N", "T", "C"};
  const bench_case *which = run->problem.which;
  rocspx_plan_info info = {.struct_size = sizeof info};
  require_ok(rocspx_plan_describe(run->plan, &info));
  snprintf(result->variant, sizeof result->variant, "%s %s", operations[which->operation],
           info.algorithm);
  result_add_text(result, "op", operations[which->operation]);
  result_add_text(result, "format", "csr");
  result_add_text(result, "plan", "inplace");
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_number(result, "vectors", (double)run->problem.x.host.cols);
  result_add_text(result, "algorithm", info.algorithm);
  result_add_number(result, "setup_us", setup_us);
  result_add_number(result, "plan_bytes", (double)info.bytes);
  result_add_number(result, "matrix_bytes", (double)csr_bytes(run->problem.host));
}

void run_spmv(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  product_run run = {.problem = make_problem(session, which, matrix), .matrix = matrix->device};
  result_set_matrix(result, &matrix->host);
  result->floor_bytes =
      csr_bytes(&matrix->host) + operand_bytes(&run.problem.x) + operand_bytes(&run.problem.y);

  describe_plan(&run, time_waiting(session, create_plan, destroy_plan, &run).median_us, result);
  check_product(&run, result);
  result->time = time_enqueued(session, multiply, &run, result->floor_bytes);
  time_peers(&run, result);

  destroy_plan(&run);
  expected_product_release(&run.expected);
  operand_release(session, &run.problem.x);
  operand_release(session, &run.problem.y);
}
