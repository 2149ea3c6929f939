/* The span of one public call of librocspx_mpi, and the failures of MPI itself. */
#pragma once

#include <rocspx/mpi.h>

#include "core/error.h"

/* The first statement of every public function that can fail. It gives messages their prefix. */
#define MPI_API_CALL()                                                                             \
  const char *outer_call __attribute__((cleanup(leave_call), unused)) = enter_call(__func__)

const char *enter_call(const char *function);
void leave_call(const char **outer);

void set_mpi_error(int error, const char *call);

/* TRY, for a communicator whose error handler returns. */
#define TRY_MPI(call)                                                                              \
  do {                                                                                             \
    const int try_error = (call);                                                                  \
    if (try_error != MPI_SUCCESS)                                                                  \
      return set_mpi_error(try_error, #call), ROCSPX_IO_ERROR;                                     \
  } while (0)
