#include "spmv/wide/rows.h"

#include "spmv/layout.h"
#include "spmv/tiles/tiles.h"

static row_layout rows_of_tiles(const tiled_matrix *state) {
  row_layout layout = {ROWS_OF_CSR, .matrix = state->matrix, .tiles = state->tiles};
  if (state->paged.code_pairs != NULL)
    layout = (row_layout){ROWS_OF_PAGES, .paged = state->paged, .tiles = state->tiles};
  layout.value_type = state->matrix.value_type;
  layout.values = state->matrix.values;
  return layout;
}

/* One thread drops a row's padding, so very wide rows get no tiles. */
static row_layout with_tiles_of_slots(const matrix_plan *plan, row_layout layout, int64_t rows,
                                      int64_t width) {
  enum { WIDEST_SLOTS = 256 };
  if (width > WIDEST_SLOTS)
    return layout;
  const int64_t tile_rows = tile_capacity(plan) / (width + 1);
  layout.rows = rows;
  layout.tiles = (csr_tiles){.count = divide_up_int64(rows, tile_rows),
                             .capacity = (int32_t)(tile_rows * (width + 1)),
                             .longest_row = (int32_t)width};
  return layout;
}

static row_layout rows_of_ell_or_dia(const matrix_plan *plan) {
  const rocspx_matrix_desc *matrix = &plan->matrix->desc;
  const bool is_ell = matrix->format == ROCSPX_ELL;
  const row_layout layout = {is_ell ? ROWS_OF_ELL : ROWS_OF_DIA, .matrix = *matrix,
                             .value_type = matrix->value_type, .values = matrix->values,
                             .transposed = !is_ell && plan->operation != ROCSPX_FORWARD};
  if (matrix->index_type != ROCSPX_I32)
    return layout;
  return with_tiles_of_slots(plan, layout, is_ell ? matrix->rows : plan->base.rows, matrix->width);
}

static row_layout rows_of_algorithm(const matrix_plan *plan) {
  const spmv_algorithm *algorithm = plan->algorithm;
  if (algorithm->multiply == multiply_tiled || algorithm == &csr_scatter_algorithm)
    return rows_of_tiles(plan->state);
  if (algorithm == &slots_algorithm || algorithm == &ell_scatter_algorithm)
    return rows_of_ell_or_dia(plan);
  if (algorithm == &dictionary_algorithm) {
    const dictionary_layout *own = &((const dictionary_product_args *)plan->state)->layout;
    return (row_layout){ROWS_OF_DICTIONARY, .dictionary = *own, .tiles = own->tiles};
  }
  if (algorithm == &panels_algorithm) {
    const panel_layout *own = plan->state;
    return (row_layout){ROWS_OF_PANELS, .panels = *own, .tiles = own->by_rows.tiles};
  }
  if (algorithm == &stencil_algorithm) {
    const stencil_layout *own = plan->state;
    return with_tiles_of_slots(plan, (row_layout){ROWS_OF_STENCIL, .stencil = *own}, own->rows,
                               own->width);
  }
  if (algorithm == &diagonals_algorithm) {
    const diagonal_layout *own = plan->state;
    return with_tiles_of_slots(plan, (row_layout){ROWS_OF_DIAGONALS, .diagonals = *own}, own->rows,
                               own->count);
  }
  return (row_layout){0};
}

row_layout describe_rows(const matrix_plan *plan) {
  /* A tile in shared memory has 32-bit columns. */
  if (max_int64(plan->base.rows, plan->base.cols) >= UINT32_MAX)
    return (row_layout){0};
  row_layout layout = rows_of_algorithm(plan);
  layout.has_one_value = plan->packed.has_one_value;
  layout.conjugate = plan->operation == ROCSPX_ADJOINT;
  if (plan->options.kind != ROCSPX_IN_PLACE) {
    layout.value_type = plan->packed.type;
    layout.values = plan->packed.values;
  }
  return layout;
}
