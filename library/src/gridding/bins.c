#include "gridding/bins.h"

#include "core/primitives.h"
#include "gridding/window.h"

enum {
  /* Of a bin's cells and those that its samples reach past it, staged for interpolation. */
  MOST_STAGED_BYTES = 48 * 1024,
  /* Enough samples to pay for staging a bin, or for a box's atomics, and few enough that a crowded
   * bin is shared among many multiprocessors. */
  INTERPOLATION_TASK_SAMPLES = 2048,
  SCATTER_TASK_SAMPLES = 256,
  /* For each cell of a box. A sample is a candidate for about 8 boxes, so the partial boxes take
   * about one value for each sample. */
  GATHER_TASK_SAMPLES_PER_CELL = 8,
  /* With these, the tasks can be counted in 32 bits. */
  MOST_BINS = 1 << 30,
  SAMPLE_BITS = 34
};

static int box_edge(const grid_shape *grid, int axis) {
  const bool is_flat = grid->axes[0].width == 1;
  const int flat_edges[GRID_AXES] = {1, BOX_EDGE, FLAT_BOX_LENGTH};
  return is_flat ? flat_edges[axis] : BOX_EDGE;
}

static int box_cells(const grid_shape *grid) {
  return box_edge(grid, 0) * box_edge(grid, 1) * box_edge(grid, 2);
}

static void cut_axis(grid_axis *axis, int edge) {
  axis->edge = (int)min_int64(edge, axis->size);
  axis->bins = (int)divide_up_int64(axis->size, axis->edge);
}

static int64_t staged_cells(const grid_shape *grid) {
  int64_t cells = 1;
  for (const grid_axis *axis = grid->axes; axis < grid->axes + GRID_AXES; axis++)
    cells *= axis->edge + axis->width - 1;
  return cells;
}

static void cut_grid(grid_shape *grid, const int edges[GRID_AXES]) {
  for (int axis = 0; axis < GRID_AXES; axis++)
    cut_axis(&grid->axes[axis], edges[axis]);
}

/* A bin is long along the fastest axis, so that neighbouring samples read different banks. In three
 * dimensions it has the first shape that fits, and the last fits every window and type. */
static void cut_for_interpolation(grid_shape *grid, const rocspx_gridding_desc *gridding) {
  enum { FULL = CUBIC_BIN_EDGE, HALF = FULL / 2 };
  static const int shapes[][GRID_AXES] = {{1, 1, 1 << PLACE_CELL_BITS},
                                          {1, 16, 64},
                                          {FULL, FULL, 32},
                                          {HALF, FULL, 32},
                                          {FULL, FULL, 16},
                                          {HALF, FULL, 16},
                                          {HALF, HALF, 16}};
  int shape = count_axes(gridding) - 1;
  do
    cut_grid(grid, shapes[shape++]);
  while (staged_cells(grid) * rocspx_type_size(gridding->vector_type) > MOST_STAGED_BYTES);
}

/* A scattered bin leaves room in its box for all that its samples reach. */
static void cut_for_spreading(grid_shape *grid, bool gathers) {
  for (int axis = 0; axis < GRID_AXES; axis++)
    cut_axis(&grid->axes[axis], box_edge(grid, axis) - (gathers ? 0 : grid->axes[axis].width - 1));
}

static sample_sort_args choose_bins(const rocspx_gridding_desc *gridding, gridding_method method) {
  sample_sort_args sort = {.source = source_of(gridding),
                           .grid = grid_of(gridding),
                           .keys_per_bin = 1,
                           .gathers = method == GATHER_SAMPLES};
  const grid_axis *axes = sort.grid.axes;
  if (method == INTERPOLATE) {
    cut_for_interpolation(&sort.grid, gridding);
    sort.keys_per_bin = axes[0].edge * axes[1].edge * axes[2].edge;
    sort.task_samples = INTERPOLATION_TASK_SAMPLES;
  } else {
    cut_for_spreading(&sort.grid, sort.gathers);
    sort.task_samples =
        sort.gathers ? GATHER_TASK_SAMPLES_PER_CELL * box_cells(&sort.grid) : SCATTER_TASK_SAMPLES;
  }
  sort.bin_count = (int64_t)axes[0].bins * axes[1].bins * axes[2].bins;
  return sort;
}

/* With a guess at what the vendor's sort and scan ask for. */
static int64_t sorting_bytes(int64_t samples, int64_t pair_bytes, int64_t bins) {
  enum { PRIMITIVE_BYTES_PER_KEY = 2, BYTES_PER_BIN = 13, FIXED_BYTES = 256 * 1024 };
  return FIXED_BYTES + samples * (2 * pair_bytes + PRIMITIVE_BYTES_PER_KEY) + bins * BYTES_PER_BIN;
}

/* The sort is stable, so the order of a bin's samples, and of its sums, is the same on every run.
 */
