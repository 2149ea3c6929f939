#include "algebra/product.h"

#include <math.h>

#include "core/types.h"

/* Twice what a multiprocessor holds, which evens out the rows' costs. */
enum { COUNTING_BLOCKS_PER_MULTIPROCESSOR = 16 };

static double mean_row(const rocspx_matrix_desc *matrix) {
  return (double)matrix->nnz / (double)max_int64(matrix->rows, 1);
}

/* Tiers run one after another. Where the mean row is past the first two, the few rows that they
 * would hold are not worth their launches. */
static int choose_first_tier(const rocspx_matrix_desc *a, const rocspx_matrix_desc *b) {
  const bool has_long_rows = mean_row(a) > MERGE_WAYS && mean_row(a) * mean_row(b) > NARROW_TERMS;
  return has_long_rows ? WARP_TIER : MERGE_TIER;
}

/* A tier that no row can reach costs no list and no launch. The wide tier is only for rows that
 * might span several windows of the bitmap, which is faster otherwise as it needs no sort. */
static bool needs_list(const product_args *args, int tier, longest_rows longest) {
  const rocspx_matrix_desc *b = &args->b;
  const bool is_known = longest.of_a > 0 && longest.of_b > 0;
  const double terms = is_known ? (double)longest.of_a * (double)longest.of_b : INFINITY;
  const bool merges_all = longest.of_a <= MERGE_WAYS && terms <= MERGE_TERMS && b->nnz <= INT32_MAX;
  if (tier <= args->first_tier || merges_all)
    return false;
  if (tier == NARROW_TIER)
    return true;
  return terms > (tier == WARP_TIER ? NARROW_COLUMNS : WARP_COLUMNS) &&
         (tier != WIDE_TIER || b->cols > BITMAP_COLUMNS);
}

/* The room of each list. Any row with an entry may come to be listed, but for millions of nearly
 * empty rows that much would outweigh A. Then the rows are counted, which waits. */
static rocspx_status find_list_room(rocspx_context *context, const product_args *args, int lists,
                                    int64_t *room) {
  enum { ALWAYS_AFFORDABLE = 1 << 22 };
  *room = min_int64(args->a.rows, args->a.nnz);
  if (lists * *room <= args->a.nnz + ALWAYS_AFFORDABLE)
    return ROCSPX_OK;
  TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof *room));
  TRY_DEVICE(launch_count_unmerged(context->stream, args, context->mailbox));
  return context_copy(context, room, context->mailbox, sizeof *room);
}

rocspx_status prepare_product(arena *kept, arena *scratch, const rocspx_matrix_desc *a,
                              const rocspx_matrix_desc *b, longest_rows longest,
                              product_analysis *analysis) {
  const int64_t rows = a->rows;
  product_args *args = &analysis->args;
  *args = (product_args){.a = *a,
                         .b = *b,
                         .c = {.rows = rows},
                         .first_tier = choose_first_tier(a, b),
                         .counting_blocks = (int64_t)COUNTING_BLOCKS_PER_MULTIPROCESSOR *
                                            kept->context->properties.multiprocessors};
  int lists = 0;
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    lists += needs_list(args, tier, longest);
  int64_t room = 0;
  TRY(find_list_room(kept->context, args, lists, &room));
  TRY(arena_reserve(kept, arena_padded(sizeof *args->summary) + arena_padded(rows) +
                              lists * arena_padded(room * (int64_t)sizeof(int32_t))));
  TRY(arena_allocate(kept, 1, sizeof *args->summary, &args->summary));
  TRY(arena_allocate(kept, rows, sizeof *args->tiers, &args->tiers));
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    if (needs_list(args, tier, longest))
      TRY(arena_allocate(kept, room, sizeof(int32_t), &args->lists[tier]));

  const int64_t runs = rows / count_run_rows(rows) + 1;
  TRY(arena_reserve(scratch, arena_padded(runs * (int64_t)sizeof *args->run_totals) +
                                 rows * (int64_t)sizeof *args->counts));
  TRY(arena_allocate(scratch, runs, sizeof *args->run_totals, &args->run_totals));
  return arena_allocate(scratch, rows, sizeof *args->counts, &args->counts);
}

rocspx_status count_product(arena *scratch, product_analysis *analysis) {
  static const product_summary start = {.first_long_row = NO_POSITION};
  void *stream = scratch->context->stream;
  const product_args *args = &analysis->args;
  TRY_DEVICE(runtime_copy(stream, args->summary, &start, sizeof start));
  TRY_DEVICE(launch_measure_disorder(stream, &args->b, &args->summary->disorder));
  TRY_DEVICE(launch_count_product(stream, args));
  TRY_DEVICE(launch_total_counts(stream, args));
  return context_copy(scratch->context, &analysis->summary, args->summary, sizeof start);
}

rocspx_status write_product(arena *kept, product_analysis *analysis, const rocspx_matrix_desc *c) {
  product_args *args = &analysis->args;
  args->c = *c;
  TRY_DEVICE(launch_product_offsets(kept->context->stream, args));
  if (c->value_type != ROCSPX_NO_TYPE)
    TRY(arena_allocate(kept, analysis->summary.pieces, sizeof *args->pieces, &args->pieces));
  TRY_DEVICE(launch_product_pattern(kept->context->stream, args, &analysis->summary));
  if (c->value_type != ROCSPX_NO_TYPE)
    TRY_DEVICE(launch_product_values(kept->context->stream, args, &analysis->summary, true));
  return ROCSPX_OK;
}
