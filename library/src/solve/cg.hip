// The passes of Hestenes and Stiefel's conjugate gradients, with r the residual, z = M r the
// operand, p the direction and q = A p the product.
//
// The correction takes its step alpha * p one pass late, when p is being read anyway. The
// recurrences hold as they are for a negative definite A or M, so only a change of sign stops them.
//
// Where b is not in the range of a singular A, p turns into a null vector and x grows along it.
// From then on neither the sign of (p, q) nor the estimate of the residual means anything.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// A residual this many times the best is more than CG's usual oscillation.
constexpr double notable_growth = 10;
// A Rayleigh quotient this many roundings from zero is that of a null vector.
constexpr double null_roundings = 16;
// CG may recover from a spike. It gets as many iterations as its best iterate took, or this many.
constexpr int64_t least_patience = 100;
// On a badly scaled definite A the residual spikes for fewer iterations than this.
constexpr int longest_spike = 16;

__device__ inline bool has_same_sign(double a, double b) {
  return a != 0 && (a < 0) == (b < 0);
}

__device__ inline void update_rho(const Epilogue &now, double rho) {
  const double beta = now.state.steps > 0 ? rho / now.scalars.rho.real : 0;
  now.scalars.beta.real = beta;
  now.scalars.rho.real = rho;
  now.state.direction_square = fabs(rho) + beta * beta * now.state.direction_square;
}

// rho = (r, z), and beta is its ratio to the last one.
template <typename Value>
struct ComputeRho : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    sums[0] += dot(this->residual[chunk], this->operand[chunk]);
  }

  __device__ static void accept(const Epilogue &now, double rho) {
    const double last_rho = now.scalars.rho.real; // at first (r, r)
    if (now.require_safe_gain(rho / last_rho) && now.require_finite(rho) &&
        now.require(has_same_sign(rho, now.state.steps > 0 ? last_rho : rho),
                    STOP_INDEFINITE_PRECONDITIONER))
      update_rho(now, rho);
  }

  __device__ void epilogue(const Epilogue &now) const { accept(now, now.sums[0].real); }
};

// correction += alpha * p; p = z + beta * p
template <typename Value>
struct UpdateDirection : Pass<Value> {
  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const Chunk<Value> p = this->direction[chunk];
    const Chunk<Value> z = this->operand[chunk];
    this->correction[chunk] = this->previous_correction[chunk] + this->alpha * p;
    this->direction[chunk] = z + this->beta * p;
  }
};

// alpha = rho / (p, q)
template <typename Value>
struct ComputeCgAlpha : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    sums[0] += dot(this->direction[chunk], this->product[chunk]);
  }

  __device__ static void check_for_null_direction(krylov_state &state, double curvature) {
    const double rayleigh = fabs(curvature) / state.direction_square;
    state.is_null_direction = rayleigh < null_roundings * epsilon_of<Value> * state.largest_gain;
    state.largest_gain = larger(state.largest_gain, rayleigh);
  }

  __device__ void epilogue(const Epilogue &now) const {
    const double curvature = now.sums[0].real;
    const double inverse = curvature / now.scalars.rho.real;
    const double last_alpha = now.state.steps > 0 ? now.scalars.alpha.real : inverse;
    now.scalars.alpha.real = 0;
    krylov_state &state = now.state;
    if (!now.require_safe_gain(inverse) ||
        !now.require(is_finite(curvature), state.is_diverging ? STOP_DIVERGED : STOP_NOT_FINITE))
      return;
    check_for_null_direction(state, curvature);
    const bool is_singular = state.is_null_direction || state.is_diverging;
    if (now.require(has_same_sign(inverse, last_alpha),
                    is_singular ? STOP_DIVERGED : STOP_INDEFINITE_MATRIX))
      now.scalars.alpha.real = now.scalars.rho.real / curvature;
  }
};

// r -= alpha * q. Where z is r itself, this also finds the next rho.
template <typename Value>
struct UpdateResidual : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> r = this->residual[chunk] - this->alpha * this->product[chunk];
    this->residual[chunk] = r;
    sums[0] += dot(r, r);
  }

  // For a definite A, the residual grows by at most the root of the condition number. That may be
  // past 1 / epsilon, but then the residual soon falls again.
  __device__ static void stop_if_diverged(krylov_state &state) {
    const bool is_far_above = state.residual * sqrt(epsilon_of<Value>) > state.best_residual;
    state.steps_far_above = is_far_above ? state.steps_far_above + 1 : 0;
    const bool has_had_time =
        state.steps - state.best_step > larger(state.best_step, int64_t{least_patience});
    if (!is_finite(state.residual) || (has_had_time && state.steps_far_above > longest_spike))
      state.stop = STOP_DIVERGED;
  }

  __device__ static void end_step(const Epilogue &now, double norm) {
    if (now.state.is_null_direction &&
        !(now.relative(norm) <= notable_growth * now.state.best_residual))
      now.state.is_diverging = true;
    now.choose_correction_buffer<Value>(norm);
    now.complete_step<Value>(norm);
    if (now.state.is_diverging)
      stop_if_diverged(now.state);
  }

  __device__ void epilogue(const Epilogue &now) const {
    end_step(now, sqrt(now.sums[0].real));
    if (this->operand == this->residual)
      update_rho(now, now.sums[0].real);
  }
};

// In the preconditioned norm a step ends only when z is known, so one pass finds both its norm and
// the next rho. Step 0 is the one before the first.
template <typename Value>
struct MeasurePreconditioned : Pass<Value> {
  static constexpr int sum_count = 2;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> z = this->operand[chunk];
    sums[0] += dot(this->residual[chunk], z);
    sums[1] += dot(z, z);
  }

  __device__ void epilogue(const Epilogue &now) const {
    const double norm = sqrt(now.sums[1].real);
    if (this->args.step == 0)
      now.state.inverse_norm = 1 / norm;
    else
      UpdateResidual<Value>::end_step(now, norm);
    if (now.state.stop == STOP_NONE)
      ComputeRho<Value>::accept(now, now.sums[0].real);
  }
};

// The step that the correction still lacks at the end of a cycle, if there is one.
template <typename Value>
struct UpdateCorrection : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  bool lacks_step = !is_zero(Epilogue(this->args.work).scalars.alpha);

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    if (lacks_step)
      this->correction[chunk] =
          this->previous_correction[chunk] + this->alpha * this->direction[chunk];
  }
};

} // namespace

EXTERN_C device_error launch_cg_compute_rho(void *stream, const pass_args *args) {
  return launch_pass<ComputeRho>(stream, args);
}

EXTERN_C device_error launch_cg_measure_preconditioned(void *stream, const pass_args *args) {
  return launch_pass<MeasurePreconditioned>(stream, args);
}

EXTERN_C device_error launch_cg_update_direction(void *stream, const pass_args *args) {
  return launch_pass<UpdateDirection>(stream, args);
}

EXTERN_C device_error launch_cg_compute_alpha(void *stream, const pass_args *args) {
  return launch_pass<ComputeCgAlpha>(stream, args);
}

EXTERN_C device_error launch_cg_update_residual(void *stream, const pass_args *args) {
  return launch_pass<UpdateResidual>(stream, args);
}

EXTERN_C device_error launch_cg_update_correction(void *stream, const pass_args *args) {
  return launch_pass<UpdateCorrection>(stream, args);
}

} // namespace rocspx
