#pragma once

#include <rocspx/spmv.h>

#include "core/matrix.h"
#include "spmv/launch.h"

/* One way to compute a product. plan.c chooses among them. */
typedef struct spmv_algorithm {
  const char *name;
  bool reproducible;
  size_t state_bytes;
  /* Fills the plan's zeroed state, with device memory from the plan's arena. May be null. */
  rocspx_status (*prepare)(rocspx_plan *plan, const pattern_summary *pattern);
  /* Enqueues the product of one vector. */
  rocspx_status (*multiply)(const rocspx_plan *plan, const spmv_operands *operands);
} spmv_algorithm;

struct rocspx_plan {
  rocspx_matrix *matrix;
  rocspx_operation operation;
  rocspx_plan_options options;
  int64_t rows; /* of op(A) */
  int64_t cols;
  const spmv_algorithm *algorithm;
  void *state;
  arena memory;
};

extern const spmv_algorithm scale_algorithm;
extern const spmv_algorithm csr_tiles_algorithm;

static inline void *plan_stream(const rocspx_plan *plan) {
  return plan->matrix->context->stream;
}
