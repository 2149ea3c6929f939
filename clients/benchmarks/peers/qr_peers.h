/* Other libraries' batched least squares, run on the same device data as ours. */
#pragma once

#include "session.h"

typedef struct qr_peer {
  const char *name;
  /* All set-up, for uniform batches, which is not timed. Null if the peer does not apply. */
  void *(*create)(const bench_session *session, const rocspx_batch *a, const rocspx_batch *b);
  /* Overwrites a, and leaves each solution at the top of its right side. */
  void (*solve)(void *state);
  void (*destroy)(void *state);
} qr_peer;

/* Ends with a null name. */
extern const qr_peer qr_peers[];
