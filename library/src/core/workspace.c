#include "core/workspace.h"

#include <string.h>

/* A whole cache line, so that each array's loads are aligned if the allocation is. */
enum { ALIGNMENT = 128 };

rocspx_status workspace_reserve(workspace *space, int64_t bytes) {
  if (bytes > space->room) {
    TRY(arena_allocate(space->memory, bytes, 1, &space->next));
    space->room = bytes;
  }
  return ROCSPX_OK;
}

rocspx_status workspace_take(workspace *space, int64_t count, int64_t element_size,
                             void *pointer_address) {
  TRY(require_device_room(space->memory->context, (double)count * (double)element_size));
  /* Never null, which a scan or a sort would take for a question about the size. */
  const int64_t bytes = (count * element_size / ALIGNMENT + 1) * ALIGNMENT;
  TRY(workspace_reserve(space, bytes));
  memcpy(pointer_address, &space->next, sizeof space->next);
  space->next += bytes;
  space->room -= bytes;
  return ROCSPX_OK;
}
