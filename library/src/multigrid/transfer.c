#include "multigrid/transfer.h"

#include "convert/positions.h"
#include "core/primitives.h"

/* Over the radius, the weight of the Jacobi step that smooths P. The textbook's is 4/3. Aggregates
 * at distance two are larger than its, and converge faster with more. */
#define PROLONGATOR_WEIGHT 1.55

/* The most entries of A * P and of the next level, as multiples of A's. A graph in which a few
 * steps reach most vertices would pass them, and gets a prolongator that is not smoothed. */
#define MOST_PRODUCT_GROWTH 4.0
#define MOST_LEVEL_GROWTH 1.25

static prolongator_args prolongator_of(const amg_level *level, const int32_t *links) {
  return (prolongator_args){.a = grouped_rows(level_context(level), &level->a.csr),
                            .links = links,
                            .aggregates = level->aggregates,
                            .modes = level->modes,
                            .tentative = level->near_null,
                            .follows_phases = level->follows_phases,
                            .inverse_diagonal = level->inverse_diagonal,
                            .weight = PROLONGATOR_WEIGHT / level->radius,
                            .p = level->transfer.p.csr};
}

static rocspx_status find_prolongator_pattern(amg_level *level, const int32_t *links,
                                              int64_t aggregates) {
  rocspx_context *context = level_context(level);
  level_transfer *transfer = &level->transfer;
  const rocspx_matrix_desc *a = &level->a.csr;
  rocspx_matrix_desc *p = &transfer->p.csr;
  *p = level_csr(a->value_type, a->rows, aggregates * level->modes,
                 (a->nnz + a->rows) * level->modes);
  const int64_t offset_bytes = rocspx_type_size(p->offset_type);
  const arena_array offsets = {&p->offsets, (p->rows + 1) * offset_bytes};
  TRY(arena_allocate_zeroed(&transfer->patterns, &offsets, 1));
  prolongator_args args = prolongator_of(level, links);
  TRY_DEVICE(launch_prolongator_pattern(context->stream, &args));

  SCRATCH_ARENA(scratch, context);
  TRY(exclusive_scan(&scratch, (void *)p->offsets, p->offset_type, p->rows + 1, 0));
  TRY(context_read_index(context, p->offsets, p->offset_type, p->rows, &p->nnz));
  TRY(arena_allocate(&transfer->patterns, p->nnz, sizeof(int32_t), &p->columns));
  args.p = *p;
  TRY_DEVICE(launch_prolongator_pattern(context->stream, &args));
  TRY(positions_of_transpose(context, p, &transfer->r_positions));
  transfer->r.csr = transfer->r_positions->desc;
  return ROCSPX_OK;
}

static rocspx_status find_transfer_values(amg_level *level) {
  level_transfer *transfer = &level->transfer;
  rocspx_matrix_desc *p = &transfer->p.csr;
  rocspx_matrix_desc *r = &transfer->r.csr;
  p->value_type = r->value_type = level->a.csr.value_type;
  TRY(allocate_level_values(&level->numbers, p));
  TRY(allocate_level_values(&level->numbers, r));
  const prolongator_args args = prolongator_of(level, NULL);
  TRY_DEVICE(launch_prolongator_values(level_context(level)->stream, &args));
  const rocspx_matrix_desc *positions = &transfer->r_positions->desc;
  return gather_values(level_context(level), p, true,
                       (index_array){(void *)positions->values, positions->value_type}, r->nnz,
                       (void *)r->values);
}

/* A product of at most this many entries, unless *fits comes back false. */
static rocspx_status multiply_within(double most, const rocspx_matrix_desc *a,
                                     const rocspx_matrix_desc *b, longest_rows longest,
                                     arena *patterns, arena *values, product_analysis *product,
                                     bool *fits) {
  SCRATCH_ARENA(scratch, patterns->context);
  TRY(prepare_product(patterns, &scratch, a, b, longest, product));
  TRY(count_product(&scratch, product));
  *fits = (double)product->summary.nnz <= most;
  if (!*fits)
    return ROCSPX_OK;
  rocspx_matrix_desc c = level_csr(a->value_type, a->rows, b->cols, product->summary.nnz);
  TRY(allocate_level_pattern(patterns, &c));
  TRY(allocate_level_values(values, &c));
  return write_product(patterns, product, &c);
}

