/* One iteration of each method, as products for the whole group and passes for each column. */
#include <math.h>

#include "solve/solver.h"

static rocspx_status pass_each(solver_group group, pass_launcher *launch_pass) {
  FOR_EACH_COLUMN(solve, group)
    TRY(run_pass(solve, launch_pass, (pass_args){0}));
  return ROCSPX_OK;
}

/* CG keeps z = M * r in the product. */
static rocspx_status precondition_cg(solver_group group, pass_launcher *launch_pass, int64_t step) {
  const krylov_work *work = &group.first->work;
  TRY(apply_scaled(group, MAP_PRECONDITIONER, work->residual, work->product));
  FOR_EACH_COLUMN(solve, group)
    TRY(run_pass(solve, launch_pass, (pass_args){.vector = solve->work.product, .step = step}));
  return ROCSPX_OK;
}

static pass_args cg_args(const column_solver *solve) {
  return (pass_args){.vector =
                         solve->is_preconditioned ? solve->work.product : solve->work.residual};
}

/* M comes first, so that the last iteration does without it, unless the norm needs its result. */
static rocspx_status iterate_cg(solver_group group, int64_t step) {
  const column_solver *first = group.first;
  const bool measures_z = first->measure == MEASURE_PRECONDITIONED;
  if (measures_z && step == 0)
    TRY(precondition_cg(group, launch_cg_measure_preconditioned, 0));
  if (!measures_z && first->is_preconditioned)
    TRY(precondition_cg(group, launch_cg_compute_rho, step));
  FOR_EACH_COLUMN(solve, group)
    TRY(run_sweep(solve, launch_cg_update_direction, cg_args(solve)));
  TRY(apply_scaled(group, MAP_A, first->work.direction, first->work.product));
  FOR_EACH_COLUMN(solve, group) {
    TRY(run_pass(solve, launch_cg_compute_alpha, cg_args(solve)));
    TRY((measures_z ? run_sweep : run_pass)(solve, launch_cg_update_residual, cg_args(solve)));
  }
  return measures_z ? precondition_cg(group, launch_cg_measure_preconditioned, step + 1)
                    : ROCSPX_OK;
}

/* Each process numbers its rows from zero, so a hash of the row alone would repeat on all of them.
 * A * M * r tells them apart. */
static rocspx_status initialize_bicgstab(const column_solver *solve) {
  const krylov_work *work = &solve->work;
  if (solve->seed == 0)
    return run_pass(solve, launch_bicgstab_initialize, (pass_args){.vector = work->residual});
  TRY(apply_both(alone(solve), work->residual, work->preconditioned, work->product));
  TRY(run_sweep(solve, launch_fill_random,
                (pass_args){.vector = work->product, .result = work->shadow, .seed = solve->seed}));
  return run_pass(solve, launch_bicgstab_initialize, (pass_args){.vector = work->shadow});
}

static rocspx_status iterate_bicgstab(solver_group group, int64_t step) {
  const krylov_work *work = &group.first->work;
  if (step == 0)
    FOR_EACH_COLUMN(solve, group)
      TRY(initialize_bicgstab(solve));
  TRY(apply_both(group, work->direction, work->preconditioned, work->product));
  FOR_EACH_COLUMN(solve, group) {
    TRY(run_pass(solve, launch_bicgstab_compute_alpha, (pass_args){0}));
    TRY(run_sweep(solve, launch_bicgstab_half_step, (pass_args){0}));
  }
  TRY(apply_both(group, work->residual, work->preconditioned, work->second_product));
  TRY(pass_each(group, launch_bicgstab_compute_omega));
  return pass_each(group, launch_bicgstab_update);
}

static void *basis_vector(const column_solver *solve, int64_t index) {
  return vector_at(solve, solve->work.residual, index);
}

static rocspx_status orthogonalise(const column_solver *solve, int64_t newest) {
  pass_args args = {.vector = solve->work.residual,
                    .count = newest,
                    .weights = solve->work.projections[0],
                    .result = basis_vector(solve, newest)};
  TRY(find_projection(solve, args));
  TRY(run_sweep(solve, launch_subtract_projection, args));
  args.weights = solve->work.projections[1];
  TRY(find_projection(solve, args));
  return run_pass(solve, launch_gmres_complete_column, args);
}

static rocspx_status iterate_gmres(solver_group group, int64_t step) {
  const column_solver *first = group.first;
  void *flexible = first->extra.flexible_basis;
  void *buffer = flexible != NULL ? vector_at(first, flexible, step) : first->work.product;
  FOR_EACH_COLUMN(solve, group)
    TRY(run_sweep(solve, launch_gmres_normalize, (pass_args){.result = basis_vector(solve, step)}));
  TRY(apply_both(group, basis_vector(first, step), buffer, basis_vector(first, step + 1)));
  FOR_EACH_COLUMN(solve, group)
    TRY(orthogonalise(solve, step + 1));
  return ROCSPX_OK;
}

