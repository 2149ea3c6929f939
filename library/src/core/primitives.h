/* Scans and sorts that take their scratch from an arena. They only enqueue, so the arena must
 * outlive the call that uses their results. */
#pragma once

#include "core/context.h"
#include "device/primitives.h"

/* In place: array[i] becomes initial plus the sum of the elements before i. */
rocspx_status exclusive_scan(arena *scratch, void *array, rocspx_type type, int64_t count,
                             int64_t initial);

/* Allocates a buffer's data and its spare. */
rocspx_status allocate_sort_buffer(arena *scratch, rocspx_type type, int64_t count,
                                   sort_buffer *buffer);

static inline index_array sorted_array(sort_buffer buffer) {
  return (index_array){buffer.data, buffer.type};
}

/* A stable sort of keys that are below key_limit, with their values. */
rocspx_status sort_pairs(arena *scratch, sort_buffer *keys, sort_buffer *values, int64_t count,
                         int64_t key_limit);
