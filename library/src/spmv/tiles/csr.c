/* The in-place products of CSR. */
#include "core/types.h"
#include "spmv/layout.h"
#include "spmv/tiles/tiles.h"

static rocspx_status prepare(matrix_plan *plan, const plan_source *source, bool *accepted) {
  tiled_matrix *state = plan->state;
  state->matrix = source->matrix;
  if (plan_is_of_pattern(plan)) {
    state->matrix.value_type = ROCSPX_F32;
    plan->packed.has_one_value = true;
    TRY(make_ones(&plan->base.memory, tile_capacity(plan), &state->matrix.values));
  }
  *accepted = true;
  return cut_into_tiles(plan, source, usual_tile_shape(plan, source), &state->tiles);
}

static rocspx_status scatter(const matrix_plan *plan, const spmv_operands *operands) {
  const tiled_matrix *state = plan->state;
  tile_product_args args = {.matrix = state->matrix,
                            .has_one_value = plan->packed.has_one_value,
                            .tiles = state->tiles,
                            .conjugate = plan->operation == ROCSPX_ADJOINT,
                            .operands = *operands};
  TRY_DEVICE(launch_scale(plan_stream(plan), operands));
  const int64_t vectors = operands->y.cols;
  const int64_t group =
      is_interleaved(&operands->y) ? vectors : plan_context(plan)->tuning.scatter_vectors;
  for (int64_t first = 0; first < vectors; first += group) {
    args.operands = some_vectors(operands, first, group);
    TRY_DEVICE(launch_scatter_tiles(plan_stream(plan), &args));
  }
  return ROCSPX_OK;
}

const spmv_algorithm csr_tiles_algorithm = {.name = "csr_tiles",
                                            .reproducible = true,
                                            .can_compensate = true,
                                            .state_bytes = sizeof(tiled_matrix),
                                            .prepare = prepare,
                                            .multiply = multiply_tiled,
                                            .multiply_several = multiply_tiled};

const spmv_algorithm csr_scatter_algorithm = {.name = "csr_scatter",
                                              .state_bytes = sizeof(tiled_matrix),
                                              .prepare = prepare,
                                              .multiply = scatter,
                                              .multiply_several = scatter};
