/* The plan of the inverse of a triangle. */
#include <rocspx/triangular.h>

#include "core/plan.h"
#include "core/versioned.h"
#include "triangular/schedule.h"

typedef struct triangular_plan {
  rocspx_plan base;
  rocspx_matrix *matrix;
  working_matrix working;
  triangle_solver solver;
} triangular_plan;

static rocspx_status apply(rocspx_plan *base, const spmv_operands *operands) {
  const triangular_plan *plan = (const triangular_plan *)base;
  return triangle_solve(base->context, &plan->working, &plan->solver, operands);
}

static rocspx_status take_present_values(const triangular_plan *plan, bool waits) {
  rocspx_context *context = plan->base.context;
  const working_matrix *working = &plan->working;
  const triangle_schedule *schedule = &plan->solver.schedule;
  TRY_DEVICE(launch_load_working_values(context->stream, working));
  TRY_DEVICE(launch_load_schedule(context->stream, working, working->csr.values, schedule));
  if (schedule->pivots != NULL)
    return check_pivots(context, working, working->csr.values, FAULT_ZERO_DIAGONAL, waits);
  return waits ? context_wait(context) : ROCSPX_OK;
}

static rocspx_status refresh(rocspx_plan *base) {
  return base->rows > 0 ? take_present_values((const triangular_plan *)base, false) : ROCSPX_OK;
}

static void release(rocspx_plan *base) {
  matrix_release(((triangular_plan *)base)->matrix);
}

static const plan_methods methods = {.apply = apply, .refresh = refresh, .release = release};

static rocspx_status prepare(triangular_plan *plan, rocspx_operation operation,
                             triangle_request request) {
  rocspx_plan *base = &plan->base;
  if (base->rows == 0)
    return ROCSPX_OK;
  const entry_selection selection = {.matrix = plan->matrix->desc, .operation = operation};
  TRY(working_create(&base->memory, selection, NULL, base->vector_type, &plan->working));
  TRY(triangle_create(&base->memory, &plan->working, request, &plan->solver));
  return take_present_values(plan, true);
}

rocspx_status rocspx_plan_create_triangular(rocspx_matrix *matrix, rocspx_triangle triangle,
                                            rocspx_operation operation,
                                            const rocspx_triangular_options *options,
                                            rocspx_plan **plan) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(plan);
  REQUIRE_ARGUMENT(triangle <= ROCSPX_UPPER, "triangle is %d; use ROCSPX_LOWER or ROCSPX_UPPER",
                   (int)triangle);
  rocspx_triangular_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  TRY(enter_triangular_plan(matrix, operation, &settings.vector_type, &settings.vectors));

  const rocspx_plan model = {.methods = &methods,
                             .context = matrix->context,
                             .rows = matrix->desc.rows,
                             .cols = matrix->desc.cols,
                             .vector_type = settings.vector_type,
                             .algorithm = "triangular",
                             .reproducible = true};
  triangular_plan *created = NULL;
  TRY(plan_allocate(model, sizeof *created, &created));
  created->matrix = matrix_retain(matrix);
  const triangle_request request = {.is_upper =
                                        (triangle == ROCSPX_UPPER) == (operation == ROCSPX_FORWARD),
                                    .has_unit_diagonal = settings.unit_diagonal != 0,
                                    .vectors = settings.vectors};
  return plan_hand_over(prepare(created, operation, request), &created->base, plan);
}
