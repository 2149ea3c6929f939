// The passes of BiCGStab on A M, with r the residual, p the direction and v = A M p the product.
// After half a step the residual is s, and the second product is t = A M s.
//
// The next rho comes from inner products with s and t, before the next r exists. That lets one pass
// update the correction, r and p together.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

template <typename Value>
struct Begin : Pass<Value> {
  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    const Piece<Value> r = this->residual[piece];
    this->shadow[piece] = r;
    this->direction[piece] = r;
  }
};

// alpha = rho / (shadow, v)
template <typename Value>
struct FindAlpha : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    sums[0] += dot(this->shadow[piece], this->product[piece]);
  }

  __device__ void conclude(const Conclusion &now) const {
    if (is_zero(now.sums[0]))
      now.state.stop = STOP_ZERO_DIVISOR;
    else
      now.scalars.alpha = now.scalars.rho / now.sums[0];
  }
};

// s = r - alpha * v
template <typename Value>
struct HalfStep : Pass<Value> {
  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    this->residual[piece] = this->residual[piece] - this->alpha * this->product[piece];
  }
};

// omega = (t, s) / (t, t), and from it the next rho and beta.
template <typename Value>
struct FindOmega : Pass<Value> {
  static constexpr int sum_count = 4;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    const Piece<Value> s = this->residual[piece];
    const Piece<Value> t = this->second_product[piece];
    sums[0] += dot(t, s);
    sums[1] += dot(t, t);
    sums[2] += dot(this->shadow[piece], s);
    sums[3] += dot(this->shadow[piece], t);
  }

  // Even with omega zero the step is taken, since its first half may have solved the system.
  __device__ void conclude(const Conclusion &now) const {
    KrylovScalars &scalars = now.scalars;
    scalars.omega = is_zero(now.sums[1]) ? Number{} : now.sums[0] / now.sums[1];
    const Number rho = now.sums[2] - scalars.omega * now.sums[3];
    scalars.beta =
        is_zero(scalars.omega) ? Number{} : (rho / scalars.rho) * (scalars.alpha / scalars.omega);
    scalars.rho = rho;
  }
};

// correction += alpha * p + omega * s; r = s - omega * t; p = r + beta * (p - omega * v)
template <typename Value>
struct Step : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    const Piece<Value> p = this->direction[piece];
    const Piece<Value> s = this->residual[piece];
    const Piece<Value> v = this->product[piece];
    const Piece<Value> r = s - this->omega * this->second_product[piece];
    this->correction[piece] = this->correction[piece] + (this->alpha * p + this->omega * s);
    this->residual[piece] = r;
    this->direction[piece] = r + this->beta * (p - this->omega * v);
    sums[0] += dot(r, r);
  }

  __device__ void conclude(const Conclusion &now) const {
    now.complete_step(sqrt(now.sums[0].real));
    if (now.state.stop == STOP_NONE && is_zero(now.scalars.beta))
      now.state.stop = STOP_ZERO_DIVISOR;
  }
};

} // namespace

EXTERN_C device_error launch_bicgstab_begin(void *stream, const pass_args *args) {
  return launch_pass<Begin>(stream, args);
}

EXTERN_C device_error launch_bicgstab_find_alpha(void *stream, const pass_args *args) {
  return launch_pass<FindAlpha>(stream, args);
}

EXTERN_C device_error launch_bicgstab_half_step(void *stream, const pass_args *args) {
  return launch_pass<HalfStep>(stream, args);
}

EXTERN_C device_error launch_bicgstab_find_omega(void *stream, const pass_args *args) {
  return launch_pass<FindOmega>(stream, args);
}

EXTERN_C device_error launch_bicgstab_step(void *stream, const pass_args *args) {
  return launch_pass<Step>(stream, args);
}

} // namespace rocspx
