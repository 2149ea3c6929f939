// Set-up: from the caller's coordinates to sorted samples and tasks, or to a list of entries.
#include <cmath>

#include "convert/keys.hpp"
#include "device/atomic.hpp"
#include "device/wide.hpp"
#include "gridding/window.hpp"

namespace rocspx {
namespace {

__device__ inline double load_real(const rocspx_dense &view, int64_t row, int64_t col) {
  const int64_t position = row * view.row_stride + col * view.col_stride;
  return view.type == ROCSPX_F32 ? static_cast<const float *>(view.data)[position]
                                 : static_cast<const double *>(view.data)[position];
}

struct Location {
  int first_cell;
  double fraction;
};

// In double precision, so that a float's fraction is as good on a long axis as on a short one. The
// explicit fma leaves the compiler no choice, so every kernel finds the same first cell.
__device__ inline Location locate(const sample_source &source, const grid_axis &along, int axis,
                                  int64_t sample) {
  if (!is_present(along))
    return {0, 0};
  const bool is_in_cells = source.period == 0;
  const double period = is_in_cells ? along.size : source.period;
  double coordinate =
      load_real(source.coordinates, sample, axis - (GRID_AXES - source.coordinates.cols));
  if (fabs(coordinate) >= period)
    coordinate = fmod(coordinate, period);
  const double window_start =
      is_in_cells ? coordinate - along.width / 2.0
                  : fma(coordinate / period, static_cast<double>(along.size), -along.width / 2.0);
  const double whole = floor(window_start);
  const int cell = (static_cast<int>(whole) + 1) % along.size;
  return {cell < 0 ? cell + along.size : cell, window_start - whole};
}

__global__ void find_bad_coordinate(rocspx_dense coordinates, int64_t *first) {
  for (const int64_t sample : grid_range(coordinates.rows))
    for (int column = 0; column < coordinates.cols; column++)
      if (!is_finite(load_real(coordinates, sample, column)))
        atomic_min(first, sample * GRID_AXES + column);
}

__global__ void key_samples(sample_sort_args args) {
  for (const int64_t sample : grid_range(args.source.coordinates.rows)) {
    int64_t bin = 0;
    int within = 0;
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++) {
      const grid_axis along = args.grid.axes[axis];
      const int cell = locate(args.source, along, axis, sample).first_cell;
      bin = bin * along.bins + cell / along.edge;
      within = within * along.edge + cell % along.edge;
    }
    store(args.keys, sample, args.keys_per_bin > 1 ? bin * args.keys_per_bin + within : bin);
    store(args.numbers, sample, sample);
  }
}

__global__ void find_bin_starts(sample_sort_args args) {
  for (const int64_t bin : grid_range(args.bin_count + 1))
    store(args.tasks.bin_starts, bin, first_where(args.source.coordinates.rows, [&](int64_t at) {
            return load(args.keys, at) >= bin * args.keys_per_bin;
          }));
}

__device__ inline int64_t tasks_of_bin(const sample_sort_args &args, int bin) {
  const index_array starts = args.tasks.bin_starts;
  if (!args.gathers)
    return divide_up<int64_t>(load(starts, bin + 1) - load(starts, bin), args.task_samples);
  const int64_t candidates = count_candidates(args.grid, starts, bin_of_number(args.grid, bin));
  return larger<int64_t>(1, candidates / args.task_samples);
}

__global__ void count_bin_tasks(sample_sort_args args) {
  for (const int64_t bin : grid_range(args.bin_count + 1))
    args.tasks.first_tasks[bin] =
        bin < args.bin_count ? static_cast<int32_t>(tasks_of_bin(args, static_cast<int>(bin))) : 0;
}

// The task after the last falls in the bin after the last, and so starts at the samples' end.
__global__ void list_tasks(sample_sort_args args, task_list tasks) {
  const int32_t *first_tasks = args.tasks.first_tasks;
  for (const int64_t task : grid_range(tasks.count + 1)) {
    const int64_t bin =
        first_where(args.bin_count, [&](int64_t at) { return first_tasks[at + 1] > task; });
    if (task < tasks.count)
      tasks.bins[task] = static_cast<int32_t>(bin);
    if (tasks.starts != nullptr)
      tasks.starts[task] =
          load(args.tasks.bin_starts, bin) + (task - first_tasks[bin]) * args.task_samples;
  }
}

template <typename Real>
__global__ void place_samples(sample_sort_args args, sorted_samples samples) {
  for (const int64_t position : grid_range(args.source.coordinates.rows)) {
    const int64_t sample = load(args.numbers, position);
    store(samples.numbers, position, sample);
#pragma unroll
    for (int axis = 0; axis < GRID_AXES; axis++) {
      const grid_axis along = args.grid.axes[axis];
      const Location location = locate(args.source, along, axis, sample);
      if (is_present(along))
        static_cast<Place<Real> *>(samples.places[axis])[position] =
            Place<Real>::of(location.first_cell % along.edge, location.fraction);
    }
    if (samples.weights != nullptr)
      static_cast<Real *>(samples.weights)[position] =
          static_cast<Real>(load_real(args.source.weights, sample, 0));
  }
}

__host__ __device__ inline int window_cells(const grid_shape &grid) {
  return grid.axes[0].width * grid.axes[1].width * grid.axes[2].width;
}

// A thread for each entry. Its weights come by way of a Place, as a plan's do.
template <typename Real>
__global__ void list_window_entries(sample_source source, grid_shape grid, Window<Real> window,
                                    key_format format, int64_t *keys, Real *values) {
  for (const int64_t entry : grid_range(source.coordinates.rows * window_cells(grid))) {
    const int64_t sample = entry / window_cells(grid);
    int offsets = static_cast<int>(entry % window_cells(grid));
    auto value = static_cast<Real>(
        source.weights.data != nullptr ? load_real(source.weights, sample, 0) : 1);
    int64_t column = 0;
#pragma unroll 1
    for (int axis = 0; axis < GRID_AXES; axis++) {
      const grid_axis along = grid.axes[axis];
      const Location location = locate(source, along, axis, sample);
      const int offset = offsets % along.width;
      offsets /= along.width;
      Real weights[WIDEST_WINDOW];
      window.weigh(along, Place<Real>::of(0, location.fraction), weights);
      value *= weights[offset];
      column = column * along.size + wrap(location.first_cell + offset, along);
    }
    keys[entry] = make_key(format, sample, column);
    values[entry] = value;
  }
}

template <typename Function>
device_error with_real_type(rocspx_type type, Function function) {
  return type == ROCSPX_F32 ? function(TypeTag<float>{}) : function(TypeTag<double>{});
}

} // namespace

