/* -f spgemm and add, from CSR to CSR. Ours and the peers allocate from one pool. */
#include <stdio.h>

#include "common/fatal.h"
#include "common/reference.h"
#include "functions.h"
#include "peers/spgemm_peers.h"
#include "pool.h"

/* A refresh may take milliseconds on few bytes, for which the usual count of calls is too many. */
enum { REFRESH_CALLS = 15 };

typedef struct algebra_run {
  bool is_sum;
  memory_pool pool;
  spgemm_problem problem;
  rocspx_matrix_desc second; /* as read; empty if B is A */
  const rocspx_matrix_desc *host_a;
  const rocspx_matrix_desc *host_b;
  rocspx_matrix *a;
  rocspx_matrix *b;
  rocspx_algebra_options options;
  rocspx_matrix *c;
} algebra_run;

static rocspx_matrix_desc description_of(const rocspx_matrix *matrix) {
  rocspx_matrix_desc desc = {.struct_size = sizeof desc};
  require_ok(rocspx_matrix_describe(matrix, &desc));
  return desc;
}

static void load_second(algebra_run *run, const char *path) {
  const rocspx_mtx_options options = {.struct_size = sizeof options,
                                      .value_type = run->host_a->value_type};
  rocspx_matrix_desc read = {.struct_size = sizeof read};
  require_ok(rocspx_mtx_read(path, &options, &read));
  run->second = host_matrix_tile(&read, 1, types_of(run->host_a));
  rocspx_mtx_release(&read);
  run->host_b = &run->second;
  require_ok(rocspx_matrix_upload(run->problem.context, run->host_b, &run->b));
}

static void open_operands(algebra_run *run, bench_session *session, const bench_case *which) {
  const bench_matrix *matrix = session_matrix(session, which);
  spgemm_problem *problem = &run->problem;
  problem->session = session;
  problem->context = pool_open(&run->pool, session);
  problem->a = description_of(matrix->device);
  require_ok(rocspx_matrix_wrap(problem->context, &problem->a, &run->a));
  run->host_a = run->host_b = &matrix->host;
  run->b = run->a;
  if (which->second_path != NULL)
    load_second(run, which->second_path);
  problem->b = description_of(run->b);
}

static void close_operands(algebra_run *run) {
  if (run->b != run->a)
    rocspx_matrix_destroy(run->b);
  rocspx_matrix_destroy(run->a);
  rocspx_mtx_release(&run->second);
  pool_close(&run->pool, run->problem.context);
}

static void form_result(void *data) {
  algebra_run *run = data;
  const rocspx_scalar one = rocspx_real(1);
  require_ok(run->is_sum ? rocspx_add(one, run->a, one, run->b, &run->options, &run->c)
                         : rocspx_spgemm(ROCSPX_FORWARD, run->a, run->b, &run->options, &run->c));
}

static void refresh_result(void *data) {
  require_ok(rocspx_matrix_refresh(((algebra_run *)data)->c));
}

static void poison_values(const bench_session *session, const rocspx_matrix_desc *c) {
  session_poison(session, (void *)c->values, c->nnz * rocspx_type_size(c->value_type));
}

/* The pool will hand these arrays to the next call, which must not pass by leaving them alone. */
static void poison_entries(const bench_session *session, const rocspx_matrix_desc *c) {
  poison_values(session, c);
  session_poison(session, (void *)c->columns, c->nnz * rocspx_type_size(c->index_type));
}

static void destroy_result(void *data) {
  algebra_run *run = data;
  const rocspx_matrix_desc c = description_of(run->c);
  poison_entries(run->problem.session, &c);
  rocspx_matrix_destroy(run->c);
}

static mismatch check_on_host(const algebra_run *run, const rocspx_matrix_desc *device) {
  rocspx_matrix_desc c = host_matrix_download(run->problem.context, device);
  const rocspx_scalar one = rocspx_real(1);
  const mismatch wrong = run->is_sum ? find_sum_mismatch(one, run->host_a, one, run->host_b, &c)
                                     : find_spgemm_mismatch(run->host_a, run->host_b, &c);
  rocspx_mtx_release(&c);
  return wrong;
}