/* With no M the residual is not updated, so its vector serves as the first Lanczos vector. */
static pass_args minres_args(const column_solver *solve, int64_t step) {
  const krylov_work *work = &solve->work;
  const extra_vectors *extra = &solve->extra;
  const bool has_m = solve->is_preconditioned;
  void *const y[] = {has_m ? extra->lanczos[0] : work->residual, extra->lanczos[1]};
  void *const *z = has_m ? extra->preconditioned : y;
  void *const w[] = {work->direction, work->second_direction};
  const bool measures_z = solve->measure == MEASURE_PRECONDITIONED;
  const int64_t now = step % 2;
  const int64_t other = 1 - now;
  const void *measured = has_m ? (measures_z ? z : y)[other] : NULL;
  return (pass_args){.vector = measures_z ? z[now] : work->residual,
                     .minres = {y[now], y[other], z[now], z[other], w[now], w[other], measured}};
}

static rocspx_status iterate_minres(solver_group group, int64_t step) {
  const column_solver *first = group.first;
  const bool has_m = first->is_preconditioned;
  const minres_vectors vectors = minres_args(first, step).minres;
  if (step == 0 && has_m)
    TRY(apply_scaled(group, MAP_PRECONDITIONER, first->work.residual, vectors.preconditioned));
  if (step == 0)
    FOR_EACH_COLUMN(solve, group)
      TRY(run_pass(solve, launch_minres_initialize, minres_args(solve, step)));
  TRY(apply_scaled(group, MAP_A, vectors.preconditioned, first->work.product));
  FOR_EACH_COLUMN(solve, group) {
    const pass_args args = minres_args(solve, step);
    TRY(run_pass(solve, launch_minres_compute_alpha, args));
    TRY((has_m ? run_sweep : run_pass)(solve, launch_minres_extend_basis, args));
  }
  if (has_m)
    TRY(apply_scaled(group, MAP_PRECONDITIONER, vectors.other_lanczos,
                     vectors.other_preconditioned));
  FOR_EACH_COLUMN(solve, group) {
    const pass_args args = minres_args(solve, step);
    if (has_m)
      TRY(run_pass(solve, launch_minres_compute_beta, args));
    TRY(run_pass(solve, launch_minres_update, args));
  }
  return ROCSPX_OK;
}

static pass_args lsmr_args(const column_solver *solve, int64_t step) {
  return (pass_args){.result = solve->extra.scaled_residual,
                     .factor = ldexp(solve->options.damping, solve->maps[MAP_A].exponent),
                     .step = step};
}

static rocspx_status update_left_vectors(solver_group group, int64_t step) {
  FOR_EACH_COLUMN(solve, group) {
    const column_solver rows = over_rows(solve);
    if (solve->options.damping != 0)
      TRY(run_pass(solve, launch_lsmr_update_damping_rows, lsmr_args(solve, step)));
    TRY(run_pass(&rows, launch_lsmr_update_left, lsmr_args(solve, step)));
  }
  return ROCSPX_OK;
}

static rocspx_status iterate_lsmr(solver_group group, int64_t step) {
  const column_solver *first = group.first;
  if (step == 0)
    TRY(update_left_vectors(group, 0));
  TRY(apply_scaled(group, MAP_A, first->work.residual, first->extra.row_product));
  TRY(update_left_vectors(group, step + 1));
  TRY(apply_scaled(group, MAP_ADJOINT, first->extra.scaled_residual, first->work.product));
  FOR_EACH_COLUMN(solve, group) {
    TRY(run_pass(solve, launch_lsmr_update_right, lsmr_args(solve, step + 1)));
    TRY(run_pass(solve, launch_lsmr_update, lsmr_args(solve, step + 1)));
  }
  return ROCSPX_OK;
}

const krylov_method cg_method = {
    .name = "CG", .iterate = iterate_cg, .finish = launch_cg_update_correction};

const krylov_method bicgstab_method = {.name = "BiCGStab",
                                       .preconditions_from_right = true,
                                       .uses_seed = true,
                                       .iterate = iterate_bicgstab};

const krylov_method gmres_method = {.name = "GMRES",
                                    .preconditions_from_right = true,
                                    .minimises = true,
                                    .iterate = iterate_gmres,
                                    .form_correction = launch_gmres_form_correction};

const krylov_method fgmres_method = {.name = "FGMRES",
                                     .minimises = true,
                                     .iterate = iterate_gmres,
                                     .form_correction = launch_gmres_form_correction};

const krylov_method minres_method = {
    .name = "MINRES", .minimises = true, .iterate = iterate_minres};

const krylov_method lsmr_method = {.name = "LSMR", .minimises = true, .iterate = iterate_lsmr};
