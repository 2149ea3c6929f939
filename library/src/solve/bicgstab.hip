// The passes of van der Vorst's BiCGStab on A M, with r the residual, p the direction and v = A M p
// the product. After half a step the residual is s, and the second product is t = A M s.
//
// The next rho comes from inner products with s and t, before the next r exists. That lets one pass
// update the correction, r and p together.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// The squared norms of two vectors. They share one complex sum, since another would take registers
// that four blocks on a multiprocessor cannot spare.
template <typename Value>
struct TwoSquares {
  static constexpr int sum_count = is_complex<Value> ? 1 : 2;

  __device__ static void add(Chunk<Value> a, Chunk<Value> b, Wide<Value> *sums) {
    if constexpr (is_complex<Value>) {
      sums[0] += Number{dot(a, a).real, dot(b, b).real};
    } else {
      sums[0] += dot(a, a);
      sums[1] += dot(b, b);
    }
  }

  __device__ static double first(const Number *sums) { return sums[0].real; }
  __device__ static double second(const Number *sums) {
    return is_complex<Value> ? sums[0].imag : sums[1].real;
  }
};

// shadow = the operand; p = r; rho = (shadow, r)
template <typename Value>
struct Initialize : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> r = this->residual[chunk];
    const Chunk<Value> chosen = this->operand[chunk];
    this->shadow[chunk] = chosen;
    this->direction[chunk] = r;
    sums[0] += dot(chosen, r);
  }

  __device__ void epilogue(const Epilogue &now) const { now.scalars.rho = now.sums[0]; }
};

// alpha = rho / (shadow, v)
template <typename Value>
struct ComputeAlpha : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    sums[0] += dot(this->shadow[chunk], this->product[chunk]);
  }

  __device__ void epilogue(const Epilogue &now) const {
    const Number divisor = now.sums[0];
    // Sizes that are right to a factor of two, and cost no square root.
    const double size = fabs(divisor.real) + fabs(divisor.imag);
    const double rho_size = fabs(now.scalars.rho.real) + fabs(now.scalars.rho.imag);
    if (now.require_safe_gain(size / rho_size) && now.require_finite(size) &&
        now.require(size != 0 && rho_size != 0, STOP_ZERO_DIVISOR))
      now.scalars.alpha = now.scalars.rho / divisor;
  }
};

// s = r - alpha * v
template <typename Value>
struct HalfStep : Pass<Value> {
  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    this->residual[chunk] = this->residual[chunk] - this->alpha * this->product[chunk];
  }
};

// omega = (t, s) / (t, t), and from it the next rho and beta.
template <typename Value>
struct ComputeOmega : Pass<Value> {
  static constexpr int sum_count = 3 + TwoSquares<Value>::sum_count;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> s = this->residual[chunk];
    const Chunk<Value> t = this->second_product[chunk];
    sums[0] += dot(t, s);
    sums[1] += dot(this->shadow[chunk], s);
    sums[2] += dot(this->shadow[chunk], t);
    TwoSquares<Value>::add(t, s, sums + 3);
  }

  // beta divides by omega, so where t is orthogonal to s, as for a skew-symmetric A, the omega that
  // minimises the residual gives way to one of the size that the norms suggest.
  __device__ static Number choose_omega(Number t_s, double t_t, double s_s) {
    constexpr double cosine = 0.7;
    if (t_t == 0)
      return {};
    const Number omega = t_s / t_t;
    const bool is_orthogonal = squared_magnitude(omega) * t_t <= epsilon_of<Value> * s_s;
    return is_orthogonal ? Number{cosine * sqrt(s_s / t_t), 0} : omega;
  }

  // A step alpha * p that is mostly in A's null space can be far larger than any residual shows.
  // The estimate drifts by its rounding as by that of a peak.
  __device__ static void record_update_size(const Epilogue &now, double t_t, double s_s) {
    krylov_state &state = now.state;
    if (s_s > 0 && t_t > state.largest_gain * state.largest_gain * s_s)
      state.largest_gain = sqrt(t_t / s_s);
    const double size = sqrt(squared_magnitude(now.scalars.alpha) * state.direction_square);
    state.peak_residual = larger(state.peak_residual, now.relative(state.largest_gain * size));
  }

  // Even with omega zero the step is taken, since its first half may have solved the system.
  __device__ void epilogue(const Epilogue &now) const {
    const Number t_s = now.sums[0];
    const double t_t = TwoSquares<Value>::first(now.sums + 3);
    const double s_s = TwoSquares<Value>::second(now.sums + 3);
    if (!now.require(is_finite(s_s), STOP_DIVERGED) || !now.require_finite(t_t))
      return;
    const Number chosen = choose_omega(t_s, t_t, s_s);
    const double r_r = s_s - 2 * (conjugate(chosen) * t_s).real + squared_magnitude(chosen) * t_t;
    const double next_norm = sqrt(larger(r_r, epsilon_of<Value> * s_s));
    // Past this growth, rounding has erased all that the cycle had found.
    if (!now.require(epsilon_of<Value> * now.relative(next_norm) < now.state.best_residual,
                     STOP_DIVERGED))
      return;
    KrylovScalars &scalars = now.scalars;
    const Number rho = now.sums[1] - chosen * now.sums[2];
    scalars.beta = is_zero(chosen) ? Number{} : (rho / scalars.rho) * (scalars.alpha / chosen);
    scalars.omega = chosen;
    scalars.rho = rho;
    record_update_size(now, t_t, s_s);
    now.choose_correction_buffer<Value>(next_norm);
  }
};

// correction += alpha * p + omega * s; r = s - omega * t; p = r + beta * (p - omega * v)
template <typename Value>
struct Update : Pass<Value> {
  static constexpr int sum_count = TwoSquares<Value>::sum_count;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> p = this->direction[chunk];
    const Chunk<Value> s = this->residual[chunk];
    const Chunk<Value> v = this->product[chunk];
    const Chunk<Value> r = s - this->omega * this->second_product[chunk];
    this->correction[chunk] =
        this->previous_correction[chunk] + (this->alpha * p + this->omega * s);
    this->residual[chunk] = r;
    const Chunk<Value> next_p = r + this->beta * (p - this->omega * v);
    this->direction[chunk] = next_p;
    TwoSquares<Value>::add(r, next_p, sums);
  }

  __device__ void epilogue(const Epilogue &now) const {
    now.state.direction_square = TwoSquares<Value>::second(now.sums);
    now.complete_step<Value>(sqrt(TwoSquares<Value>::first(now.sums)));
    if (now.state.stop == STOP_NONE && is_zero(now.scalars.beta))
      now.state.stop = STOP_ZERO_DIVISOR;
  }
};

} // namespace

EXTERN_C device_error launch_bicgstab_initialize(void *stream, const pass_args *args) {
  return launch_pass<Initialize>(stream, args);
}

EXTERN_C device_error launch_bicgstab_compute_alpha(void *stream, const pass_args *args) {
  return launch_pass<ComputeAlpha>(stream, args);
}

EXTERN_C device_error launch_bicgstab_half_step(void *stream, const pass_args *args) {
  return launch_pass<HalfStep>(stream, args);
}

EXTERN_C device_error launch_bicgstab_compute_omega(void *stream, const pass_args *args) {
  return launch_pass<ComputeOmega>(stream, args);
}

EXTERN_C device_error launch_bicgstab_update(void *stream, const pass_args *args) {
  return launch_pass<Update>(stream, args);
}

} // namespace rocspx
