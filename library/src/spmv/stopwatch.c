#include "spmv/stopwatch.h"

#include <math.h>
#include <time.h>

enum {
  BATCHES = 4,
  MOST_TIMED_VECTORS = 64,
  /* A batch this long hides the wait that ends it. */
  SHORTEST_BATCH_US = 500,
  MOST_CALLS_IN_A_BATCH = 256
};

static double clock_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Interleaved, as many as the plan is tuned for. */
static rocspx_status make_vectors(const matrix_plan *plan, arena *scratch, int64_t length,
                                  rocspx_dense *vectors) {
  const int64_t count = min_int64(max_int64(plan->options.vectors, 1), MOST_TIMED_VECTORS);
  *vectors = rocspx_row_major(plan->base.vector_type, length, count, NULL);
  TRY(arena_allocate(scratch, length, count * plan_vector_bytes(plan), &vectors->data));
  TRY_DEVICE(
      runtime_fill(plan_stream(plan), vectors->data, 0, length * count * plan_vector_bytes(plan)));
  return ROCSPX_OK;
}

static rocspx_status time_batch(matrix_plan *plan, const spmv_operands *operands, int calls,
                                double *time_us) {
  TRY(context_wait(plan_context(plan)));
  const double start = clock_us();
  for (int call = 0; call < calls; call++)
    TRY(plan_apply(&plan->base, operands));
  TRY_DEVICE(runtime_synchronize(plan_stream(plan)));
  *time_us = (clock_us() - start) / calls;
  return ROCSPX_OK;
}

rocspx_status time_product(matrix_plan *plan, double *time_us) {
  SCRATCH_ARENA(scratch, plan_context(plan));
  spmv_operands operands = {.alpha = rocspx_real(1), .beta = rocspx_real(0)};
  TRY(make_vectors(plan, &scratch, plan->base.cols, &operands.x));
  TRY(make_vectors(plan, &scratch, plan->base.rows, &operands.y));
  /* The first call may load the kernel's code, so it is the least time that counts. */
  TRY(time_batch(plan, &operands, 1, time_us));
  for (int batch = 0; batch < BATCHES; batch++) {
    const double calls = fmin(ceil(SHORTEST_BATCH_US / *time_us), MOST_CALLS_IN_A_BATCH);
    double batch_us = 0;
    TRY(time_batch(plan, &operands, (int)calls, &batch_us));
    *time_us = fmin(*time_us, batch_us);
  }
  return ROCSPX_OK;
}
