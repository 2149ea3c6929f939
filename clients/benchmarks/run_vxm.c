/* -f vxm: plus-times, under a mask that passes half of the columns. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/random.h"
#include "common/reference.h"
#include "functions.h"
#include "graph_problem.h"

enum { FRONTIER_SEED = 22, VALUE_SEED = 23, MASK_SEED = 24 };

typedef struct expected_sum {
  double value;
  double magnitude;
  int64_t terms;
} expected_sum;

typedef struct vxm_run {
  graph_problem problem;
  rocspx_sparse u;
  rocspx_sparse w;
  rocspx_vxm_options options;
  expected_sum *expected; /* one a column */
} vxm_run;

/* Returns how many rows it chose, ascending. */
static int64_t choose_rows(const graph_problem *problem, int32_t *rows) {
  const double share = problem->which->graph.frontier;
  int64_t count = 0;
  if (share == 0)
    rows[count++] = (int32_t)choose_source(problem, 0);
  random_stream random = random_at(FRONTIER_SEED, 0);
  for (int32_t row = 0; row < problem->host.rows; row++)
    if (random_unit(&random) < share)
      rows[count++] = row;
  if (count > 0 && rows[0] >= problem->host.rows)
    fatal("--source is %d, but the matrix has %" PRId64 " rows", rows[0], problem->host.rows);
  return count;
}

static expected_sum *reference_sums(const rocspx_matrix_desc *host, const rocspx_sparse *u,
                                    const uint8_t *mask) {
  expected_sum *sums = allocate(host->cols, sizeof *sums);
  for (int64_t position = 0; position < u->count; position++) {
    const int64_t row = get_index(u->indices, ROCSPX_I32, position);
    const long double value = get_value(u->values, u->value_type, position).real;
    for (int64_t entry = row_begin(host, row), end = row_end(host, row); entry < end; entry++) {
      if (!mask[entry_column(host, entry)])
        continue;
      const double term = (double)(value * entry_value(host, entry).real);
      expected_sum *sum = &sums[entry_column(host, entry)];
      *sum = (expected_sum){sum->value + term, sum->magnitude + fabs(term), sum->terms + 1};
    }
  }
  return sums;
}

/* Of the same shape as the host's vector, with a copy of its arrays if it has them. */
static rocspx_sparse upload_sparse(const bench_session *session, rocspx_sparse vector) {
  vector.indices =
      session_upload(session, vector.indices, vector.capacity * (int64_t)sizeof(int32_t));
  vector.values =
      session_upload(session, vector.values, vector.capacity * rocspx_type_size(vector.value_type));
  return vector;
}

static void make_operands(vxm_run *run) {
  const bench_session *session = run->problem.session;
  const rocspx_matrix_desc *host = &run->problem.host;
  const rocspx_type type = host->value_type;
  rocspx_sparse u = {.value_type = type, .indices = allocate(host->rows + 1, sizeof(int32_t))};
  u.capacity = u.count = choose_rows(&run->problem, u.indices);
  u.values = allocate(u.count, rocspx_type_size(type));
  fill_random(u.values, type, u.count, VALUE_SEED);
  uint8_t *mask = allocate(host->cols, 1);
  random_stream random = random_at(MASK_SEED, 0);
  for (int64_t column = 0; column < host->cols; column++)
    mask[column] = (uint8_t)random_below(&random, 2);

  if (session->settings.verify)
    run->expected = reference_sums(host, &u, mask);
  run->u = upload_sparse(session, u);
  run->w = upload_sparse(session, (rocspx_sparse){.value_type = type, .capacity = host->cols});
  run->options = (rocspx_vxm_options){
      .struct_size = sizeof run->options,
      .mask = rocspx_vector(ROCSPX_BOOL, host->cols, session_upload(session, mask, host->cols)),
      .direction = run->problem.which->graph.direction,
      .reproducible = run->problem.which->plan.reproducible};
  free(u.indices);
  free(u.values);
  free(mask);
}

static void multiply(void *data) {
  vxm_run *run = data;
  require_ok(rocspx_vxm(run->problem.graph, run->u, &run->options, &run->w));
}

static void multiply_plainly(void *data) {
  vxm_run *run = data;
  run->w.count = plain_vxm(run->problem.plain, run->u.indices, run->u.values, run->u.count,
                           run->options.mask.data, run->w.indices, run->w.values);
}

