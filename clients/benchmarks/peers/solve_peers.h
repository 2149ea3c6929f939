/* The same Krylov methods from other libraries' calls, on the same matrices as ours. */
#pragma once

#include "solve_problem.h"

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
