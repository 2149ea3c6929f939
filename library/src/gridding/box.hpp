// The sums of a box of cells, in the registers of a block that is one warp.
//
// Each lane first stages one sample: its value, and its weights along the box's three edges, with
// zeros where its window does not reach. The lanes then take the staged samples one by one, and
// each adds the outer product of those weights to its own 8 x 2 cells. Many of the terms are zero,
// but a multiply-add in a register is several times cheaper than an update of shared memory, and
// samples in one cell cannot conflict.
//
// A box takes a group of 32 lanes, or 8 if it is flat. The groups of a warp take different samples.
#pragma once

#include "device/lanes.hpp"
#include "device/memory.hpp"
#include "gridding/window.hpp"

namespace rocspx {

constexpr int lane_columns = 2;
constexpr int lane_cells = BOX_EDGE * lane_columns;

struct BoxShape {
  int planes;
  int log2_length;

  __host__ __device__ explicit BoxShape(const grid_shape &grid)
      : planes(is_present(grid.axes[0]) ? BOX_EDGE : 1), log2_length(planes > 1 ? 3 : 4) {
    static_assert(BOX_EDGE == 1 << 3 && FLAT_BOX_LENGTH == 1 << 4);
  }

  __device__ int length() const { return 1 << log2_length; }
  __device__ int cells() const { return planes * BOX_EDGE * length(); }

  __device__ Triple offset_of(int cell) const {
    const unsigned line = static_cast<unsigned>(cell) >> log2_length;
    return {{static_cast<int>(line / BOX_EDGE), static_cast<int>(line % BOX_EDGE),
             cell & (length() - 1)}};
  }

  // Where an axis's weights start among a staged sample's.
  __device__ int first_weight(int axis) const {
    return axis == 1 ? 0 : BOX_EDGE + (axis == 2 ? 0 : length());
  }
};

// Its size is an odd multiple of 16 bytes for floats, which spreads the lanes over the banks.
template <typename Value>
struct alignas(widest_load_bytes) StagedSample {
  RealOf<Value> weights[BOX_EDGE + FLAT_BOX_LENGTH + 2];
  Value value;
};

// The staged samples and the finished sums take turns in shared memory.
template <typename Value>
__host__ __device__ size_t box_shared_bytes(int lanes) {
  return lanes * larger(sizeof(StagedSample<Value>), lane_cells * sizeof(Value));
}

template <typename Value>
class BoxSums {
public:
  using Real = RealOf<Value>;

  __device__ explicit BoxSums(const grid_shape &grid) : shape_(grid) {
    const int log2_line_lanes = shape_.log2_length - 1;
    const int log2_group_lanes = log2_line_lanes + (shape_.planes > 1 ? 3 : 0);
    column_ = (lane_index() * lane_columns) & (shape_.length() - 1);
    plane_ = (lane_index() >> log2_line_lanes) & (shape_.planes - 1);
    group_ = lane_index() >> log2_group_lanes;
    groups_ = warp_lanes() >> log2_group_lanes;
  }

  // Stages a sample in this slot. put(axis, cell of its window, weight, the box's weights along
  // that axis) says where each of its weights goes.
  template <typename Put>
  __device__ __forceinline__ void
  stage(int slot, const grid_shape &grid, const Window<Real> &window,
        const SortedSample<Real> &sample, Value value, Put put) const {
    StagedSample<Value> &staged = shared_memory<StagedSample<Value>>()[slot];
    staged = {};
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++) {
      Real weights[WIDEST_WINDOW];
      window.weigh(grid.axes[axis], sample.places[axis], weights);
#pragma unroll
      for (int cell = 0; cell < WIDEST_WINDOW; cell++)
        if (cell < grid.axes[axis].width)
          put(axis, cell, weights[cell], staged.weights + shape_.first_weight(axis));
    }
    staged.value = sample.weight * value;
  }

  // All lanes call it, once the first count slots are staged.
  __device__ __forceinline__ void add_staged(int count) {
    __syncthreads();
    const auto *staged = shared_memory<StagedSample<Value>>();
#pragma unroll 1
    for (const auto *sample = staged + group_; sample < staged + count; sample += groups_) {
      const auto columns = load_pair(sample->weights + shape_.first_weight(2) + column_);
      const Value of_plane = sample->weights[shape_.first_weight(0) + plane_] * sample->value;
#pragma unroll
      for (int column = 0; column < lane_columns; column++) {
        const Value term = columns.elements[column] * of_plane;
#pragma unroll
        for (int row = 0; row < BOX_EDGE; row++)
          sums_[row][column] += sample->weights[row] * term;
      }
    }
    __syncthreads();
  }

  // Adds the groups' sums, and calls use(cell, sum) for each cell of the box, with neighbouring
  // lanes on neighbouring cells. All lanes call it.
  template <typename Use>
  __device__ __forceinline__ void finish(Use use) const {
    auto *boxes = shared_memory<Value>();
    Value *mine = boxes + group_ * shape_.cells() + plane_ * BOX_EDGE * shape_.length() + column_;
#pragma unroll
    for (int row = 0; row < BOX_EDGE; row++)
#pragma unroll
      for (int column = 0; column < lane_columns; column++)
        mine[row * shape_.length() + column] = sums_[row][column];
    __syncthreads();
#pragma unroll 1
    for (int cell = lane_index(); cell < shape_.cells(); cell += warp_lanes()) {
      Value sum = boxes[cell];
#pragma unroll 1
      for (int group = 1; group < groups_; group++)
        sum += boxes[group * shape_.cells() + cell];
      use(cell, sum);
    }
    __syncthreads();
  }

private:
  __device__ static Packet<Real, lane_columns> load_pair(const Real *first) {
    Packet<Real, lane_columns> pair;
    __builtin_memcpy(&pair, __builtin_assume_aligned(first, sizeof pair), sizeof pair);
    return pair;
  }

  BoxShape shape_;
  int column_; // the first of this lane's
  int plane_;
  int group_;
  int groups_;
  Value sums_[BOX_EDGE][lane_columns] = {};
};

constexpr int widest_warp = 64;

// Of the widest warp. It leaves the registers for a box's sums and one axis's weights.
template <typename Value>
constexpr int resident_boxes = sizeof(RealOf<Value>) == sizeof(float) ? 12 : 6;

} // namespace rocspx
