/* -f solve. Its time is that of a whole call of rocspx_solve, over the call's iterations. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/fatal.h"
#include "common/solution.h"
#include "functions.h"
#include "peers/solve_peers.h"

enum { DEFAULT_MAX_ITERATIONS = 10000 };

/* A solve that takes longer shows its progress this often, and is timed only once. */
#define LONG_SOLVE_US 1e6

typedef struct solve_run {
  solve_problem problem;
  rocspx_plan *plan;
  rocspx_plan *inverse_plans[MOST_FACTORS];
  rocspx_status status;
  rocspx_solve_report report;
  double last_shown_us;
  double b_rounding; /* how far, relative to its norm, the device's b is from the file's */
} solve_run;

typedef struct peer_run {
  const solve_peer *peer;
  void *state;
  int64_t iterations;
} peer_run;

static void upload(const bench_session *session, const operand *vector) {
  require_ok(
      rocspx_copy(session->context, vector->device.data, vector->host.data, operand_bytes(vector)));
}

/* Unless files give them, b is A * 1 and there is no guess. */
static solve_problem make_problem(bench_session *session, const bench_case *which) {
  const bench_matrix *matrix = session_matrix(session, which);
  const rocspx_matrix_desc *host = &matrix->host;
  const rocspx_dense shape = rocspx_vector(host->value_type, host->rows, NULL);
  if (host->rows != host->cols)
    fatal("%s is %" PRId64 " x %" PRId64 ", and solve needs a square matrix", which->source.name,
          host->rows, host->cols);
  require_finite(host, which->source.name);
  solve_problem problem = {.session = session,
                           .which = which,
                           .matrix = matrix,
                           .options = which->solve,
                           .b = operand_create(session, shape, which->rhs_path, 0),
                           .x = operand_create(session, shape, which->x_path, 0)};
  if (which->rhs_path == NULL) {
    rocspx_dense ones = operand_download(session, &problem.b);
    for (int64_t row = 0; row < ones.rows; row++)
      set_value(ones.data, ones.type, row, (wide_value){1, 0});
    host_multiply(host, ones, problem.b.host);
    rocspx_mtx_release_dense(&ones);
    upload(session, &problem.b);
  }

  rocspx_solve_options *options = &problem.options;
  options->struct_size = sizeof *options;
  options->start_from_x = which->x_path != NULL;
  if (options->tolerance == 0)
    options->tolerance = is_single_type(shape.type) ? 1e-5 : 1e-8;
  if (options->max_iterations == 0)
    options->max_iterations = DEFAULT_MAX_ITERATIONS;
  return problem;
}

/* Single precision rounds the b of a file, and success must be true of the file's. */
static double find_b_rounding(const solve_problem *problem) {
  const rocspx_dense *b = &problem->b.host;
  const char *path = problem->which->rhs_path;
  if (path == NULL || !is_single_type(b->type))
    return 0;
  rocspx_dense given;
  require_ok(rocspx_mtx_read_dense(path, ROCSPX_C64, &given));
  long double error = 0;
  long double norm = 0;
  for (int64_t row = 0; row < b->rows; row++) {
    const wide_value exact = get_value(given.data, given.type, row);
    const wide_value rounded = get_element(b, row, 0);
    error = hypotl(error, hypotl(exact.real - rounded.real, exact.imag - rounded.imag));
    norm = hypotl(norm, hypotl(exact.real, exact.imag));
  }
  rocspx_mtx_release_dense(&given);
  const double rounding = error > 0 ? (double)(error / norm) : 0;
  if (rounding >= problem->options.tolerance)
    fatal(
        "single precision changes the b of %s by %.3g of its norm, and --tol is %g; use -r %c or a "
        "larger --tol",
        path, rounding, problem->options.tolerance, is_complex_type(b->type) ? 'z' : 'd');
  return rounding;
}

static void set_up(void *data) {
  solve_run *run = data;
  solve_problem *problem = &run->problem;
  rocspx_plan_options options = problem->which->plan;
  options.struct_size = sizeof options;
  require_ok(rocspx_plan_create(problem->matrix->device, ROCSPX_FORWARD, &options, &run->plan));
  problem->inverse = preconditioner_create(problem->which, problem->matrix->device);
  for (int factor = 0; factor < problem->inverse.count; factor++)
    require_ok(rocspx_plan_create(problem->inverse.factors[factor], ROCSPX_FORWARD, &options,
                                  &run->inverse_plans[factor]));
  if (has_incomplete_factors(problem->which))
    run->inverse_plans[0] = create_incomplete_factors(problem->which, problem->matrix->device);
}

static void tear_down(void *data) {
  solve_run *run = data;
  rocspx_plan_destroy(run->plan);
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
  const solve_problem *problem = &((solve_run *)data)->problem;
  if (problem->options.start_from_x)
    upload(problem->session, &problem->x);
  else
    session_poison(problem->session, problem->x.device.data, operand_bytes(&problem->x));
}

