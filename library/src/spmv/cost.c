#include "spmv/cost.h"

#include <math.h>

#include "spmv/layout.h"

static double time_of_one_call(const matrix_plan *plan, product_work work, double vectors) {
  const rocspx_context *context = plan_context(plan);
  const device_tuning *speeds = &context->tuning;
  const double multiprocessors = context->properties.multiprocessors;
  const double bytes = work.bytes + vectors * (double)(plan->base.rows + plan->base.cols) *
                                        (double)plan_vector_bytes(plan);
  const bool stays_cached = bytes <= (double)context->properties.cache_bytes / 2;
  const double streaming =
      bytes / (stays_cached ? speeds->cache_bytes_per_us : speeds->memory_bytes_per_us);
  const double gathering = work.gathers / speeds->gathers_per_us;
  const double stepping = work.steps / speeds->steps_per_us;
  /* The three overlap, but not wholly: the slowest counts in full, and the others a little. */
  const double busy_us = hypot(streaming, hypot(gathering, stepping)) / multiprocessors;
  const double latency_ns =
      (double)work.launches * speeds->launch_ns + work.round_trips * speeds->round_trip_ns;
  return busy_us + latency_ns / 1000;
}

double model_time_us(const matrix_plan *plan, const spmv_algorithm *layout, product_work work) {
  const double vectors = (double)max_int64(plan->options.vectors, 1);
  if (!layout->suits_several_vectors)
    return time_of_one_call(plan, work, 1) * vectors;
  /* The wide kernel must first decode any layout but plain CSR, which no saving of bytes repays. */
  const double decoding_cost = 1.25;
  const bool decodes = layout != &csr_copy_algorithm && !plan->options.compensated &&
                       is_wide_for_tiles(plan->base.vector_type, plan->options.vectors);
  return time_of_one_call(plan, work, vectors) * (decodes ? decoding_cost : 1);
}
