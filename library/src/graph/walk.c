#include "graph/walk.h"

#include "convert/canonical.h"
#include "convert/transpose.h"
#include "core/types.h"

static rocspx_status plan_walk(random_walk *walk, rocspx_matrix *matrix,
                               rocspx_operation operation) {
  const rocspx_plan_options options = {.struct_size = sizeof options,
                                       .kind = ROCSPX_COMPRESSED,
                                       .reproducible = walk->is_reproducible,
                                       .vector_type = walk->type,
                                       .no_refresh = 1};
  return rocspx_plan_create(matrix, operation, &options, &walk->plan);
}

/* Leaves the walk without resident blocks if its terms would not fit. */
static void share_out_steps(random_walk *walk, const rocspx_matrix_desc *desc) {
  const rocspx_context *context = walk->memory.context;
  const device_properties *device = &context->properties;
  const int64_t steps = desc->nnz + STEPS_PER_VERTEX * desc->rows;
  const int64_t blocks = min_int64(
      divide_up_int64(steps, context->tuning.graph_elements_per_block),
      device->launches_cooperatively ? min_int64(device->multiprocessors, MOST_RANK_BLOCKS) : 1);
  const int64_t bytes = min_int64(device->shared_bytes, context->tuning.panel_bytes);
  const int64_t room =
      (bytes - RESIDENT_SUM_BYTES) / rocspx_type_size(walk->type) - RESIDENT_SPARE_STEPS;
  if (steps > blocks * min_int64(room, RESIDENT_MOST_STEPS))
    return;
  walk->resident_blocks = (int)blocks;
  walk->resident_steps = (int)divide_up_int64(steps, blocks);
}

/* One block gathers all of a vertex's edges, so a plan is faster where a hub has very many. */
static rocspx_status keep_or_plan(random_walk *walk, rocspx_matrix **incoming) {
  enum { MOST_HUB_EDGES = 32768 };
  pattern_summary pattern;
  TRY(matrix_validate_offsets(*incoming, INT64_MAX, &pattern));
  if (pattern.longest_row > MOST_HUB_EDGES)
    return plan_walk(walk, *incoming, ROCSPX_FORWARD);
  walk->resident = *incoming;
  *incoming = NULL;
  return ROCSPX_OK;
}

static rocspx_status lay_out_walk(random_walk *walk, const rocspx_matrix_desc *desc,
                                  bool is_transpose) {
  rocspx_context *context = walk->memory.context;
  SCOPED_MATRIX(matrix);
  share_out_steps(walk, desc);
  if (is_transpose || walk->resident_blocks == 0)
    TRY(matrix_create(context, desc, &matrix));
  else
    TRY(transpose_csr(context, desc, false, &matrix));
  if (walk->resident_blocks == 0)
    return plan_walk(walk, matrix, is_transpose ? ROCSPX_FORWARD : ROCSPX_TRANSPOSE);
  return keep_or_plan(walk, &matrix);
}

static rocspx_status build_walk(random_walk *walk, const graph_data *graph, bool is_weighted) {
  rocspx_context *context = walk->memory.context;
  const rocspx_type type = walk->type;
  const int64_t bytes = graph->forward.rows * rocspx_type_size(type);
  const arena_array arrays[] = {{&walk->factors, bytes},
                                {&walk->shares, bytes},
                                {&walk->arrivals, bytes},
                                {&walk->sums, sizeof(rank_sums[2][MOST_RANK_BLOCKS])}};
  TRY(arena_allocate_zeroed(&walk->memory, arrays, sizeof arrays / sizeof *arrays));

  SCRATCH_ARENA(scratch, context);
  chances_args args = {.matrix = graph->forward, .type = type, .factors = walk->factors};
  if (is_weighted)
    TRY(arena_allocate(&scratch, args.matrix.nnz, rocspx_type_size(type), &args.chances));
  TRY_DEVICE(launch_find_chances(context->stream, &args));

  const bool has_transpose = !is_weighted && graph->backward.offsets != NULL;
  rocspx_matrix_desc desc = without_values(has_transpose ? graph->backward : graph->forward);
  if (is_weighted) {
    desc.value_type = type;
    desc.values = args.chances;
  }
  return lay_out_walk(walk, &desc, has_transpose);
}

rocspx_status walk_prepare(random_walk *walk, rocspx_context *context, const graph_data *graph,
                           bool is_weighted, rocspx_type type, bool reproducible) {
  if (walk->type == type && walk->is_reproducible == reproducible)
    return ROCSPX_OK;
  walk_release(walk);
  *walk =
      (random_walk){.type = type, .is_reproducible = reproducible, .memory = {.context = context}};
  const rocspx_status status = build_walk(walk, graph, is_weighted);
  if (status != ROCSPX_OK)
    walk_release(walk);
  return status;
}

void walk_release(random_walk *walk) {
  plan_release(walk->plan);
  matrix_release(walk->resident);
  arena_release(&walk->memory);
  *walk = (random_walk){0};
}
