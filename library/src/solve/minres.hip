// The passes of Paige and Saunders's MINRES, with y the Lanczos vector, z = M y, q = A z the
// product and w the direction.
//
// Inner products are divided by that of the first y and z, and y is stored as beta times its unit
// vector. So no pass only normalises, and the vectors stay on the scale of the residual. The
// division also cancels the sign of a negative definite M.
//
// The rotations give the residual's norm only in M's inner product. So with an M the residual
// itself is updated too, or M times it for the preconditioned norm.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

struct MinresScalars {
  double unit_square; // (y, z) at the start
  double norm;        // of the residual's work vector

  // The newest column of the tridiagonal matrix, and the largest norm of any.
  double alpha;
  double beta;
  double earlier_beta; // infinite before there is one
  double gain;

  // The latest rotation, what it leaves of the next column, and of the right side.
  double cosine;
  double sine;
  double next_second_above;
  double next_above;
  double unsolved;

  // The newest column of the triangle, and the step along the direction that it gives.
  double second_above;
  double above;
  double diagonal;
  double step;

  // The inner products of the last two directions.
  double direction_square;
  double direction_cross;
  double earlier_direction_square;
};

static_assert(sizeof(MinresScalars) <= RECURRENCE_NUMBERS * sizeof(Number));

__device__ inline MinresScalars &minres_scalars(const krylov_work &work) {
  return *static_cast<MinresScalars *>(work.tables);
}

// Turns the newest column into one of the triangle.
__device__ inline void rotate(MinresScalars &s, double next_beta) {
  const double unrotated = s.sine * s.next_above - s.cosine * s.alpha;
  s.second_above = s.next_second_above;
  s.above = s.cosine * s.next_above + s.sine * s.alpha;
  s.diagonal = hypot(unrotated, next_beta);
  s.next_second_above = s.sine * next_beta;
  s.next_above = -s.cosine * next_beta;
  s.cosine = unrotated / s.diagonal;
  s.sine = next_beta / s.diagonal;
  s.step = s.cosine * s.unsolved;
  s.unsolved *= s.sine;
  s.earlier_beta = s.beta;
  s.beta = next_beta;
  s.gain = larger(s.gain, hypot(s.alpha, next_beta));
}

// The norm of the new direction times that of A M, which bounds the condition number from below.
// Each Lanczos vector is orthogonal to the earlier directions, so this needs no sum.
__device__ inline double estimate_condition(MinresScalars &s) {
  const double along_last = s.above * s.direction_square + s.second_above * s.direction_cross;
  const double along_earlier =
      s.above * s.direction_cross + s.second_above * s.earlier_direction_square;
  const double square = 1 + fabs(s.above * along_last + s.second_above * along_earlier);
  s.earlier_direction_square = s.direction_square;
  s.direction_cross = -along_last / s.diagonal;
  s.direction_square = square / s.diagonal / s.diagonal;
  return s.gain * sqrt(s.direction_square);
}

// Takes (y, z) for the next y. Where the Krylov space is complete that is mere rounding, of any
// sign.
template <typename Value>
__device__ void complete_lanczos_step(const Epilogue &now, double inner_product) {
  constexpr double singular_condition = 0.1 / epsilon_of<Value>;
  MinresScalars &s = minres_scalars(now.work);
  const double square = inner_product / s.unit_square;
  rotate(s, square < 0 ? 0 : sqrt(square));
  if (!now.require_safe_gain(s.diagonal) || !now.require_finite(s.diagonal) ||
      !now.require(square >= -epsilon_of<Value> * s.gain * s.gain, STOP_INDEFINITE_PRECONDITIONER))
    return;
  const double condition = estimate_condition(s);
  if (!now.require(condition < singular_condition, STOP_ZERO_DIVISOR))
    return;
  // The rounding of the directions moves the true residual by the square of the condition number.
  // The estimate drifts by that as by the rounding of a peak.
  krylov_state &state = now.state;
  state.peak_residual =
      larger(state.peak_residual, condition * condition * fabs(s.cosine) * state.residual);
  s.norm *= s.sine;
  now.choose_correction_buffer<Value>(s.norm);
}

template <typename Value>
struct MinresPass : Pass<Value> {
  using Vector = Chunk<Value> *;

  const minres_vectors &given = this->args.minres;
  Vector y = this->vector(given.lanczos);
  Vector other_y = this->vector(given.other_lanczos);
  Vector z = this->vector(given.preconditioned);
  MinresScalars known = minres_scalars(this->args.work);

  __device__ MinresPass(const pass_args &own) : Pass<Value>{own} {}

  __device__ double sign() const { return known.unit_square < 0 ? -1 : 1; }

