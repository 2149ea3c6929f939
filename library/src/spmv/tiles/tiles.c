#include "spmv/tiles/tiles.h"

#include "core/primitives.h"
#include "core/types.h"

enum {
  /* Slack is room that the average tile leaves unused. Up to this share of a tile, that costs less
   * than the second launch that cut rows need. */
  LARGEST_SLACK_DIVISOR = 4,
  /* The share where the tiles are resident together even so, and launches set the time. */
  SMALL_MATRIX_SLACK_DIVISOR = 2,
  RESIDENT_TILES = 8, /* on a multiprocessor */
  /* A row of this many tiles runs through a good part of x on its own. */
  LONG_ROW_TILES = 16,
  MOST_SAMPLED_TILES = 512,
  MOST_CARRIED_VECTORS = 512
};

int tile_capacity(const matrix_plan *plan) {
  return TILE_CAPACITY(plan_vector_bytes(plan));
}

/* The product ends with the busiest multiprocessor. So tiles shrink until each one has as many, but
 * by no more than half. They stay as long as their slack, or many would be empty. */
static tile_shape balanced(tile_shape shape, int64_t multiprocessor_steps) {
  const int64_t tiles = divide_up_int64(multiprocessor_steps, shape.steps);
  const int64_t fewest_steps = max_int64(shape.steps / 2, shape.slack);
  shape.steps = max_int64(divide_up_int64(multiprocessor_steps, tiles), fewest_steps);
  return shape;
}

tile_shape usual_tile_shape(const matrix_plan *plan, const plan_source *source) {
  const int64_t capacity = tile_capacity(plan) - TILE_ALIGNMENT;
  const int64_t longest_row = source->pattern.longest_row;
  const int64_t multiprocessor_steps =
      divide_up_int64(max_int64(source->matrix.nnz + source->matrix.rows, 1),
                      plan_context(plan)->properties.multiprocessors);
  const bool is_small = multiprocessor_steps <= RESIDENT_TILES * (capacity - longest_row);
  const int64_t most_slack =
      capacity / (is_small ? SMALL_MATRIX_SLACK_DIVISOR : LARGEST_SLACK_DIVISOR);
  const int64_t slack = longest_row > most_slack ? 0 : longest_row;
  return balanced((tile_shape){.steps = capacity - slack, .slack = slack}, multiprocessor_steps);
}

static find_tiles_args describe_cut(const plan_source *source, tile_shape shape) {
  const rocspx_matrix_desc *matrix = &source->matrix;
  return (find_tiles_args){.matrix = *matrix,
                           .steps = shape.steps,
                           .row_steps = 1,
                           .slack = shape.slack,
                           .tiles.count = divide_up_int64(matrix->nnz + matrix->rows, shape.steps)};
}

rocspx_status sample_tiles(arena *scratch, const plan_source *source, tile_shape shape,
                           csr_tiles *sample, double *weight) {
  find_tiles_args cut = describe_cut(source, shape);
  const int64_t all = cut.tiles.count;
  cut.skipped = (all - 1) / MOST_SAMPLED_TILES;
  cut.tiles.count = divide_up_int64(all, 1 + cut.skipped);
  TRY(arena_allocate(scratch, cut.tiles.count, sizeof(csr_tile), &cut.tiles.tiles));
  TRY_DEVICE(launch_find_tiles(scratch->context->stream, &cut));
  *sample = cut.tiles;
  *weight = (double)all / (double)cut.tiles.count;
  return ROCSPX_OK;
}

packed_values tiled_values(const matrix_plan *plan, const plan_source *source) {
  const int64_t nnz = source->matrix.nnz;
  return (packed_values){.count = source->has_one_value ? min_int64(nnz, tile_capacity(plan)) : nnz,
                         .has_one_value = source->has_one_value};
}

rocspx_status allocate_tiles(matrix_plan *plan, int64_t count, int64_t vectors, csr_tiles *tiles) {
  *tiles = (csr_tiles){.count = count,
                       .carried_vectors = (int32_t)vectors,
                       .compensated = plan->options.compensated != 0};
  const int64_t sum_bytes = plan_vector_bytes(plan) * (tiles->compensated ? 2 : 1);
  /* One allocation, since each costs a good part of a product. */
  TRY(arena_allocate(&plan->base.memory, count, (int64_t)sizeof(csr_tile) + 2 * vectors * sum_bytes,
                     &tiles->tiles));
  tiles->carries = vectors > 0 ? tiles->tiles + count : NULL;
  return ROCSPX_OK;
}

/* Where rows are cut, a launch takes as many vectors as have carries: the count that the plan is
 * tuned for, but at least a cache line of them. A small matrix can afford more, and needs them,
 * since launches set its time. */
