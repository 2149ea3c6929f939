/* -f qr: a batch of random least-squares problems of one shape, each with one right side. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fatal.h"
#include "common/least_squares.h"
#include "functions.h"
#include "operand.h"
#include "peers/qr_peers.h"

enum {
  A_SEED = 1,
  B_SEED = 2,
  USUAL_CALLS = 9,
  LARGEST_SIDE = 1 << 15,
  /* By default the problems are the largest power of two within these two limits. */
  MOST_PROBLEMS = 1 << 20,
  ELEMENT_LIMIT = 1 << 28,
  EMULATED_ELEMENT_LIMIT = 1 << 15
};

typedef struct qr_run {
  const bench_session *session;
  operand given_a; /* a column for each problem; the calls work on copies */
  operand given_b;
  rocspx_qr_desc qr;
  rocspx_batch b;
  rocspx_batch x;
} qr_run;

/* The number after the separator, or 0 if there is none. */
static int64_t read_part(const char **text, const char *separator, int64_t most) {
  if (strncmp(*text, separator, strlen(separator)) != 0)
    return 0;
  char *stop = NULL;
  const int64_t number = strtoll(*text + strlen(separator), &stop, 10);
  if (number < 1 || number > most)
    return 0;
  *text = stop;
  return number;
}

static rocspx_batch read_shape(const bench_session *session, const bench_case *which) {
  const char *text = strcmp(which->source.name, "small") == 0 ? "25x7:256" : which->source.name;
  const int64_t rows = read_part(&text, "", LARGEST_SIDE);
  const int64_t cols = read_part(&text, "x", LARGEST_SIDE);
  int64_t count = read_part(&text, ":", INT32_MAX);
  if (which->source.kind != SOURCE_GENERATOR || rows == 0 || cols == 0 || *text != '\0')
    fatal("-f qr cannot take '%s'; use --gen ROWSxCOLS[:COUNT], such as 25x7", which->source.name);
  if (count == 0) {
    const int64_t limit = session->is_emulated ? EMULATED_ELEMENT_LIMIT : ELEMENT_LIMIT;
    for (count = MOST_PROBLEMS; count > 1 && count * rows * cols >= limit;)
      count /= 2;
  }
  const rocspx_type type = which->value_type != ROCSPX_NO_TYPE ? which->value_type : ROCSPX_F64;
  return rocspx_uniform_batch(type, count, rows, cols, NULL);
}

static int64_t batch_bytes(const rocspx_batch *batch) {
  return batch->count * batch->block_stride * rocspx_type_size(batch->type);
}

static rocspx_batch device_batch(const bench_session *session, const rocspx_batch *like,
                                 int64_t rows, int64_t cols) {
  rocspx_batch batch = rocspx_uniform_batch(like->type, like->count, rows, cols, NULL);
  batch.data = session_upload(session, NULL, batch_bytes(&batch));
  return batch;
}

/* A column for each problem. */
static rocspx_dense as_columns(const rocspx_batch *batch) {
  return rocspx_column_major(batch->type, batch->block_stride, batch->count, batch->data);
}

static qr_run create_run(const bench_session *session, const rocspx_batch *shape) {
  const rocspx_batch tau = device_batch(session, shape, shape->cols, 1);
  qr_run run = {
      .session = session,
      .qr = {.struct_size = sizeof run.qr,
             .a = device_batch(session, shape, shape->rows, shape->cols),
             .tau = as_columns(&tau),
             .ranks = session_upload(session, NULL, shape->count * (int64_t)sizeof(int64_t))},
      .b = device_batch(session, shape, shape->rows, 1),
      .x = device_batch(session, shape, shape->cols, 1)};
  run.given_a = operand_create(session, as_columns(&run.qr.a), NULL, A_SEED);
  run.given_b = operand_create(session, as_columns(&run.b), NULL, B_SEED);
  return run;
}

