/* Device memory that is freed together: what an object owns, or one call's scratch. */
#pragma once

#include <stdbool.h>

#include <rocspx/context.h>

typedef struct arena {
  rocspx_context *context;
  struct allocation *newest;
  int64_t bytes;
  bool is_pinned; /* it holds pinned host memory instead */
} arena;

/* Declares an arena that is freed when its scope ends, on every path. */
#define SCRATCH_ARENA(name, owner)                                                                 \
  arena name __attribute__((cleanup(arena_release))) = {.context = (owner)}

/* Stores room for count elements at *pointer_address, which may point to any pointer type. No
 * elements give null. */
rocspx_status arena_allocate(arena *memory, int64_t count, int64_t element_size,
                             void *pointer_address);

/* Frees one allocation early. Returns whether the arena had it. */
bool arena_free(arena *memory, const void *data);

/* Frees everything. Queued work may still be using it. */
void arena_release(arena *memory);

/* Refuses a result that the device could never hold, before any part of it is allocated. */
rocspx_status require_device_room(const rocspx_context *context, double bytes);
