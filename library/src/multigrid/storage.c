#include "multigrid/storage.h"

/* Diagonals and row sums within this factor of 1 leave a float room for their smaller entries. */
#define SINGLE_RANGE 1e30

/* A few lanes would take too long over such a row. A plan shares it out. */
enum { LONG_ROW = 2048 };

/* Replaces the values with a copy in the level's own memory. */
static rocspx_status cast_values(amg_level *level, rocspx_matrix_desc *csr, rocspx_type type) {
  const rocspx_dense old = rocspx_vector(csr->value_type, csr->nnz, csr->values);
  csr->value_type = type;
  TRY(allocate_level_values(&level->numbers, csr));
  const rocspx_dense copy = rocspx_vector(type, csr->nnz, csr->values);
  TRY_DEVICE(launch_cast_dense(level_context(level)->stream, &old, &copy, NULL));
  arena_free(&level->numbers, old.data);
  return ROCSPX_OK;
}

static rocspx_type wide_type_of(const amg_plan *plan) {
  return type_is_complex(plan->matrix->desc.value_type) ? ROCSPX_C64 : ROCSPX_F64;
}

rocspx_status take_finest_values(amg_plan *plan) {
  amg_level *finest = plan->levels;
  finest->a.csr = plan->matrix->desc;
  return type_is_single(finest->a.csr.value_type)
             ? cast_values(finest, &finest->a.csr, wide_type_of(plan))
             : ROCSPX_OK;
}

static rocspx_type choose_stored_type(const amg_plan *plan) {
  for (const amg_level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    if (level->survey.row_sum > SINGLE_RANGE || level->survey.inverse_diagonal > SINGLE_RANGE)
      return wide_type_of(plan);
  return plan->options.stored_type;
}

static rocspx_status plan_operator(const amg_plan *plan, rocspx_matrix *matrix,
                                   rocspx_plan_options options, level_operator *operand) {
  options.struct_size = sizeof options;
  options.reproducible = true;
  options.vector_type = plan->base.vector_type;
  return rocspx_plan_create(matrix, ROCSPX_FORWARD, &options, &operand->plan);
}

/* No plan multiplies vectors that are narrower than its values. */
static bool plans_can_serve(const amg_plan *plan) {
  return type_is_single(plan->stored_type) || !type_is_single(plan->base.vector_type);
}

static rocspx_status store_operator(const amg_plan *plan, amg_level *level,
                                    level_operator *operand) {
  if (operand->csr.value_type != plan->stored_type)
    TRY(cast_values(level, &operand->csr, plan->stored_type));
  if (level->survey.longest_row < LONG_ROW || !plans_can_serve(plan))
    return ROCSPX_OK;
  SCOPED_MATRIX(matrix);
  TRY(matrix_create(plan->base.context, &operand->csr, &matrix));
  return plan_operator(plan, matrix, (rocspx_plan_options){0}, operand);
}

/* A cycle multiplies by the finest matrix four times, which repays a compressed plan unless the
 * matrix stays in the cache. */
static rocspx_status store_finest_matrix(amg_plan *plan) {
  amg_level *finest = plan->levels;
  const rocspx_matrix_desc *given = &plan->matrix->desc;
  const int64_t bytes =
      given->nnz * (rocspx_type_size(plan->stored_type) + rocspx_type_size(given->index_type));
  const bool is_large = 2 * bytes > plan->base.context->properties.cache_bytes ||
                        finest->survey.longest_row >= LONG_ROW;
  if (!is_large || !plans_can_serve(plan))
    return cast_values(finest, &finest->a.csr, plan->stored_type);
  arena_free(&finest->numbers, finest->a.csr.values);
  finest->a.csr.values = NULL;
  const rocspx_plan_options options = {
      .kind = ROCSPX_COMPRESSED,
      .stored_type = type_is_single(given->value_type) ? given->value_type : plan->stored_type,
      .no_refresh = true};
  return plan_operator(plan, plan->matrix, options, &finest->a);
}

static rocspx_status allocate_vectors(const amg_plan *plan, amg_level *level) {
  const int64_t bytes = level->a.csr.rows * rocspx_type_size(plan->base.vector_type);
  const bool has_b = level != plan->levels;
  TRY(arena_reserve(&level->numbers, (2 + has_b) * arena_padded(bytes)));
  TRY(arena_allocate(&level->numbers, has_b, bytes, &level->b));
  TRY(arena_allocate(&level->numbers, 1, bytes, &level->work[0]));
  return arena_allocate(&level->numbers, 1, bytes, &level->work[1]);
}

rocspx_status store_levels(amg_plan *plan) {
  plan->stored_type = choose_stored_type(plan);
  for (amg_level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    arena_free(&level->numbers, level->scales);
    TRY(level == plan->levels ? store_finest_matrix(plan) : store_operator(plan, level, &level->a));
    if (!is_last_level(plan, level)) {
      TRY(store_operator(plan, level, &level->transfer.p));
      TRY(store_operator(plan, level, &level->transfer.r));
    }
    TRY(allocate_vectors(plan, level));
  }
  return context_wait(plan->base.context);
}

static void release_operator_plan(level_operator *operand) {
  plan_release(operand->plan);
  operand->plan = NULL;
}

void release_numbers(amg_level *level) {
  release_operator_plan(&level->a);
  release_operator_plan(&level->transfer.p);
  release_operator_plan(&level->transfer.r);
  arena_release(&level->numbers);
}

static int64_t plan_bytes(const level_operator *operand) {
  return operand->plan != NULL ? operand->plan->memory.bytes : 0;
}

int64_t level_bytes(const amg_level *level) {
  const level_transfer *transfer = &level->transfer;
  return level->kept.bytes + level->numbers.bytes + transfer->patterns.bytes +
         (transfer->r_positions != NULL ? transfer->r_positions->memory.bytes : 0) +
         plan_bytes(&level->a) + plan_bytes(&transfer->p) + plan_bytes(&transfer->r);
}
