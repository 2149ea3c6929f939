// The passes of CG, with r the residual, z = M r the source, p the direction and q = A p the
// product.
//
// The correction takes its step alpha * p one pass late, when p is being read anyway.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// Stops the cycle unless a form that should be positive is.
__device__ inline bool require_positive(const Conclusion &now, double form, krylov_stop otherwise) {
  if (!is_finite(form))
    now.state.stop = STOP_NOT_FINITE;
  else if (form <= 0)
    now.state.stop = otherwise;
  return now.state.stop == STOP_NONE;
}

__device__ inline void take_rho(const Conclusion &now, double rho) {
  now.scalars.beta.real = now.state.steps > 0 ? rho / now.scalars.rho.real : 0;
  now.scalars.rho.real = rho;
}

// rho = (r, z), and beta is its ratio to the last one.
template <typename Value>
struct WeighResidual : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    sums[0] += dot(this->residual[piece], this->source[piece]);
  }

  __device__ void conclude(const Conclusion &now) const {
    if (require_positive(now, now.sums[0].real, STOP_INDEFINITE_PRECONDITIONER))
      take_rho(now, now.sums[0].real);
  }
};

// p = z + beta * p
template <typename Value>
struct Turn : Pass<Value> {
  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    const Piece<Value> p = this->direction[piece];
    const Piece<Value> z = this->source[piece];
    this->correction[piece] = this->correction[piece] + this->alpha * p;
    this->direction[piece] = z + this->beta * p;
  }
};

// alpha = rho / (p, q)
template <typename Value>
struct FindLength : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    sums[0] += dot(this->direction[piece], this->product[piece]);
  }

  __device__ void conclude(const Conclusion &now) const {
    const double curvature = now.sums[0].real;
    const bool goes_on = require_positive(now, curvature, STOP_INDEFINITE_MATRIX);
    now.scalars.alpha.real = goes_on ? now.scalars.rho.real / curvature : 0;
  }
};

// r -= alpha * q. Where z is r itself, this also finds the next rho.
template <typename Value>
struct Step : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    const Piece<Value> r = this->residual[piece] - this->alpha * this->product[piece];
    this->residual[piece] = r;
    sums[0] += dot(r, r);
  }

  __device__ void conclude(const Conclusion &now) const {
    now.complete_step(sqrt(now.sums[0].real));
    if (this->source == this->residual)
      take_rho(now, now.sums[0].real);
  }
};

// The step that the correction still lacks.
template <typename Value>
struct End : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    this->correction[piece] = this->correction[piece] + this->alpha * this->direction[piece];
  }
};

} // namespace

EXTERN_C device_error launch_cg_weigh_residual(void *stream, const pass_args *args) {
  return launch_pass<WeighResidual>(stream, args);
}

EXTERN_C device_error launch_cg_turn(void *stream, const pass_args *args) {
  return launch_pass<Turn>(stream, args);
}

EXTERN_C device_error launch_cg_find_length(void *stream, const pass_args *args) {
  return launch_pass<FindLength>(stream, args);
}

EXTERN_C device_error launch_cg_step(void *stream, const pass_args *args) {
  return launch_pass<Step>(stream, args);
}

EXTERN_C device_error launch_cg_end(void *stream, const pass_args *args) {
  return launch_pass<End>(stream, args);
}

} // namespace rocspx
