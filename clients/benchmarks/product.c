#include "product.h"

#include <stdio.h>

#include "common/fatal.h"

rocspx_dense vector_shape(const bench_case *which, rocspx_type type, int64_t length) {
  const int64_t vectors = which->vectors > 0 ? which->vectors : 1;
  return which->column_major ? rocspx_column_major(type, length, vectors, NULL)
                             : rocspx_row_major(type, length, vectors, NULL);
}

void set_peer_scalars(product_problem *problem) {
  const bench_case *which = problem->which;
  const rocspx_type type = problem->x.host.type;
  set_value(problem->alpha, type, 0, (wide_value){which->alpha.real, which->alpha.imag});
  set_value(problem->beta, type, 0, (wide_value){which->beta.real, which->beta.imag});
}

static bool is_zero(rocspx_scalar scalar) {
  return scalar.real == 0 && scalar.imag == 0;
}

rocspx_dense multiply_once(const product_problem *problem, gpu_work *work, void *data) {
  const bench_session *session = problem->session;
  const operand *y = &problem->y;
  if (is_zero(problem->which->beta) && problem->which->y_path == NULL)
    session_poison(session, y->device.data, operand_bytes(y));
  else
    require_ok(rocspx_copy(session->context, y->device.data, y->host.data, operand_bytes(y)));
  work(data);
  return operand_download(session, y);
}

void check_product(const product_problem *problem, const expected_product *expected, gpu_work *work,
                   void *data, bench_result *result) {
  rocspx_dense y = multiply_once(problem, work, data);
  if (problem->session->settings.verify) {
    const mismatch wrong = find_mismatch(expected, y);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
  }
  if (problem->which->out_path != NULL)
    require_ok(rocspx_mtx_write_dense(problem->which->out_path, y));
  rocspx_mtx_release_dense(&y);
}

/* A peer that computes something else has not done the same work, and its time would mislead. */
static bool peer_agrees(const product_problem *problem, const expected_product *expected,
                        const product_peer *peer, void *state) {
  if (!problem->session->settings.verify)
    return true;
  rocspx_dense y = multiply_once(problem, peer->multiply, state);
  const mismatch wrong = find_mismatch(expected, y);
  rocspx_mtx_release_dense(&y);
  if (wrong.found)
    fprintf(stderr, "%s is left out: %s\n", peer->name, wrong.text);
  return !wrong.found;
}

double time_product_peer(const product_problem *problem, const expected_product *expected,
                         const product_peer *peer, int64_t bytes) {
  void *state = peer->create(problem);
  if (state == NULL)
    return 0;
  const double time_us =
      peer_agrees(problem, expected, peer, state)
          ? time_enqueued(problem->session, peer->multiply, state, bytes).median_us
          : 0;
  peer->destroy(state);
  return time_us;
}
