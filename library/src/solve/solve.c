/* The solver object, and rocspx_solve, which has one for the span of the call. */
#include <stdlib.h>
#include <string.h>

#include "core/versioned.h"
#include "solve/arguments.h"
#include "solve/columns.h"

struct rocspx_solver {
  linear_map maps[MAP_COUNT];
  work_memory memory;
  bool is_running;
};

static rocspx_status initialize(rocspx_solver *object, rocspx_context *context,
                                const rocspx_operator *a, const rocspx_operator *preconditioner) {
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(a);
  *object = (rocspx_solver){.memory.owner.context = context};
  linear_map *maps = object->maps;
  TRY(read_operator(context, a, "a", &maps[MAP_A]));
  if (maps[MAP_A].given.adjoint != NULL)
    TRY(read_operator(context, maps[MAP_A].given.adjoint, "a->adjoint", &maps[MAP_ADJOINT]));
  if (preconditioner != NULL)
    TRY(read_operator(context, preconditioner, "preconditioner", &maps[MAP_PRECONDITIONER]));
  return ROCSPX_OK;
}

static rocspx_status make_model(const rocspx_solver *object, rocspx_dense b, rocspx_dense x,
                                const rocspx_solve_options *options, column_solver *model) {
  *model = (column_solver){.context = object->memory.owner.context};
  memcpy(model->maps, object->maps, sizeof model->maps);
  return read_arguments(model, b, x, options);
}

static rocspx_status run(rocspx_solver *object, column_solver *model,
                         rocspx_solve_report *reports) {
  if (model->work.b.cols == 0)
    return ROCSPX_OK;
  if (reports != NULL)
    TRY(check_versioned(reports, "report"));
  TRY(context_enter(model->context));
  object->is_running = true;
  const rocspx_status status = solve_columns(model, &object->memory, reports);
  object->is_running = false;
  return status;
}

rocspx_status rocspx_solve(rocspx_context *context, const rocspx_operator *a,
                           const rocspx_operator *preconditioner, rocspx_dense b, rocspx_dense x,
                           const rocspx_solve_options *options, rocspx_solve_report *report) {
  API_CALL();
  rocspx_solver object;
  column_solver model;
  TRY(initialize(&object, context, a, preconditioner));
  TRY(make_model(&object, b, x, options, &model));
  REQUIRE(b.cols == 1, ROCSPX_NOT_SUPPORTED,
          "b.cols is %" PRId64 "; solve one vector at a time, or call rocspx_solver_run", b.cols);
  const rocspx_status status = run(&object, &model, report);
  arena_release(&object.memory.owner);
  return status;
}

rocspx_status rocspx_solver_create(rocspx_context *context, const rocspx_operator *a,
                                   const rocspx_operator *preconditioner, rocspx_solver **solver) {
  API_CALL();
  REQUIRE_POINTER(solver);
  rocspx_solver object;
  TRY(initialize(&object, context, a, preconditioner));
  rocspx_solver *created = malloc(sizeof *created);
  REQUIRE_ALLOCATED(created, sizeof *created);
  *created = object;
  context_retain(context);
  for (const linear_map *map = object.maps; map < object.maps + MAP_COUNT; map++) {
    if (map->given.plan != NULL)
      plan_retain(map->given.plan);
    if (map->given.second_plan != NULL)
      plan_retain(map->given.second_plan);
  }
  *solver = created;
  return ROCSPX_OK;
}

rocspx_status rocspx_solver_run(rocspx_solver *solver, rocspx_dense b, rocspx_dense x,
                                const rocspx_solve_options *options, rocspx_solve_report *reports) {
  API_CALL();
  REQUIRE_POINTER(solver);
  REQUIRE_ARGUMENT(!solver->is_running,
                   "solver is running already; a solve within a solve needs a solver of its own");
  column_solver model;
  TRY(make_model(solver, b, x, options, &model));
  return run(solver, &model, reports);
}

rocspx_status rocspx_solver_describe(const rocspx_solver *solver, rocspx_solver_info *info) {
  API_CALL();
  REQUIRE_POINTER(solver);
  TRY(check_versioned(info, "info"));
  const linear_map *preconditioner = &solver->maps[MAP_PRECONDITIONER];
  const rocspx_plan *plan = preconditioner->given.plan;
  const rocspx_solver_info known = {.context = solver->memory.owner.context,
                                    .bytes = solver->memory.owner.bytes,
                                    .is_preconditioned = preconditioner->name != NULL,
                                    .preconditioner_type =
                                        plan != NULL ? plan->vector_type : ROCSPX_NO_TYPE};
  write_versioned(info, &known, sizeof known);
  return ROCSPX_OK;
}

void rocspx_solver_destroy(rocspx_solver *solver) {
  API_CALL();
  if (solver == NULL)
    return;
  rocspx_context *context = solver->memory.owner.context;
  (void)context_enter(context);
  arena_release(&solver->memory.owner);
  for (const linear_map *map = solver->maps; map < solver->maps + MAP_COUNT; map++) {
    plan_release(map->given.plan);
    plan_release(map->given.second_plan);
  }
  context_release(context);
  free(solver);
}
