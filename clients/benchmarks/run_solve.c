/* -f solve. Its time is that of a whole solve with a new solver, over its iterations. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "functions.h"
#include "multigrid.h"
#include "peers/solve_peers.h"
#include "pool.h"

/* A solve that takes longer shows its progress this often, and is timed only once. */
#define LONG_SOLVE_US 1e6

typedef struct solve_run {
  solve_problem problem;
  rocspx_plan *plan;
  rocspx_plan *adjoint_plan; /* LSMR's */
  rocspx_plan *inverse_plans[MOST_FACTORS];
  rocspx_status status;
  rocspx_solve_report *reports; /* one for each right-hand side */
  rocspx_solve_report report;   /* their most iterations and largest residual */
  double last_shown_us;
  double b_rounding; /* how far, relative to its norm, the device's b is from the file's */
} solve_run;

typedef struct peer_run {
  const solve_peer *peer;
  void *state;
  int64_t iterations;
} peer_run;

static void set_up(void *data) {
  solve_run *run = data;
  solve_problem *problem = &run->problem;
  rocspx_plan_options options = problem->which->plan;
  options.struct_size = sizeof options;
  options.vectors = problem->b.host.cols;
  require_ok(rocspx_plan_create(problem->matrix->device, ROCSPX_FORWARD, &options, &run->plan));
  if (problem->options.method == ROCSPX_LSMR)
    require_ok(
        rocspx_plan_create(problem->matrix->device, ROCSPX_ADJOINT, &options, &run->adjoint_plan));
  problem->inverse = preconditioner_create(problem->which, problem->matrix->device);
  for (int factor = 0; factor < problem->inverse.count; factor++)
    require_ok(rocspx_plan_create(problem->inverse.factors[factor], ROCSPX_FORWARD, &options,
                                  &run->inverse_plans[factor]));
  if (has_incomplete_factors(problem->which))
    run->inverse_plans[0] = create_incomplete_factors(problem->which, problem->matrix->device);
  if (problem->which->preconditioner == PRECONDITION_AMG)
    run->inverse_plans[0] = create_multigrid(problem);
}

static void tear_down(void *data) {
  solve_run *run = data;
  rocspx_plan_destroy(run->plan);
  rocspx_plan_destroy(run->adjoint_plan);
  for (int factor = 0; factor < MOST_FACTORS; factor++)
    rocspx_plan_destroy(run->inverse_plans[factor]);
  preconditioner_release(&run->problem.inverse);
}

static int show_progress(void *data, const rocspx_solve_report *so_far) {
  solve_run *run = data;
  if (clock_us() - run->last_shown_us >= LONG_SOLVE_US) {
    fprintf(stderr, "iteration %" PRId64 ": residual %.3g\n", so_far->iterations, so_far->residual);
    run->last_shown_us = clock_us();
  }
  return 0;
}

static void reset_x(void *data) {
  reset_solution(&((solve_run *)data)->problem);
}

static rocspx_solve_report worst_of(const rocspx_solve_report *reports, int64_t count) {
  rocspx_solve_report worst = reports[0];
  for (const rocspx_solve_report *report = reports; report < reports + count; report++) {
    if (report->iterations > worst.iterations)
      worst.iterations = report->iterations;
    if (report->residual > worst.residual || isnan(report->residual))
      worst.residual = report->residual;
  }
  return worst;
}