static rocspx_status multiply_again(const rocspx_matrix_desc *a, const rocspx_matrix_desc *b,
                                    arena *values, product_analysis *product) {
  product->args.a = *a;
  product->args.b = *b;
  TRY(allocate_level_values(values, &product->args.c));
  TRY_DEVICE(
      launch_product_values(values->context->stream, &product->args, &product->summary, false));
  return ROCSPX_OK;
}

/* With no links, P has the pattern of T, and any result fits. */
static rocspx_status try_transfer(amg_level *level, const int32_t *links, int64_t aggregates,
                                  amg_level *next, bool *fits) {
  level_transfer *transfer = &level->transfer;
  const rocspx_matrix_desc *a = &level->a.csr;
  TRY(find_prolongator_pattern(level, links, aggregates));
  TRY(find_transfer_values(level));

  const double widening = (double)max_int64(level->modes, level->block_size) / level->block_size;
  const int64_t entries = max_int64(a->nnz, (int64_t)MOST_INVERTED_ROWS * MOST_INVERTED_ROWS);
  const double budget = links != NULL ? (double)entries * widening : (double)MAX_ELEMENTS;
  const longest_rows longest = {level->survey.longest_row,
                                (int64_t)MOST_AGGREGATES_IN_ROW * level->modes};
  SCRATCH_ARENA(scratch, level_context(level));
  TRY(multiply_within(MOST_PRODUCT_GROWTH * budget, a, &transfer->p.csr, longest,
                      &transfer->patterns, &scratch, &transfer->ap, fits));
  if (!*fits)
    return ROCSPX_OK;
  return multiply_within(MOST_LEVEL_GROWTH * budget, &transfer->r.csr, &transfer->ap.args.c,
                         (longest_rows){0}, &transfer->patterns, &next->numbers, &transfer->rap,
                         fits);
}

static rocspx_status hand_down(amg_level *level, amg_level *next) {
  rocspx_context *context = level_context(level);
  const row_groups r = grouped_rows(context, &level->transfer.r.csr);
  next->a.csr = level->transfer.rap.args.c;
  TRY(arena_allocate(&next->numbers, r.csr.rows, sizeof(double), &next->scales));
  TRY_DEVICE(launch_restrict_scales(context->stream, &r, level->scales, next->scales));
  return ROCSPX_OK;
}

rocspx_status build_transfer(amg_level *level, const int32_t *links, int64_t aggregates,
                             amg_level *next) {
  bool fits = false;
  TRY(try_transfer(level, links, aggregates, next, &fits));
  if (!fits) {
    arena_free(&level->numbers, level->transfer.p.csr.values);
    arena_free(&level->numbers, level->transfer.r.csr.values);
    release_transfer(&level->transfer);
    TRY(try_transfer(level, NULL, aggregates, next, &fits));
  }
  return hand_down(level, next);
}

rocspx_status refresh_transfer(amg_level *level, amg_level *next) {
  level_transfer *transfer = &level->transfer;
  SCRATCH_ARENA(scratch, level_context(level));
  TRY(find_transfer_values(level));
  TRY(multiply_again(&level->a.csr, &transfer->p.csr, &scratch, &transfer->ap));
  TRY(multiply_again(&transfer->r.csr, &transfer->ap.args.c, &next->numbers, &transfer->rap));
  return hand_down(level, next);
}

void release_transfer(level_transfer *transfer) {
  arena_release(&transfer->patterns);
  matrix_release(transfer->r_positions);
  transfer->r_positions = NULL;
}
