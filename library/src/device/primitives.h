/* Scans and sorts: rocPRIM's on AMD and CUB's on NVIDIA.
 *
 * With null scratch, each launcher only sets scratch_bytes. core/primitives.h has calls that
 * allocate it themselves. */
#pragma once

#include <rocspx/base.h>

#include "device/runtime.h"

typedef struct scan_args {
  rocspx_type type; /* I32 or I64 */
  int64_t count;
  const void *input;
  void *output; /* may be the input */
  int64_t initial;
  void *scratch;
  size_t scratch_bytes;
} scan_args;

/* output[i] = initial + the sum of the inputs before i. */
EXTERN_C device_error launch_exclusive_scan(void *stream, scan_args *args);

/* An array and another of its size, between which a sort moves the data. */
typedef struct sort_buffer {
  rocspx_type type; /* I32 or I64, taken as unsigned */
  void *data;
  void *spare;
} sort_buffer;

typedef struct sort_args {
  int64_t count;
  int key_bits; /* only the lowest so many count */
  sort_buffer keys;
  sort_buffer values;
  void *scratch;
  size_t scratch_bytes;
} sort_args;

/* A stable sort by key. Afterwards each buffer's data points to the result, and spare to junk. */
EXTERN_C device_error launch_sort_pairs(void *stream, sort_args *args);
