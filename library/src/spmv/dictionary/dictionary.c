/* The layout for matrices whose neighbouring rows have columns or values in common. */
#include <math.h>

#include "spmv/dictionary/launch.h"
#include "spmv/layout.h"
#include "spmv/tiles/tiles.h"

enum {
  SMALLEST_TILE_STEPS = 512,
  /* No coding of a tile takes more than its values and 32-bit columns do, and those must fit. */
  LARGEST_TILE_BYTES = 60 * 1024,
  /* Up to here a tile leaves room for a whole row, which spares the launch that cut rows need. */
  LONGEST_UNCUT_ROW = 1024
};

static int64_t slack_for(const plan_source *source) {
  const int64_t longest_row = source->pattern.longest_row;
  return longest_row <= LONGEST_UNCUT_ROW ? longest_row : 0;
}

/* Larger tiles hold more repeats. But what they take of shared memory is lost to the cache that
 * serves x, and a small matrix needs small ones to fill the device. */
static tile_shape shape_for(const matrix_plan *plan, const plan_source *source, double step_bytes) {
  const rocspx_context *context = plan_context(plan);
  const rocspx_matrix_desc *csr = &source->matrix;
  const int64_t blocks =
      (int64_t)context->properties.multiprocessors * context->tuning.dictionary_blocks;
  const int64_t even_share =
      max_int64(divide_up_int64(csr->nnz + csr->rows, blocks), SMALLEST_TILE_STEPS);
  const int64_t capacity =
      min_int64(DICTIONARY_CAPACITY, LARGEST_TILE_BYTES / (rocspx_type_size(csr->value_type) + 4));
  const int64_t slack = slack_for(source);
  const double wanted = fmin((double)capacity, context->tuning.dictionary_bytes / step_bytes);
  return (tile_shape){
      .steps = min_int64(even_share, max_int64((int64_t)wanted - slack, SMALLEST_TILE_STEPS)),
      .slack = slack};
}

/* Allocates the codings from the arena, and chooses them. */
static rocspx_status choose_codings(arena *memory, dictionary_build_args *args,
                                    dictionary_size *size) {
  rocspx_context *context = memory->context;
  TRY(arena_allocate(memory, args->layout.tiles.count, sizeof(tile_coding), &args->layout.codings));
  args->size = context->mailbox;
  TRY_DEVICE(runtime_fill(context->stream, args->size, 0, sizeof *size));
  TRY_DEVICE(launch_code_tiles(context->stream, args));
  return context_copy(context, size, args->size, sizeof *size);
}

/* Codes a sample of tiles, cut as if no value repeated, to find the work and the tiles' shape. */
static rocspx_status estimate(const matrix_plan *plan, const plan_source *source,
                              product_work *work) {
  /* For several vectors its tiles must be decoded first, which costs more than their bytes save. */
  if (!fits_32_bits(source) || plan->options.vectors > 1)
    return ROCSPX_OK;
  const rocspx_matrix_desc *csr = &source->matrix;
  const int64_t value_bytes = rocspx_type_size(csr->value_type);
  /* This layout's shared memory leaves x less of the L1 cache than other layouts do. */
  const double gather_cost = 1.5;
  const double steps = (double)(csr->nnz + csr->rows);
  SCRATCH_ARENA(scratch, plan_context(plan));
  dictionary_build_args args = {.matrix = *csr};
  dictionary_size size = {0};
  double weight = 0;
  const tile_shape sampled = shape_for(plan, source, (double)value_bytes + sizeof(uint16_t));
  TRY(sample_tiles(&scratch, source, sampled, &args.layout.tiles, &weight));
  TRY(choose_codings(&scratch, &args, &size));
  const int64_t bytes = (size.index_words + size.value_words) * DICTIONARY_WORD_BYTES +
                        args.layout.tiles.count * (int64_t)(sizeof(csr_tile) + sizeof(tile_coding));
  /* Every block gets the shared memory of the largest tile. */
  const tile_shape shape =
      shape_for(plan, source,
                (double)(size.largest_tile_words * DICTIONARY_WORD_BYTES) / (double)sampled.steps);
  *work = (product_work){.bytes = weight * (double)bytes,
                         .gathers = gather_cost * source->gathers,
                         .steps = steps + weight * (double)size.coded_entries / 2,
                         .round_trips = 4,
                         .launches = count_tile_launches(shape),
                         .tile_steps = shape.steps};
  return ROCSPX_OK;
}

static rocspx_status prepare(matrix_plan *plan, const plan_source *source, bool *accepted) {
  dictionary_build_args args = {.matrix = source->matrix};
  dictionary_size size = {0};
  const tile_shape shape = {.steps = source->estimate.tile_steps, .slack = slack_for(source)};
  TRY(cut_into_tiles(plan, source, shape, &args.layout.tiles));
  TRY(choose_codings(&plan->base.memory, &args, &size));
  TRY(arena_allocate(&plan->base.memory, size.index_words, DICTIONARY_WORD_BYTES,
                     &args.layout.indices));
  plan->packed.count = source->matrix.nnz;
  if (source->matrix.values != NULL)
    TRY(allocate_values(plan, source,
                        size.value_words * DICTIONARY_WORD_BYTES /
                            rocspx_type_size(source->matrix.value_type)));
  args.values = plan->packed.values;
  TRY_DEVICE(launch_code_tiles(plan_stream(plan), &args));
  *(dictionary_product_args *)plan->state = (dictionary_product_args){
      .layout = args.layout, .largest_tile_words = size.largest_tile_words};
  *accepted = true;
  return ROCSPX_OK;
}

static rocspx_status multiply(const matrix_plan *plan, const spmv_operands *operands) {
  dictionary_product_args args = *(const dictionary_product_args *)plan->state;
  args.value_type = plan->packed.type;
  args.values = plan->packed.values;
  args.operands = *operands;
  TRY_DEVICE(launch_multiply_dictionary(plan_stream(plan), &args));
  return finish_cut_rows(plan, &args.layout.tiles, operands);
}

const spmv_algorithm dictionary_algorithm = {.name = "dictionary",
                                             .reproducible = true,
                                             .state_bytes = sizeof(dictionary_product_args),
                                             .estimate = estimate,
                                             .prepare = prepare,
                                             .multiply = multiply};