static void release_run(qr_run *run) {
  void *arrays[] = {run->qr.a.data, run->qr.tau.data, run->qr.ranks, run->b.data, run->x.data};
  for (size_t array = 0; array < sizeof arrays / sizeof *arrays; array++)
    session_free(run->session, arrays[array]);
  operand_release(run->session, &run->given_a);
  operand_release(run->session, &run->given_b);
}

static void solve(void *data) {
  const qr_run *run = data;
  require_ok(rocspx_qr_factor_solve(run->session->context, &run->qr, run->b, run->x));
}

/* A call overwrites its input, so each is timed alone, on a fresh copy. */
static timing time_solver(const qr_run *run, gpu_work *work, void *data) {
  const bench_session *session = run->session;
  void *stream = session->device.stream;
  const int64_t usual = session->is_emulated ? 1 : USUAL_CALLS;
  const int64_t calls = session->settings.timed_calls > 0 ? session->settings.timed_calls : usual;
  const int64_t warm_up = session->is_emulated ? 0 : 1;
  double *samples = allocate(warm_up + calls, sizeof *samples);
  for (int64_t call = 0; call < warm_up + calls; call++) {
    session_poison(session, run->x.data, batch_bytes(&run->x));
    gpu_copy(stream, run->qr.a.data, run->given_a.device.data, batch_bytes(&run->qr.a));
    gpu_copy(stream, run->b.data, run->given_b.device.data, batch_bytes(&run->b));
    samples[call] = gpu_time(stream, work, data, 1);
  }
  const timing time = summarise_samples(samples + warm_up, calls);
  free(samples);
  return time;
}

/* Checks the solutions at the top of these device blocks, and writes them if there is a path. */
static mismatch check_solutions(const qr_run *run, rocspx_batch x, const char *path) {
  const operand solutions = {as_columns(&x), as_columns(&x)};
  rocspx_dense copy = operand_download(run->session, &solutions);
  rocspx_batch a = run->qr.a;
  rocspx_batch b = run->b;
  a.data = run->given_a.host.data;
  b.data = run->given_b.host.data;
  x.data = copy.data;
  const int64_t unsolved = run->session->settings.verify ? find_unsolved(&a, &b, &x) : -1;
  if (path != NULL)
    require_ok(rocspx_mtx_write_dense(path, copy));
  rocspx_mtx_release_dense(&copy);
  mismatch wrong = {.found = unsolved >= 0};
  snprintf(wrong.text, sizeof wrong.text, "problem %" PRId64 " is not solved", unsolved);
  return wrong;
}

static void time_peers(const qr_run *run, bench_result *result) {
  for (const qr_peer *peer = qr_peers; peer->name != NULL; peer++) {
    void *state = peer->create(run->session, &run->qr.a, &run->b);
    if (state == NULL)
      continue;
    const timing time = time_solver(run, peer->solve, state);
    const mismatch wrong = check_solutions(run, run->b, NULL);
    if (wrong.found)
      fprintf(stderr, "%s is left out: %s\n", peer->name, wrong.text);
    else
      result_add_peer(result, peer->name, time.median_us);
    peer->destroy(state);
  }
}

void run_qr(bench_session *session, const bench_case *which, bench_result *result) {
  const rocspx_batch shape = read_shape(session, which);
  qr_run run = create_run(session, &shape);
  result_set_matrix(result, &(rocspx_matrix_desc){.value_type = shape.type,
                                                  .rows = shape.rows,
                                                  .cols = shape.cols,
                                                  .nnz = shape.count * shape.block_stride});
  result->floor_bytes = 2 * batch_bytes(&shape);
  snprintf(result->variant, sizeof result->variant, "%" PRId64 " problems", shape.count);
  result_add_number(result, "problems", (double)shape.count);

  result->time = time_solver(&run, solve, &run);
  const mismatch wrong = check_solutions(&run, run.x, which->out_path);
  if (session->settings.verify)
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  time_peers(&run, result);
  release_run(&run);
}
