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
  const BoxShape shape(grid);
  auto *line_starts =
      reinterpret_cast<int64_t *>(shared_memory<char>() + box_shared_bytes<Value>(warp_lanes()));
  for (const int64_t number : block_range(jobs.count())) {
    const Job job = jobs[number];
    const Product<Value> product = all.of_vector(job.vector);
    const Triple corner = corner_of(grid, bin_of_number(grid, tasks.bins[job.task]));
    const int64_t start = tasks.starts[job.task];
    const int count = static_cast<int>(tasks.starts[job.task + 1] - start);
    number_lines(grid, corner, shape.planes, BOX_EDGE, line_starts);
    BoxSums<Value> box(grid);
#pragma unroll 1
    for (int done = 0; done < count; done += warp_lanes()) {
      if (done + lane_index() < count) {
        const auto sample = load_sample<Real>(samples, start + done + lane_index());
        box.stage(lane_index(), grid, window, sample, product.alpha * product.x[sample.number],
                  [&](int axis, int cell, Real weight, Real *weights) {
                    weights[sample.places[axis].cell() + cell] = weight;
                  });
      }
      box.add_staged(smaller(count - done, warp_lanes()));
    }
    // A warp is a whole number of lines, so a lane's cells are all in one column.
    const int column = wrap(corner[2] + shape.offset_of(lane_index())[2], grid.axes[2]);
    const StridedVectors<Value> y = product.y.held();
    box.finish([&](int cell, Value sum) {
      if (!is_zero(sum))
        add_to_cell(&y[line_starts[cell >> shape.log2_length] + column], sum);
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
    const LaunchShape shape = {jobs.count(), layout->lanes,
                               box_shared_bytes<Value>(layout->lanes) +
                                   sizeof(int64_t) * BOX_EDGE * BOX_EDGE};
    return launch(scatter_samples<Value>, shape, stream, layout->grid,
                  Window<RealOf<Value>>(layout->window), layout->samples, layout->tasks, jobs,
                  Operands<Value>(*operands));
  });
}

} // namespace rocspx
