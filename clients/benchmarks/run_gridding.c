/* -f gridding */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/generators/generators.h"
#include "common/gridding_reference.h"
#include "functions.h"
#include "product.h"

enum { X_SEED = 2, Y_SEED = 3 };

typedef struct gridding_run {
  product_problem problem;
  operand coordinates;
  rocspx_gridding_desc gridding;
  rocspx_plan *plan;
} gridding_run;

static trajectory trajectory_of_case(const bench_case *which) {
  if (which->source.kind != SOURCE_GENERATOR)
    fatal("-f gridding has no matrix to read; use --gen nufft2d, nufft3d or nufft3d_large");
  if (which->tile != 0 || which->tile_to != 0 || which->index_types != 0)
    fatal("--tile, --tile-to and --indextype are for sparse matrices, not -f gridding");
  return generate_trajectory(which->source.name);
}

/* In the vectors' precision, as a caller would have them. */
static operand make_coordinates(const bench_session *session, const trajectory *radial,
                                rocspx_type vector_type) {
  const rocspx_type type = is_single_type(vector_type) ? ROCSPX_F32 : ROCSPX_F64;
  const int64_t samples = radial->spokes * radial->side;
  void *rounded = allocate(samples * radial->axes, rocspx_type_size(type));
  double *exact = trajectory_coordinates(radial);
  for (int64_t position = 0; position < samples * radial->axes; position++)
    set_part(rounded, type, position, exact[position]);
  free(exact);
  operand coordinates = {.host = rocspx_row_major(type, samples, radial->axes, rounded)};
  coordinates.device = coordinates.host;
  coordinates.device.data = session_upload(session, rounded, operand_bytes(&coordinates));
  return coordinates;
}

/* Also gives the result the shape of the matrix that is not stored. */
static gridding_run make_run(const bench_session *session, const bench_case *which,
                             bench_result *result) {
  const trajectory radial = trajectory_of_case(which);
  const rocspx_type type = which->value_type != ROCSPX_NO_TYPE ? which->value_type : ROCSPX_C32;
  gridding_run run = {.problem = {.session = session, .which = which},
                      .coordinates = make_coordinates(session, &radial, type)};
  run.gridding = (rocspx_gridding_desc){.struct_size = sizeof run.gridding,
                                        .coordinates = run.coordinates.device,
                                        .width = radial.window_width,
                                        .vector_type = type,
                                        .reproducible = which->plan.reproducible};
  result->value_type = type;
  result->rows = result->nnz = run.coordinates.host.rows;
  result->cols = 1;
  for (int axis = 0; axis < radial.axes; axis++) {
    run.gridding.sizes[axis] = radial.side;
    result->cols *= radial.side;
    result->nnz *= radial.window_width;
  }
  const bool is_forward = which->operation == ROCSPX_FORWARD;
  const rocspx_dense grids = vector_shape(which, type, result->cols);
  const rocspx_dense samples = vector_shape(which, type, result->rows);
  run.problem.x = operand_create(session, is_forward ? grids : samples, which->x_path, X_SEED);
  run.problem.y = operand_create(session, is_forward ? samples : grids, which->y_path, Y_SEED);
  return run;
}

static void create_plan(void *data) {
  gridding_run *run = data;
  require_ok(rocspx_plan_create_gridding(run->problem.session->context, &run->gridding,
                                         run->problem.which->operation, &run->plan));
}

static void destroy_plan(void *data) {
  rocspx_plan_destroy(((gridding_run *)data)->plan);
}

static void apply(void *data) {
  const gridding_run *run = data;
  const bench_case *which = run->problem.which;
  require_ok(rocspx_spmv(run->plan, which->alpha, run->problem.x.device, which->beta,
                         run->problem.y.device));
}

static void describe_plan(const gridding_run *run, double setup_us, bench_result *result) {
  static const char *const operations[] = {"N", "T", "C"};
  const bench_case *which = run->problem.which;
  const int64_t vectors = run->problem.x.host.cols;
  rocspx_plan_info info = {.struct_size = sizeof info};
  require_ok(rocspx_plan_describe(run->plan, &info));
  snprintf(result->variant, sizeof result->variant, "%s %" PRId64, info.algorithm, vectors);
  result_add_text(result, "op", operations[which->operation]);
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_number(result, "vectors", (double)vectors);
  result_add_text(result, "algorithm", info.algorithm);
  result_add_number(result, "setup_us", setup_us);
  result_add_number(result, "plan_bytes", (double)info.bytes);
}

/* The host would take minutes and many gigabytes over all of a large product. A prime step leaves
 * rows in every bin of the grid. */
static int64_t choose_row_step(rocspx_dense y, int64_t nnz) {
  enum { MOST_SUMS = 1 << 24, MOST_TERMS = 1 << 29, PRIME_STEP = 101 };
  return y.rows * y.cols <= MOST_SUMS && nnz * y.cols <= MOST_TERMS ? 1 : PRIME_STEP;
}

static void verify(const gridding_run *run, rocspx_dense y, bench_result *result) {
  const product_problem *problem = &run->problem;
  const bench_case *which = problem->which;
  const int64_t step = choose_row_step(y, result->nnz);
  rocspx_gridding_desc on_host = run->gridding;
  on_host.coordinates = run->coordinates.host;
  expected_product expected =
      reference_gridding(&on_host, which->operation, which->alpha, problem->x.host, which->beta,
                         problem->y.host, step);
  const mismatch wrong = find_mismatch(&expected, every_nth_row(y, step));
  result_set_verdict(result, wrong.found ? wrong.text : NULL);
  result_add_number(result, "verified_row_step", (double)step);
  expected_product_release(&expected);
}

static void check_and_write(gridding_run *run, bench_result *result) {
  const product_problem *problem = &run->problem;
  rocspx_dense y = multiply_once(problem, apply, run);
  if (problem->session->settings.verify)
    verify(run, y, result);
  if (problem->which->out_path != NULL)
    require_ok(rocspx_mtx_write_dense(problem->which->out_path, y));
  rocspx_mtx_release_dense(&y);
}

void run_gridding(bench_session *session, const bench_case *which, bench_result *result) {
  gridding_run run = make_run(session, which, result);
  result->floor_bytes = operand_bytes(&run.coordinates) + operand_bytes(&run.problem.x) +
                        operand_bytes(&run.problem.y);
  describe_plan(&run, time_set_up(session, create_plan, destroy_plan, &run).median_us, result);
  result->time = time_enqueued(session, apply, &run, result->floor_bytes);
  check_and_write(&run, result);

  destroy_plan(&run);
  operand_release(session, &run.coordinates);
  operand_release(session, &run.problem.x);
  operand_release(session, &run.problem.y);
}
