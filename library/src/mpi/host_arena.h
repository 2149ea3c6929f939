/* Host memory that is freed together. */
#pragma once

#include <rocspx/base.h>

typedef struct host_arena {
  struct host_block *newest;
} host_arena;

/* Declares an arena that is freed when its scope ends, on every path. */
#define HOST_SCRATCH(name) host_arena name __attribute__((cleanup(host_release))) = {NULL}

/* Stores zeroed room for count elements at *pointer_address, which may point to any pointer type.
 * Even no elements get an address, as MPI wants one. */
rocspx_status host_allocate(host_arena *memory, int64_t count, int64_t element_size,
                            void *pointer_address);

void host_release(host_arena *memory);
