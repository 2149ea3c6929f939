#include "solve/scaling.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/types.h"

static vector_norm root_of(double square, int shift) {
  vector_norm norm = {sqrt(square), 0};
  if (isfinite(norm.fraction) && norm.fraction != 0) {
    norm.fraction = frexp(norm.fraction, &norm.exponent);
    norm.exponent += shift;
  }
  return norm;
}

static rocspx_status measure(const column_solver *solve, pass_launcher *launch_pass,
                             const void *vector, vector_norm *norm) {
  krylov_state state;
  TRY(run_pass(solve, launch_pass, (pass_args){.vector = vector}));
  TRY(read_state(solve, &state));
  const sum_of_squares squares = state.squares;
  if (squares.huge != 0)
    *norm = root_of(squares.huge + ldexp(squares.medium, -2 * NORM_SHIFT), NORM_SHIFT);
  else if (squares.medium != 0)
    *norm = root_of(squares.medium + ldexp(squares.tiny, -2 * NORM_SHIFT), 0);
  else
    *norm = root_of(squares.tiny, -NORM_SHIFT);
  return ROCSPX_OK;
}

rocspx_status measure_residual(const column_solver *solve, vector_norm *norm) {
  const column_solver rows = over_rows(solve);
  return measure(&rows, launch_residual_norm, NULL, norm);
}

rocspx_status measure_vector(const column_solver *solve, const void *vector, vector_norm *norm) {
  return measure(solve, launch_norm, vector, norm);
}

static int max_exponent(const column_solver *solve) {
  return type_is_single(solve->work.b.type) ? FLT_MAX_EXP : DBL_MAX_EXP;
}

rocspx_status check_for_overflow(const column_solver *solve, const void *vector, bool *is_huge) {
  vector_norm norm;
  TRY(measure_vector(solve, vector, &norm));
  *is_huge = !isfinite(norm.fraction) ||
             norm.exponent - solve->residual_exponent > max_exponent(solve) * 5 / 8;
  return ROCSPX_OK;
}

/* For a b near the top of the range, the terms of A * x may overflow. Near the bottom they are
 * subnormal, and their rounding could pass a wrong x as exact. */
rocspx_status scale_system(column_solver *solve) {
  TRY(measure_residual(solve, &solve->b_norm));
  const int limit = max_exponent(solve) / 2;
  const int exponent = (int)max_int64(-limit, min_int64(solve->b_norm.exponent, limit));
  solve->work.system_exponent = solve->work.b_exponent = exponent - solve->b_norm.exponent;
  solve->b_norm.exponent = exponent;
  return ROCSPX_OK;
}

rocspx_status normalize(const column_solver *solve, void *vector, vector_norm *norm) {
  TRY(measure_vector(solve, vector, norm));
  return scale_vector(solve, vector, -norm->exponent);
}

/* The gain in bits on a normalised input, which leaves the output normalised too. An output that
 * overflows is tried again with a smaller input, and one that vanishes with a larger. */
static rocspx_status measure_gain(const column_solver *solve, map_role role, void *input,
                                  void *output, int *gain) {
  const column_solver rows = over_rows(solve);
  vector_norm norm;
  int shift = 0;
  TRY(apply_unscaled(alone(solve), role, input, output));
  TRY(normalize(&rows, output, &norm));
  if (!is_usable(norm)) {
    shift = (norm.fraction == 0 ? 1 : -1) * max_exponent(solve) / 4;
    TRY(scale_vector(solve, input, shift));
    TRY(apply_unscaled(alone(solve), role, input, output));
    TRY(normalize(&rows, output, &norm));
  }
  *gain = is_usable(norm) ? norm.exponent - shift : 0;
  return ROCSPX_OK;
}

/* Each operator's input offsets a quarter of its gain. That leaves its output room to vary, and
 * keeps the input's squares in range. Its output is then scaled to be the other's input. */
static void offset_gains(linear_map *first, int first_gain, linear_map *second, int second_gain) {
  first->input_exponent = -first_gain / 4;
  second->input_exponent = -second_gain / 4;
  first->exponent = second->input_exponent - (first->input_exponent + first_gain);
  second->exponent = first->input_exponent - (second->input_exponent + second_gain);
}

/* An iteration applies two maps in turn, or A alone. LSMR's two have the same gain. */
rocspx_status scale_operators(column_solver *solve, bool *has_scaled) {
  const krylov_work *work = &solve->work;
  const bool is_preconditioned = solve->is_preconditioned;
  const map_role first = is_preconditioned && !is_from_left(solve) ? MAP_PRECONDITIONER : MAP_A;
  const map_role second = is_from_left(solve) ? MAP_PRECONDITIONER : MAP_A;
  void *probe = is_preconditioned ? work->residual : work->direction;
  vector_norm norm;
  int first_gain = 0;
  int second_gain = 0;
  solve->has_measured_gains = true;
  /* An overflow leaves NaN in the padding of vectors, which no product overwrites. */
  TRY_DEVICE(runtime_fill(solve->context->stream, work->start, 0, solve->method_bytes));
  TRY(run_sweep(solve, launch_fill_random, (pass_args){.vector = work->residual, .result = probe}));
  TRY(normalize(solve, probe, &norm));
  if (is_preconditioned)
    TRY(measure_gain(solve, first, probe, work->direction, &first_gain));
  TRY(measure_gain(solve, second, work->direction, over_rows(solve).work.product, &second_gain));
  if (solve->options.damping != 0)
    second_gain = (int)max_int64(second_gain, ilogb(solve->options.damping));

  const int safe = work->safe_gain_bits;
  *has_scaled =
      abs(first_gain) >= safe || abs(second_gain) >= safe || abs(first_gain + second_gain) >= safe;
  if (!*has_scaled)
    return ROCSPX_OK;
  if (is_preconditioned)
    offset_gains(&solve->maps[first], first_gain, &solve->maps[second], second_gain);
  else
    offset_gains(&solve->maps[MAP_A], second_gain, &solve->maps[MAP_ADJOINT], second_gain);
  solve->residual_exponent = solve->maps[first].input_exponent;
  return ROCSPX_OK;
}
