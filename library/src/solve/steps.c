/* The steps that methods are made of. */
#include "solve/solver.h"

static rocspx_status apply(const solver *solve, const linear_map *map, const void *x, void *y) {
  const rocspx_dense *b = &solve->work.b;
  return apply_operator(map, rocspx_vector(b->type, b->rows, x),
                        rocspx_vector(b->type, b->rows, y));
}

rocspx_status apply_a(const solver *solve, const void *x, void *y) {
  return apply(solve, &solve->a, x, y);
}

rocspx_status precondition(const solver *solve, const void *x, void *room, const void **result) {
  *result = solve->is_preconditioned ? room : x;
  return solve->is_preconditioned ? apply(solve, &solve->preconditioner, x, room) : ROCSPX_OK;
}

rocspx_status apply_both(const solver *solve, const void *x, void *room, void *y) {
  TRY(precondition(solve, x, room, &x));
  return apply_a(solve, x, y);
}

static rocspx_status run_part(const solver *solve, pass_launcher *launch_pass, pass_args *args,
                              pass_part part) {
  args->work = solve->work;
  args->part = part;
  TRY_DEVICE(launch_pass(solve->context->stream, args));
  return ROCSPX_OK;
}

rocspx_status run_sweep(const solver *solve, pass_launcher *launch_pass, pass_args args) {
  return run_part(solve, launch_pass, &args, PASS_SWEEP);
}

rocspx_status run_pass(const solver *solve, pass_launcher *launch_pass, pass_args args) {
  if (solve->options.sum == NULL)
    return run_part(solve, launch_pass, &args, PASS_WHOLE);
  TRY(run_part(solve, launch_pass, &args, PASS_SWEEP));
  TRY(sum_across_processes(solve, solve->work.sums, CONCLUSION_SUMS));
  return run_part(solve, launch_pass, &args, PASS_CONCLUSION);
}

rocspx_status sum_across_processes(const solver *solve, void *numbers, int64_t count) {
  const rocspx_solve_options *options = &solve->options;
  if (options->sum == NULL)
    return ROCSPX_OK;
  const rocspx_dense parts = rocspx_vector(ROCSPX_F64, 2 * count, numbers);
  return callback_status(options->sum(options->sum_data, parts), "options", "sum");
}
