// A product and the update that follows it, in one launch. Launches bound the coarse levels.
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

template <typename Vector>
struct StepOperands {
  const Vector *x;
  const Vector *b;
  Vector *y;
  int x_stride;
  int b_stride;
  int y_stride;
  const Vector *product;
  const Vector *base;
  const void *inverse_diagonal;
  double weight;
  Vector *first_sweep;
  Scalar<Vector> alpha;
  Scalar<Vector> beta;

  explicit StepOperands(const cycle_step &step)
      : x(static_cast<const Vector *>(step.operands.x.data)),
        b(static_cast<const Vector *>(step.b.data)), y(static_cast<Vector *>(step.operands.y.data)),
        x_stride(static_cast<int>(step.operands.x.row_stride)),
        b_stride(static_cast<int>(step.b.row_stride)),
        y_stride(static_cast<int>(step.operands.y.row_stride)),
        product(static_cast<const Vector *>(step.product)),
        base(static_cast<const Vector *>(step.base)), inverse_diagonal(step.inverse_diagonal),
        weight(step.weight), first_sweep(static_cast<Vector *>(step.first_sweep)),
        alpha(step.operands.alpha), beta(step.operands.beta) {}
};

template <typename Stored, typename Vector>
__device__ Vector stored_times(Stored value, Vector element) {
  return value_cast<std::conditional_t<is_complex<Stored>, Vector, RealOf<Vector>>>(value) *
         element;
}

// What a row's update reads. It is loaded ahead of the product, so that the two waits overlap.
template <typename Stored, typename Vector>
struct RowUpdate {
  Vector b{};
  Vector base{};
  Wide<Stored> weight{};

  __device__ void load(const StepOperands<Vector> &step, int64_t row) {
    if (step.b != nullptr)
      b = step.b[row * step.b_stride];
    if (step.base != nullptr)
      base = step.base[row];
    if (step.inverse_diagonal != nullptr)
      weight = static_cast<const Wide<Stored> *>(step.inverse_diagonal)[row];
  }

  __device__ void finish(const StepOperands<Vector> &step, int64_t row, Vector sum) const {
    if (step.b != nullptr)
      sum = b - sum;
    if (step.first_sweep != nullptr)
      step.first_sweep[row] = stored_times(step.weight * weight, sum);
    else if (step.inverse_diagonal != nullptr)
      sum = stored_times(step.weight * weight, sum);
    const Vector alpha = step.alpha.load();
    const Vector beta = step.beta.load();
    Vector &y = step.y[row * step.y_stride];
    const Vector result = is_zero(alpha) ? Vector{} : alpha * (base + sum);
    y = is_zero(beta) ? result : result + beta * y;
  }
};

template <typename Stored, typename Vector>
__global__ void multiply_and_update(GroupedCsr<Stored> a, StepOperands<Vector> step) {
  constexpr int batch = 4;
  wait_for_prior_kernel();
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    RowUpdate<Stored, Vector> update;
    if (row.leads())
      update.load(step, row.index);
    Vector sum{};
    for (int64_t first = row.begin + row.member; first < row.end; first += batch * row.lanes) {
      Stored values[batch];
      Vector elements[batch];
#pragma unroll
      for (int item = 0; item < batch; item++) {
        // An item past the end reads the first entry again, which needs no branch.
        const int64_t entry = first + item * row.lanes;
        const int64_t read = entry < row.end ? entry : first;
        values[item] = a.values[read];
        elements[item] = step.x[int64_t{a.narrow_column(read)} * step.x_stride];
      }
#pragma unroll
      for (int item = 0; item < batch; item++)
        if (first + item * row.lanes < row.end)
          sum += stored_times(values[item], elements[item]);
    }
    sum = row.sum(sum);
    if (row.leads())
      update.finish(step, row.index, sum);
  }
}

template <typename Diagonal, typename Vector>
__global__ void update_alone(int64_t rows, StepOperands<Vector> step) {
  wait_for_prior_kernel();
  for (const int64_t row : grid_range(rows)) {
    RowUpdate<Diagonal, Vector> update;
    update.load(step, row);
    update.finish(step, row, step.product != nullptr ? step.product[row] : Vector{});
  }
}

template <typename Stored, typename Vector>
device_error launch_typed_step(void *stream, const cycle_step &step) {
  const StepOperands<Vector> operands(step);
  const GroupedCsr<Stored> a(step.a);
  if (operands.x == nullptr || operands.product != nullptr)
    return launch(update_alone<Wide<Stored>, Vector>, threads_for(a.rows).dependent(), stream,
                  a.rows, operands);
  return launch(multiply_and_update<Stored, Vector>, a.shape().dependent(), stream, a, operands);
}

} // namespace

EXTERN_C device_error launch_cycle_step(void *stream, const cycle_step *step) {
  return with_value_type(step->a.csr.value_type, [&](auto stored) {
    return with_value_type(step->operands.y.type, [&](auto vector) -> device_error {
      using Stored = TypeOf<decltype(stored)>;
      using Vector = TypeOf<decltype(vector)>;
      if constexpr (is_complex<Stored> && !is_complex<Vector>)
        return hipErrorInvalidValue;
      else
        return launch_typed_step<Stored, Vector>(stream, *step);
    });
  });
}

} // namespace rocspx
