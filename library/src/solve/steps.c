/* The steps that methods are made of. */
#include "solve/solver.h"

static rocspx_status sum_across_processes(const column_solver *solve, void *numbers,
                                          int64_t count) {
  const rocspx_solve_options *options = &solve->options;
  if (options->sum == NULL)
    return ROCSPX_OK;
  const rocspx_dense parts = rocspx_vector(ROCSPX_F64, 2 * count, numbers);
  return callback_status(options->sum(options->sum_data, parts), "options", "sum");
}

static rocspx_status run_part(const column_solver *solve, pass_launcher *launch_pass,
                              pass_args *args, pass_part part) {
  args->work = solve->work;
  args->part = part;
  TRY_DEVICE(launch_pass(solve->context->stream, args));
  return ROCSPX_OK;
}

rocspx_status run_sweep(const column_solver *solve, pass_launcher *launch_pass, pass_args args) {
  return run_part(solve, launch_pass, &args, PASS_SWEEP);
}

rocspx_status run_pass(const column_solver *solve, pass_launcher *launch_pass, pass_args args) {
  if (solve->options.sum == NULL)
    return run_part(solve, launch_pass, &args, PASS_WHOLE);
  TRY(run_part(solve, launch_pass, &args, PASS_SWEEP));
  TRY(sum_across_processes(solve, solve->work.sums, EPILOGUE_SUMS));
  return run_part(solve, launch_pass, &args, PASS_EPILOGUE);
}

rocspx_status read_state(const column_solver *solve, krylov_state *state) {
  return context_copy(solve->context, state, solve->work.state, sizeof *state);
}

column_solver over_rows(const column_solver *solve) {
  column_solver rows = *solve;
  if (solve->measure == MEASURE_NORMAL) {
    rows.work.chunks = solve->row_chunks;
    rows.work.blocks = solve->row_blocks;
    /* The iterate has another length, so the direction must not be read. */
    rows.work.product = rows.work.direction = solve->extra.row_product;
  }
  return rows;
}

rocspx_status scale_vector(const column_solver *solve, void *vector, int exponent) {
  if (exponent == 0)
    return ROCSPX_OK;
  return run_sweep(
      solve, launch_scale_vector,
      (pass_args){.vector = vector, .result = vector, .factor = 1, .exponent = exponent});
}

rocspx_status find_projection(const column_solver *solve, pass_args args) {
  for (args.first = 0; args.first < args.count; args.first += PASS_SUMS)
    TRY(run_sweep(solve, launch_project, args));
  return sum_across_processes(solve, args.weights, args.count);
}

static rocspx_status remove_null_space(const column_solver *solve, void *vector) {
  if (solve->null_count == 0)
    return ROCSPX_OK;
  const pass_args args = {.vector = solve->null_basis,
                          .count = solve->null_count,
                          .weights = solve->extra.null_weights,
                          .result = vector,
                          .ignores_stop = true};
  TRY(find_projection(solve, args));
  return run_sweep(solve, launch_subtract_projection, args);
}

rocspx_status remove_null_space_twice(const column_solver *solve, void *vector) {
  TRY(remove_null_space(solve, vector));
  return remove_null_space(solve, vector);
}

/* The column's own of a vector of the group's first column. */
static void *own_vector(solver_group group, const column_solver *column, const void *vector) {
  return (char *)vector + (column - group.first) * column->column_bytes;
}

static rocspx_status apply_map(solver_group group, map_role role, const void *x, void *y) {
  const column_solver *first = group.first;
  return apply_operator(&first->maps[role], group.count, first->column_bytes, x,
                        first->extra.between, y);
}

static rocspx_status apply_narrowed(solver_group group, map_role role, const void *x, void *y) {
  FOR_EACH_COLUMN(solve, group)
    TRY(run_sweep(
        solve, launch_narrow,
        (pass_args){.vector = own_vector(group, solve, x), .result = solve->extra.narrow[0]}));
  TRY(apply_map(group, role, group.first->extra.narrow[0], group.first->extra.narrow[1]));
  FOR_EACH_COLUMN(solve, group)
    TRY(run_sweep(
        solve, launch_widen,
        (pass_args){.vector = solve->extra.narrow[1], .result = own_vector(group, solve, y)}));
  return ROCSPX_OK;
}

rocspx_status apply_unscaled(solver_group group, map_role role, const void *x, void *y) {
  const bool is_narrow = group.first->maps[role].type != group.first->work.b.type;
  TRY(is_narrow ? apply_narrowed(group, role, x, y) : apply_map(group, role, x, y));
  FOR_EACH_COLUMN(solve, group)
    TRY(remove_null_space(solve, own_vector(group, solve, y)));
  return ROCSPX_OK;
}

rocspx_status apply_scaled(solver_group group, map_role role, const void *x, void *y) {
  TRY(apply_unscaled(group, role, x, y));
  FOR_EACH_COLUMN(solve, group)
    if (solve->maps[role].exponent != 0) {
      const column_solver space = role == MAP_A ? over_rows(solve) : *solve;
      TRY(scale_vector(&space, own_vector(group, solve, y), solve->maps[role].exponent));
    }
  return ROCSPX_OK;
}

rocspx_status apply_both(solver_group group, const void *x, void *buffer, void *y) {
  if (!group.first->is_preconditioned)
    return apply_scaled(group, MAP_A, x, y);
  const bool from_left = is_from_left(group.first);
  TRY(apply_scaled(group, from_left ? MAP_A : MAP_PRECONDITIONER, x, buffer));
  return apply_scaled(group, from_left ? MAP_PRECONDITIONER : MAP_A, buffer, y);
}
