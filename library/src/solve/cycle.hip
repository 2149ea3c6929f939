// The passes between cycles, which alone touch the caller's b and x.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// The caller's vectors have any stride and no padding.
template <typename Value>
__device__ Piece<Value> load(const rocspx_dense &view, int64_t piece) {
  return Piece<Value>::of([&](int slot) {
    const int64_t row = piece * Piece<Value>::size + slot;
    return row < view.rows ? static_cast<Value *>(view.data)[row * view.row_stride] : Value{};
  });
}

template <typename Value>
__device__ void store(const rocspx_dense &view, int64_t piece, Piece<Value> values) {
  for (int slot = 0; slot < Piece<Value>::size; slot++)
    if (const int64_t row = piece * Piece<Value>::size + slot; row < view.rows)
      static_cast<Value *>(view.data)[row * view.row_stride] = values[slot];
}

// In double, since the factor itself may be past the range of a float.
template <typename Value>
__device__ Piece<Value> scaled(double factor, Piece<Value> values) {
  return Piece<Value>::of(
      [&](int slot) { return value_cast<Value>(factor * value_cast<Wide<Value>>(values[slot])); });
}

// The size of b is a sum of magnitudes, which unlike a sum of squares cannot underflow.
template <typename Value>
struct ChooseScale : Pass<Value> {
  static constexpr bool runs_after_stop = true;
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    const Piece<Value> b = load<Value>(this->args.work.b, piece);
    for (int slot = 0; slot < Piece<Value>::size; slot++)
      sums[0] += value_cast<Wide<Value>>(magnitude(value_cast<Wide<Value>>(b[slot])));
  }

  __device__ void conclude(const Conclusion &now) const {
    // Keeps both the scale and its inverse normal numbers.
    constexpr int largest_exponent = 1000;
    const double total = now.sums[0].real;
    // The total may overflow though b is finite.
    const int exponent = total > 0 ? (is_finite(total) ? ilogb(total) : largest_exponent) : 0;
    now.state.scale = ldexp(1.0, -larger(-largest_exponent, smaller(exponent, largest_exponent)));
  }
};

template <typename Value>
struct AdvanceX : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    const krylov_work &work = this->args.work;
    Piece<Value> x = scaled(1 / work.state->scale, this->source[piece]);
    if (this->args.keeps_x)
      x = load<Value>(work.x, piece) + x;
    store(work.x, piece, x);
    this->direction[piece] = x;
  }
};

template <typename Value>
struct RestoreX : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t piece, Wide<Value> * /*sums*/) const {
    store(this->args.work.x, piece, this->source[piece]);
  }
};

template <typename Value>
struct BeginCycle : Pass<Value> {
  static constexpr bool runs_after_stop = true;
  static constexpr int sum_count = 2;

  __device__ void visit(int64_t piece, Wide<Value> *sums) const {
    const krylov_work &work = this->args.work;
    const Piece<Value> b = scaled(work.state->scale, load<Value>(work.b, piece));
    const Piece<Value> r = b - scaled(work.state->scale, this->product[piece]);
    this->residual[piece] = r;
    this->correction[piece] = {};
    // The second term is NaN unless x is finite. An empty column of A would hide that from r.
    const Piece<Value> x = this->direction[piece];
    sums[0] += dot(r, r) + dot(Piece<Value>{}, x);
    sums[1] += dot(b, b);
  }

  // A cycle cannot gain more digits than the type has, so there it ends even if the tolerance is
  // smaller still.
  __device__ void conclude(const Conclusion &now) const {
    krylov_state &state = now.state;
    state.b_norm = sqrt(now.sums[1].real);
    state.residual = sqrt(now.sums[0].real) / state.b_norm;
    state.target = larger(this->args.work.tolerance, epsilon_of<Value> * state.residual);
    state.steps = 0;
    state.stop = STOP_NONE;
    now.scalars = {};
    now.scalars.rho.real = now.sums[0].real;
  }
};

} // namespace

EXTERN_C device_error launch_choose_scale(void *stream, const pass_args *args) {
  return launch_pass<ChooseScale>(stream, args);
}

EXTERN_C device_error launch_advance_x(void *stream, const pass_args *args) {
  return launch_pass<AdvanceX>(stream, args);
}

EXTERN_C device_error launch_restore_x(void *stream, const pass_args *args) {
  return launch_pass<RestoreX>(stream, args);
}

EXTERN_C device_error launch_begin_cycle(void *stream, const pass_args *args) {
  return launch_pass<BeginCycle>(stream, args);
}

} // namespace rocspx
