// The passes of Fong and Saunders's LSMR, with u the left vector of the Golub-Kahan process and v,
// in the work's residual, the right one. The pass's factor is the damping.
//
// The process runs on A with damping * I below it, so u has a part in each of the two. That costs a
// vector more than rotating the damping away, but lets a cycle start from any iterate.
//
// u and v are stored as beta and alpha times vectors that have the norm of the first u. So no pass
// only normalises, and they stay on the scale of the residual.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// The names with a bar are those of the second of the method's two QR factorisations.
struct LsmrScalars {
  double unit;           // the norm of the first u
  double damping_square; // of u's damping rows
  double alpha;
  double beta;
  double alpha_bar;
  double rho;
  double rho_bar;
  double cosine_bar;
  double sine_bar;
  double zeta_bar; // the norm of the normal equations' residual, with a sign

  // Of the next update.
  double h_weight;
  double h_bar_weight;
  double step;
};

static_assert(sizeof(LsmrScalars) <= RECURRENCE_NUMBERS * sizeof(Number));

__device__ inline LsmrScalars &lsmr_scalars(const krylov_work &work) {
  return *static_cast<LsmrScalars *>(work.tables);
}

// A norm of zero ends the process, and its vector then counts as zero.
__device__ inline double inverse_or_zero(double norm) {
  return norm == 0 ? 0 : 1 / norm;
}

__device__ inline void start_bidiagonal(const Epilogue &now, double u_square) {
  LsmrScalars &s = lsmr_scalars(now.work);
  s = {};
  s.unit = sqrt(u_square);
  s.zeta_bar = sqrt(now.scalars.rho.real);
  s.alpha = s.alpha_bar = s.zeta_bar / s.unit;
  s.beta = s.rho = s.rho_bar = s.cosine_bar = 1;
  if (now.require_safe_gain(s.alpha))
    now.require_finite(s.alpha);
}

// Both rotations, for the newest alpha and beta.
__device__ inline void rotate(LsmrScalars &s) {
  const double rho = hypot(s.alpha_bar, s.beta);
  const double theta = s.beta / rho * s.alpha;
  const double rho_bar = hypot(s.cosine_bar * rho, theta);
  s.alpha_bar = s.alpha_bar / rho * s.alpha;
  s.h_bar_weight = s.sine_bar * (rho / s.rho) * (rho / s.rho_bar);
  s.h_weight = theta / rho;
  s.cosine_bar = s.cosine_bar * rho / rho_bar;
  s.sine_bar = theta / rho_bar;
  s.step = s.cosine_bar * (s.zeta_bar / s.unit) / rho / rho_bar;
  s.zeta_bar *= -s.sine_bar;
  s.rho = rho;
  s.rho_bar = rho_bar;
}

// In step 0 the passes over u only measure it, before the first iteration.
template <typename Value>
struct LsmrPass : Pass<Value> {
  using Vector = Chunk<Value> *;

  Vector damping_rows = this->vector(this->args.work.damping_rows);
  Vector h_bar = this->vector(this->args.work.second_direction);
  LsmrScalars known = lsmr_scalars(this->args.work);

  __device__ LsmrPass(const pass_args &own) : Pass<Value>{own} {}

  __device__ bool is_start() const { return this->args.step == 0; }

  __device__ Chunk<Value> next_u(Chunk<Value> a_v, Chunk<Value> u) const {
    return a_v.times(1 / known.alpha) - u.times(known.alpha / known.beta);
  }
};

// Between cycles, with the iterate x in the direction: the damping rows are -damping * 2^exponent *
// x, and the product gets damping times them. Zero times x shows a NaN that A would hide.
template <typename Value>
struct DampResidual : LsmrPass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    int exponent = 0;
    const double fraction = frexp(this->args.factor, &exponent);
    const Chunk<Value> rows =
        scaled(exponent + this->args.exponent, this->direction[chunk].times(-fraction));
    if (this->damping_rows != nullptr)
      this->damping_rows[chunk] = rows;
    this->product[chunk] = this->product[chunk] + scaled(exponent, rows.times(fraction));
  }
};

