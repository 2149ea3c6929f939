/* Public structs that start with struct_size, and so may be older or newer than the library's. */
#pragma once

#include <rocspx/base.h>

/* Copies the caller's struct, which may be null, to ours. Fields that it lacks are zero; fields
 * that we lack must be. */
rocspx_status read_versioned(void *ours, size_t our_size, const void *theirs, const char *name);

/* Checks a struct that a call is going to fill. */
rocspx_status check_versioned(const void *theirs, const char *name);

/* Fills a checked struct from ours, as far as both reach, and zeroes the rest. */
void write_versioned(void *theirs, const void *ours, size_t our_size);
