#include "mpi/host_arena.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"

typedef struct host_block {
  struct host_block *older;
  max_align_t data[];
} host_block;

rocspx_status host_allocate(host_arena *memory, int64_t count, int64_t element_size,
                            void *pointer_address) {
  const size_t bytes = (size_t)(count * element_size);
  host_block *block = calloc(1, sizeof *block + bytes);
  REQUIRE_ALLOCATED(block, bytes);
  block->older = memory->newest;
  memory->newest = block;
  const void *data = block->data;
  memcpy(pointer_address, &data, sizeof data);
  return ROCSPX_OK;
}

void host_release(host_arena *memory) {
  while (memory->newest != NULL) {
    host_block *older = memory->newest->older;
    free(memory->newest);
    memory->newest = older;
  }
}