static bool is_close(double value, const expected_sum *sum, rocspx_type type) {
  const double epsilon = type == ROCSPX_F32 ? FLT_EPSILON : DBL_EPSILON;
  const double underflow = type == ROCSPX_F32 ? FLT_MIN : DBL_MIN;
  return !isfinite(sum->magnitude) ||
         fabs(value - sum->value) <=
             2 * (double)(sum->terms + 2) * (epsilon * sum->magnitude + underflow);
}

static mismatch compare(const vxm_run *run, const int32_t *indices, const void *values) {
  const rocspx_type type = run->w.value_type;
  mismatch wrong = {0};
  int64_t position = 0;
  for (int64_t column = 0; column < run->w.capacity && !wrong.found; column++) {
    const expected_sum *sum = &run->expected[column];
    if (sum->terms == 0)
      continue;
    wrong.found = position == run->w.count || indices[position] != column ||
                  !is_close((double)get_value(values, type, position).real, sum, type);
    if (wrong.found)
      snprintf(wrong.text, sizeof wrong.text, "entry %" PRId64 " is not %.17g in column %" PRId64,
               position, sum->value, column);
    position++;
  }
  if (!wrong.found && position != run->w.count)
    wrong = (mismatch){true, "w has too many entries"};
  return wrong;
}

/* One call, from a poisoned w. */
static mismatch check(vxm_run *run, gpu_work *work) {
  const bench_session *session = run->problem.session;
  if (!session->settings.verify)
    return (mismatch){0};
  const int64_t index_bytes = run->w.capacity * (int64_t)sizeof(int32_t);
  const int64_t value_bytes = run->w.capacity * rocspx_type_size(run->w.value_type);
  session_poison(session, run->w.indices, index_bytes);
  session_poison(session, run->w.values, value_bytes);
  work(run);
  int32_t *indices = allocate(index_bytes, 1);
  void *values = allocate(value_bytes, 1);
  require_ok(rocspx_copy(session->context, indices, run->w.indices, index_bytes));
  require_ok(rocspx_copy(session->context, values, run->w.values, value_bytes));
  const mismatch wrong = compare(run, indices, values);
  free(indices);
  free(values);
  return wrong;
}

static void time_peer(vxm_run *run, bench_result *result) {
  const mismatch wrong = check(run, multiply_plainly);
  if (wrong.found)
    fprintf(stderr, "plain is left out: %s\n", wrong.text);
  else
    result_add_peer(result, "plain",
                    time_waiting(run->problem.session, multiply_plainly, NULL, run).median_us);
}

/* As a matrix of one row. */
static void write_result(const vxm_run *run, const char *path) {
  rocspx_context *context = run->problem.session->context;
  const rocspx_sparse *w = &run->w;
  rocspx_matrix_desc row = host_matrix_allocate(
      1, w->capacity, w->count, (matrix_types){w->value_type, ROCSPX_I32, ROCSPX_I32, 0});
  set_index((void *)row.offsets, row.offset_type, 1, w->count);
  require_ok(
      rocspx_copy(context, (void *)row.columns, w->indices, w->count * (int64_t)sizeof(int32_t)));
  require_ok(rocspx_copy(context, (void *)row.values, w->values,
                         w->count * rocspx_type_size(w->value_type)));
  require_ok(rocspx_mtx_write(path, &row));
  rocspx_mtx_release(&row);
}

void run_vxm(bench_session *session, const bench_case *which, bench_result *result) {

  vxm_run run = {.problem = graph_problem_create(session, which, OWN_WEIGHTS, result)};
  make_operands(&run);
  /* The peer must wait for its counts, so the library is timed waiting for its own. */
  result->time = time_waiting(session, multiply, NULL, &run);
  const mismatch wrong = check(&run, multiply);
  if (session->settings.verify)
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  if (which->out_path != NULL)
    write_result(&run, which->out_path);
  snprintf(result->variant, sizeof result->variant, "from %" PRId64, run.u.count);
  result_add_flag(result, "reproducible", which->plan.reproducible);
  result_add_number(result, "frontier", (double)run.u.count);
  result_add_number(result, "result_entries", (double)run.w.count);
  if (run.problem.plain != NULL)
    time_peer(&run, result);

  void *const arrays[] = {run.u.indices, run.u.values, run.w.indices, run.w.values,
                          run.options.mask.data};
  for (size_t array = 0; array < sizeof arrays / sizeof *arrays; array++)
    session_free(session, arrays[array]);
  free(run.expected);
  graph_problem_release(&run.problem);
}
