#include "algebra/product.h"

#include <math.h>

#include "core/primitives.h"
#include "core/types.h"

/* Twice what a multiprocessor holds, which evens out the rows' costs. */
enum { COUNTING_BLOCKS_PER_MULTIPROCESSOR = 16 };

/* A tier that no row can reach costs no list and no launch. The wide tier is only for rows that
 * might span several windows of the bitmap, which is faster otherwise as it needs no sort. */
static bool needs_list(int tier, longest_rows longest, const rocspx_matrix_desc *b) {
  const bool is_known = longest.of_a > 0 && longest.of_b > 0;
  const double terms = is_known ? (double)longest.of_a * (double)longest.of_b : INFINITY;
  const bool merges_all = longest.of_a <= MERGE_WAYS && terms <= MERGE_TERMS && b->nnz <= INT32_MAX;
  if (tier == MERGE_TIER || merges_all)
    return false;
  if (tier == NARROW_TIER)
    return true;
  return terms > (tier == WARP_TIER ? NARROW_COLUMNS : WARP_COLUMNS) &&
         (tier != WIDE_TIER || b->cols > BITMAP_COLUMNS);
}

rocspx_status prepare_product(arena *kept, arena *scratch, const rocspx_matrix_desc *a,
                              const rocspx_matrix_desc *b, longest_rows longest,
                              product_analysis *analysis) {
  enum { SCAN_FIXED_BYTES = 16384, ROWS_PER_SCAN_BYTE = 16 };
  const int64_t rows = a->rows;
  product_args *args = &analysis->args;
  *args = (product_args){.a = *a,
                         .b = *b,
                         .c = {.rows = rows},
                         .counting_blocks = (int64_t)COUNTING_BLOCKS_PER_MULTIPROCESSOR *
                                            kept->context->properties.multiprocessors};
  const int64_t listable = min_int64(rows, a->nnz);
  int64_t bytes = arena_padded(sizeof *args->summary) + arena_padded(rows);
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    if (needs_list(tier, longest, b))
      bytes += arena_padded(listable * (int64_t)sizeof(int32_t));
  TRY(arena_reserve(kept, bytes));
  TRY(arena_allocate(kept, 1, sizeof *args->summary, &args->summary));
  TRY(arena_allocate(kept, rows, sizeof *args->tiers, &args->tiers));
  for (int tier = 0; tier < PRODUCT_TIERS; tier++)
    if (needs_list(tier, longest, b))
      TRY(arena_allocate(kept, listable, sizeof(int32_t), &args->lists[tier]));

  TRY(arena_reserve(scratch, (rows + 1) * (int64_t)sizeof(int64_t) + rows / ROWS_PER_SCAN_BYTE +
                                 SCAN_FIXED_BYTES));
  return arena_allocate(scratch, rows + 1, sizeof *args->row_starts, &args->row_starts);
}

rocspx_status count_product(arena *scratch, product_analysis *analysis) {
  static const product_summary start = {.first_long_row = NO_POSITION};
  void *stream = scratch->context->stream;
  const product_args *args = &analysis->args;
  const int64_t rows = args->a.rows;
  TRY_DEVICE(runtime_copy(stream, args->summary, &start, sizeof start));
  TRY_DEVICE(runtime_fill(stream, args->row_starts, 0, (rows + 1) * (int64_t)sizeof(int64_t)));
  TRY_DEVICE(launch_measure_disorder(stream, &args->b, &args->summary->disorder));
  TRY_DEVICE(launch_count_product(stream, args));
  TRY(exclusive_scan(scratch, args->row_starts, ROCSPX_I64, rows + 1, 0));
  TRY_DEVICE(runtime_copy(stream, &args->summary->nnz, args->row_starts + rows, sizeof(int64_t)));
  return context_copy(scratch->context, &analysis->summary, args->summary, sizeof start);
}

rocspx_status write_product(arena *kept, product_analysis *analysis, const rocspx_matrix_desc *c) {
  product_args *args = &analysis->args;
  args->c = *c;
  if (c->value_type != ROCSPX_NO_TYPE)
    TRY(arena_allocate(kept, analysis->summary.pieces, sizeof *args->pieces, &args->pieces));
  TRY_DEVICE(launch_product_pattern(kept->context->stream, args, &analysis->summary));
  if (c->value_type != ROCSPX_NO_TYPE)
    TRY_DEVICE(launch_product_values(kept->context->stream, args, &analysis->summary, true));
  return ROCSPX_OK;
}
