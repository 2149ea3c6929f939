/* -f trsv and -f ilu. The set-up allocates from a pool, as a peer's buffers are allocated before
 * its clock starts. */
#include <inttypes.h>
#include <stdio.h>

#include "common/fatal.h"
#include "common/triangles.h"
#include "functions.h"
#include "peers/triangular_peers.h"
#include "pool.h"
#include "preconditioner.h"

enum { B_SEED = 1, GENERATED_DIAGONAL = 40 };

typedef struct triangular_run {
  triangular_problem problem;
  rocspx_context *context; /* with the pool */
  rocspx_matrix *matrix;
  rocspx_plan *plan;
  host_factors factors;
} triangular_run;

/* Random values would give pivots near zero, and solutions that overflow. */
static void make_dominant(const rocspx_matrix_desc *csr) {
  for (int64_t row = 0; row < csr->rows; row++)
    for (int64_t entry = row_begin(csr, row); entry < row_end(csr, row); entry++)
      set_value((void *)csr->values, csr->value_type, entry,
                (wide_value){entry_column(csr, entry) == row ? GENERATED_DIAGONAL : -1, 0});
}

static triangular_problem make_problem(bench_session *session, const bench_case *which,
                                       bool factorises) {
  const rocspx_matrix_desc *host = &session_matrix(session, which)->host;
  if (host->rows != host->cols)
    fatal("%s is %" PRId64 " x %" PRId64 ", and %s needs a square matrix", which->source.name,
          host->rows, host->cols, which->function);
  require_finite(host, which->source.name);
  const rocspx_dense shape = rocspx_vector(host->value_type, host->rows, NULL);
  const triangular_problem problem = {.session = session,
                                      .which = which,
                                      .factorises = factorises,
                                      .host = host_matrix_tile(host, 1, types_of(host)),
                                      .device = {.struct_size = sizeof problem.device},
                                      .b = operand_create_rhs(session, which, shape, B_SEED),
                                      .x = operand_create(session, shape, NULL, 0)};
  if (which->source.kind == SOURCE_GENERATOR && session->source.values == NULL)
    make_dominant(&problem.host);
  return problem;
}

static void create_plan(void *data) {
  triangular_run *run = data;
  const bench_case *which = run->problem.which;
  if (run->problem.factorises)
    run->plan = create_incomplete_factors(which, run->matrix);
  else
    require_ok(rocspx_plan_create_triangular(run->matrix, which->triangle, ROCSPX_FORWARD, NULL,
                                             &run->plan));
}

static void destroy_plan(void *data) {
  rocspx_plan_destroy(((triangular_run *)data)->plan);
}

static void refresh_plan(void *data) {
  require_ok(rocspx_plan_refresh(((triangular_run *)data)->plan));
}

static void apply_plan(void *data) {
  const triangular_run *run = data;
  require_ok(rocspx_spmv(run->plan, rocspx_real(1), run->problem.b.device, rocspx_real(0),
                         run->problem.x.device));
}

/* A solve takes as long as a large product, however few bytes it moves. */
static timing time_solves(const bench_session *session, gpu_work *work, void *data) {
  return time_enqueued(session, work, data, INT64_MAX);
}

static rocspx_dense solve_once(const triangular_problem *problem, gpu_work *work, void *data) {
  session_poison(problem->session, problem->x.device.data, operand_bytes(&problem->x));
  work(data);
  return operand_download(problem->session, &problem->x);
}

static mismatch find_solve_mismatch(const triangular_run *run, rocspx_dense x) {
  const triangular_problem *problem = &run->problem;
  if (problem->factorises)
    return find_factored_solve_mismatch(&run->factors, x, problem->b.host);
  return find_triangular_mismatch(&problem->host, problem->which->triangle, false, x,
                                  problem->b.host);
}

static void check_and_write(triangular_run *run, bench_result *result) {
  const triangular_problem *problem = &run->problem;
  const char *out_path = problem->which->out_path;
  rocspx_dense x = solve_once(problem, apply_plan, run);
  if (problem->factorises)
    run->factors = host_factors_download(run->context, run->plan);
  if (problem->session->settings.verify) {
    mismatch wrong = find_solve_mismatch(run, x);
    if (problem->factorises && !wrong.found)
      wrong = find_factor_mismatch(&problem->host, &run->factors);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  }
  if (out_path != NULL)
    require_ok(problem->factorises ? rocspx_mtx_write(out_path, &run->factors.csr)
                                   : rocspx_mtx_write_dense(out_path, x));
  rocspx_mtx_release_dense(&x);
}

