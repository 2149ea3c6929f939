#include "algebra/pattern_power.h"

#include "algebra/product.h"

rocspx_status check_pattern_power(int64_t power) {
  /* Far past any power that stays sparse; each costs a product. */
  enum { LARGEST_POWER = 32 };
  REQUIRE_ARGUMENT(power >= 0 && power <= LARGEST_POWER,
                   "options->power is %" PRId64 "; use 0 to %d", power, LARGEST_POWER);
  return ROCSPX_OK;
}

static rocspx_status read_long_row(rocspx_context *context, const product_analysis *analysis,
                                   long_row *refused) {
  refused->row = analysis->summary.first_long_row;
  return context_read_index(context, analysis->args.counts, ROCSPX_I32, refused->row,
                            &refused->entries);
}

/* Multiplies the result by the matrix, unless a row is refused. */
static rocspx_status raise_once(arena *scratch, const rocspx_matrix_desc *matrix, row_limit limit,
                                bool is_last, rocspx_matrix_desc *result, long_row *refused) {
  SCRATCH_ARENA(work, scratch->context);
  product_analysis analysis;
  TRY(prepare_product(&work, &work, result, matrix, (longest_rows){0}, &analysis));
  analysis.args.limit = limit;
  TRY(count_product(&work, &analysis));
  if (analysis.summary.first_long_row != NO_POSITION)
    return read_long_row(work.context, &analysis, refused);
  if (limit.below_diagonal && !is_last) { /* the next power needs both triangles of this one */
    analysis.args.limit = (row_limit){0};
    TRY(count_product(&work, &analysis));
  }

  const rocspx_matrix_desc previous = *result;
  result->nnz = analysis.summary.nnz;
  TRY(allocate_canonical(scratch, result));
  TRY(write_product(&work, &analysis, result));
  if (previous.offsets != matrix->offsets) {
    arena_free(scratch, previous.offsets);
    arena_free(scratch, previous.columns);
  }
  return ROCSPX_OK;
}

rocspx_status raise_pattern(arena *scratch, const rocspx_matrix_desc *matrix, int64_t power,
                            row_limit limit, rocspx_matrix_desc *result, long_row *refused) {
  *result = without_values(*matrix);
  *refused = (long_row){.row = NO_POSITION, .power = 1};
  while (refused->power < power && refused->row == NO_POSITION) {
    refused->power++;
    TRY(raise_once(scratch, matrix, limit, refused->power == power, result, refused));
  }
  return ROCSPX_OK;
}
