/* How the clients stop at a failure that leaves them nothing to do. */
#pragma once

#include <rocspx/base.h>

enum { EXIT_WRONG_RESULT = 1, EXIT_BAD_INPUT = 2 };

/* Prints one line to stderr and exits with EXIT_BAD_INPUT. */
void fatal(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Stops with the library's message unless the status is ROCSPX_OK. */
void require_ok(rocspx_status status);

/* The library's latest message, for a failure that does not end the run. */
void print_failure(void);

void require_host_room(double bytes);

/* Zeroed host memory, never null. */
void *allocate(int64_t count, int64_t element_size);