EXTERN_C device_error launch_find_bad_coordinate(void *stream, rocspx_dense coordinates,
                                                 int64_t *first) {
  return launch(find_bad_coordinate, threads_for(coordinates.rows, 2), stream, coordinates, first);
}

EXTERN_C device_error launch_key_samples(void *stream, const sample_sort_args *args) {
  return launch(key_samples, threads_for(args->source.coordinates.rows), stream, *args);
}

EXTERN_C device_error launch_count_tasks(void *stream, const sample_sort_args *args) {
  TRY_LAUNCH(launch(find_bin_starts, threads_for(args->bin_count + 1), stream, *args));
  return launch(count_bin_tasks, threads_for(args->bin_count + 1), stream, *args);
}

EXTERN_C device_error launch_fill_layout(void *stream, const sample_sort_args *args,
                                         rocspx_type real_type, const gridding_layout *layout) {
  TRY_LAUNCH(
      launch(list_tasks, threads_for(layout->tasks.count + 1), stream, *args, layout->tasks));
  return with_real_type(real_type, [&](auto real) {
    return launch(place_samples<TypeOf<decltype(real)>>, threads_for(args->source.coordinates.rows),
                  stream, *args, layout->samples);
  });
}

EXTERN_C device_error launch_list_window_entries(void *stream, const window_entries_args *args) {
  const int64_t entries = args->source.coordinates.rows * window_cells(args->grid);
  return with_real_type(args->real_type, [&](auto real) {
    using Real = TypeOf<decltype(real)>;
    return launch(list_window_entries<Real>, threads_for(entries), stream, args->source, args->grid,
                  Window<Real>(args->window), args->format, args->keys,
                  static_cast<Real *>(args->values));
  });
}

} // namespace rocspx
