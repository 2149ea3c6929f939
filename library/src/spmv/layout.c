/* Taking a matrix's values into a layout. */
#include "spmv/layout.h"

#include <string.h>

#include "convert/positions.h"
#include "core/fault.h"

enum { WIDEST_LOAD_BYTES = 16 };

rocspx_status allocate_sources(matrix_plan *plan, const plan_source *source, int64_t count) {
  packed_values *packed = &plan->packed;
  packed->count = count;
  packed->sources.type =
      position_type_for(max_int64(source->matrix.nnz, count_values(&plan->matrix->desc)));
  return arena_allocate(&plan->base.memory, count, rocspx_type_size(packed->sources.type),
                        &packed->sources.data);
}

rocspx_status allocate_values(matrix_plan *plan, const plan_source *source, int64_t count) {
  packed_values *packed = &plan->packed;
  packed->count = count;
  packed->type = source->matrix.value_type;
  const int64_t words = divide_up_int64(count, WIDEST_LOAD_BYTES / rocspx_type_size(packed->type));
  return arena_allocate(&plan->base.memory, words, WIDEST_LOAD_BYTES, &packed->values);
}

rocspx_status make_ones(arena *memory, int64_t count, void *pointer_address) {
  float *ones = NULL;
  TRY(arena_allocate(memory, count, sizeof *ones, &ones));
  TRY_DEVICE(launch_fill_ones(memory->context->stream, ones, count));
  memcpy(pointer_address, &ones, sizeof ones);
  return ROCSPX_OK;
}

static rocspx_status take_from(rocspx_context *context, const rocspx_matrix_desc *matrix,
                               bool conjugate, index_array sources, int64_t count, void *result) {
  if (sources.data != NULL)
    return gather_values(context, matrix, conjugate, sources, count, result);
  TRY_DEVICE(runtime_copy(context->stream, result, matrix->values,
                          count * rocspx_type_size(matrix->value_type)));
  return ROCSPX_OK;
}

rocspx_status read_matrix_values(const matrix_plan *plan, index_array sources, int64_t count,
                                 rocspx_type type, fault_timing timing, void *result) {
  rocspx_context *context = plan_context(plan);
  const rocspx_matrix_desc *matrix = &plan->matrix->desc;
  const bool conjugate = plan->operation == ROCSPX_ADJOINT;
  if (count == 0)
    return ROCSPX_OK;
  if (type == matrix->value_type)
    return take_from(context, matrix, conjugate, sources, count, result);
  const round_values_args args = {
      *matrix, conjugate, count,
      sources, result,    timing == FAULT_NOW ? fault_expect_now(context) : fault_expect(context)};
  TRY_DEVICE(launch_round_values(context->stream, &args));
  return ROCSPX_OK;
}

/* Makes the sources point into A's values, where they pointed into op(A)'s entries. */
static rocspx_status trace_sources(matrix_plan *plan, const plan_source *source) {
  packed_values *packed = &plan->packed;
  compose_sources_args args = {
      .count = packed->count, .sources = packed->sources, .origins = source->origins};
  if (packed->sources.data == NULL)
    TRY(allocate_sources(plan, source, packed->count));
  args.result = packed->sources;
  TRY_DEVICE(launch_compose_sources(plan_stream(plan), &args));
  return ROCSPX_OK;
}

static void drop_sources(matrix_plan *plan) {
  arena_free(&plan->base.memory, plan->packed.sources.data);
  plan->packed.sources.data = NULL;
}

static rocspx_status take_values_of_source(matrix_plan *plan, const plan_source *source) {
  packed_values *packed = &plan->packed;
  TRY(allocate_values(plan, source, packed->count));
  return take_from(plan_context(plan), &source->matrix, false, packed->sources, packed->count,
                   packed->values);
}

static rocspx_status take_values_of_matrix(matrix_plan *plan, const plan_source *source) {
  packed_values *packed = &plan->packed;
  if (source->origins.data != NULL)
    TRY(trace_sources(plan, source));
  TRY(allocate_values(plan, source, packed->count));
  return read_matrix_values(plan, packed->sources, packed->count, packed->type, FAULT_NOW,
                            packed->values);
}

rocspx_status layout_build(matrix_plan *plan, const spmv_algorithm *layout,
                           const plan_source *source) {
  TRY(algorithm_prepare(plan, layout, source));
  if (plan->algorithm == NULL || plan->packed.values != NULL)
    return ROCSPX_OK;
  const bool is_compressed = plan->options.kind == ROCSPX_COMPRESSED;
  TRY(is_compressed ? take_values_of_source(plan, source) : take_values_of_matrix(plan, source));
  if (is_compressed || plan->options.no_refresh || plan->packed.destinations != NULL)
    drop_sources(plan);
  return ROCSPX_OK;
}
