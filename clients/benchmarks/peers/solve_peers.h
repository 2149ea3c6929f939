/* The same Krylov methods from other libraries' calls, on the same matrices as ours. */
#pragma once

#include "operand.h"
#include "preconditioner.h"

typedef struct solve_problem {
  const bench_session *session;
  const bench_case *which;
  const bench_matrix *matrix;
  preconditioner inverse;
  rocspx_solve_options options; /* with its tolerance and max_iterations filled in */
  operand b;
  operand x;
} solve_problem;

typedef struct solve_peer {
  const char *name;
  /* All set-up, which is not timed. Null if the peer does not apply to the problem. */
  void *(*create)(const solve_problem *problem);
  /* Solves from zero and waits. Returns the iterations. */
  int64_t (*solve)(void *state);
  void (*destroy)(void *state);
} solve_peer;

/* Ends with a null name. */
extern const solve_peer solve_peers[];
