/* -f spmv */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/fatal.h"
#include "common/reference.h"
#include "functions.h"
#include "product.h"

enum { X_SEED = 2, Y_SEED = 3 };

typedef struct product_run {
  product_problem problem;
  rocspx_matrix *matrix;
  rocspx_plan *plan;
  expected_product expected;
} product_run;

static product_problem make_problem(bench_session *session, const bench_case *which,
                                    const bench_matrix *matrix) {
  const rocspx_matrix_desc *host = session_operator(session, which->operation);
  const rocspx_type type = which->real_matrix ? which->value_type : host->value_type;
  product_problem problem = {
      .session = session,
      .which = which,
      .host = host,
      .device = {.struct_size = sizeof problem.device},
      .x = operand_create(session, vector_shape(which, type, host->cols), which->x_path, X_SEED),
      .y = operand_create(session, vector_shape(which, type, host->rows), which->y_path, Y_SEED)};
  require_ok(rocspx_matrix_describe(matrix->device, &problem.device));
  set_peer_scalars(&problem);
  return problem;
}

static void create_plan(void *data) {
  product_run *run = data;
  rocspx_plan_options options = run->problem.which->plan;
  options.struct_size = sizeof options;
  options.vector_type = run->problem.x.host.type;
  if (run->problem.which->stores_single)
    options.stored_type = single_type_of(run->problem.device.value_type);
  options.vectors = run->problem.x.host.cols;
  require_ok(rocspx_plan_create(run->matrix, run->problem.which->operation, &options, &run->plan));
}

static void destroy_plan(void *data) {
  rocspx_plan_destroy(((product_run *)data)->plan);
}

static void refresh(void *data) {
  require_ok(rocspx_plan_refresh(((product_run *)data)->plan));
}

static void multiply(void *data) {
  const product_run *run = data;
  const product_problem *problem = &run->problem;
  require_ok(rocspx_spmv(run->plan, problem->which->alpha, problem->x.device, problem->which->beta,
                         problem->y.device));
}

static bool all_finite(const rocspx_dense *array) {
  for (int64_t position = 0; position < array->rows * array->cols; position++) {
    const wide_value value = get_value(array->data, array->type, position);
    if (!isfinite(value.real) || !isfinite(value.imag))
      return false;
  }
  return true;
}

static expected_product expect(const product_run *run) {
  const product_problem *problem = &run->problem;
  const bench_case *which = problem->which;
  if (which->format != ROCSPX_DIA || which->x_path == NULL || all_finite(&problem->x.host))
    return reference_product(problem->host, which->alpha, problem->x.host, which->beta,
                             problem->y.host);
  /* The zeros that fill DIA's diagonals are entries, and turn an Inf in x into NaN. */
  rocspx_matrix_desc filled = session_download(problem->session, run->matrix);
  rocspx_matrix_desc turned = host_matrix_transpose(&filled, which->operation == ROCSPX_ADJOINT);
  const expected_product expected =
      reference_product(which->operation == ROCSPX_FORWARD ? &filled : &turned, which->alpha,
                        problem->x.host, which->beta, problem->y.host);
  rocspx_mtx_release(&filled);
  rocspx_mtx_release(&turned);
  return expected;
}

static double recall_or_time_peer(const product_run *run, const product_peer *peer,
                                  bench_matrix *matrix, int64_t bytes) {
  const bench_case *which = run->problem.which;
  for (const peer_record *record = matrix->peer_records;
       record < matrix->peer_records + matrix->peer_record_count; record++)
    if (record->name == peer->name && record->operation == which->operation &&
        record->vectors == which->vectors)
      return record->time_us;
  const double time_us = time_product_peer(&run->problem, &run->expected, peer, bytes);
  if (time_us > 0 && matrix->peer_record_count < MOST_PEER_RECORDS)
    matrix->peer_records[matrix->peer_record_count++] =
        (peer_record){peer->name, which->operation, which->vectors, time_us};
  return time_us;
}

static void time_peers(const product_run *run, bench_matrix *matrix, bench_result *result) {
  const bench_case *which = run->problem.which;
  const bool is_a_copy = which->plan.kind != ROCSPX_IN_PLACE || which->format != ROCSPX_CSR;
  for (const product_peer *peer = product_peers; peer->name != NULL; peer++) {
    const double time_us = is_a_copy || !peer->only_against_copies
                               ? recall_or_time_peer(run, peer, matrix, result->floor_bytes)
                               : 0;
    if (time_us > 0)
      result_add_peer(result, peer->name, time_us);
  }
}

