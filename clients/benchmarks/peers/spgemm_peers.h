/* Another library's product of two sparse matrices. A build takes the list from one file. */
#pragma once

#include "session.h"

typedef struct spgemm_problem {
  const bench_session *session;
  rocspx_context *context; /* for all device memory, the result's too */
  rocspx_matrix_desc a;
  rocspx_matrix_desc b;
} spgemm_problem;

typedef struct spgemm_peer {
  const char *name;
  void *(*create)(const spgemm_problem *problem); /* its handle, which is not timed */
  /* From CSR to CSR, and waits. The caller frees the arrays of c, even if the peer refuses the
   * problem and returns false. */
  bool (*multiply)(void *state, const spgemm_problem *problem, rocspx_matrix_desc *c);
  void (*destroy)(void *state);
} spgemm_peer;

/* Ends with a null name. */
extern const spgemm_peer spgemm_peers[];