// u = damping * v - alpha * u, in the damping rows.
template <typename Value>
struct UpdateDampingRows : LsmrPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    Chunk<Value> u = this->damping_rows[chunk];
    if (!this->is_start())
      this->damping_rows[chunk] = u =
          this->next_u(this->residual[chunk].times(this->args.factor), u);
    sums[0] += dot(u, u);
  }

  __device__ void epilogue(const Epilogue &now) const {
    lsmr_scalars(now.work).damping_square = now.sums[0].real;
  }
};

// u = A v - alpha * u, in A's rows, where u is the result.
template <typename Value>
struct UpdateLeft : LsmrPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    Chunk<Value> *left = this->vector(this->args.result);
    Chunk<Value> u = left[chunk];
    if (!this->is_start())
      left[chunk] = u = this->next_u(this->product[chunk], u);
    sums[0] += dot(u, u);
  }

  __device__ void epilogue(const Epilogue &now) const {
    const double square = now.sums[0].real + this->known.damping_square;
    if (this->is_start())
      start_bidiagonal(now, square);
    else
      lsmr_scalars(now.work).beta = sqrt(square) / this->known.unit;
  }
};

// v = A^H u - beta * v. The first v is also the first direction h.
template <typename Value>
struct UpdateRight : LsmrPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> v = this->residual[chunk].times(1 / this->known.alpha);
    Chunk<Value> adjoint_u = this->product[chunk];
    if (this->damping_rows != nullptr)
      adjoint_u = adjoint_u + this->damping_rows[chunk].times(this->args.factor);
    const Chunk<Value> next =
        adjoint_u.times(inverse_or_zero(this->known.beta)) - v.times(this->known.beta);
    this->residual[chunk] = next;
    if (this->args.step == 1) {
      this->direction[chunk] = v;
      this->h_bar[chunk] = {};
    }
    sums[0] += dot(next, next);
  }

  __device__ void epilogue(const Epilogue &now) const {
    LsmrScalars &s = lsmr_scalars(now.work);
    s.alpha = sqrt(now.sums[0].real) / s.unit;
    rotate(s);
    if (now.require_safe_gain(s.rho) && now.require_finite(s.alpha + s.beta) &&
        now.require(is_finite(s.step), STOP_ZERO_DIVISOR))
      now.choose_correction_buffer<Value>(fabs(s.zeta_bar));
  }
};

// h_bar = h - weight * h_bar; correction += step * h_bar; h = v - weight * h
template <typename Value>
struct UpdateLsmr : LsmrPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const LsmrScalars &s = this->known;
    const Chunk<Value> h = this->direction[chunk];
    const Chunk<Value> v = this->residual[chunk].times(inverse_or_zero(s.alpha));
    const Chunk<Value> next_h_bar = h - this->h_bar[chunk].times(s.h_bar_weight);
    const Chunk<Value> sum = this->previous_correction[chunk] + next_h_bar.times(s.step);
    this->h_bar[chunk] = next_h_bar;
    this->correction[chunk] = sum;
    this->direction[chunk] = v - h.times(s.h_weight);
    sums[0] += dot(Chunk<Value>{}, sum); // NaN unless that is finite
  }

  __device__ void epilogue(const Epilogue &now) const {
    now.complete_step<Value>(fabs(this->known.zeta_bar) + now.sums[0].real);
  }
};

} // namespace

EXTERN_C device_error launch_lsmr_damp_residual(void *stream, const pass_args *args) {
  return launch_pass<DampResidual>(stream, args);
}

EXTERN_C device_error launch_lsmr_update_damping_rows(void *stream, const pass_args *args) {
  return launch_pass<UpdateDampingRows>(stream, args);
}

EXTERN_C device_error launch_lsmr_update_left(void *stream, const pass_args *args) {
  return launch_pass<UpdateLeft>(stream, args);
}

EXTERN_C device_error launch_lsmr_update_right(void *stream, const pass_args *args) {
  return launch_pass<UpdateRight>(stream, args);
}

EXTERN_C device_error launch_lsmr_update(void *stream, const pass_args *args) {
  return launch_pass<UpdateLsmr>(stream, args);
}

} // namespace rocspx
