// Spreading with atomics. A bin is so small that all the windows of its samples fit one box. A warp
// sums a task's samples in that box, and then adds the box to the grid.
#include "device/atomic.hpp"
#include "gridding/box.hpp"
#include "spmv/product.hpp"

namespace rocspx {
namespace {

template <typename Value>
__device__ inline void add_to_cell(Value *cell, Value term) {
  if constexpr (std::is_same_v<Value, Complex<float>> && platform::has_float_pair_atomic)
    platform::atomic_add_pair(&cell->real, term.real, term.imag);
  else
    atomic_accumulate(cell, term);
}

template <typename Value>
__global__ void LAUNCH_BOUNDS(widest_warp, resident_boxes<Value>)
    scatter_samples(grid_shape grid, Window<RealOf<Value>> window, sorted_samples samples,
                    task_list tasks, JobList jobs, Operands<Value> operands) {
  using Real = RealOf<Value>;
  const Product<Value> all = operands.load_scalars();
  if (is_zero(all.alpha))
    return;
  for (const int64_t number : block_range(jobs.count())) {
    const Job job = jobs[number];
    const Product<Value> product = all.of_vector(job.vector);
    const int bin = tasks.bins[job.task];
    const int64_t start = tasks.starts[job.task];
    const int count = static_cast<int>(tasks.starts[job.task + 1] - start);
    BoxSums<Value> box(grid);
#pragma unroll 1
    for (int done = 0; done < count; done += warp_lanes()) {
      if (done + lane_index() < count) {
        const auto sample = load_sample<Real>(samples, start + done + lane_index());
        box.stage(lane_index(), grid, window, sample, product.x[sample.number],
                  [&](int axis, int cell, Real weight, Real *weights) {
                    weights[sample.places[axis].cell() + cell] = weight;
                  });
      }
      box.add_staged(smaller(count - done, warp_lanes()));
    }
    const Triple corner = corner_of(grid, bin_of_number(grid, bin));
    box.finish([&](int cell, Value sum) {
      if (!is_zero(sum))
        add_to_cell(&product.y[wrapped_cell(grid, corner, BoxShape(grid).offset_of(cell))],
                    product.alpha * sum);
    });
  }
}

} // namespace

EXTERN_C device_error launch_scatter_samples(void *stream, const gridding_layout *layout,
                                             const spmv_operands *operands) {
  TRY_LAUNCH(launch_scale(stream, operands));
  const JobList jobs(layout->tasks.count, operands->y);
  return with_value_type(operands->y.type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const LaunchShape shape = {jobs.count(), layout->lanes, box_shared_bytes<Value>(layout->lanes)};
    return launch(scatter_samples<Value>, shape, stream, layout->grid,
                  Window<RealOf<Value>>(layout->window), layout->samples, layout->tasks, jobs,
                  Operands<Value>(*operands));
  });
}

} // namespace rocspx
