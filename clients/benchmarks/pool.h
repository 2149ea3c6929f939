/* An allocator that keeps what is freed for the next request of that size, so that a function can
 * be timed apart from the driver's allocation. */
#pragma once

#include "session.h"

enum { POOL_BLOCKS = 64 };

typedef struct memory_pool {
  int count;
  void *blocks[POOL_BLOCKS];
  size_t sizes[POOL_BLOCKS];
  int64_t live_bytes; /* handed out, and not yet freed */
  int64_t peak_bytes; /* the most of those at any time */
} memory_pool;

/* A context on the session's device and stream that allocates from the pool. */
rocspx_context *pool_open(memory_pool *pool, const bench_session *session);

/* The objects that were made from the context must be gone. */
void pool_close(memory_pool *pool, rocspx_context *context);
