// What the kernels of triangular solves and factorisations share.
#pragma once

#include "convert/canonical.hpp"
#include "device/waiting.hpp"
#include "device/wide.hpp"
#include "triangular/launch.h"

namespace rocspx {

// A row's entries on one side of the diagonal, counted from the diagonal outward.
struct HalfRow {
  int64_t diagonal = 0;
  int length = 0;
  int step = 0;

  __device__ int64_t entry(int64_t index) const { return diagonal + step * (index + 1); }
};

struct WorkingPattern : CanonicalPattern {
  const int64_t *diagonals;

  explicit WorkingPattern(const working_matrix &working)
      : CanonicalPattern(canonical_pattern(working.csr)), diagonals(working.diagonals) {}

  __device__ HalfRow half_row(int64_t row, bool is_upper) const {
    const int64_t diagonal = diagonals[row];
    const int64_t length = is_upper ? offsets[row + 1] - diagonal - 1 : diagonal - offsets[row];
    return {diagonal, static_cast<int>(length), is_upper ? 1 : -1};
  }
};

// What a lane does in a task: it is one member of the group that has a row.
struct TaskLane {
  int32_t place;
  bool has_row;
  int group_lanes;
  int member;

  __device__ TaskLane(const triangle_schedule &schedule, int64_t task) {
    const warp_task own = schedule.tasks[smaller(task, schedule.task_count)];
    const int32_t end = schedule.tasks[smaller(task + 1, schedule.task_count)].first;
    const int group = lane_index() >> own.group_shift;
    has_row = group < end - own.first;
    place = has_row ? own.first + group : 0;
    group_lanes = 1 << own.group_shift;
    member = lane_index() & (group_lanes - 1);
  }
};

template <typename Value>
__device__ inline Value divide_by_pivot(Value value, Value pivot) {
  if constexpr (is_complex<Value>)
    return value_cast<Value>(value_cast<Wide<Value>>(value) / value_cast<Wide<Value>>(pivot));
  else
    return value / pivot;
}

// Makes the first so many bytes of results pending, and restarts the tickets.
inline device_error clear_room(void *stream, const waiting_room &room, int64_t result_bytes) {
  constexpr int all_bits = 0xff;
  const int64_t gap = static_cast<char *>(room.results) - reinterpret_cast<char *>(room.tickets);
  return runtime_fill(stream, room.tickets, all_bits, gap + result_bytes);
}

inline LaunchShape waiting_shape(const waiting_room &room, int64_t tickets, int threads,
                                 size_t shared_bytes) {
  return {smaller(tickets, divide_up<int64_t>(room.threads, threads)), threads, shared_bytes};
}

} // namespace rocspx
