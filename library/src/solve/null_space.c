#include "solve/null_space.h"

#include <float.h>

#include "core/types.h"
#include "solve/scaling.h"

/* What a projection leaves of a vector is taken for rounding below this many epsilons. For the
 * null space's own vectors, rounding in the caller's arithmetic counts too. */
enum { ROUNDINGS_OF_RESIDUAL = 4, ROUNDINGS_OF_BASIS = 64 };

static bool is_rounding(const column_solver *solve, vector_norm rest, vector_norm whole,
                        int roundings) {
  const double epsilon = type_is_single(solve->work.b.type) ? FLT_EPSILON : DBL_EPSILON;
  return !(ratio_of(rest, whole) > roundings * epsilon);
}

static rocspx_status add_to_basis(column_solver *solve, int64_t column) {
  void *vector = vector_at(solve, solve->null_basis, solve->null_count);
  column_solver loader = *solve;
  loader.work.x = columns_of(solve->options.null_space, column, 1);
  loader.work.direction = vector;
  vector_norm whole;
  TRY(run_sweep(&loader, launch_load_x, (pass_args){0}));
  TRY(normalize(solve, vector, &whole));
  REQUIRE_ARGUMENT(isfinite(whole.fraction),
                   "column %" PRId64 " of options->null_space holds NaN or Inf", column);
  whole.exponent = 0;
  vector_norm rest = whole;
  if (solve->null_count > 0) {
    TRY(remove_null_space_twice(solve, vector));
    TRY(measure_vector(solve, vector, &rest));
  }
  if (is_rounding(solve, rest, whole, ROUNDINGS_OF_BASIS))
    return ROCSPX_OK;
  solve->null_count++;
  return run_sweep(solve, launch_scale_vector,
                   (pass_args){.vector = vector,
                               .result = vector,
                               .factor = 1 / rest.fraction,
                               .exponent = -rest.exponent});
}

rocspx_status orthonormalise_null_space(column_solver *solve) {
  for (int64_t column = 0; column < solve->options.null_space.cols; column++)
    TRY(add_to_basis(solve, column));
  return ROCSPX_OK;
}

rocspx_status project_residual(const column_solver *solve, void *projected, vector_norm *norm) {
  vector_norm rest;
  TRY(run_sweep(solve, launch_form_residual, (pass_args){.result = projected}));
  TRY(remove_null_space_twice(solve, projected));
  TRY(measure_vector(solve, projected, &rest));
  *norm = is_rounding(solve, rest, *norm, ROUNDINGS_OF_RESIDUAL) ? (vector_norm){0} : rest;
  return ROCSPX_OK;
}

rocspx_status project_b(column_solver *solve) {
  if (solve->null_count == 0 || !is_usable(solve->b_norm))
    return ROCSPX_OK;
  krylov_work *work = &solve->work;
  TRY(project_residual(solve, solve->extra.projected_b, &solve->b_norm));
  work->b = rocspx_vector(work->b.type, work->b.rows, solve->extra.projected_b);
  work->b_exponent = 0;
  return ROCSPX_OK;
}
