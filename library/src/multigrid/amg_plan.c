/* The multigrid plan: its options, the order of its set-up and refresh, and its report. */
#include "convert/canonical.h"
#include "core/dense.h"
#include "core/versioned.h"
#include "multigrid/aggregate.h"
#include "multigrid/spectrum.h"
#include "multigrid/storage.h"
#include "multigrid/transfer.h"
#include "multigrid/v_cycle.h"
#include "operator/common.h"
#include "operator/launch.h"
#include "spmv/options.h"

#define DEFAULT_STRENGTH 0.25

/* With several near-null vectors every entry is strong, and the larger aggregates leave more to the
 * smoother. */
enum { DEFAULT_DEGREE = 2, DEGREE_FOR_SEVERAL_VECTORS = 3 };

/* A next level with more than this share of the rows is not worth its cost. */
#define MOST_COARSE_SHARE 0.9

/* Adds a level after the last, unless that does not coarsen. */
static rocspx_status coarsen(amg_plan *plan, amg_level *last) {
  const rocspx_matrix_desc *a = &last->a.csr;
  if (a->rows <= MOST_INVERTED_ROWS || plan->level_count == ROCSPX_AMG_MAX_LEVELS)
    return ROCSPX_OK;
  SCRATCH_ARENA(scratch, plan->base.context);
  int32_t *links = NULL;
  int64_t aggregates = 0;
  TRY(arena_allocate(&scratch, a->nnz, sizeof *links, &links));
  TRY(find_aggregates(last, plan->options.strength, links, &aggregates));
  if (aggregates == 0 || (double)(aggregates * last->modes) > MOST_COARSE_SHARE * (double)a->rows)
    return ROCSPX_OK;
  plan->level_count++;
  TRY(split_near_null(last, aggregates, last + 1));
  return build_transfer(last, links, aggregates, last + 1);
}

static rocspx_status finish_levels(amg_plan *plan) {
  amg_level *last = &plan->levels[plan->level_count - 1];
  if (last->a.csr.rows > 0 && last->a.csr.rows <= MOST_INVERTED_ROWS)
    TRY(invert_last_level(plan, last));
  TRY(store_levels(plan));
  plan->has_numbers = true;
  return ROCSPX_OK;
}

/* The plan's own arena stays empty, and only reports what the levels hold. */
static rocspx_status count_bytes(amg_plan *plan, rocspx_status status) {
  plan->base.memory.bytes = 0;
  for (int depth = 0; depth < plan->level_count; depth++)
    plan->base.memory.bytes += level_bytes(&plan->levels[depth]);
  return status;
}

static rocspx_status build_levels(amg_plan *plan) {
  for (amg_level *level = plan->levels; level < plan->levels + ROCSPX_AMG_MAX_LEVELS; level++)
    level->kept = level->numbers = level->transfer.patterns = plan->base.memory;
  plan->level_count = 1;
  TRY(take_finest_values(plan));
  TRY(take_near_null(&plan->options, plan->levels));
  for (amg_level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    TRY(study_level(plan, level));
    TRY(coarsen(plan, level));
  }
  return finish_levels(plan);
}

static rocspx_status refresh_levels(amg_plan *plan) {
  plan->has_numbers = false;
  for (int depth = 0; depth < plan->level_count; depth++)
    release_numbers(&plan->levels[depth]);
  TRY(take_finest_values(plan));
  for (amg_level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    TRY(study_level(plan, level));
    if (!is_last_level(plan, level))
      TRY(refresh_transfer(level, level + 1));
  }
  return finish_levels(plan);
}

static rocspx_status refresh(rocspx_plan *base) {
  amg_plan *plan = (amg_plan *)base;
  return count_bytes(plan, refresh_levels(plan));
}

static rocspx_status apply(rocspx_plan *base, const spmv_operands *all) {
  const amg_plan *plan = (const amg_plan *)base;
  REQUIRE(plan->has_numbers, ROCSPX_INVALID_ARGUMENT,
          "the multigrid plan's last refresh failed; refresh it again before it is applied");
  if (is_host_number(all->alpha, 0)) {
    TRY_DEVICE(launch_axpby(base->context->stream, all, rocspx_real(1)));
    return ROCSPX_OK;
  }
  for (int64_t column = 0; column < all->y.cols; column++) {
    const spmv_operands one = {all->alpha, columns_of(all->x, column, 1), all->beta,
                               columns_of(all->y, column, 1)};
    TRY(run_v_cycle(plan, &one));
  }
  return ROCSPX_OK;
}

static rocspx_status check_output(const rocspx_plan *base, const rocspx_dense *y) {
  return check_apart_from_matrix(y, ((const amg_plan *)base)->matrix->desc, "y");
}

static void release(rocspx_plan *base) {
  amg_plan *plan = (amg_plan *)base;
  for (amg_level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    release_numbers(level);
    release_transfer(&level->transfer);
    arena_release(&level->kept);
  }
  matrix_release(plan->matrix);
}

static const plan_methods methods = {
    .apply = apply, .refresh = refresh, .check_output = check_output, .release = release};

