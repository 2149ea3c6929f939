// A level's diagonal, and what bounds the spectrum of D^-1 * A.
#include "device/atomic.hpp"
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

// Enough to fill a device, and few enough that their atomics cost nothing.
constexpr int survey_blocks = 1024;

// For numbers that are not negative. Doubles then have the order of their bits.
template <typename Number>
__device__ void raise_to_warp_max(Number *target, Number number) {
  number = warp_max(number);
  int64_t bits = 0;
  __builtin_memcpy(&bits, &number, sizeof bits);
  if (lane_index() == 0 && bits > 0)
    atomic_max(reinterpret_cast<int64_t *>(target), bits);
}

template <typename Value>
__global__ void survey_rows(GroupedCsr<Value> a, survey_args args) {
  level_survey most = {};
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    Value diagonal{};
    double row_sum = 0;
    for (const int64_t entry : row.entries()) {
      row_sum += magnitude(a.values[entry]);
      if (a.narrow_column(entry) == row.index)
        diagonal += a.values[entry];
    }
    diagonal = row.sum(diagonal);
    row_sum = row.sum(row_sum);
    if (!row.leads())
      continue;
    if (args.is_finest)
      args.scales[row.index] = magnitude(diagonal);
    const bool vanishes = magnitude(diagonal) <= args.rounding * args.scales[row.index];
    const Value inverse = vanishes ? Value{} : from_real<Value>(1) / diagonal;
    static_cast<Value *>(args.inverse_diagonal)[row.index] = inverse;
    most.gershgorin = larger(most.gershgorin, row_sum * magnitude(inverse));
    most.row_sum = larger(most.row_sum, row_sum);
    most.inverse_diagonal = larger(most.inverse_diagonal, magnitude(inverse));
    most.longest_row = larger(most.longest_row, row.end - row.begin);
    if (!is_finite(row_sum * magnitude(inverse)))
      most.rows_from_not_finite = larger(most.rows_from_not_finite, a.rows - row.index);
    else if (vanishes && row_sum > 0)
      most.rows_from_zero_diagonal = larger(most.rows_from_zero_diagonal, a.rows - row.index);
  }
  raise_to_warp_max(&args.survey->gershgorin, most.gershgorin);
  raise_to_warp_max(&args.survey->row_sum, most.row_sum);
  raise_to_warp_max(&args.survey->inverse_diagonal, most.inverse_diagonal);
  raise_to_warp_max(&args.survey->longest_row, most.longest_row);
  raise_to_warp_max(&args.survey->rows_from_not_finite, most.rows_from_not_finite);
  raise_to_warp_max(&args.survey->rows_from_zero_diagonal, most.rows_from_zero_diagonal);
}

template <typename Value>
__global__ void restrict_scales(GroupedCsr<Value> r, const double *fine, double *coarse) {
  for (const int64_t task : r.tasks()) {
    const GroupRow row = r.row(task);
    double sum = 0;
    for (const int64_t entry : row.entries())
      sum += squared_magnitude(r.values[entry]) * fine[r.narrow_column(entry)];
    sum = row.sum(sum);
    if (row.leads())
      coarse[row.index] = sum;
  }
}

struct LanczosSums {
  double norm;
  double energy;

  __device__ LanczosSums operator+(LanczosSums other) const {
    return {norm + other.norm, energy + other.energy};
  }
};

constexpr size_t lanczos_shared_bytes = default_block_threads / 32 * sizeof(LanczosSums);

__device__ LanczosSums sum_over_block(LanczosSums sums) {
  auto *of_warps = shared_memory<LanczosSums>();
  sums = warp_sum(sums);
  if (lane_index() == 0)
    of_warps[thread_index() / warp_lanes()] = sums;
  __syncthreads();
  LanczosSums total = {};
  for (int warp = 0; warp < default_block_threads / warp_lanes(); warp++)
    total = total + of_warps[warp];
  return total;
}

template <typename Value>
struct LanczosState {
  const Value *inverse_diagonal;
  Value *previous;
  Value *present;
  Value *product; // D^-1 * A * present
  LanczosSums *partial_sums;
  level_survey *survey;
};

