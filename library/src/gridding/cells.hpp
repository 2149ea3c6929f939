// Cells, bins and the places of samples among them.
#pragma once

#include <type_traits>

#include "device/dispatch.hpp"
#include "gridding/launch.h"

namespace rocspx {

// A number for each axis. Only unrolled loops may index it, or it would leave the registers.
struct Triple {
  int along[GRID_AXES];

  __device__ int &operator[](int axis) { return along[axis]; }
  __device__ int operator[](int axis) const { return along[axis]; }
};

__host__ __device__ inline bool is_present(const grid_axis &axis) {
  return axis.width > 1;
}

// For a cell that is not negative. Only a grid that is narrower than a box goes round the loop.
__device__ inline int wrap(int cell, const grid_axis &axis) {
  cell -= cell >= axis.size ? axis.size : 0;
#pragma unroll 1
  while (cell >= axis.size)
    cell -= axis.size;
  return cell;
}

__device__ inline int64_t cell_number(const grid_shape &grid, Triple cell) {
  return (int64_t{cell[0]} * grid.axes[1].size + cell[1]) * grid.axes[2].size + cell[2];
}

// A line is the cells along the fastest axis. For so many planes and rows from a corner, around the
// period, the block notes the number of each line's cell 0. A cell's number then costs one load.
__device__ inline void number_lines(const grid_shape &grid, Triple corner, int planes, int rows,
                                    int64_t *line_starts) {
#pragma unroll 1
  for (const int line : thread_range(planes * rows)) {
    const int plane = divide_small(line, rows);
    line_starts[line] =
        cell_number(grid, {{wrap(corner[0] + plane, grid.axes[0]),
                            wrap(corner[1] + line - plane * rows, grid.axes[1]), 0}});
  }
}

__device__ inline int bin_number(const grid_shape &grid, Triple bin) {
  return (bin[0] * grid.axes[1].bins + bin[1]) * grid.axes[2].bins + bin[2];
}

__device__ inline Triple bin_of_number(const grid_shape &grid, int number) {
  const int line = number / grid.axes[2].bins;
  return {{line / grid.axes[1].bins, line % grid.axes[1].bins, number % grid.axes[2].bins}};
}

__device__ inline Triple corner_of(const grid_shape &grid, Triple bin) {
  return {{bin[0] * grid.axes[0].edge, bin[1] * grid.axes[1].edge, bin[2] * grid.axes[2].edge}};
}

// The bins along an axis whose samples can reach this one, counted back from itself. No window is
// wider than a box, so that is two, or three where the bin before is a short last one.
__device__ inline int reaching_bins(const grid_axis &axis, int bin) {
  const int last_edge = axis.size - (axis.bins - 1) * axis.edge;
  return smaller(axis.bins, bin == 0 && last_edge < axis.width - 1 ? 3 : 2);
}

// Calls function(bin) once for each bin whose samples can reach this box.
template <typename Function>
__device__ __forceinline__ void for_each_reaching_bin(const grid_shape &grid, Triple box,
                                                      Function function) {
  const int planes = reaching_bins(grid.axes[0], box[0]);
  const int rows = reaching_bins(grid.axes[1], box[1]);
  const int columns = reaching_bins(grid.axes[2], box[2]);
#pragma unroll 1
  for (int step = 0; step < planes * rows * columns; step++) {
    const int line = divide_small(step, columns);
    const int plane = divide_small(line, rows);
    Triple bin = {
        {box[0] - plane, box[1] - (line - plane * rows), box[2] - (step - line * columns)}};
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++)
      bin[axis] += bin[axis] < 0 ? grid.axes[axis].bins : 0;
    function(bin);
  }
}

// The samples of all those bins.
__device__ inline int64_t count_candidates(const grid_shape &grid, index_array bin_starts,
                                           Triple box) {
  int64_t count = 0;
  for_each_reaching_bin(grid, box, [&](Triple bin) {
    const int number = bin_number(grid, bin);
    count += load(bin_starts, number + 1) - load(bin_starts, number);
  });
  return count;
}

// A first cell within its bin, and a fraction from 0 to below 1, in one fixed-point number.
template <typename Real>
struct Place {
  using Word = std::conditional_t<sizeof(Real) == sizeof(uint32_t), uint32_t, uint64_t>;
  static constexpr int fraction_bits = 8 * sizeof(Word) - PLACE_CELL_BITS;
  static constexpr Word one = Word{1} << fraction_bits;

  Word word;

  __device__ static Place of(int cell, double fraction) {
    const auto units = static_cast<Word>(fraction * static_cast<double>(one));
    return {static_cast<Word>(cell) * one + (units < one ? units : one - 1)};
  }

  __device__ int cell() const { return static_cast<int>(word >> fraction_bits); }
  __device__ Real fraction() const {
    return static_cast<Real>(word & (one - 1)) * (1 / static_cast<Real>(one));
  }
};

template <typename Real>
struct SortedSample {
  int64_t number;
  Place<Real> places[GRID_AXES];
  Real weight;
};

template <typename Real>
__device__ __forceinline__ SortedSample<Real> load_sample(const sorted_samples &samples,
                                                          int64_t position) {
  SortedSample<Real> sample = {load(samples.numbers, position), {}, 1};
#pragma unroll
  for (int axis = 0; axis < GRID_AXES; axis++)
    if (samples.places[axis] != nullptr)
      sample.places[axis] = static_cast<const Place<Real> *>(samples.places[axis])[position];
  if (samples.weights != nullptr)
    sample.weight = static_cast<const Real *>(samples.weights)[position];
  return sample;
}

// A block's job is one task for one vector. Interleaved vectors share their cache lines, so they
// take each task together. Others take turns, so that the cache holds one grid's halos at a time.
struct Job {
  int task;
  int vector;
};

struct JobList {
  unsigned tasks;
  unsigned vectors;
  bool is_interleaved;

  JobList(int64_t task_count, const rocspx_dense &grids)
      : tasks(static_cast<unsigned>(task_count)), vectors(static_cast<unsigned>(grids.cols)),
        is_interleaved(grids.col_stride < grids.row_stride) {}

  __host__ __device__ int64_t count() const { return int64_t{tasks} * vectors; }

  __device__ Job operator[](int64_t job) const {
    const unsigned inner_count = is_interleaved ? vectors : tasks;
    const int outer = static_cast<int>(job / inner_count);
    const int inner = static_cast<int>(job - int64_t{outer} * inner_count);
    return is_interleaved ? Job{outer, inner} : Job{inner, outer};
  }
};

} // namespace rocspx
