/* Scratch that is carved from few allocations, since each costs as much as a small kernel. */
#pragma once

#include "core/context.h"

typedef struct workspace {
  arena *memory; /* owns the allocations */
  char *next;
  int64_t room;
} workspace;

/* Declares a workspace that uses its parent's free room and gives it back when the scope ends. The
 * parent must not be used until then. */
#define INNER_WORKSPACE(name, parent)                                                              \
  SCRATCH_ARENA(name##_memory, (parent)->memory->context);                                         \
  workspace name = {&name##_memory, (parent)->next, (parent)->room}

/* Sees to it that the next bytes come from one allocation. */
rocspx_status workspace_reserve(workspace *space, int64_t bytes);

/* As arena_allocate. */
rocspx_status workspace_take(workspace *space, int64_t count, int64_t element_size,
                             void *pointer_address);

static inline void *workspace_stream(const workspace *space) {
  return space->memory->context->stream;
}