static int64_t count_carried_vectors(const matrix_plan *plan, tile_shape shape, int64_t tiles) {
  enum { FEWEST_VECTORS = 16, LINE_BYTES = 128, AFFORDABLE_BYTES = 256 * 1024 };
  const int64_t lines =
      shape.saves_memory ? 1 : max_int64(AFFORDABLE_BYTES / (2 * LINE_BYTES * tiles), 1);
  const int64_t usual = max_int64(lines * LINE_BYTES / plan_vector_bytes(plan), FEWEST_VECTORS);
  return min_int64(max_int64(plan->options.vectors, usual), MOST_CARRIED_VECTORS);
}

/* In the matrix's order, each very long row would bring all of x through the cache once more. */
static rocspx_status order_by_columns(rocspx_context *context, find_tiles_args *cut) {
  SCRATCH_ARENA(scratch, context);
  const int64_t count = cut->tiles.count;
  int32_t *words = NULL;
  TRY(arena_allocate(&scratch, 4 * count, sizeof *words, &words));
  sort_buffer keys = {ROCSPX_I32, words, words + count};
  sort_buffer numbers = {ROCSPX_I32, words + 2 * count, words + 3 * count};
  const tile_keys_args args = {cut->matrix, cut->tiles, keys.data, numbers.data};
  TRY_DEVICE(launch_tile_keys(context->stream, &args));
  TRY(sort_pairs(&scratch, &keys, &numbers, count, TILE_ORDER_KEYS));
  cut->order = numbers.data;
  TRY_DEVICE(launch_find_tiles(context->stream, cut));
  return ROCSPX_OK;
}

rocspx_status cut_into_tiles(matrix_plan *plan, const plan_source *source, tile_shape shape,
                             csr_tiles *tiles) {
  const bool scatters = plan->options.kind == ROCSPX_IN_PLACE && plan->operation != ROCSPX_FORWARD;
  find_tiles_args cut = describe_cut(source, shape);
  TRY(allocate_tiles(
      plan, cut.tiles.count,
      shape.slack == 0 && !scatters ? count_carried_vectors(plan, shape, cut.tiles.count) : 0,
      tiles));
  tiles->capacity = (int32_t)(shape.steps + shape.slack);
  tiles->longest_row = (int32_t)min_int64(source->pattern.longest_row, tiles->capacity);
  cut.tiles = *tiles;
  TRY_DEVICE(launch_find_tiles(plan_stream(plan), &cut));

  /* x can count on only a quarter of the last cache. On some devices each half of that cache keeps
   * its own copy of x, and the matrix streams through it too. */
  const bool x_stays_cached = source->matrix.cols * plan_vector_bytes(plan) <=
                              plan_context(plan)->properties.cache_bytes / 4;
  if (source->pattern.longest_row < LONG_ROW_TILES * (shape.steps + shape.slack) || x_stays_cached)
    return ROCSPX_OK;
  return order_by_columns(plan_context(plan), &cut);
}

rocspx_status finish_cut_rows(const matrix_plan *plan, const csr_tiles *tiles,
                              const spmv_operands *operands) {
  const carries_args args = {*tiles, *operands};
  if (tiles->carries != NULL)
    TRY_DEVICE(launch_finish_cut_rows(plan_stream(plan), &args));
  return ROCSPX_OK;
}

static rocspx_status multiply_batch(const matrix_plan *plan, const spmv_operands *operands) {
  const tiled_matrix *state = plan->state;
  tile_product_args args = {
      .matrix = state->matrix, .paged = state->paged, .tiles = state->tiles, .operands = *operands};
  args.has_one_value = plan->packed.has_one_value;
  if (plan->options.kind != ROCSPX_IN_PLACE)
    args.matrix.values = plan->packed.values;
  if (operands->y.cols == 1 && !state->tiles.compensated)
    TRY_DEVICE(launch_multiply_tiles(plan_stream(plan), &args));
  else
    TRY_DEVICE(launch_multiply_tiles_multivector(plan_stream(plan), &args));
  return finish_cut_rows(plan, &state->tiles, operands);
}

rocspx_status multiply_tiled(const matrix_plan *plan, const spmv_operands *operands) {
  const csr_tiles *tiles = &((const tiled_matrix *)plan->state)->tiles;
  const int64_t batch = tiles->carries != NULL ? tiles->carried_vectors : MOST_CARRIED_VECTORS;
  for (int64_t first = 0; first < operands->y.cols; first += batch) {
    const spmv_operands some = some_vectors(operands, first, batch);
    TRY(multiply_batch(plan, &some));
  }
  return ROCSPX_OK;
}
