// The passes between cycles, which alone touch the caller's b and x.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

// The caller's vectors have any stride and no padding.
template <typename Value>
__device__ Chunk<Value> load(const rocspx_dense &view, int exponent, int64_t chunk) {
  const auto element = [&](int slot) {
    const int64_t row = chunk * Chunk<Value>::size + slot;
    return row < view.rows ? static_cast<Value *>(view.data)[row * view.row_stride] : Value{};
  };
  return scaled(exponent, Chunk<Value>::of(element));
}

template <typename Value>
__device__ Chunk<Value> true_residual(const Pass<Value> &pass, int64_t chunk) {
  return load<Value>(pass.args.work.b, pass.args.work.b_exponent, chunk) - pass.product[chunk];
}

template <typename Value>
struct LoadX : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    this->direction[chunk] = load<Value>(this->args.work.x, this->args.work.system_exponent, chunk);
  }
};

template <typename Value>
struct StoreX : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const rocspx_dense &x = this->args.work.x;
    const Chunk<Value> values = scaled(-this->args.work.system_exponent, this->direction[chunk]);
    for (int slot = 0; slot < Chunk<Value>::size; slot++)
      if (const int64_t row = chunk * Chunk<Value>::size + slot; row < x.rows)
        static_cast<Value *>(x.data)[row * x.row_stride] = values[slot];
  }
};

// The way to x's scale and back overflows and underflows as storing x will.
template <typename Value>
struct AddCorrection : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const int exponent = this->args.work.system_exponent;
    const Chunk<Value> sum = this->vector(this->args.work.start)[chunk] +
                             scaled(this->args.exponent, this->operand[chunk]);
    this->direction[chunk] = scaled(exponent, scaled(-exponent, sum));
  }
};

// Blue's algorithm, as in the reference BLAS's nrm2. Its three sums add across processes.
template <typename Sum>
__device__ void add_square(double part, Sum *sums) {
  constexpr double widest = 0x1p400;
  const bool is_tiny = fabs(part) < 1 / widest;
  const bool is_huge = fabs(part) > widest;
  const double shifted = ldexp(part, is_tiny ? NORM_SHIFT : (is_huge ? -NORM_SHIFT : 0));
  const auto square = value_cast<Sum>(shifted * shifted);
  sums[0] += is_tiny ? square : Sum{};
  sums[1] += is_tiny || is_huge ? Sum{} : square;
  sums[2] += is_huge ? square : Sum{};
}

template <typename Value>
__device__ void add_squares(Chunk<Value> values, Wide<Value> *sums) {
  for (int slot = 0; slot < Chunk<Value>::size; slot++) {
    const auto value = value_cast<Number>(values[slot]);
    add_square(value.real, sums);
    if constexpr (is_complex<Value>)
      add_square(value.imag, sums);
  }
}

__device__ inline void store_squares(const Epilogue &now) {
  now.state.squares = {now.sums[0].real, now.sums[1].real, now.sums[2].real};
}

template <typename Value>
struct Norm : Pass<Value> {
  static constexpr bool runs_after_stop = true;
  static constexpr int sum_count = 3;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    add_squares(this->operand[chunk], sums);
  }

  __device__ void epilogue(const Epilogue &now) const { store_squares(now); }
};

// Zero times the iterate is NaN unless that is finite, which an empty column of A would hide.
template <typename Value>
struct ResidualNorm : Pass<Value> {
  static constexpr bool runs_after_stop = true;
  static constexpr int sum_count = 3;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    add_squares(true_residual(*this, chunk) + Value{} * this->direction[chunk], sums);
  }

  __device__ void epilogue(const Epilogue &now) const { store_squares(now); }
};

template <typename Value>
struct FormResidual : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    this->vector(this->args.result)[chunk] =
        scaled(this->args.exponent, true_residual(*this, chunk));
  }
};

