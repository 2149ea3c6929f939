#include "graph/walk.h"

#include "convert/canonical.h"
#include "core/matrix.h"
#include "core/types.h"

static rocspx_status plan_walk(random_walk *walk, const rocspx_matrix_desc *desc,
                               rocspx_operation operation, rocspx_type type) {
  const rocspx_plan_options options = {.struct_size = sizeof options,
                                       .kind = ROCSPX_COMPRESSED,
                                       .reproducible = walk->is_reproducible,
                                       .vector_type = type,
                                       .no_refresh = 1};
  SCOPED_MATRIX(matrix);
  TRY(matrix_create(walk->memory.context, desc, &matrix));
  return rocspx_plan_create(matrix, operation, &options, &walk->plan);
}

static rocspx_status build_walk(random_walk *walk, const graph_data *graph, bool is_weighted,
                                rocspx_type type) {
  rocspx_context *context = walk->memory.context;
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
  return plan_walk(walk, &desc, has_transpose ? ROCSPX_FORWARD : ROCSPX_TRANSPOSE, type);
}

rocspx_status walk_prepare(random_walk *walk, rocspx_context *context, const graph_data *graph,
                           bool is_weighted, rocspx_type type, bool reproducible) {
  if (walk->plan != NULL && walk->plan->vector_type == type &&
      walk->is_reproducible == reproducible)
    return ROCSPX_OK;
  walk_release(walk);
  *walk = (random_walk){.is_reproducible = reproducible, .memory = {.context = context}};
  const rocspx_status status = build_walk(walk, graph, is_weighted, type);
  if (status != ROCSPX_OK)
    walk_release(walk);
  return status;
}

void walk_release(random_walk *walk) {
  plan_release(walk->plan);
  walk->plan = NULL;
  arena_release(&walk->memory);
}
