#include "pool.h"

#include "common/fatal.h"
#include "common/gpu.h"

/* Everything runs on one stream, so a freed block can be handed out again at once. */
static void *pool_allocate(void *data, size_t bytes, void *stream) {
  (void)stream;
  memory_pool *pool = data;
  pool->live_bytes += (int64_t)bytes;
  if (pool->live_bytes > pool->peak_bytes)
    pool->peak_bytes = pool->live_bytes;
  for (int block = 0; block < pool->count; block++)
    if (pool->sizes[block] == bytes) {
      void *memory = pool->blocks[block];
      pool->count--;
      pool->blocks[block] = pool->blocks[pool->count];
      pool->sizes[block] = pool->sizes[pool->count];
      return memory;
    }
  return gpu_malloc((int64_t)bytes);
}

static void pool_release(void *data, void *memory, size_t bytes, void *stream) {
  memory_pool *pool = data;
  pool->live_bytes -= (int64_t)bytes;
  if (pool->count == POOL_BLOCKS) {
    gpu_stream_wait(stream);
    gpu_free(memory);
    return;
  }
  pool->blocks[pool->count] = memory;
  pool->sizes[pool->count++] = bytes;
}

rocspx_context *pool_open(memory_pool *pool, const bench_session *session) {
  *pool = (memory_pool){0};
  const rocspx_context_options options = {sizeof options, session->device.stream, pool_allocate,
                                          pool_release, pool};
  rocspx_context *context = NULL;
  require_ok(rocspx_context_create(session->settings.device, &options, &context));
  return context;
}

void pool_close(memory_pool *pool, rocspx_context *context) {
  require_ok(rocspx_context_synchronize(context));
  rocspx_context_destroy(context);
  while (pool->count > 0)
    gpu_free(pool->blocks[--pool->count]);
}
