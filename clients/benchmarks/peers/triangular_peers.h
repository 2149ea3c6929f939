/* Other libraries' triangular solves and ILU(0), run on the same device data as ours. */
#pragma once

#include "operand.h"

typedef struct triangular_problem {
  const bench_session *session;
  const bench_case *which;
  bool factorises; /* or else solves with the case's triangle */
  rocspx_matrix_desc host;
  rocspx_matrix_desc device;
  operand b;
  operand x;
  void *peer_factors; /* device memory where a peer leaves the values of L - I + U */
} triangular_problem;

typedef struct triangular_peer {
  const char *name;
  /* Allocates, which is not timed. Null if the peer does not apply to the problem. */
  void *(*create)(const triangular_problem *problem);
  void (*set_up)(void *state); /* all analysis and the factorisation; waits */
  void (*undo_set_up)(void *state);
  void (*solve)(void *state);
  void (*destroy)(void *state);
} triangular_peer;

/* Ends with a null name. */
extern const triangular_peer triangular_peers[];
