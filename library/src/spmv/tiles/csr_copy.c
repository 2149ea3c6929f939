/* The layout that holds any matrix: CSR as it is, for the in-place kernels. */
#include "core/types.h"
#include "spmv/layout.h"
#include "spmv/tiles/tiles.h"

/* The copy's indices are as narrow as they can be, whatever the source's are. */
static rocspx_type narrowest_index_type(const plan_source *source) {
  return source->matrix.cols < INT32_MAX && fits_32_bits(source) ? ROCSPX_I32
                                                                 : source->matrix.index_type;
}

static rocspx_type narrowest_offset_type(const plan_source *source) {
  return source->matrix.nnz < INT32_MAX && narrowest_index_type(source) == ROCSPX_I32
             ? ROCSPX_I32
             : source->matrix.offset_type;
}

static rocspx_status estimate(const matrix_plan *plan, const plan_source *source,
                              product_work *work) {
  const rocspx_matrix_desc *csr = &source->matrix;
  const double entry_bytes =
      bytes_per_value(source) + (double)rocspx_type_size(narrowest_index_type(source));
  *work =
      (product_work){.bytes = (double)csr->nnz * entry_bytes +
                              (double)(csr->rows * rocspx_type_size(narrowest_offset_type(source))),
                     .gathers = source->gathers,
                     .steps = (double)(csr->nnz + csr->rows),
                     .round_trips = 5,
                     .launches = count_tile_launches(usual_tile_shape(plan, source))};
  return ROCSPX_OK;
}

/* Replaces the array and its type with those of a copy. */
static rocspx_status keep_copy(matrix_plan *plan, const void **array, rocspx_type *type,
                               int64_t count, rocspx_type copy_type) {
  compose_sources_args args = {
      .count = count, .origins = {(void *)*array, *type}, .result.type = copy_type};
  TRY(arena_allocate(&plan->base.memory, count, rocspx_type_size(copy_type), &args.result.data));
  TRY_DEVICE(launch_compose_sources(plan_stream(plan), &args));
  *array = args.result.data;
  *type = copy_type;
  return ROCSPX_OK;
}

static rocspx_status prepare(matrix_plan *plan, const plan_source *source, bool *accepted) {
  tiled_matrix *state = plan->state;
  rocspx_matrix_desc *csr = &state->matrix;
  *csr = source->matrix;
  TRY(keep_copy(plan, &csr->offsets, &csr->offset_type, csr->rows + 1,
                narrowest_offset_type(source)));
  TRY(keep_copy(plan, &csr->columns, &csr->index_type, csr->nnz, narrowest_index_type(source)));
  plan->packed = tiled_values(plan, source);
  *accepted = true;
  return cut_into_tiles(plan, source, usual_tile_shape(plan, source), &state->tiles);
}

const spmv_algorithm csr_copy_algorithm = {.name = "csr_copy",
                                           .reproducible = true,
                                           .can_compensate = true,
                                           .suits_several_vectors = true,
                                           .state_bytes = sizeof(tiled_matrix),
                                           .estimate = estimate,
                                           .prepare = prepare,
                                           .multiply = multiply_tiled,
                                           .multiply_several = multiply_tiled};