static void describe_plan(const product_run *run, double setup_us, bench_result *result) {
  static const char *const operations[] = {"N", "T", "C"};
  const bench_case *which = run->problem.which;
  rocspx_plan_info info = {.struct_size = sizeof info};
  require_ok(rocspx_plan_describe(run->plan, &info));
  if (which->plan.algorithm != NULL && strcmp(which->plan.algorithm, info.algorithm) != 0)
    fatal("--algorithm %s is unknown or cannot serve this case; the plan took %s",
          which->plan.algorithm, info.algorithm);
  const char *format =
      which->format == ROCSPX_CSR ? "csr" : (which->format == ROCSPX_ELL ? "ell" : "dia");
  snprintf(result->variant, sizeof result->variant, "%s %s%s%s", operations[which->operation],
           which->format == ROCSPX_CSR ? info.algorithm : format,
           which->plan.reproducible ? " rep" : "", which->vectors > 1 ? " multi" : "");
  result_add_text(result, "op", operations[which->operation]);
  result_add_text(result, "format", format);
  result_add_text(result, "plan", plan_kind_name(which->plan.kind));
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_flag(result, "compensated", which->plan.compensated);
  result_add_flag(result, "tiled", which->tile != 0 || which->tile_to != 0);
  result_add_flag(result, "keep_values", which->keep_values);
  result_add_flag(result, "tuned", which->plan.tune);
  result_add_flag(result, "stored_single", which->stores_single);
  result_add_number(result, "vectors", (double)run->problem.x.host.cols);
  result_add_text(result, "order", which->column_major ? "column" : "row");
  result_add_text(result, "algorithm", info.algorithm);
  result_add_number(result, "setup_us", setup_us);
  result_add_number(result, "plan_bytes", (double)info.bytes);
  result_add_number(result, "matrix_bytes", (double)csr_bytes(&run->problem.device));
}

static void time_refresh(product_run *run, bench_result *result) {
  const bench_session *session = run->problem.session;
  const rocspx_plan_options *plan = &run->problem.which->plan;
  if (plan->kind == ROCSPX_IN_PLACE || plan->no_refresh)
    return;
  const timing time = plan->kind == ROCSPX_PACKED
                          ? time_enqueued(session, refresh, run, result->floor_bytes)
                          : time_set_up(session, refresh, NULL, run);
  result_add_number(result, "refresh_us", time.median_us);
}

/* Returns the bytes of the matrix in the case's format. */
static int64_t convert_matrix(product_run *run) {
  const bench_case *which = run->problem.which;
  if (which->format == ROCSPX_CSR)
    return csr_bytes(&run->problem.device);
  const rocspx_convert_options options = {.struct_size = sizeof options,
                                          .max_fill = which->max_fill};
  rocspx_matrix_desc converted = {.struct_size = sizeof converted};
  require_ok(rocspx_matrix_convert(run->matrix, which->format, &options, &run->matrix));
  require_ok(rocspx_matrix_describe(run->matrix, &converted));
  return slot_bytes(&converted);
}

void run_spmv(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  product_run run = {.problem = make_problem(session, which, matrix), .matrix = matrix->device};
  result_set_matrix(result, &matrix->host);
  result->value_type = run.problem.x.host.type;
  result->floor_bytes =
      convert_matrix(&run) + operand_bytes(&run.problem.x) + operand_bytes(&run.problem.y);

  describe_plan(&run, time_set_up(session, create_plan, destroy_plan, &run).median_us, result);
  time_refresh(&run, result);
  result->time = time_enqueued(session, multiply, &run, result->floor_bytes);
  if (session->settings.verify)
    run.expected = expect(&run);
  check_product(&run.problem, &run.expected, multiply, &run, result);
  time_peers(&run, &session->matrix, result);

  destroy_plan(&run);
  if (run.matrix != matrix->device)
    rocspx_matrix_destroy(run.matrix);
  expected_product_release(&run.expected);
  operand_release(session, &run.problem.x);
  operand_release(session, &run.problem.y);
}