/* A peer's solve is judged by its own factors, which replace ours on the host. */
static bool peer_is_right(const triangular_run *run, const triangular_peer *peer, void *state) {
  const triangular_problem *problem = &run->problem;
  const rocspx_matrix_desc *factors = &run->factors.csr;
  if (!problem->session->settings.verify)
    return true;
  if (problem->factorises)
    require_ok(rocspx_copy(problem->session->context, (void *)factors->values,
                           problem->peer_factors,
                           factors->nnz * rocspx_type_size(factors->value_type)));
  rocspx_dense x = solve_once(problem, peer->solve, state);
  const mismatch wrong = find_solve_mismatch(run, x);
  rocspx_mtx_release_dense(&x);
  if (wrong.found)
    fprintf(stderr, "%s is left out: %s\n", peer->name, wrong.text);
  return !wrong.found;
}

static void time_peers(triangular_run *run, bench_result *result) {
  triangular_problem *problem = &run->problem;
  const bench_session *session = problem->session;
  problem->peer_factors = session_upload(
      session, NULL, run->factors.csr.nnz * rocspx_type_size(problem->host.value_type));
  for (const triangular_peer *peer = triangular_peers; peer->name != NULL; peer++) {
    void *state = peer->create(problem);
    if (state == NULL)
      continue;
    const timing setup = time_set_up(session, peer->set_up, peer->undo_set_up, state);
    if (peer_is_right(run, peer, state)) {
      result_add_peer(result, peer->name, time_solves(session, peer->solve, state).median_us);
      result_add_number(result, "peer_setup_us", setup.median_us);
    }
    peer->destroy(state);
  }
  session_free(session, problem->peer_factors);
}

static void describe_plan(const triangular_run *run, bench_result *result) {
  const bench_case *which = run->problem.which;
  const char *ordering = which->ordering == ROCSPX_MULTICOLOUR ? "multicolour" : "natural";
  const char *uplo = which->triangle == ROCSPX_UPPER ? "U" : "L";
  const char *variant = run->problem.factorises ? ordering : uplo;
  rocspx_plan_info info = {.struct_size = sizeof info};
  require_ok(rocspx_plan_describe(run->plan, &info));
  snprintf(result->variant, sizeof result->variant, "%s %s", which->function, variant);
  result_set_matrix(result, &run->problem.host);
  result_add_text(result, run->problem.factorises ? "ordering" : "uplo", variant);
  result_add_text(result, "allocator", "pool");
  result_add_number(result, "plan_bytes", (double)info.bytes);
}

static void run_triangular(bench_session *session, const bench_case *which, bool factorises,
                           bench_result *result) {
  memory_pool pool;
  triangular_run run = {.problem = make_problem(session, which, factorises),
                        .context = pool_open(&pool, session)};
  require_ok(rocspx_matrix_upload(run.context, &run.problem.host, &run.matrix));
  require_ok(rocspx_matrix_describe(run.matrix, &run.problem.device));
  const timing setup = time_set_up(session, create_plan, destroy_plan, &run);
  describe_plan(&run, result);
  result_add_number(result, "setup_us", setup.median_us);
  result_add_number(result, "refresh_us", time_solves(session, refresh_plan, &run).median_us);
  result->time = time_solves(session, apply_plan, &run);
  check_and_write(&run, result);
  time_peers(&run, result);

  destroy_plan(&run);
  rocspx_matrix_destroy(run.matrix);
  pool_close(&pool, run.context);
  host_factors_release(&run.factors);
  rocspx_mtx_release(&run.problem.host);
  operand_release(session, &run.problem.b);
  operand_release(session, &run.problem.x);
}

void run_trsv(bench_session *session, const bench_case *which, bench_result *result) {
  run_triangular(session, which, false, result);
}

void run_ilu(bench_session *session, const bench_case *which, bench_result *result) {
  run_triangular(session, which, true, result);
}
