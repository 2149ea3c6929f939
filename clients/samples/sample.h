/* What the samples share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <rocspx/rocspx.h>

/* Says why a call failed, and stops. */
static inline void check(rocspx_status status) {
  if (status != ROCSPX_OK) {
    fprintf(stderr, "%s\n", rocspx_last_error());
    exit(EXIT_FAILURE);
  }
}

/* A device vector, which the context frees in the end. */
static inline rocspx_dense ones(rocspx_context *context, int64_t length) {
  const int64_t bytes = length * (int64_t)sizeof(double);
  double *host = malloc((size_t)bytes);
  for (int64_t row = 0; host != NULL && row < length; row++)
    host[row] = 1;
  void *device = NULL;
  check(rocspx_malloc(context, bytes, &device));
  check(rocspx_copy(context, device, host, bytes));
  free(host);
  return rocspx_vector(ROCSPX_F64, length, device);
}
