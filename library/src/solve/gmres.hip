// The passes of Saad and Schultz's GMRES on A M, with w, the newest basis vector, as the result.
//
// Two rounds of classical Gram-Schmidt keep the basis orthogonal to rounding, and need three sums
// across processes where the modified process needs one for each vector. Givens rotations turn each
// new column of the Hessenberg matrix into one of a triangle.
#include "solve/basis.hpp"

namespace rocspx {
namespace {

// The small least-squares problem. It takes GMRES_TABLE_NUMBERS numbers.
struct Tables {
  Number *cosines;
  Number *sines;      // real
  Number *right_side; // one longer
  Number *weights;    // of the basis vectors in the correction
  Number *triangle;   // by columns

  __device__ explicit Tables(const krylov_work &work)
      : cosines(static_cast<Number *>(work.tables)), sines(cosines + work.restart),
        right_side(sines + work.restart), weights(right_side + work.restart + 1),
        triangle(weights + work.restart) {}

  __device__ Number *column(int64_t index) const { return triangle + index * (index + 1) / 2; }
};

__device__ inline Number *projections(const krylov_work &work, int round) {
  return static_cast<Number *>(round == 0 ? work.projections[0] : work.projections[1]);
}

// In a member's initialiser, ROCm 5.7's compiler would take sqrt for the host's.
__device__ inline double inverse_root(double value) {
  return 1 / sqrt(value);
}

// w /= sqrt(rho), since rho is the square of its norm.
template <typename Value>
struct Normalize : Pass<Value> {
  Value factor = value_cast<Value>(inverse_root(Epilogue(this->args.work).scalars.rho.real));

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    Chunk<Value> *w = this->vector(this->args.result);
    w[chunk] = factor * w[chunk];
  }
};

// The second round's subtraction, which completes a column.
template <typename Value>
struct CompleteColumn : Pass<Value> {
  static constexpr int sum_count = 1;

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> w = subtract_projection(*this, chunk);
    sums[0] += dot(w, w);
  }

  struct Rotated {
    Number diagonal;
    double squares_above; // the sum of those of the column's other elements
  };

  // Applies the earlier rotations to the new column.
  __device__ Rotated rotate_column(const Tables &tables, int64_t last) const {
    const auto entry = [&](int64_t row) {
      return projections(this->args.work, 0)[row] + projections(this->args.work, 1)[row];
    };
    Number upper = entry(0);
    double squares = 0;
    for (int64_t row = 0; row < last; row++) {
      const Number lower = entry(row + 1);
      const Number cosine = tables.cosines[row];
      const Number sine = tables.sines[row];
      const Number element = conjugate(cosine) * upper + sine * lower;
      tables.column(last)[row] = element;
      squares += squared_magnitude(element);
      upper = cosine * lower - sine * upper;
    }
    return {upper, squares};
  }

  __device__ void epilogue(const Epilogue &now) const {
    const Tables tables(this->args.work);
    const int64_t last = now.state.steps;
    const auto [diagonal, squares_above] = rotate_column(tables, last);
    const double below = sqrt(now.sums[0].real);
    const Number length = {hypot(magnitude(diagonal), below), 0};
    if (!now.require_safe_gain(length.real) || !now.require_finite(length.real))
      return;
    // A column that only rounding sets apart from the earlier ones would get a huge weight.
    constexpr double rounding = 4 * epsilon_of<Value>;
    if (is_zero(length) || length.real < rounding * sqrt(squares_above)) {
      now.state.stop = STOP_ZERO_DIVISOR;
      return;
    }
    const Number unsolved =
        last == 0 ? Number{sqrt(now.scalars.rho.real), 0} : tables.right_side[last];
    tables.column(last)[last] = length;
    tables.cosines[last] = diagonal / length;
    tables.sines[last] = {below / length.real, 0};
    tables.right_side[last] = conjugate(tables.cosines[last]) * unsolved;
    tables.right_side[last + 1] = Number{} - tables.sines[last] * unsolved;
    now.scalars.rho = {now.sums[0].real, 0};
    now.complete_step<Value>(magnitude(tables.right_side[last + 1]));
  }
};

// Solves the least-squares problem of the first steps by back substitution, in one block with a
// thread to a row. Its residual is the rest of the right side, as rotations keep norms.
__global__ void solve_triangle(krylov_work work, int steps) {
  const Tables tables(work);
  if (thread_index() == 0) {
    double squares = 0;
    for (int64_t row = steps; row <= work.state->steps; row++)
      squares += squared_magnitude(tables.right_side[row]);
    work.state->residual = Epilogue(work).relative(sqrt(squares));
  }
  for (const int row : thread_range(steps))
    tables.weights[row] = tables.right_side[row];
  __syncthreads();
  for (int last = steps - 1; last >= 0; last--) {
    const Number *column = tables.column(last);
    const Number weight = tables.weights[last] / column[last];
    __syncthreads();
    for (const int row : thread_range(last + 1))
      tables.weights[row] = row == last ? weight : tables.weights[row] - weight * column[row];
    __syncthreads();
  }
}

// The correction after count steps. For Saad's flexible GMRES its basis is that of the vectors
// which the preconditioner gave.
template <typename Value>
struct FormCorrection : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    this->correction[chunk] =
        combination(*this, Tables(this->args.work).weights, this->args.count, chunk);
  }
};

} // namespace

EXTERN_C device_error launch_gmres_normalize(void *stream, const pass_args *args) {
  return launch_pass<Normalize>(stream, args);
}

EXTERN_C device_error launch_gmres_complete_column(void *stream, const pass_args *args) {
  return launch_pass<CompleteColumn>(stream, args);
}

EXTERN_C device_error launch_gmres_form_correction(void *stream, const pass_args *args) {
  TRY_LAUNCH(launch(solve_triangle, {1}, stream, args->work, static_cast<int>(args->count)));
  return launch_pass<FormCorrection>(stream, args);
}

} // namespace rocspx
