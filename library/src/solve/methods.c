/* An iteration of each method. The files of their passes give the formulas. */
#include "solve/solver.h"

static rocspx_status iterate_cg(const solver *solve, int64_t step) {
  (void)step;
  const krylov_work *work = &solve->work;
  pass_args args = {0};
  TRY(precondition(solve, work->residual, work->product, &args.source));
  if (solve->is_preconditioned)
    TRY(run_pass(solve, launch_cg_weigh_residual, args));
  TRY(run_sweep(solve, launch_cg_turn, args));
  TRY(apply_a(solve, work->direction, work->product));
  TRY(run_pass(solve, launch_cg_find_length, args));
  return run_pass(solve, launch_cg_step, args);
}

static rocspx_status iterate_bicgstab(const solver *solve, int64_t step) {
  const krylov_work *work = &solve->work;
  const pass_args args = {0};
  if (step == 0)
    TRY(run_sweep(solve, launch_bicgstab_begin, args));
  TRY(apply_both(solve, work->direction, work->preconditioned, work->product));
  TRY(run_pass(solve, launch_bicgstab_find_alpha, args));
  TRY(run_sweep(solve, launch_bicgstab_half_step, args));
  TRY(apply_both(solve, work->residual, work->preconditioned, work->second_product));
  TRY(run_pass(solve, launch_bicgstab_find_omega, args));
  return run_pass(solve, launch_bicgstab_step, args);
}

static void *basis_vector(const krylov_work *work, int64_t index) {
  return (char *)work->residual + index * work->pieces * PIECE_BYTES;
}

static rocspx_status project(const solver *solve, pass_args args) {
  for (args.first = 0; args.first < args.newest; args.first += PASS_SUMS)
    TRY(run_sweep(solve, launch_gmres_project, args));
  return sum_across_processes(solve, solve->work.projections[args.round], args.newest);
}

static rocspx_status iterate_gmres(const solver *solve, int64_t step) {
  const krylov_work *work = &solve->work;
  const pass_args first_round = {.newest = step + 1, .round = 0};
  const pass_args second_round = {.newest = step + 1, .round = 1};
  TRY(run_sweep(solve, launch_gmres_normalize, (pass_args){.newest = step}));
  TRY(apply_both(solve, basis_vector(work, step), work->product, basis_vector(work, step + 1)));
  TRY(project(solve, first_round));
  TRY(run_sweep(solve, launch_gmres_subtract, first_round));
  TRY(project(solve, second_round));
  return run_pass(solve, launch_gmres_step, second_round);
}

const krylov_method cg_method = {.name = "CG", .iterate = iterate_cg, .end = launch_cg_end};

const krylov_method bicgstab_method = {
    .name = "BiCGStab", .preconditions_from_right = true, .iterate = iterate_bicgstab};

const krylov_method gmres_method = {.name = "GMRES",
                                    .preconditions_from_right = true,
                                    .returns_best_x = true,
                                    .iterate = iterate_gmres,
                                    .end = launch_gmres_end};