  // The product, less its part along the Lanczos vector before y.
  __device__ Chunk<Value> rest_of_product(int64_t chunk) const {
    return this->product[chunk].times(sign() / known.beta) -
           other_y[chunk].times(known.beta / known.earlier_beta);
  }
};

// y = r, and the residual becomes the operand, which is r or z.
template <typename Value>
struct StartLanczos : MinresPass<Value> {
  static constexpr int sum_count = 2;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> r = this->residual[chunk];
    const Chunk<Value> measured = this->operand[chunk];
    sums[0] += dot(r, this->z[chunk]);
    sums[1] += dot(measured, measured);
    this->y[chunk] = r;
    this->residual[chunk] = measured;
    this->other_y[chunk] = this->direction[chunk] = {};
    this->vector(this->args.work.second_direction)[chunk] = {};
  }

  __device__ void epilogue(const Epilogue &now) const {
    MinresScalars &first = minres_scalars(now.work);
    first = {};
    first.unit_square = now.sums[0].real;
    first.norm = sqrt(now.sums[1].real);
    first.beta = first.unsolved = 1;
    first.earlier_beta = INFINITY;
    first.cosine = -1;
    now.state.inverse_norm = 1 / first.norm;
    if (now.require_safe_gain(first.unit_square / now.scalars.rho.real) &&
        now.require_finite(first.unit_square))
      now.require(first.unit_square != 0, STOP_INDEFINITE_PRECONDITIONER);
  }
};

template <typename Value>
struct ComputeLanczosAlpha : MinresPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    sums[0] += dot(this->z[chunk], this->rest_of_product(chunk));
  }

  __device__ void epilogue(const Epilogue &now) const {
    minres_scalars(now.work).alpha = now.sums[0].real / this->known.unit_square / this->known.beta;
  }
};

// The next y. Its epilogue is for a solve with no M.
template <typename Value>
struct ExtendBasis : MinresPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> next =
        this->rest_of_product(chunk) - this->y[chunk].times(this->known.alpha / this->known.beta);
    this->other_y[chunk] = next;
    sums[0] += dot(next, next);
  }

  __device__ void epilogue(const Epilogue &now) const {
    complete_lanczos_step<Value>(now, now.sums[0].real);
  }
};

template <typename Value>
struct ComputeLanczosBeta : MinresPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    sums[0] += dot(this->other_y[chunk], this->vector(this->given.other_preconditioned)[chunk]);
  }

  __device__ void epilogue(const Epilogue &now) const {
    complete_lanczos_step<Value>(now, now.sums[0].real);
  }
};

// The next w; correction += step * w; r = sine^2 * r - step / diagonal * the next y
template <typename Value>
struct UpdateMinres : MinresPass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const MinresScalars &s = this->known;
    Chunk<Value> *other_w = this->vector(this->given.other_direction);
    const Chunk<Value> w = (this->z[chunk].times(this->sign() / s.earlier_beta) -
                            this->vector(this->given.direction)[chunk].times(s.above) -
                            other_w[chunk].times(s.second_above))
                               .times(1 / s.diagonal);
    const Chunk<Value> sum = this->previous_correction[chunk] + w.times(s.step);
    if (this->given.measured != nullptr) {
      const Chunk<Value> r = this->residual[chunk].times(s.sine * s.sine) -
                             this->vector(this->given.measured)[chunk].times(s.step / s.diagonal);
      this->residual[chunk] = r;
      sums[0] += dot(r, r);
    }
    other_w[chunk] = w;
    this->correction[chunk] = sum;
  }

  __device__ void epilogue(const Epilogue &now) const {
    MinresScalars &s = minres_scalars(now.work);
    if (this->given.measured != nullptr)
      s.norm = sqrt(now.sums[0].real);
    now.complete_step<Value>(s.norm);
    if (now.state.stop == STOP_NONE && s.beta == 0)
      now.state.stop = STOP_ZERO_DIVISOR;
  }
};

} // namespace

EXTERN_C device_error launch_minres_initialize(void *stream, const pass_args *args) {
  return launch_pass<StartLanczos>(stream, args);
}

EXTERN_C device_error launch_minres_compute_alpha(void *stream, const pass_args *args) {
  return launch_pass<ComputeLanczosAlpha>(stream, args);
}

EXTERN_C device_error launch_minres_extend_basis(void *stream, const pass_args *args) {
  return launch_pass<ExtendBasis>(stream, args);
}

EXTERN_C device_error launch_minres_compute_beta(void *stream, const pass_args *args) {
  return launch_pass<ComputeLanczosBeta>(stream, args);
}

EXTERN_C device_error launch_minres_update(void *stream, const pass_args *args) {
  return launch_pass<UpdateMinres>(stream, args);
}

} // namespace rocspx
