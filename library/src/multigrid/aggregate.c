/* The aggregates of a level, and the tentative prolongator that they make of its near-null space.
 */
#include "multigrid/aggregate.h"

#include "core/primitives.h"

static rocspx_dense near_null_of(const amg_level *level) {
  return rocspx_row_major(level->a.csr.value_type, level->a.csr.rows, level->modes,
                          level->near_null);
}

static rocspx_status copy_near_null(amg_level *level, rocspx_dense source, int32_t *not_finite) {
  const rocspx_matrix_desc *a = &level->a.csr;
  TRY(arena_allocate(&level->kept, a->rows * level->modes, rocspx_type_size(a->value_type),
                     &level->near_null));
  const rocspx_dense copy = near_null_of(level);
  TRY_DEVICE(launch_cast_dense(level_context(level)->stream, &source, &copy, not_finite));
  return ROCSPX_OK;
}

static rocspx_status make_constants(amg_level *level) {
  return copy_near_null(level, (rocspx_dense){.type = level->a.csr.value_type}, NULL);
}

rocspx_status take_near_null(const rocspx_amg_options *options, amg_level *finest) {
  rocspx_context *context = level_context(finest);
  finest->block_size = (int)options->block_size;
  if (options->near_null.cols == 0) {
    finest->modes = finest->block_size;
    finest->follows_phases = finest->modes == 1 && type_is_complex(finest->a.csr.value_type);
    return finest->modes > 1 ? make_constants(finest) : ROCSPX_OK;
  }
  int32_t not_finite = 0;
  finest->modes = (int)options->near_null.cols;
  TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof not_finite));
  TRY(copy_near_null(finest, options->near_null, context->mailbox));
  TRY(context_copy(context, &not_finite, context->mailbox, sizeof not_finite));
  REQUIRE(!not_finite, ROCSPX_NOT_FINITE, "options->near_null has NaN or Inf");
  return ROCSPX_OK;
}

/* The rounds that are needed grow with the logarithm of the nodes. A wait costs about two. */
static rocspx_status elect_all_roots(rocspx_context *context, const aggregate_args *args) {
  enum { FIRST_ROUNDS = 8, FURTHER_ROUNDS = 4 };
  int32_t unfinished = 1;
  for (int rounds = FIRST_ROUNDS; unfinished; rounds = FURTHER_ROUNDS) {
    TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof unfinished));
    for (int left = rounds; left > 0; left--)
      TRY_DEVICE(launch_elect_roots(context->stream, args, left == 1 ? context->mailbox : NULL));
    TRY(context_copy(context, &unfinished, context->mailbox, sizeof unfinished));
  }
  return ROCSPX_OK;
}

rocspx_status find_aggregates(amg_level *level, double strength, int32_t *links, int64_t *count) {
  rocspx_context *context = level_context(level);
  const int64_t nodes = level->a.csr.rows / level->block_size;
  const int64_t node_bytes = nodes * (int64_t)sizeof(int32_t);
  if (level->follows_phases)
    TRY(make_constants(level));
  TRY(arena_allocate(&level->kept, level->a.csr.rows, sizeof(int32_t), &level->aggregates));
  aggregate_args args = {.a = grouped_rows(context, &level->a.csr),
                         .block_size = level->block_size,
                         .modes = level->modes,
                         .strength = strength,
                         .inverse_diagonal = level->inverse_diagonal,
                         .near_null = level->near_null,
                         .follows_phases = level->follows_phases,
                         .aggregates = level->aggregates};
  args.links = links;
  SCRATCH_ARENA(scratch, context);
  const arena_array arrays[] = {{&args.keys, node_bytes},
                                {&args.near_keys, node_bytes},
                                {&args.roots, node_bytes + (int64_t)sizeof(int32_t)}};
  TRY(arena_allocate_zeroed(&scratch, arrays, 3));
  /* Any key of a candidate makes the first round look at every node. */
  TRY_DEVICE(runtime_fill(context->stream, args.near_keys, 1, node_bytes));
  TRY_DEVICE(launch_find_links(context->stream, &args));
  TRY(elect_all_roots(context, &args));
  TRY(exclusive_scan(&scratch, args.roots, ROCSPX_I32, nodes + 1, 0));
  TRY_DEVICE(launch_join_roots(context->stream, &args));
  return context_read_index(context, args.roots, ROCSPX_I32, nodes, count);
}

/* One vector is T's values as it stands, and the next level's is then all ones. Unlike a normalised
 * T, that keeps the rows of a Laplacian summing to zero. */
rocspx_status split_near_null(amg_level *level, int64_t aggregates, amg_level *next) {
  next->modes = next->block_size = level->modes;
  next->follows_phases = level->follows_phases;
  if (level->modes == 1)
    return ROCSPX_OK;

  rocspx_context *context = level_context(level);
  const rocspx_type type = level->a.csr.value_type;
  const int64_t rows = level->a.csr.rows;
  const int64_t coarse_rows = aggregates * level->modes;
  const arena_array coarse = {&next->near_null,
                              coarse_rows * level->modes * rocspx_type_size(type)};
  TRY(arena_allocate_zeroed(&next->kept, &coarse, 1));
  SCRATCH_ARENA(scratch, context);
  sort_buffer keys;
  sort_buffer members;
  TRY(allocate_sort_buffer(&scratch, ROCSPX_I32, rows, &keys));
  TRY(allocate_sort_buffer(&scratch, ROCSPX_I32, rows, &members));
  tentative_args args = {near_null_of(level),
                         rocspx_row_major(type, coarse_rows, level->modes, next->near_null),
                         level->aggregates, keys.data, members.data};
  TRY_DEVICE(launch_list_members(context->stream, &args));
  TRY(sort_pairs(&scratch, &keys, &members, rows, aggregates + 1));
  args.sorted_aggregates = keys.data;
  args.members = members.data;
  TRY_DEVICE(launch_orthonormalise(context->stream, &args));
  return ROCSPX_OK;
}