static void solve(void *data) {
  solve_run *run = data;
  const solve_problem *problem = &run->problem;
  const rocspx_operator adjoint = {.struct_size = sizeof adjoint, .plan = run->adjoint_plan};
  const rocspx_operator a = {.struct_size = sizeof a,
                             .plan = run->plan,
                             .adjoint = adjoint.plan != NULL ? &adjoint : NULL};
  const rocspx_operator inverse = {.struct_size = sizeof inverse,
                                   .plan = run->inverse_plans[0],
                                   .second_plan = run->inverse_plans[1]};
  rocspx_solve_options options = problem->options;
  options.tolerance = (options.tolerance - run->b_rounding) / (1 + run->b_rounding);
  options.progress = show_progress;
  options.progress_data = run;
  run->last_shown_us = clock_us();
  rocspx_solver *solver = NULL;
  require_ok(rocspx_solver_create(problem->session->context, &a,
                                  inverse.plan != NULL ? &inverse : NULL, &solver));
  run->status =
      rocspx_solver_run(solver, problem->b.device, problem->x.device, &options, run->reports);
  if (run->status != ROCSPX_NOT_CONVERGED && run->status != ROCSPX_BREAKDOWN &&
      run->status != ROCSPX_NOT_FINITE)
    require_ok(run->status);
  rocspx_solver_destroy(solver);
  run->report = worst_of(run->reports, problem->b.host.cols);
}

static timing time_solve(const bench_session *session, gpu_work *work, gpu_work *undo, void *data) {
  const double start = clock_us();
  work(data);
  const timing once = {clock_us() - start, 0};
  if (once.median_us >= LONG_SOLVE_US || session->is_emulated)
    return once;
  if (undo != NULL)
    undo(data);
  return time_waiting(session, work, undo, data);
}

static double per_iteration(double time_us, int64_t iterations) {
  return time_us / (double)(iterations > 0 ? iterations : 1);
}

static void verify_columns(const solve_run *run, bench_result *result) {
  const solve_problem *problem = &run->problem;
  char fault[96];
  bool is_right = true;
  for (int64_t column = 0; is_right && column < problem->b.host.cols; column++) {
    const host_residual truth = residual_of_x(problem, column);
    const double reported = run->reports[column].residual;
    snprintf(fault, sizeof fault, "the residual is %.6g, and the report says %.6g", truth.relative,
             reported);
    is_right =
        reported <= problem->options.tolerance && fabs(truth.relative - reported) <= truth.rounding;
  }
  result_set_verdict(result, is_right ? NULL : fault);
}

static void check_solution(const solve_run *run, bench_result *result) {
  const solve_problem *problem = &run->problem;
  if (run->status != ROCSPX_OK) {
    print_failure();
    result->verdict = UNSOLVED;
  } else if (problem->session->settings.verify) {
    verify_columns(run, result);
  }
  if (problem->which->out_path != NULL) {
    rocspx_dense x = operand_download(problem->session, &problem->x);
    require_ok(rocspx_mtx_write_dense(problem->which->out_path, x));
    rocspx_mtx_release_dense(&x);
  }
}

static void describe_solve(const solve_run *run, double setup_us, bench_result *result) {
  static const char *const methods[] = {"bicgstab", "cg", "gmres", "fgmres", "minres", "lsmr"};
  static const char *const preconditioners[] = {"none", "jacobi", "spai", "fsai",
                                                "ilu",  "ic",     "amg"};
  const bench_case *which = run->problem.which;
  const char *method = methods[which->solve.method];
  const char *inverse = preconditioners[which->preconditioner];
  snprintf(result->variant, sizeof result->variant, "%s %s", method, inverse);
  result_add_text(result, "solver", method);
  result_add_text(result, "precond", inverse);
  if (which->preconditioner == PRECONDITION_SPAI && which->spai.adaptive)
    result_add_number(result, "eps", which->spai.eps);
  result_add_text(result, "plan", plan_kind_name(which->plan.kind));
  result_add_number(result, "vectors", (double)run->problem.b.host.cols);
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_flag(result, "tuned", which->plan.tune);
  result_add_text(result, "status", rocspx_status_name(run->status));
  result_add_number(result, "iterations", (double)run->report.iterations);
  if (isfinite(run->report.residual))
    result_add_number(result, "residual", run->report.residual + run->b_rounding);
  result_add_number(result, "setup_us", setup_us);
  result_add_number(result, "solve_us", result->time.median_us);
}

