// Interpolation. A block stages its bin's cells, with their halo, in shared memory, and each thread
// then sums one sample's window. The samples are in order of their cells, so the lanes of a warp
// mostly read one address or neighbouring banks.
#include "gridding/window.hpp"
#include "spmv/product.hpp"

namespace rocspx {
namespace {

constexpr int staging_batch = 6;

// The cells along an axis that a bin's samples can touch.
__host__ __device__ inline int staged_edge(const grid_axis &axis) {
  return axis.edge + axis.width - 1;
}

__host__ __device__ inline int staged_cells(const grid_shape &grid) {
  return staged_edge(grid.axes[0]) * staged_edge(grid.axes[1]) * staged_edge(grid.axes[2]);
}

// Where the staged cells lie in the grid. They follow it in shared memory.
struct alignas(widest_load_bytes) StagedPlaces {
  static constexpr int halo = WIDEST_WINDOW - 1;
  int64_t line_starts[(CUBIC_BIN_EDGE + halo) * (CUBIC_BIN_EDGE + halo)];
  int columns[(1 << PLACE_CELL_BITS) + halo];
};

__device__ inline void locate_bin(const grid_shape &grid, int bin, StagedPlaces &places) {
  const Triple corner = corner_of(grid, bin_of_number(grid, bin));
  number_lines(grid, corner, staged_edge(grid.axes[0]), staged_edge(grid.axes[1]),
               places.line_starts);
#pragma unroll 1
  for (const int column : thread_range(staged_edge(grid.axes[2])))
    places.columns[column] = wrap(corner[2] + column, grid.axes[2]);
}

template <typename Value>
__device__ __forceinline__ void stage_bin(const grid_shape &grid, const StagedPlaces &places,
                                          StridedVectors<const Value> x, Value *staged) {
  const int length = staged_edge(grid.axes[2]);
  const int count = staged_cells(grid);
#pragma unroll 1
  for (int first = thread_index(); first < count; first += staging_batch * default_block_threads) {
    Value values[staging_batch];
#pragma unroll
    for (int item = 0; item < staging_batch; item++) {
      const int cell = smaller(first + item * default_block_threads, count - 1);
      const int line = divide_small(cell, length);
      values[item] = x[places.line_starts[line] + places.columns[cell - line * length]];
    }
#pragma unroll
    for (int item = 0; item < staging_batch; item++)
      if (first + item * default_block_threads < count)
        staged[first + item * default_block_threads] = values[item];
  }
}

// The width is a run-time value, up to the bound. Steps past it are predicated off.
template <int bound, typename Value, typename Real>
__device__ __forceinline__ Value sum_plane(const grid_shape &grid, const Value *line,
                                           const Real (&row_weights)[WIDEST_WINDOW],
                                           const Real (&column_weights)[WIDEST_WINDOW]) {
  Value sum{};
#pragma unroll
  for (int row = 0; row < bound; row++) {
    if (row >= grid.axes[1].width)
      break;
    Value line_sum = column_weights[0] * line[0] + column_weights[1] * line[1];
#pragma unroll
    for (int column = 2; column < bound; column++)
      if (column < grid.axes[2].width)
        line_sum += column_weights[column] * line[column];
    sum += row_weights[row] * line_sum;
    line += staged_edge(grid.axes[2]);
  }
  return sum;
}

template <typename Value, typename Real>
__device__ __forceinline__ Value sum_window(const grid_shape &grid, const Window<Real> &window,
                                            const SortedSample<Real> &sample, const Value *staged) {
  Real weights[GRID_AXES][WIDEST_WINDOW];
  int first = 0;
#pragma unroll
  for (int axis = 0; axis < GRID_AXES; axis++) {
    window.weigh(grid.axes[axis], sample.places[axis], weights[axis]);
    first = first * staged_edge(grid.axes[axis]) + sample.places[axis].cell();
  }
  Value sum{};
#pragma unroll 1
  for (int plane = 0; plane < grid.axes[0].width; plane++) {
    sum += weights[0][0] *
           (grid.axes[2].width <= narrow_window
                ? sum_plane<narrow_window>(grid, staged + first, weights[1], weights[2])
                : sum_plane<WIDEST_WINDOW>(grid, staged + first, weights[1], weights[2]));
    first += staged_edge(grid.axes[1]) * staged_edge(grid.axes[2]);
    // Registers take no run-time index, so the next plane's weight moves to the front.
#pragma unroll
    for (int later = 1; later < WIDEST_WINDOW; later++)
      weights[0][later - 1] = weights[0][later];
  }
  return sample.weight * sum;
}

template <typename Value>
__global__ void LAUNCH_BOUNDS(default_block_threads, sizeof(RealOf<Value>) == sizeof(float) ? 4 : 2)
    interpolate(grid_shape grid, Window<RealOf<Value>> window, sorted_samples samples,
                task_list tasks, JobList jobs, Operands<Value> operands) {
  using Real = RealOf<Value>;
  const Product<Value> all = operands.load_scalars();
  if (is_zero(all.alpha))
    return all.scale_rows(grid_range(all.rows));
  auto *places = shared_memory<StagedPlaces>();
  auto *staged = reinterpret_cast<Value *>(places + 1);
  for (const int64_t number : block_range(jobs.count())) {
    const Job job = jobs[number];
    const Product<Value> product = all.of_vector(job.vector);
    const int64_t start = tasks.starts[job.task];
    const int count = static_cast<int>(tasks.starts[job.task + 1] - start);
    locate_bin(grid, tasks.bins[job.task], *places);
    __syncthreads();
    // Each sample is loaded a turn ahead, the first of them along with the bin's cells.
    auto next = load_sample<Real>(samples, start + smaller(thread_index(), count - 1));
    stage_bin(grid, *places, product.x, staged);
    __syncthreads();
#pragma unroll 1
    for (int position = thread_index(); position < count; position += default_block_threads) {
      const auto sample = next;
      if (position + default_block_threads < count)
        next = load_sample<Real>(samples, start + position + default_block_threads);
      product.finish_row(sample.number, sum_window(grid, window, sample, staged));
    }
  }
}

} // namespace

EXTERN_C device_error launch_interpolate(void *stream, const gridding_layout *layout,
                                         const spmv_operands *operands) {
  const JobList jobs(layout->tasks.count, operands->x);
  return with_value_type(operands->y.type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const LaunchShape shape = {jobs.count(), default_block_threads,
                               sizeof(StagedPlaces) + staged_cells(layout->grid) * sizeof(Value)};
    return launch(interpolate<Value>, shape, stream, layout->grid,
                  Window<RealOf<Value>>(layout->window), layout->samples, layout->tasks, jobs,
                  Operands<Value>(*operands));
  });
}

} // namespace rocspx
