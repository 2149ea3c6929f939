// Spreading in a fixed order. The boxes tile the grid, and each takes the samples that reach it
// from the bins around. The first task of a box writes y. Where a box is crowded, its other tasks
// leave partial boxes, which a second kernel adds in their order.
#include "gridding/box.hpp"
#include "spmv/product.hpp"

namespace rocspx {
namespace {

// Each box has a first task, so the later tasks of all boxes are numbered without gaps.
__device__ inline int first_partial_box(const task_list &tasks, int box) {
  return tasks.first_tasks[box] - box;
}

// The last box along an axis may stand out of the grid. There it gives -1.
__device__ inline int64_t cell_of_box(const grid_shape &grid, Triple corner, int box_cell) {
  Triple cell = BoxShape(grid).offset_of(box_cell);
  bool is_inside = true;
#pragma unroll
  for (int axis = 0; axis < GRID_AXES; axis++) {
    cell[axis] += corner[axis];
    is_inside = is_inside && cell[axis] < grid.axes[axis].size;
  }
  return is_inside ? cell_number(grid, cell) : -1;
}

// Adds those of the samples from start to end that reach the box. Their bin's corner is so many
// cells past the box's, around the period.
template <typename Value, typename Real>
__device__ __forceinline__ void gather_run(const grid_shape &grid, const Window<Real> &window,
                                           const sorted_samples &samples, int64_t start,
                                           int64_t end, Triple distance,
                                           StridedVectors<const Value> x, BoxSums<Value> &box) {
#pragma unroll 1
  for (; start < end; start += warp_lanes()) {
    const auto sample = load_sample<Real>(samples, smaller(start + lane_index(), end - 1));
    bool reaches = start + lane_index() < end;
    Triple first;
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++) {
      const grid_axis along = grid.axes[axis];
      first[axis] = distance[axis] + sample.places[axis].cell();
      reaches = reaches && (first[axis] < along.edge || first[axis] + along.width > along.size);
    }
    const LaneMask reaching = ballot(reaches);
    // On a narrow axis, several of a window's cells are one cell of the grid.
    if (reaches)
      box.stage(count_lanes_before(reaching), grid, window, sample, x[sample.number],
                [&](int axis, int cell, Real weight, Real *weights) {
                  const int offset = wrap(first[axis] + cell, grid.axes[axis]);
                  if (offset < grid.axes[axis].edge)
                    weights[offset] += weight;
                });
    box.add_staged(count_bits(reaching));
  }
}

// Adds one of several equal parts of the box's candidates.
template <typename Value, typename Real>
__device__ __forceinline__ void gather_part(const grid_shape &grid, const Window<Real> &window,
                                            const sorted_samples &samples, index_array bin_starts,
                                            Triple own_bin, int part, int parts,
                                            StridedVectors<const Value> x, BoxSums<Value> &box) {
  const int64_t share = parts > 1
                            ? divide_up<int64_t>(count_candidates(grid, bin_starts, own_bin), parts)
                            : int64_t{INT32_MAX};
  int64_t skipped = part * share; // the candidates from the next bin's first to this part's
  for_each_reaching_bin(grid, own_bin, [&](Triple bin) {
    const int64_t start = load(bin_starts, bin_number(grid, bin));
    const int64_t count = load(bin_starts, bin_number(grid, bin) + 1) - start;
    Triple distance;
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++) {
      distance[axis] = (bin[axis] - own_bin[axis]) * grid.axes[axis].edge;
      distance[axis] += distance[axis] < 0 ? grid.axes[axis].size : 0;
    }
    gather_run(grid, window, samples, start + larger<int64_t>(skipped, 0),
               start + smaller(skipped + share, count), distance, x, box);
    skipped -= count;
  });
}

template <typename Value>
__global__ void LAUNCH_BOUNDS(widest_warp, resident_boxes<Value> * 2 / 3)
    gather_samples(grid_shape grid, Window<RealOf<Value>> window, sorted_samples samples,
                   task_list tasks, Value *partial_boxes, Operands<Value> operands, int vector) {
  const Product<Value> product = operands.load_scalars().of_vector(vector);
  if (is_zero(product.alpha))
    return product.scale_rows(grid_range(product.rows));
  for (const int64_t task : block_range(tasks.count)) {
    const int number = tasks.bins[task];
    const Triple bin = bin_of_number(grid, number);
    const int part = static_cast<int>(task) - tasks.first_tasks[number];
    const int parts = tasks.first_tasks[number + 1] - tasks.first_tasks[number];
    BoxSums<Value> box(grid);
    gather_part(grid, window, samples, tasks.bin_starts, bin, part, parts, product.x, box);
    box.finish([&](int box_cell, Value sum) {
      const int64_t cell = cell_of_box(grid, corner_of(grid, bin), box_cell);
      if (part > 0)
        partial_boxes[(task - number - 1) * BoxShape(grid).cells() + box_cell] = sum;
      else if (cell >= 0)
        product.finish_row(cell, sum);
    });
  }
}

// A block for each partial box. That of a box's first adds them all.
template <typename Value>
__global__ void add_partial_boxes(grid_shape grid, task_list tasks, int box_count,
                                  const Value *partial_boxes, Operands<Value> operands,
                                  int vector) {
  const Product<Value> product = operands.load_scalars().of_vector(vector);
  if (is_zero(product.alpha))
    return;
  const int cells = BoxShape(grid).cells();
  for (const int64_t first : block_range(tasks.count - box_count)) {
    const int box =
        first_where(box_count, [&](int at) { return first_partial_box(tasks, at + 1) > first; });
    if (first != first_partial_box(tasks, box))
      continue;
    const int end = first_partial_box(tasks, box + 1);
    for (const int box_cell : thread_range(cells)) {
      Value sum{};
      for (int64_t partial = first; partial < end; partial++)
        sum += partial_boxes[partial * cells + box_cell];
      const int64_t cell = cell_of_box(grid, corner_of(grid, bin_of_number(grid, box)), box_cell);
      if (cell >= 0)
        product.y[cell] += product.alpha * sum;
    }
  }
}

} // namespace

// The vectors take turns, since the plan holds the partial boxes of one.
EXTERN_C device_error launch_gather_samples(void *stream, const gridding_layout *layout,
                                            const spmv_operands *operands) {
  const grid_shape &grid = layout->grid;
  const task_list &tasks = layout->tasks;
  const int box_count = grid.axes[0].bins * grid.axes[1].bins * grid.axes[2].bins;
  return with_value_type(operands->y.type, [&](auto value) -> device_error {
    using Value = TypeOf<decltype(value)>;
    const LaunchShape shape = {tasks.count, layout->lanes, box_shared_bytes<Value>(layout->lanes)};
    const Window<RealOf<Value>> window(layout->window);
    const Operands<Value> all(*operands);
    auto *partial_boxes = static_cast<Value *>(layout->partial_boxes);
    for (int vector = 0; vector < operands->y.cols; vector++) {
      TRY_LAUNCH(launch(gather_samples<Value>, shape, stream, grid, window, layout->samples, tasks,
                        partial_boxes, all, vector));
      TRY_LAUNCH(launch(add_partial_boxes<Value>, {tasks.count - box_count}, stream, grid, tasks,
                        box_count, partial_boxes, all, vector));
    }
    return DEVICE_OK;
  });
}

} // namespace rocspx