static void set_up_and_solve(void *data) {
  set_up(data);
  solve(data);
}

static void start_over(void *data) {
  tear_down(data);
  reset_x(data);
}

/* From the CSR matrix on the device to x, in a context of its own whose allocator is a pool. */
static void time_in_all(const solve_run *done, bench_result *result) {
  memory_pool pool;
  bench_session session = *done->problem.session;
  bench_matrix matrix = *done->problem.matrix;
  rocspx_matrix_desc arrays = {.struct_size = sizeof arrays};
  require_ok(rocspx_matrix_describe(matrix.device, &arrays));
  session.context = pool_open(&pool, done->problem.session);
  require_ok(rocspx_matrix_wrap(session.context, &arrays, &matrix.device));
  const int64_t bytes_before = pool.live_bytes;

  solve_run run = *done;
  run.problem.session = &session;
  run.problem.matrix = &matrix;
  reset_x(&run);
  const timing total = time_solve(&session, set_up_and_solve, start_over, &run);
  if (run.status == ROCSPX_OK) {
    result_add_number(result, "total_us", total.median_us);
    result_add_number(result, "peak_bytes", (double)(pool.peak_bytes - bytes_before));
    result_add_text(result, "total_allocator", "pool");
  }
  tear_down(&run);
  if (run.problem.which->preconditioner == PRECONDITION_AMG)
    measure_multigrid(&run.problem, result);
  rocspx_matrix_destroy(matrix.device);
  pool_close(&pool, session.context);
}

static void solve_by_peer(void *data) {
  peer_run *run = data;
  run->iterations = run->peer->solve(run->state);
}

/* A peer trusts its own estimate of the residual, so it gets some room above the tolerance. */
static void time_peers(const solve_problem *problem, bench_result *result) {
  enum { ROOM = 10 };
  for (const solve_peer *peer = solve_peers; peer->name != NULL; peer++) {
    peer_run run = {peer, peer->create(problem), 0};
    if (run.state == NULL)
      continue;
    const timing time = time_solve(problem->session, solve_by_peer, NULL, &run);
    peer->destroy(run.state);
    const double residual =
        problem->session->settings.verify ? residual_of_x(problem, 0).relative : 0;
    if (residual <= ROOM * problem->options.tolerance) {
      result_add_peer(result, peer->name, per_iteration(time.median_us, run.iterations));
      result_add_number(result, "peer_iterations", (double)run.iterations);
    } else {
      fprintf(stderr, "%s is left out: its residual is %.3g\n", peer->name, residual);
    }
  }
}

void run_solve(bench_session *session, const bench_case *which, bench_result *result) {
  solve_run run = {.problem = solve_problem_create(session, which)};
  run.problem.near_null = read_near_null(&run.problem);
  run.reports = allocate(run.problem.b.host.cols, sizeof *run.reports);
  run.reports->struct_size = sizeof *run.reports;
  run.b_rounding = find_b_rounding(&run.problem);
  result_set_matrix(result, &run.problem.matrix->host);
  const timing setup = time_set_up(session, set_up, tear_down, &run);
  reset_x(&run);
  result->time = time_solve(session, solve, reset_x, &run);
  check_solution(&run, result);
  describe_solve(&run, setup.median_us, result);
  result->time.median_us = per_iteration(result->time.median_us, run.report.iterations);
  /* The peers take only a preconditioner that is made of matrices. */
  const bool has_peers = run.problem.inverse.count > 0 || run.inverse_plans[0] == NULL;
  if (run.status == ROCSPX_OK && run.report.iterations > 0 && has_peers)
    time_peers(&run.problem, result);

  tear_down(&run);
  if (run.status == ROCSPX_OK)
    time_in_all(&run, result);
  free(run.reports);
  operand_release(session, &run.problem.b);
  operand_release(session, &run.problem.x);
  operand_release(session, &run.problem.near_null);
}
