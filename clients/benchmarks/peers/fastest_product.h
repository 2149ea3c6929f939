/* y = A * x between two fixed device vectors, by whichever product peer proves fastest at it. */
#pragma once

#include "peers/product_peers.h"

typedef struct fastest_product {
  bench_case which;
  rocspx_matrix_desc host;
  product_problem problem;
  const product_peer *peer; /* null if none applies */
  void *state;
} fastest_product;

/* The product may not move afterwards. Overwrites y. */
void fastest_product_choose(fastest_product *product, const bench_session *session,
                            const rocspx_matrix *matrix, void *x, void *y);

void fastest_product_release(fastest_product *product);