static void solve(void *data) {
  solve_run *run = data;
  const solve_problem *problem = &run->problem;
  const rocspx_operator a = {.struct_size = sizeof a, .plan = run->plan};
  const rocspx_operator inverse = {.struct_size = sizeof inverse,
                                   .plan = run->inverse_plans[0],
                                   .second_plan = run->inverse_plans[1]};
  rocspx_solve_options options = problem->options;
  options.tolerance = (options.tolerance - run->b_rounding) / (1 + run->b_rounding);
  options.progress = show_progress;
  options.progress_data = run;
  run->last_shown_us = clock_us();
  run->status = rocspx_solve(problem->session->context, &a, inverse.plan != NULL ? &inverse : NULL,
                             problem->b.device, problem->x.device, &options, &run->report);
  if (run->status != ROCSPX_NOT_CONVERGED && run->status != ROCSPX_BREAKDOWN &&
      run->status != ROCSPX_NOT_FINITE)
    require_ok(run->status);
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

static host_residual residual_of_x(const solve_problem *problem) {
  rocspx_dense x = operand_download(problem->session, &problem->x);
  const host_residual residual = find_residual(&problem->matrix->host, x, problem->b.host);
  rocspx_mtx_release_dense(&x);
  return residual;
}

static void check_solution(const solve_run *run, bench_result *result) {
  const solve_problem *problem = &run->problem;
  if (run->status != ROCSPX_OK) {
    print_failure();
    result->verdict = UNSOLVED;
  } else if (problem->session->settings.verify) {
    const host_residual truth = residual_of_x(problem);
    char fault[96];
    snprintf(fault, sizeof fault, "the residual is %.6g, and the report says %.6g", truth.relative,
             run->report.residual);
    const bool is_right = run->report.residual <= problem->options.tolerance &&
                          fabs(truth.relative - run->report.residual) <= truth.rounding;
    result_set_verdict(result, is_right ? NULL : fault);
  }
  if (problem->which->out_path != NULL) {
    rocspx_dense x = operand_download(problem->session, &problem->x);
    require_ok(rocspx_mtx_write_dense(problem->which->out_path, x));
    rocspx_mtx_release_dense(&x);
  }
}

static void describe_solve(const solve_run *run, double setup_us, bench_result *result) {
  static const char *const methods[] = {"bicgstab", "cg", "gmres"};
  static const char *const preconditioners[] = {"none", "jacobi", "spai", "fsai", "ilu", "ic"};
  const bench_case *which = run->problem.which;
  const char *method = methods[which->solve.method];
  const char *inverse = preconditioners[which->preconditioner];
  snprintf(result->variant, sizeof result->variant, "%s %s", method, inverse);
  result_add_text(result, "solver", method);
  result_add_text(result, "precond", inverse);
  if (which->preconditioner == PRECONDITION_SPAI && which->spai.adaptive)
    result_add_number(result, "eps", which->spai.eps);
  result_add_text(result, "plan", plan_kind_name(which->plan.kind));
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_flag(result, "tuned", which->plan.tune);
  result_add_text(result, "status", rocspx_status_name(run->status));
  result_add_number(result, "iterations", (double)run->report.iterations);
  if (isfinite(run->report.residual))
    result_add_number(result, "residual", run->report.residual + run->b_rounding);
  result_add_number(result, "setup_us", setup_us);
  result_add_number(result, "solve_us", result->time.median_us);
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
    const double residual = problem->session->settings.verify ? residual_of_x(problem).relative : 0;
    if (residual <= ROOM * problem->options.tolerance) {
      result_add_peer(result, peer->name, per_iteration(time.median_us, run.iterations));
      result_add_number(result, "peer_iterations", (double)run.iterations);
    } else {
      fprintf(stderr, "%s is left out: its residual is %.3g\n", peer->name, residual);
    }
  }
}

void run_solve(bench_session *session, const bench_case *which, bench_result *result) {
  solve_run run = {.problem = make_problem(session, which),
                   .report = {.struct_size = sizeof run.report}};
  run.b_rounding = find_b_rounding(&run.problem);
  result_set_matrix(result, &run.problem.matrix->host);
  const timing setup = time_set_up(session, set_up, tear_down, &run);
  reset_x(&run);
  result->time = time_solve(session, solve, reset_x, &run);
  check_solution(&run, result);
  describe_solve(&run, setup.median_us, result);
  result->time.median_us = per_iteration(result->time.median_us, run.report.iterations);
  if (run.status == ROCSPX_OK && run.report.iterations > 0 && !has_incomplete_factors(which))
    time_peers(&run.problem, result);

  tear_down(&run);
  operand_release(session, &run.problem.b);
  operand_release(session, &run.problem.x);
}
