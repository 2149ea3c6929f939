/* The in-place CSR product. launch.h describes its tiles. */
#include "core/types.h"
#include "spmv/plan.h"

/* Slack is room that the average tile leaves unused. Up to this share of a tile, that costs less
 * than the second launch that cut rows need. */
enum { LARGEST_SLACK_DIVISOR = 4 };

static rocspx_status prepare(rocspx_plan *plan, const pattern_summary *pattern) {
  const rocspx_matrix_desc *matrix = &plan->matrix->desc;
  const int64_t value_bytes = rocspx_type_size(matrix->value_type);
  const int capacity = CSR_TILE_CAPACITY(value_bytes) - CSR_TILE_ALIGNMENT;
  const bool cuts_rows = pattern->longest_row > capacity / LARGEST_SLACK_DIVISOR;

  csr_tiles *tiles = plan->state;
  tiles->slack = cuts_rows ? 0 : (int)pattern->longest_row;
  tiles->steps = capacity - tiles->slack;
  tiles->count = (matrix->nnz + matrix->rows + tiles->steps - 1) / tiles->steps;

  /* One allocation, since each costs a good part of a product. */
  const int64_t starts_bytes = (tiles->count + 1) * (int64_t)sizeof *tiles->starts;
  const int64_t carries_bytes = cuts_rows ? tiles->count * value_bytes : 0;
  const int64_t counts_bytes = cuts_rows ? tiles->count * (int64_t)sizeof *tiles->carry_counts : 0;
  TRY(arena_allocate(&plan->memory, starts_bytes + carries_bytes + counts_bytes, 1,
                     &tiles->starts));
  if (cuts_rows) {
    tiles->carries = tiles->starts + tiles->count + 1;
    tiles->carry_counts = element_address(tiles->carries, matrix->value_type, tiles->count);
  }

  const csr_tiles_args args = {.matrix = *matrix, .tiles = *tiles};
  TRY_DEVICE(launch_find_csr_tiles(plan_stream(plan), &args));
  return ROCSPX_OK;
}

static rocspx_status multiply(const rocspx_plan *plan, const spmv_operands *operands) {
  const csr_tiles *tiles = plan->state;
  const csr_tiles_args args = {plan->matrix->desc, *tiles, *operands};
  TRY_DEVICE(launch_multiply_csr_tiles(plan_stream(plan), &args));
  if (tiles->carries != NULL)
    TRY_DEVICE(launch_add_csr_carries(plan_stream(plan), &args));
  return ROCSPX_OK;
}

const spmv_algorithm csr_tiles_algorithm = {.name = "csr_tiles",
                                            .reproducible = true,
                                            .state_bytes = sizeof(csr_tiles),
                                            .prepare = prepare,
                                            .multiply = multiply};
