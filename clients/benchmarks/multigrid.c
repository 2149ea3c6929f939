#include "multigrid.h"

#include "common/fatal.h"
#include "timing.h"

typedef struct multigrid_run {
  const solve_problem *problem;
  rocspx_plan *plan;
} multigrid_run;

operand read_near_null(const solve_problem *problem) {
  operand vectors = {0};
  if (problem->which->near_null_path == NULL)
    return vectors;
  require_ok(rocspx_mtx_read_dense(problem->which->near_null_path, ROCSPX_NO_TYPE, &vectors.host));
  vectors.device = vectors.host;
  vectors.device.data =
      session_upload(problem->session, vectors.host.data, operand_bytes(&vectors));
  return vectors;
}

rocspx_plan *create_multigrid(const solve_problem *problem) {
  const rocspx_type single = is_complex_type(problem->b.host.type) ? ROCSPX_C32 : ROCSPX_F32;
  rocspx_amg_options options = problem->which->amg;
  options.struct_size = sizeof options;
  options.near_null = problem->near_null.device;
  options.stored_type = problem->which->stores_single ? single : ROCSPX_NO_TYPE;
  rocspx_plan *plan = NULL;
  require_ok(rocspx_plan_create_amg(problem->matrix->device, &options, &plan));
  return plan;
}

static void create(void *data) {
  multigrid_run *run = data;
  run->plan = create_multigrid(run->problem);
}

static void destroy(void *data) {
  rocspx_plan_destroy(((multigrid_run *)data)->plan);
}

static void refresh(void *data) {
  require_ok(rocspx_plan_refresh(((multigrid_run *)data)->plan));
}

static void apply_cycle(void *data) {
  const multigrid_run *run = data;
  require_ok(rocspx_spmv(run->plan, rocspx_real(1), run->problem->b.device, rocspx_real(0),
                         run->problem->x.device));
}

/* Returns the plan's bytes. */
static int64_t describe_levels(const rocspx_plan *plan, bench_result *result) {
  rocspx_amg_level level = {.struct_size = sizeof level, .levels = 1};
  int64_t bytes = 0;
  double complexity = 1;
  double finest_nnz = 0;
  for (int64_t depth = 0; depth < level.levels; depth++) {
    require_ok(rocspx_plan_describe_level(plan, depth, &level));
    bytes += level.bytes;
    if (depth == 0)
      finest_nnz = (double)level.nnz;
    else
      complexity += (double)level.nnz / finest_nnz;
  }
  result_add_number(result, "levels", (double)level.levels);
  result_add_number(result, "operator_complexity", complexity);
  result_add_number(result, "amg_bytes", (double)bytes);
  return bytes;
}

void measure_multigrid(const solve_problem *problem, bench_result *result) {
  const bench_session *session = problem->session;
  multigrid_run run = {problem, NULL};
  result_add_number(result, "amg_setup_us", time_set_up(session, create, destroy, &run).median_us);
  result_add_number(result, "refresh_us", time_set_up(session, refresh, NULL, &run).median_us);
  const int64_t bytes = describe_levels(run.plan, result);
  result_add_number(result, "cycle_us", time_enqueued(session, apply_cycle, &run, bytes).median_us);
  destroy(&run);
}