// Every eigenvector gets a like share of the start, however the rows are scaled.
template <typename Value>
__global__ void start_lanczos(int64_t rows, LanczosState<Value> state) {
  for (const int64_t row : grid_range(rows)) {
    const double random = scramble(static_cast<uint32_t>(row) + 1) * (2.0 / INT32_MAX) - 1;
    state.present[row] = from_real<Value>(random * sqrt(magnitude(state.inverse_diagonal[row])));
    state.previous[row] = Value{};
  }
}

template <typename Value>
__global__ void multiply_lanczos(GroupedCsr<Value> a, LanczosState<Value> state) {
  LanczosSums sums = {};
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    Value product{};
#pragma unroll 4
    for (int64_t entry = row.begin + row.member; entry < row.end; entry += row.lanes)
      product += a.values[entry] * state.present[a.narrow_column(entry)];
    product = row.sum(product);
    if (!row.leads())
      continue;
    const Value inverse = state.inverse_diagonal[row.index];
    const Value element = state.present[row.index];
    product = inverse * product;
    state.product[row.index] = product;
    if (!is_zero(inverse)) {
      const Value weighted = conjugate(element) / magnitude(inverse);
      sums = sums + LanczosSums{real_part(weighted * element), real_part(weighted * product)};
    }
  }
  sums = sum_over_block(sums);
  if (thread_index() == 0)
    state.partial_sums[blockIdx.x] = sums;
}

// Each block adds the partial sums for itself, which saves a launch. The next vector replaces the
// previous one.
template <typename Value>
__global__ void advance_lanczos(int64_t rows, int step, LanczosState<Value> state) {
  LanczosSums sums = {};
  for (const int block : thread_range(LANCZOS_BLOCKS))
    sums = sums + state.partial_sums[block];
  sums = sum_over_block(sums);
  if (blockIdx.x == 0 && thread_index() == 0) {
    state.survey->norms[step] = sums.norm;
    state.survey->energies[step] = sums.energy;
  }
  const double alpha = sums.energy / sums.norm;
  const double beta_squared = step > 0 ? sums.norm / state.survey->norms[step - 1] : 0;
  for (const int64_t row : grid_range(rows))
    state.previous[row] =
        state.product[row] - alpha * state.present[row] - beta_squared * state.previous[row];
}

template <typename Value>
device_error run_lanczos(void *stream, const lanczos_args &args) {
  const GroupedCsr<Value> a(args.a);
  auto *vectors = static_cast<Value *>(args.vectors);
  LanczosState<Value> state = {static_cast<const Value *>(args.inverse_diagonal),
                               vectors,
                               vectors + a.rows,
                               vectors + 2 * a.rows,
                               reinterpret_cast<LanczosSums *>(args.partial_sums),
                               args.survey};
  const LaunchShape by_elements = {smaller<int64_t>(threads_for(a.rows).blocks, LANCZOS_BLOCKS),
                                   default_block_threads, lanczos_shared_bytes};
  TRY_LAUNCH(launch(start_lanczos<Value>, by_elements, stream, a.rows, state));
  for (int step = 0; step < LANCZOS_STEPS; step++) {
    TRY_LAUNCH(launch(multiply_lanczos<Value>, a.shape(LANCZOS_BLOCKS, lanczos_shared_bytes),
                      stream, a, state));
    TRY_LAUNCH(launch(advance_lanczos<Value>, by_elements, stream, a.rows, step, state));
    Value *next = state.previous;
    state.previous = state.present;
    state.present = next;
  }
  return DEVICE_OK;
}

} // namespace

EXTERN_C device_error launch_survey_level(void *stream, const survey_args *args) {
  return with_wide_type(args->a.csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const GroupedCsr<Value> a(args->a);
    return launch(survey_rows<Value>, a.shape(survey_blocks), stream, a, *args);
  });
}

EXTERN_C device_error launch_restrict_scales(void *stream, const row_groups *r, const double *fine,
                                             double *coarse) {
  return with_wide_type(r->csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const GroupedCsr<Value> matrix(*r);
    return launch(restrict_scales<Value>, matrix.shape(), stream, matrix, fine, coarse);
  });
}

EXTERN_C device_error launch_lanczos(void *stream, const lanczos_args *args) {
  return with_wide_type(args->a.csr.value_type, [&](auto value) {
    return run_lanczos<TypeOf<decltype(value)>>(stream, *args);
  });
}

} // namespace rocspx