static rocspx_status sort_samples(arena *scratch, sample_sort_args *sort) {
  const int64_t samples = sort->source.coordinates.rows;
  const int64_t key_limit = sort->bin_count * sort->keys_per_bin;
  sort_buffer keys = {.type = position_type_for(key_limit)};
  sort_buffer numbers = {.type = position_type_for(samples)};
  const int64_t pair_bytes = rocspx_type_size(keys.type) + rocspx_type_size(numbers.type);
  TRY(arena_reserve(scratch, sorting_bytes(samples, pair_bytes, sort->bin_count)));
  TRY(allocate_sort_buffer(scratch, keys.type, samples, &keys));
  TRY(allocate_sort_buffer(scratch, numbers.type, samples, &numbers));
  sort->keys = sorted_array(keys);
  sort->numbers = sorted_array(numbers);
  TRY_DEVICE(launch_key_samples(scratch->context->stream, sort));
  TRY(sort_pairs(scratch, &keys, &numbers, samples, key_limit));
  sort->keys = sorted_array(keys);
  sort->numbers = sorted_array(numbers);
  return ROCSPX_OK;
}

static rocspx_status count_tasks(arena *scratch, sample_sort_args *sort) {
  task_list *tasks = &sort->tasks;
  const int64_t bounds = sort->bin_count + 1;
  tasks->bin_starts.type = sort->numbers.type;
  TRY(arena_allocate(scratch, bounds, rocspx_type_size(sort->numbers.type),
                     &tasks->bin_starts.data));
  TRY(arena_allocate(scratch, bounds, sizeof *tasks->first_tasks, &tasks->first_tasks));
  TRY_DEVICE(launch_count_tasks(scratch->context->stream, sort));
  TRY(exclusive_scan(scratch, tasks->first_tasks, ROCSPX_I32, bounds, 0));
  return context_read_index(scratch->context, tasks->first_tasks, ROCSPX_I32, sort->bin_count,
                            &tasks->count);
}

static rocspx_status allocate_layout(arena *memory, const rocspx_gridding_desc *gridding,
                                     const sample_sort_args *sort, gridding_layout *layout) {
  sorted_samples *samples = &layout->samples;
  task_list *tasks = &layout->tasks;
  samples->numbers.type = tasks->bin_starts.type = sort->numbers.type;
  tasks->count = sort->tasks.count;

  const bool gathers = sort->gathers;
  const int64_t count = gridding->coordinates.rows;
  const int64_t index_size = rocspx_type_size(sort->numbers.type);
  const int64_t real_bytes = count * rocspx_type_size(real_type_of(gridding));
  const int64_t box_bytes = box_cells(&sort->grid) * rocspx_type_size(gridding->vector_type);
  const int64_t bounds = sort->bin_count + 1;
  const arena_array arrays[] = {
      {&samples->numbers.data, count * index_size},
      {count_axes(gridding) > 2 ? &samples->places[0] : NULL, real_bytes},
      {count_axes(gridding) > 1 ? &samples->places[1] : NULL, real_bytes},
      {&samples->places[2], real_bytes},
      {gridding->weights.data != NULL ? &samples->weights : NULL, real_bytes},
      {&tasks->bins, tasks->count * (int64_t)sizeof *tasks->bins},
      {gathers ? NULL : &tasks->starts, (tasks->count + 1) * (int64_t)sizeof *tasks->starts},
      {gathers ? &tasks->bin_starts.data : NULL, bounds * index_size},
      {gathers ? &tasks->first_tasks : NULL, bounds * (int64_t)sizeof *tasks->first_tasks},
      {gathers ? &layout->partial_boxes : NULL, (tasks->count - sort->bin_count) * box_bytes}};
  return arena_allocate_zeroed(memory, arrays, sizeof arrays / sizeof *arrays);
}

static rocspx_status keep_bin_tables(void *stream, const sample_sort_args *sort, task_list *kept) {
  const int64_t bounds = sort->bin_count + 1;
  TRY_DEVICE(runtime_copy(stream, kept->bin_starts.data, sort->tasks.bin_starts.data,
                          bounds * rocspx_type_size(kept->bin_starts.type)));
  TRY_DEVICE(runtime_copy(stream, kept->first_tasks, sort->tasks.first_tasks,
                          bounds * (int64_t)sizeof *kept->first_tasks));
  return ROCSPX_OK;
}

rocspx_status build_gridding_layout(arena *memory, const rocspx_gridding_desc *gridding,
                                    gridding_method method, gridding_layout *layout) {
  rocspx_context *context = memory->context;
  sample_sort_args sort = choose_bins(gridding, method);
  REQUIRE(sort.bin_count <= MOST_BINS, ROCSPX_TOO_LARGE,
          "gridding->sizes make %" PRId64 " cells in %" PRId64 " bins, past the limit of %d bins",
          count_cells(gridding), sort.bin_count, MOST_BINS);
  REQUIRE(bits_for(gridding->coordinates.rows) <= SAMPLE_BITS, ROCSPX_TOO_LARGE,
          "gridding->coordinates.rows is %" PRId64 ", past the limit of 2^%d samples",
          gridding->coordinates.rows, SAMPLE_BITS);
  *layout = (gridding_layout){.grid = sort.grid, .lanes = context->properties.lanes};
  TRY(upload_window(memory, gridding, &layout->window));

  SCRATCH_ARENA(scratch, context);
  TRY(sort_samples(&scratch, &sort));
  TRY(count_tasks(&scratch, &sort));
  TRY(allocate_layout(memory, gridding, &sort, layout));
  TRY_DEVICE(launch_fill_layout(context->stream, &sort, real_type_of(gridding), layout));
  if (sort.gathers)
    TRY(keep_bin_tables(context->stream, &sort, &layout->tasks));
  return context_wait(context);
}