template <typename Value>
struct BeginCycle : Pass<Value> {
  static constexpr bool runs_after_stop = true;
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> r =
        scaled(this->args.exponent,
               this->operand != nullptr ? this->operand[chunk] : true_residual(*this, chunk));
    this->vector(this->args.work.start)[chunk] = this->direction[chunk];
    this->residual[chunk] = r;
    this->correction_buffer(0)[chunk] = {};
    sums[0] += dot(r, r);
  }

  // A cycle cannot gain more digits than the type has, so there it ends even if the tolerance is
  // smaller still.
  __device__ void epilogue(const Epilogue &now) const {
    krylov_state &state = now.state;
    const double initial = this->args.residual;
    state = {};
    state.initial_residual = state.residual = initial;
    state.best_residual = state.peak_residual = initial;
    state.inverse_norm = 1 / sqrt(now.sums[0].real);
    state.target = larger(this->args.work.tolerance, epsilon_of<Value> * initial);
    state.earlier_iterations = this->args.count;
    state.checks_gain = this->args.checks_gain;
    state.direction_square = now.sums[0].real;
    now.scalars = {};
    now.scalars.rho.real = now.sums[0].real;
  }
};

template <typename Value>
struct ScaleVector : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    this->vector(this->args.result)[chunk] =
        value_cast<Value>(this->args.factor) * scaled(this->args.exponent, this->operand[chunk]);
  }
};

// A number's sign and leading digits, as an integer.
__device__ inline uint64_t leading_bits(double number) {
  constexpr int dropped = 32;
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &number, sizeof bits);
  return bits >> dropped;
}

// A multiplicative hash, as a number between -1 and 1.
__device__ inline double random_number(uint64_t seed, int64_t row) {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  constexpr int half = 32;
  uint64_t bits = (seed * golden_ratio + static_cast<uint64_t>(row) + 1) * golden_ratio;
  bits = (bits ^ bits >> half) * golden_ratio;
  bits = (bits ^ bits >> half) * golden_ratio;
  return ldexp(static_cast<double>(bits >> half), 1 - half) - 1;
}

template <typename Value>
struct FillRandom : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const Chunk<Value> salt = this->operand[chunk];
    this->vector(this->args.result)[chunk] = Chunk<Value>::of([&](int slot) {
      const int64_t row = chunk * Chunk<Value>::size + slot;
      const auto number = value_cast<Number>(salt[slot]);
      const uint64_t seed =
          this->args.seed + leading_bits(number.real) + 3 * leading_bits(number.imag);
      return value_cast<Value>(row < this->args.work.x.rows ? random_number(seed, row) : 0);
    });
  }
};

} // namespace

EXTERN_C device_error launch_load_x(void *stream, const pass_args *args) {
  return launch_pass<LoadX>(stream, args);
}

EXTERN_C device_error launch_store_x(void *stream, const pass_args *args) {
  return launch_pass<StoreX>(stream, args);
}

EXTERN_C device_error launch_add_correction(void *stream, const pass_args *args) {
  return launch_pass<AddCorrection>(stream, args);
}

EXTERN_C device_error launch_residual_norm(void *stream, const pass_args *args) {
  return launch_pass<ResidualNorm>(stream, args);
}

EXTERN_C device_error launch_form_residual(void *stream, const pass_args *args) {
  return launch_pass<FormResidual>(stream, args);
}

EXTERN_C device_error launch_begin_cycle(void *stream, const pass_args *args) {
  return launch_pass<BeginCycle>(stream, args);
}

EXTERN_C device_error launch_norm(void *stream, const pass_args *args) {
  return launch_pass<Norm>(stream, args);
}

EXTERN_C device_error launch_scale_vector(void *stream, const pass_args *args) {
  return launch_pass<ScaleVector>(stream, args);
}

EXTERN_C device_error launch_fill_random(void *stream, const pass_args *args) {
  return launch_pass<FillRandom>(stream, args);
}

} // namespace rocspx
