// The scalar steps that all methods share. One thread runs them, at the end of a pass.
#pragma once

#include <cmath>

#include "device/arithmetic.hpp"
#include "device/wide.hpp"
#include "solve/launch.h"

namespace rocspx {

// Real systems use these too, so that each method's scalar steps are written once.
using Number = Complex<double>;

struct KrylovScalars {
  Number alpha;
  Number beta;
  Number omega;
  Number rho;
};

static_assert(sizeof(Number) == NUMBER_BYTES);
static_assert(sizeof(KrylovScalars) == SCALAR_COUNT * sizeof(Number));

struct Epilogue {
  const krylov_work &work;
  krylov_state &state;
  KrylovScalars &scalars;
  const Number *sums;

  __device__ explicit Epilogue(const krylov_work &memory)
      : work(memory), state(*work.state), scalars(*static_cast<KrylovScalars *>(work.scalars)),
        sums(static_cast<const Number *>(work.sums)) {}

  // The relative residual that a work vector of this norm stands for.
  __device__ double relative(double norm) const {
    return norm * state.inverse_norm * state.initial_residual;
  }

  // Stops the cycle unless the condition holds, and returns it.
  __device__ bool require(bool condition, krylov_stop otherwise) const {
    if (!condition)
      state.stop = otherwise;
    return condition;
  }

  __device__ bool require_finite(double number) const {
    return require(is_finite(number), STOP_NOT_FINITE);
  }

  // Zero and NaN count as unsafe, since they may come from underflow and overflow.
  __device__ bool require_safe_gain(double gain) const {
    if (!state.checks_gain || state.steps > 0)
      return true;
    const double limit = ldexp(1.0, work.safe_gain_bits);
    return require(fabs(gain) <= limit && fabs(gain) * limit >= 1, STOP_NEEDS_SCALING);
  }

  // An estimate drifts from the true residual by the rounding of the largest one so far, so it says
  // nothing below that level.
  template <typename Value>
  __device__ bool is_new_best(double residual) const {
    return !state.is_diverging && residual < state.best_residual &&
           epsilon_of<Value> * state.peak_residual < state.best_residual;
  }

  // Chooses where the next update of the correction goes, from the residual that it will have.
  template <typename Value>
  __device__ void choose_correction_buffer(double next_norm) const {
    state.previous = state.latest;
    if (state.latest == state.best && !is_new_best<Value>(relative(next_norm)))
      state.latest = 1 - state.latest;
  }

  template <typename Value>
  __device__ void complete_step(double residual_norm) const {
    state.residual = relative(residual_norm);
    if (const int64_t done = state.earlier_iterations + state.steps++; done < work.estimate_count)
      work.estimates[done] = state.residual;
    if (is_new_best<Value>(state.residual)) {
      state.best_residual = larger(state.residual, epsilon_of<Value> * state.peak_residual);
      state.best_step = state.steps;
      state.best = state.latest;
    }
    state.peak_residual = larger(state.peak_residual, state.residual);
    if (require_finite(state.residual) && state.residual <= state.target)
      state.stop = STOP_AT_TARGET;
  }
};

} // namespace rocspx