static rocspx_status settle_count(int64_t *count, int64_t usual, int64_t most, const char *name) {
  REQUIRE_ARGUMENT(*count >= 0 && *count <= most,
                   "options->%s is %" PRId64 ", and may be from 1 to %" PRId64, name, *count, most);
  if (*count == 0)
    *count = usual;
  return ROCSPX_OK;
}

static rocspx_status check_near_null(const rocspx_matrix *matrix, rocspx_dense *near_null) {
  if (near_null->cols == 0)
    return ROCSPX_OK;
  REQUIRE_ARGUMENT(near_null->rows == matrix->desc.rows,
                   "options->near_null has %" PRId64 " rows, but the matrix has %" PRId64
                   "; give its vectors as columns",
                   near_null->rows, matrix->desc.rows);
  TRY(settle_count(&near_null->cols, 0, ROCSPX_AMG_MAX_NEAR_NULL, "near_null.cols"));
  REQUIRE_ARGUMENT(type_is_floating(near_null->type) && (type_is_complex(matrix->desc.value_type) ||
                                                         !type_is_complex(near_null->type)),
                   "options->near_null is of %s, which does not suit values of %s",
                   type_name(near_null->type).text, type_name(matrix->desc.value_type).text);
  TRY(check_device_input(near_null, "options->near_null"));
  REQUIRE_ARGUMENT(near_null->rows == 0 || matrix->context->properties.reads_host_memory ||
                       runtime_is_device_pointer(near_null->data),
                   "options->near_null (%p) is not device memory", near_null->data);
  return ROCSPX_OK;
}

static rocspx_status read_options(const rocspx_matrix *matrix, const rocspx_amg_options *given,
                                  rocspx_amg_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  const int64_t modes = options->near_null.cols > 0 ? options->near_null.cols : options->block_size;
  TRY(settle_count(&options->degree, modes > 1 ? DEGREE_FOR_SEVERAL_VECTORS : DEFAULT_DEGREE,
                   ROCSPX_AMG_MAX_DEGREE, "degree"));
  TRY(settle_count(&options->block_size, 1, ROCSPX_AMG_MAX_NEAR_NULL, "block_size"));
  REQUIRE_ARGUMENT(matrix->desc.rows % options->block_size == 0,
                   "options->block_size is %" PRId64 ", which does not divide the %" PRId64 " rows",
                   options->block_size, matrix->desc.rows);
  REQUIRE_ARGUMENT(options->strength >= 0 && options->strength <= 1,
                   "options->strength is %g, which is not from 0 to 1", options->strength);
  if (options->strength == 0)
    options->strength = DEFAULT_STRENGTH;
  const rocspx_plan_options types = {.struct_size = sizeof types,
                                     .kind = ROCSPX_PACKED,
                                     .vector_type = options->vector_type,
                                     .stored_type = options->stored_type};
  rocspx_plan_options settled;
  TRY(read_plan_options(&types, matrix->desc.value_type, &settled));
  options->vector_type = settled.vector_type;
  options->stored_type = settled.stored_type;
  return check_near_null(matrix, &options->near_null);
}

rocspx_status rocspx_plan_create_amg(rocspx_matrix *matrix, const rocspx_amg_options *options,
                                     rocspx_plan **plan) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(plan);
  TRY(require_square_csr(matrix));
  TRY(require_canonical_size(&matrix->desc));
  TRY(context_enter(matrix->context));
  rocspx_amg_options settings;
  TRY(read_options(matrix, options, &settings));
  TRY(matrix_validate(matrix, NULL));

  const rocspx_plan model = {.methods = &methods,
                             .context = matrix->context,
                             .rows = matrix->desc.rows,
                             .cols = matrix->desc.cols,
                             .vector_type = settings.vector_type,
                             .algorithm = "amg",
                             .reproducible = true};
  amg_plan *created = NULL;
  TRY(plan_allocate(model, sizeof *created, &created));
  created->matrix = matrix_retain(matrix);
  created->options = settings;
  return plan_hand_over(count_bytes(created, build_levels(created)), &created->base, plan);
}

rocspx_status rocspx_plan_describe_level(const rocspx_plan *plan, int64_t level,
                                         rocspx_amg_level *info) {
  API_CALL();
  REQUIRE_POINTER(plan);
  TRY(check_versioned(info, "info"));
  REQUIRE_ARGUMENT(plan->methods == &methods, "plan is of %s, and has no levels", plan->algorithm);
  const amg_plan *cycle = (const amg_plan *)plan;
  REQUIRE_ARGUMENT(level >= 0 && level < cycle->level_count,
                   "level is %" PRId64 ", and the plan's are 0 to %d", level,
                   cycle->level_count - 1);
  const amg_level *found = &cycle->levels[level];
  const rocspx_amg_level known = {.levels = cycle->level_count,
                                  .rows = found->a.csr.rows,
                                  .nnz = found->a.csr.nnz,
                                  .prolongator_nnz = found->transfer.p.csr.nnz,
                                  .bytes = level_bytes(found),
                                  .stored_type = cycle->stored_type,
                                  .is_inverted = found->inverse.csr.rows > 0};
  write_versioned(info, &known, sizeof known);
  return ROCSPX_OK;
}
