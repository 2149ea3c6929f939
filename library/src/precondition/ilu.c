/* ILU(0) and IC(0). IC(0) is ILU(0) of the Hermitian matrix that has the given lower triangle. */
#include <math.h>

#include <rocspx/ilu.h>

#include "core/plan.h"
#include "core/types.h"
#include "core/versioned.h"
#include "operator/common.h"
#include "precondition/launch.h"
#include "triangular/colouring.h"
#include "triangular/schedule.h"

typedef struct ilu_plan {
  rocspx_plan base;
  rocspx_matrix *matrix;
  rocspx_ilu_options options;
  bool is_cholesky;
  working_matrix working;
  waiting_room factors; /* L - I + U, in the working matrix's pattern */
  triangle_solver lower;
  triangle_solver upper;
  void *between; /* the vectors after the solve with L */
} ilu_plan;

/* Only the second solve sees alpha. If that is zero it ignores its input. */
static rocspx_status apply(rocspx_plan *base, const spmv_operands *all) {
  const ilu_plan *plan = (const ilu_plan *)base;
  const int64_t group = plan->options.vectors;
  for (int64_t first = 0; first < all->y.cols; first += group) {
    const rocspx_dense x = columns_of(all->x, first, group);
    const rocspx_dense between = rocspx_column_major(x.type, x.rows, x.cols, plan->between);
    const spmv_operands forward = {rocspx_real(1), x, rocspx_real(0), between};
    const spmv_operands back = {all->alpha, between, all->beta, columns_of(all->y, first, group)};
    if (!is_host_number(all->alpha, 0))
      TRY(triangle_solve(base->context, &plan->working, &plan->lower, &forward));
    TRY(triangle_solve(base->context, &plan->working, &plan->upper, &back));
  }
  return ROCSPX_OK;
}

static rocspx_status factorise(const ilu_plan *plan, bool waits) {
  rocspx_context *context = plan->base.context;
  const working_matrix *working = &plan->working;
  const void *factors = plan->factors.results;
  const ilu_args args = {.working = working,
                         .rows = plan->lower.schedule.rows,
                         .has_real_pivots = plan->is_cholesky,
                         .shift = plan->options.shift,
                         .relative_shift = plan->options.relative_shift,
                         .room = plan->factors,
                         .lanes = context->properties.lanes};
  TRY_DEVICE(launch_load_working_values(context->stream, working));
  TRY_DEVICE(launch_ilu(context->stream, &args));
  TRY_DEVICE(launch_load_schedule(context->stream, working, factors, &plan->lower.schedule));
  TRY_DEVICE(launch_load_schedule(context->stream, working, factors, &plan->upper.schedule));
  return check_pivots(context, working, factors,
                      plan->is_cholesky ? FAULT_INDEFINITE_PIVOT : FAULT_ZERO_PIVOT, waits);
}

static rocspx_status refresh(rocspx_plan *base) {
  return base->rows > 0 ? factorise((const ilu_plan *)base, false) : ROCSPX_OK;
}

static void release(rocspx_plan *base) {
  matrix_release(((ilu_plan *)base)->matrix);
}

static const plan_methods methods = {.apply = apply, .refresh = refresh, .release = release};

static rocspx_status prepare(ilu_plan *plan, rocspx_operation operation) {
  arena *memory = &plan->base.memory;
  const rocspx_type type = plan->base.vector_type;
  const int64_t vectors = plan->options.vectors;
  if (plan->base.rows == 0)
    return ROCSPX_OK;
  const entry_selection selection = {.matrix = plan->matrix->desc,
                                     .operation = operation,
                                     .is_mirrored = plan->is_cholesky,
                                     .drops_upper = plan->is_cholesky};
  int32_t *order = NULL;
  if (plan->options.ordering == ROCSPX_MULTICOLOUR)
    TRY(order_by_colour(memory, selection, &order));
  TRY(working_create(memory, selection, order, type, &plan->working));
  const triangle_request lower = {.has_unit_diagonal = true, .vectors = vectors};
  const triangle_request upper = {.is_upper = true, .vectors = vectors};
  TRY(triangle_create(memory, &plan->working, lower, &plan->lower));
  TRY(triangle_create(memory, &plan->working, upper, &plan->upper));
  TRY(allocate_waiting_room(memory, plan->working.csr.nnz, type, &plan->factors));
  TRY(arena_allocate(memory, plan->base.rows * vectors, rocspx_type_size(type), &plan->between));
  return factorise(plan, true);
}

