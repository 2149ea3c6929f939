/* The layout for matrices with locality: CSR's order and tiles, with columns in 16 bits. */
#include "core/primitives.h"
#include "core/types.h"
#include "spmv/layout.h"
#include "spmv/tiles/launch.h"
#include "spmv/tiles/tiles.h"

/* Allocates page_starts from the arena, and fills it. */
static rocspx_status count_pages(arena *memory, page_build_args *args, int64_t *pages) {
  rocspx_context *context = memory->context;
  SCRATCH_ARENA(scratch, context);
  const int64_t tiles = args->tiles.count;
  TRY(arena_allocate(memory, tiles + 1, sizeof(int64_t), &args->paged.page_starts));
  TRY_DEVICE(runtime_fill(context->stream, args->paged.page_starts + tiles, 0, sizeof(int64_t)));
  TRY_DEVICE(launch_list_pages(context->stream, args));
  TRY(exclusive_scan(&scratch, args->paged.page_starts, ROCSPX_I64, tiles + 1, 0));
  return context_read_index(context, args->paged.page_starts, ROCSPX_I64, tiles, pages);
}

rocspx_status estimate_gathers(const matrix_plan *plan, const plan_source *source,
                               double *gathers) {
  *gathers = (double)source->matrix.nnz;
  if (source->matrix.cols > INT32_MAX)
    return ROCSPX_OK;
  SCRATCH_ARENA(scratch, plan_context(plan));
  page_build_args args = {.matrix = source->matrix};
  double weight = 0;
  int64_t pages = 0;
  TRY(sample_tiles(&scratch, source, usual_tile_shape(plan, source), &args.tiles, &weight));
  TRY(count_pages(&scratch, &args, &pages));
  *gathers = weight * (double)pages;
  return ROCSPX_OK;
}

static rocspx_status estimate(const matrix_plan *plan, const plan_source *source,
                              product_work *work) {
  const rocspx_matrix_desc *csr = &source->matrix;
  const double steps = (double)(csr->nnz + csr->rows);
  if (csr->cols <= INT32_MAX)
    *work = (product_work){.bytes = (double)csr->nnz * bytes_per_value(source) +
                                    steps * sizeof(uint16_t) + source->gathers * sizeof(int32_t),
                           .gathers = source->gathers,
                           .steps = steps,
                           .round_trips = 5.5,
                           .launches = count_tile_launches(usual_tile_shape(plan, source))};
  return ROCSPX_OK;
}

static rocspx_status prepare(matrix_plan *plan, const plan_source *source, bool *accepted) {
  const rocspx_matrix_desc *csr = &source->matrix;
  page_build_args args = {.matrix = *csr, .paged.tile_pairs = tile_capacity(plan) / 2};
  paged_pattern *paged = &args.paged;
  int64_t pages = 0;
  TRY(cut_into_tiles(plan, source, usual_tile_shape(plan, source), &args.tiles));
  TRY(count_pages(&plan->base.memory, &args, &pages));
  TRY(arena_allocate(&plan->base.memory, args.tiles.count * paged->tile_pairs,
                     sizeof *paged->code_pairs, &paged->code_pairs));
  TRY(arena_allocate(&plan->base.memory, csr->rows, sizeof *paged->row_ends, &paged->row_ends));
  TRY(arena_allocate(&plan->base.memory, pages, sizeof *paged->pages, &paged->pages));
  TRY_DEVICE(launch_list_pages(plan_stream(plan), &args));

  *(tiled_matrix *)plan->state = (tiled_matrix){
      {.value_type = csr->value_type, .rows = csr->rows, .nnz = csr->nnz}, *paged, args.tiles};
  plan->packed = tiled_values(plan, source);
  *accepted = true;
  return ROCSPX_OK;
}

const spmv_algorithm pages_algorithm = {.name = "pages",
                                        .reproducible = true,
                                        .can_compensate = true,
                                        .suits_several_vectors = true,
                                        .state_bytes = sizeof(tiled_matrix),
                                        .estimate = estimate,
                                        .prepare = prepare,
                                        .multiply = multiply_tiled,
                                        .multiply_several = multiply_tiled};
