// Levels and colours. A thread takes a row, and blocks take the rows in the order of substitution.
// So a row may depend on one of its own warp, and each lane publishes as soon as it can.
#include "triangular/triangle.hpp"

namespace rocspx {
namespace {

struct LevelRule {
  int32_t label = 0;

  __device__ void take(int32_t level) { label = larger(label, level + 1); }
  __device__ static bool settle() { return true; }
};

// Looks for a free colour among 64 at a time, and takes the row's entries again if there is none.
struct ColourRule {
  static constexpr int window = 64;

  int32_t label = 0;
  uint64_t used = 0;

  __device__ void take(int32_t colour) {
    if (colour >= label && colour - label < window)
      used |= uint64_t{1} << (colour - label);
  }

  __device__ bool settle() {
    const bool has_free = ~used != 0;
    label += has_free ? lowest_bit(~used) : window;
    used = 0;
    return has_free;
  }
};

// Takes the labels of a row's outermost remaining entries, as far as they are there, and returns
// how many it took. A lane that is held up polls only one, to leave the memory to the others.
template <typename Rule>
__device__ inline int take_labels(const WorkingPattern &pattern, const HalfRow &half, int remaining,
                                  bool is_held_up, const int32_t *labels, Rule &rule) {
  constexpr int batch = 8;
  const int count = smaller(remaining, is_held_up ? 1 : batch);
  int32_t found[batch];
#pragma unroll
  for (int item = 0; item < batch; item++)
    found[item] = item < count ? pattern.columns[half.entry(remaining - 1 - item)] : 0;
#pragma unroll
  for (int item = 0; item < batch; item++)
    found[item] = item < count ? poll(labels + found[item]) : pending_result<int32_t>();
  int taken = 0;
#pragma unroll
  for (int item = 0; item < batch; item++)
    if (taken == item && !is_pending(found[item])) {
      rule.take(found[item]);
      taken++;
    }
  return taken;
}

template <typename Rule>
__global__ void label_rows(WorkingPattern pattern, bool is_upper, waiting_room room) {
  auto *labels = static_cast<int32_t *>(room.results);
  for (;;) {
    const int64_t first = draw_ticket(room.tickets, shared_memory<int64_t>()) * block_threads();
    if (first >= pattern.rows)
      return;
    const int64_t turn = first + thread_index();
    const int64_t row = is_upper ? pattern.rows - 1 - turn : turn;
    bool is_done = turn >= pattern.rows;
    const HalfRow half = is_done ? HalfRow{} : pattern.half_row(row, is_upper);
    Rule rule;
    bool is_held_up = false;
    for (int remaining = half.length; any_lane(!is_done);) {
      const int taken = take_labels(pattern, half, remaining, is_held_up, labels, rule);
      remaining -= taken;
      is_held_up = taken == 0;
      if (!is_done && remaining == 0) {
        is_done = rule.settle();
        if (is_done)
          publish(labels + row, rule.label);
        else
          remaining = half.length;
      }
      if (!any_lane(!is_held_up))
        platform::yield();
    }
  }
}

template <typename Rule>
device_error launch_label_rows(void *stream, const label_args &args) {
  const int64_t rows = args.working->csr.rows;
  TRY_LAUNCH(clear_room(stream, args.room, rows * int64_t{sizeof(int32_t)}));
  const LaunchShape shape =
      waiting_shape(args.room, threads_for(rows).blocks, default_block_threads, sizeof(int64_t));
  return launch(label_rows<Rule>, shape, stream, WorkingPattern(*args.working), args.is_upper,
                args.room);
}

} // namespace

EXTERN_C device_error launch_find_levels(void *stream, const label_args *args) {
  return launch_label_rows<LevelRule>(stream, *args);
}

EXTERN_C device_error launch_find_colours(void *stream, const label_args *args) {
  return launch_label_rows<ColourRule>(stream, *args);
}

} // namespace rocspx
