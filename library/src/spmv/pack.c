/* From a matrix in any format to the CSR of op(A), from which the layouts are built. */
#include "spmv/pack.h"

#include <string.h>

#include "convert/positions.h"
#include "core/fault.h"
#include "spmv/choose.h"
#include "spmv/layout.h"

const char *own_layout_name(const char *name) {
  for (int index = 0; index < LAYOUT_COUNT && name != NULL; index++)
    if (strcmp(name, layouts[index]->name) == 0)
      return layouts[index]->name;
  return NULL;
}

rocspx_status refresh_packed_values(const matrix_plan *plan) {
  const packed_values *packed = &plan->packed;
  if (packed->destinations == NULL)
    return read_matrix_values(plan, packed->sources, packed->count, packed->type, FAULT_LATER,
                              packed->values);
  scatter_values_args args = {.matrix = plan->matrix->desc,
                              .destinations = packed->destinations,
                              .type = packed->type,
                              .result = packed->values};
  if (args.type != args.matrix.value_type)
    args.keeper = fault_expect(plan_context(plan));
  TRY_DEVICE(launch_scatter_values(plan_stream(plan), &args));
  return ROCSPX_OK;
}

/* Gives the source op(A)'s values in its own order and type, which may be the matrix's own. */
static rocspx_status attach_values(const matrix_plan *plan, arena *scratch, plan_source *source) {
  rocspx_matrix_desc *csr = &source->matrix;
  arena_free(scratch, csr->values);
  csr->values = plan->matrix->desc.values;
  if (source->origins.data == NULL && csr->value_type == plan->matrix->desc.value_type)
    return ROCSPX_OK;
  TRY(arena_allocate(scratch, csr->nnz, rocspx_type_size(csr->value_type), &csr->values));
  return read_matrix_values(plan, source->origins, csr->nnz, csr->value_type, FAULT_NOW,
                            (void *)csr->values);
}

/* Finds the codings that hold for the whole matrix, and so serve in any layout. */
static rocspx_status survey_values(const matrix_plan *plan, arena *scratch, plan_source *source) {
  rocspx_context *context = plan_context(plan);
  rocspx_matrix_desc *csr = &source->matrix;
  const survey_values_args args = {csr->value_type, csr->nnz, csr->values, context->mailbox};
  value_survey found = {0};
  TRY_DEVICE(runtime_fill(context->stream, args.survey, 0, sizeof found));
  TRY_DEVICE(launch_survey_values(context->stream, &args));
  TRY(context_copy(context, &found, args.survey, sizeof found));
  const rocspx_type surveyed = csr->value_type;
  if (!found.needs_double)
    csr->value_type = single_precision_of(surveyed);
  source->has_one_value = !found.has_two_values && csr->value_type == ROCSPX_F32;
  return csr->value_type == surveyed ? ROCSPX_OK : attach_values(plan, scratch, source);
}

static rocspx_status pack_csr(matrix_plan *plan, plan_source source) {
  SCRATCH_ARENA(scratch, plan_context(plan));
  source.matrix.value_type = plan->options.stored_type;
  source.matrix.values = NULL;
  if (plan_is_of_pattern(plan)) {
    source.matrix.value_type = ROCSPX_F32;
    source.has_one_value = true;
    TRY(make_ones(&scratch, source.matrix.nnz, &source.matrix.values));
  } else if (plan->options.kind == ROCSPX_COMPRESSED) {
    TRY(attach_values(plan, &scratch, &source));
    TRY(survey_values(plan, &scratch, &source));
  }
  return choose_layout(plan, &source);
}

rocspx_status pack(matrix_plan *plan, plan_source source) {
  const bool transposed = plan->operation != ROCSPX_FORWARD;
  if (source.matrix.format == ROCSPX_CSR && !transposed)
    return pack_csr(plan, source);
  SCOPED_MATRIX(positions);
  TRY(csr_of_positions(plan->matrix, transposed, &positions));
  source.matrix = positions->desc;
  source.origins = (index_array){(void *)positions->desc.values, positions->desc.value_type};
  if (source.matrix.nnz == 0)
    return algorithm_prepare(plan, &scale_algorithm, &source);
  TRY(matrix_validate_offsets(positions, INT64_MAX, &source.pattern));
  return pack_csr(plan, source);
}