static rocspx_status read_ilu_options(const rocspx_ilu_options *given,
                                      rocspx_ilu_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(options->ordering <= ROCSPX_MULTICOLOUR,
                   "options->ordering is %d; use ROCSPX_NATURAL or ROCSPX_MULTICOLOUR",
                   (int)options->ordering);
  REQUIRE_ARGUMENT(isfinite(options->shift), "options->shift is %g; use a finite number",
                   options->shift);
  REQUIRE_ARGUMENT(isfinite(options->relative_shift),
                   "options->relative_shift is %g; use a finite number", options->relative_shift);
  return ROCSPX_OK;
}

static rocspx_status create(rocspx_matrix *matrix, rocspx_operation operation,
                            const rocspx_ilu_options *options, bool is_cholesky,
                            rocspx_plan **plan) {
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(plan);
  rocspx_ilu_options settings;
  TRY(read_ilu_options(options, &settings));
  TRY(enter_triangular_plan(matrix, operation, &settings.vector_type, &settings.vectors));

  const rocspx_plan model = {.methods = &methods,
                             .context = matrix->context,
                             .rows = matrix->desc.rows,
                             .cols = matrix->desc.cols,
                             .vector_type = settings.vector_type,
                             .algorithm = is_cholesky ? "ic" : "ilu",
                             .reproducible = true};
  ilu_plan *created = NULL;
  TRY(plan_allocate(model, sizeof *created, &created));
  created->matrix = matrix_retain(matrix);
  created->options = settings;
  created->is_cholesky = is_cholesky;
  return plan_hand_over(prepare(created, operation), &created->base, plan);
}

rocspx_status rocspx_plan_create_ilu(rocspx_matrix *matrix, rocspx_operation operation,
                                     const rocspx_ilu_options *options, rocspx_plan **plan) {
  API_CALL();
  return create(matrix, operation, options, false, plan);
}

rocspx_status rocspx_plan_create_ic(rocspx_matrix *matrix, rocspx_operation operation,
                                    const rocspx_ilu_options *options, rocspx_plan **plan) {
  API_CALL();
  return create(matrix, operation, options, true, plan);
}

/* The natural order is not stored, so it is made here. */
static rocspx_status copy_order(const ilu_plan *plan, int32_t *order) {
  rocspx_context *context = plan->base.context;
  const int32_t *source = plan->working.order;
  SCRATCH_ARENA(scratch, context);
  if (source == NULL) {
    number_entries_args numbering = {plan->base.rows, {NULL, ROCSPX_I32}};
    TRY(arena_allocate(&scratch, numbering.count, sizeof *order, &numbering.positions.data));
    TRY_DEVICE(launch_number_entries(context->stream, &numbering));
    source = numbering.positions.data;
  }
  return context_copy(context, order, source, plan->base.rows * (int64_t)sizeof *order);
}

static rocspx_status copy_factors(const ilu_plan *plan, rocspx_matrix *copy, int32_t *order) {
  rocspx_matrix_desc source = plan->working.csr;
  source.values = plan->factors.results;
  if (source.rows == 0)
    return ROCSPX_OK;
  TRY(matrix_allocate_arrays(copy));
  const matrix_arrays from = list_arrays(&source);
  const matrix_arrays to = list_arrays(&copy->desc);
  for (int array = 0; array < from.count; array++)
    TRY(context_copy(copy->context, (void *)*to.array[array].data, *from.array[array].data,
                     from.array[array].count * rocspx_type_size(from.array[array].type)));
  return order != NULL ? copy_order(plan, order) : ROCSPX_OK;
}

rocspx_status rocspx_plan_factors(const rocspx_plan *plan, rocspx_matrix **factors,
                                  int32_t *order) {
  API_CALL();
  REQUIRE_POINTER(plan);
  REQUIRE_POINTER(factors);
  REQUIRE_ARGUMENT(plan->methods == &methods,
                   "plan is of the kind \"%s\"; only those of ILU and IC have factors",
                   plan->algorithm);
  TRY(context_enter(plan->context));
  const ilu_plan *own = (const ilu_plan *)plan;
  const rocspx_matrix_desc shape = {.struct_size = sizeof shape,
                                    .format = ROCSPX_CSR,
                                    .value_type = plan->vector_type,
                                    .offset_type = ROCSPX_I64,
                                    .index_type = ROCSPX_I32,
                                    .rows = plan->rows,
                                    .cols = plan->cols,
                                    .nnz = own->working.csr.nnz};
  rocspx_matrix *created = NULL;
  TRY(matrix_create(plan->context, &shape, &created));
  return matrix_hand_over(copy_factors(own, created, order), created, factors);
}