static void verify_result(const algebra_run *run, bench_result *result) {
  if (!run->problem.session->settings.verify || result->verdict == WRONG)
    return;
  require_ok(rocspx_matrix_validate(run->c));
  const rocspx_matrix_desc c = description_of(run->c);
  const mismatch wrong = check_on_host(run, &c);
  result_set_verdict(result, wrong.found ? wrong.text : NULL);
}

static void time_whole_call(algebra_run *run, const char *out_path, bench_result *result) {
  const spgemm_problem *problem = &run->problem;
  result->time = time_waiting(problem->session, form_result, destroy_result, run);
  const rocspx_matrix_desc c = description_of(run->c);
  result->floor_bytes =
      csr_bytes(&problem->a) + (run->b != run->a ? csr_bytes(&problem->b) : 0) + csr_bytes(&c);
  result_add_number(result, "result_nnz", (double)c.nnz);
  result_add_number(result, "scratch_bytes", (double)(run->pool.peak_bytes - run->pool.live_bytes));
  verify_result(run, result);
  if (out_path != NULL) {
    rocspx_matrix_desc host = host_matrix_download(problem->context, &c);
    require_ok(rocspx_mtx_write(out_path, &host));
    rocspx_mtx_release(&host);
  }
  destroy_result(run);
}

static void time_refresh(algebra_run *run, bench_result *result) {
  const bench_session *session = run->problem.session;
  run->options.refreshable = 1;
  form_result(run);
  const rocspx_matrix_desc c = description_of(run->c);
  poison_values(session, &c);
  bench_session brief = *session;
  if (brief.settings.timed_calls == 0 && !session->is_emulated)
    brief.settings.timed_calls = REFRESH_CALLS;
  result_add_number(result, "refresh_us",
                    time_enqueued(&brief, refresh_result, run, result->floor_bytes).median_us);
  verify_result(run, result);
  destroy_result(run);
}

typedef struct peer_run {
  const spgemm_problem *problem;
  const spgemm_peer *peer;
  void *state;
  rocspx_matrix_desc c;
  bool is_done;
} peer_run;

static void form_peer_result(void *data) {
  peer_run *run = data;
  run->is_done = run->peer->multiply(run->state, run->problem, &run->c);
}

static void free_peer_result(void *data) {
  const peer_run *run = data;
  poison_entries(run->problem->session, &run->c);
  require_ok(rocspx_free(run->problem->context, (void *)run->c.offsets));
  require_ok(rocspx_free(run->problem->context, (void *)run->c.columns));
  require_ok(rocspx_free(run->problem->context, (void *)run->c.values));
}

static void time_peer(algebra_run *ours, const spgemm_peer *peer, bench_result *result) {
  const bench_session *session = ours->problem.session;
  peer_run run = {.problem = &ours->problem, .peer = peer, .state = peer->create(&ours->problem)};
  const timing time = time_waiting(session, form_peer_result, free_peer_result, &run);
  const mismatch wrong =
      run.is_done && session->settings.verify ? check_on_host(ours, &run.c) : (mismatch){0};
  if (run.is_done && !wrong.found)
    result_add_peer(result, peer->name, time.median_us);
  else
    fprintf(stderr, "%s is left out: %s\n", peer->name,
            run.is_done ? wrong.text : "it refuses the problem");
  free_peer_result(&run);
  peer->destroy(run.state);
}

static void run_algebra(bench_session *session, const bench_case *which, bool is_sum,
                        bench_result *result) {
  algebra_run run = {.is_sum = is_sum, .options = {.struct_size = sizeof run.options}};
  open_operands(&run, session, which);
  result_set_matrix(result, run.host_a);
  result_add_text(result, "allocator", "pool");
  time_whole_call(&run, which->out_path, result);
  time_refresh(&run, result);
  for (const spgemm_peer *peer = spgemm_peers; !is_sum && peer->name != NULL; peer++)
    time_peer(&run, peer, result);
  close_operands(&run);
}

void run_spgemm(bench_session *session, const bench_case *which, bench_result *result) {
  run_algebra(session, which, false, result);
}

void run_add(bench_session *session, const bench_case *which, bench_result *result) {
  run_algebra(session, which, true, result);
}
