// Building a triangle's schedule (schedule.h), and giving it values.
#include "triangular/triangle.hpp"

namespace rocspx {
namespace {

__device__ inline int group_shift_of(int64_t key) {
  return static_cast<int>(key & ((1 << GROUP_BITS) - 1));
}

__device__ inline int64_t first_place_from(const schedule_args &args, int64_t key) {
  return first_where(args.schedule.row_count,
                     [&](int64_t place) { return load(args.keys, place) >= key; });
}

__global__ void list_row_keys(WorkingPattern pattern, schedule_args args) {
  for (const int64_t row : grid_range(pattern.rows)) {
    const int length = pattern.half_row(row, args.schedule.is_upper).length;
    int shift = 0;
    while (1 << shift < warp_lanes() && ENTRIES_PER_LANE << shift < length)
      shift++;
    store(args.keys, row, int64_t{args.labels[row]} << GROUP_BITS | shift);
    args.schedule.rows[row] = static_cast<int32_t>(row);
  }
}

__global__ void measure_places(WorkingPattern pattern, schedule_args args) {
  const triangle_schedule &schedule = args.schedule;
  for (const int64_t place : grid_range(pattern.rows + 1)) {
    schedule.offsets[place] = args.task_numbers[place] = 0;
    if (place == pattern.rows)
      break;
    const int32_t row = schedule.rows[place];
    const int64_t key = load(args.keys, place);
    const int task_rows = warp_lanes() >> group_shift_of(key);
    args.labels[row] = static_cast<int32_t>(place);
    args.task_numbers[place] = ((place - first_place_from(args, key)) & (task_rows - 1)) == 0;
    schedule.offsets[place] = pattern.half_row(row, schedule.is_upper).length;
  }
}

__global__ void list_tasks(schedule_args args) {
  const triangle_schedule &schedule = args.schedule;
  for (const int64_t place : grid_range(schedule.row_count + 1)) {
    const int64_t task = args.task_numbers[place];
    const auto first = static_cast<int32_t>(place);
    if (place == schedule.row_count) {
      schedule.tasks[task] = {first, -1, 0};
    } else if (args.task_numbers[place + 1] > task) {
      const int64_t key = load(args.keys, place);
      const int64_t level = (key >> GROUP_BITS) - args.gate_levels;
      const int64_t gate =
          level < 0 ? -1
                    : smaller(first_place_from(args, level << GROUP_BITS), place - args.gate_rows);
      schedule.tasks[task] = {first, static_cast<int32_t>(gate), group_shift_of(key)};
    }
  }
}

// Calls visit(position in the schedule, position in the working matrix) for each entry.
template <typename Visit>
__device__ inline void visit_scheduled(const WorkingPattern &pattern,
                                       const triangle_schedule &schedule, Visit visit) {
  for (const int64_t thread : grid_range(schedule.task_count * warp_lanes())) {
    const TaskLane lane(schedule, thread / warp_lanes());
    if (!lane.has_row)
      continue;
    const HalfRow half = pattern.half_row(schedule.rows[lane.place], schedule.is_upper);
    const int64_t begin = schedule.offsets[lane.place];
    for (int64_t index = lane.member; index < half.length; index += lane.group_lanes)
      visit(begin + index, half.entry(index));
  }
}

__global__ void list_scheduled_columns(WorkingPattern pattern, triangle_schedule schedule,
                                       const int32_t *places) {
  visit_scheduled(pattern, schedule, [&](int64_t target, int64_t source) {
    schedule.columns[target] = places[pattern.columns[source]];
  });
}

template <typename Value>
__global__ void load_schedule(WorkingPattern pattern, triangle_schedule schedule,
                              const Value *values) {
  visit_scheduled(pattern, schedule, [&](int64_t target, int64_t source) {
    static_cast<Value *>(schedule.values)[target] = values[source];
  });
  for (const int64_t place : grid_range(schedule.pivots != nullptr ? pattern.rows : 0))
    static_cast<Value *>(schedule.pivots)[place] = values[pattern.diagonals[schedule.rows[place]]];
}

// Enough for warps of 32 lanes. Wider ones take two tasks each.
LaunchShape threads_for_tasks(const triangle_schedule &schedule) {
  constexpr int fewest_lanes = 32;
  return threads_for(schedule.task_count * fewest_lanes);
}

} // namespace

EXTERN_C device_error launch_list_row_keys(void *stream, const schedule_args *args) {
  return launch(list_row_keys, threads_for(args->schedule.row_count), stream,
                WorkingPattern(*args->working), *args);
}

EXTERN_C device_error launch_measure_places(void *stream, const schedule_args *args) {
  return launch(measure_places, threads_for(args->schedule.row_count + 1), stream,
                WorkingPattern(*args->working), *args);
}

EXTERN_C device_error launch_fill_schedule(void *stream, const schedule_args *args) {
  TRY_LAUNCH(launch(list_tasks, threads_for(args->schedule.row_count + 1), stream, *args));
  return launch(list_scheduled_columns, threads_for_tasks(args->schedule), stream,
                WorkingPattern(*args->working), args->schedule, args->labels);
}

EXTERN_C device_error launch_load_schedule(void *stream, const working_matrix *working,
                                           const void *values, const triangle_schedule *schedule) {
  return with_value_type(working->csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(load_schedule<Value>, threads_for_tasks(*schedule), stream,
                  WorkingPattern(*working), *schedule, static_cast<const Value *>(values));
  });
}

} // namespace rocspx
