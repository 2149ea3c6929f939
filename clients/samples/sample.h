/* The samples' way with a failure: say why and stop. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <rocspx/rocspx.h>

static inline void check(rocspx_status status) {
  if (status != ROCSPX_OK) {
    fprintf(stderr, "%s\n", rocspx_last_error());
    exit(EXIT_FAILURE);
  }
}
