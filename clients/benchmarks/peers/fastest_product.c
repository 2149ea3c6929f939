#include "peers/fastest_product.h"

#include <math.h>

#include "common/fatal.h"
#include "timing.h"

static void describe_problem(fastest_product *product, const bench_session *session,
                             const rocspx_matrix *matrix, void *x, void *y) {
  /* A packed case lets the peers use a copy in another format. */
  *product = (fastest_product){.which = {.plan = {.kind = ROCSPX_PACKED}, .alpha = rocspx_real(1)},
                               .host = session_download(session, matrix)};
  const rocspx_matrix_desc *host = &product->host;
  product_problem *problem = &product->problem;
  *problem = (product_problem){.session = session,
                               .which = &product->which,
                               .host = host,
                               .device = {.struct_size = sizeof problem->device},
                               .x = {.device = rocspx_vector(host->value_type, host->cols, x)},
                               .y = {.device = rocspx_vector(host->value_type, host->rows, y)}};
  require_ok(rocspx_matrix_describe(matrix, &problem->device));
  set_value(problem->alpha, host->value_type, 0, (wide_value){1, 0});
}

void fastest_product_choose(fastest_product *product, const bench_session *session,
                            const rocspx_matrix *matrix, void *x, void *y) {
  describe_problem(product, session, matrix, x, y);
  double best_us = INFINITY;
  for (const product_peer *peer = product_peers; peer->name != NULL; peer++) {
    void *state = peer->create(&product->problem);
    if (state == NULL)
      continue;
    const timing time = time_enqueued(session, peer->multiply, state, csr_bytes(&product->host));
    if (time.median_us >= best_us) {
      peer->destroy(state);
      continue;
    }
    if (product->peer != NULL)
      product->peer->destroy(product->state);
    best_us = time.median_us;
    product->peer = peer;
    product->state = state;
  }
}

void fastest_product_release(fastest_product *product) {
  if (product->peer != NULL)
    product->peer->destroy(product->state);
  rocspx_mtx_release(&product->host);
}
