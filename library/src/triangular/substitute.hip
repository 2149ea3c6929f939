// Forward or back substitution by a schedule (schedule.h), in one launch. A ticket is a task for
// each warp of a block, and one vector.
//
// The time of a solve is that of its longest chain of dependencies, so all that can be done before
// a row's turn is: its entries, its right-hand side and its pivot wait in registers. Rows of one
// block pass their results through shared memory. A block whose turn is far off polls only its
// gate, the result of a row some levels earlier, and leaves the memory to those whose turn it is.
#include "spmv/product.hpp"
#include "triangular/triangle.hpp"

namespace rocspx {
namespace {

constexpr int substitution_threads = 512;

template <typename Value>
struct SubstitutionMemory {
  Value results[substitution_threads];
  int64_t ticket;
};

// The results of one vector, by place.
template <typename Value>
struct Solution {
  Value *global;
  Value *shared; // of the block's own places
  int32_t first_own;

  __device__ const Value *of(int32_t place) const {
    return place >= first_own ? shared + (place - first_own) : global + place;
  }

  __device__ void give(int32_t place, Value value) const {
    publish(shared + (place - first_own), value);
    publish(global + place, value);
  }
};

// A lane's entries of one batch.
template <typename Value>
struct TermBatch {
  Value values[ENTRIES_PER_LANE];
  const Value *unknowns[ENTRIES_PER_LANE];

  __device__ __forceinline__ void load(const triangle_schedule &schedule,
                                       const Solution<Value> &solution, const TaskLane &lane,
                                       int64_t begin, int64_t end) {
    int32_t places[ENTRIES_PER_LANE];
#pragma unroll
    for (int item = 0; item < ENTRIES_PER_LANE; item++) {
      const int64_t entry = begin + lane.member + item * lane.group_lanes;
      values[item] = entry < end ? static_cast<const Value *>(schedule.values)[entry] : Value{};
      places[item] = entry < end ? schedule.columns[entry] : -1;
    }
    keep_loads_above();
#pragma unroll
    for (int item = 0; item < ENTRIES_PER_LANE; item++)
      unknowns[item] = places[item] >= 0 ? solution.of(places[item]) : nullptr;
  }

  __device__ __forceinline__ Value await_sum() const {
    Value known[ENTRIES_PER_LANE];
    await(unknowns, known);
    Value sum = values[0] * known[0];
#pragma unroll
    for (int item = 1; item < ENTRIES_PER_LANE; item++)
      sum += values[item] * known[item];
    return sum;
  }
};

// It is also the barrier after which the block's shared results are all pending.
template <typename Value>
__device__ inline void pass_gate(const Value *results, int32_t gate) {
  if (thread_index() < warp_lanes() && gate >= 0) {
    Value result[1];
    await({results + gate}, result);
  }
  __syncthreads();
}

template <typename Value>
__device__ __forceinline__ void substitute_tasks(const triangle_schedule &schedule,
                                                 const int32_t *order, int64_t first_task,
                                                 const Product<Value> &product, Value *results) {
  const warp_task leader = schedule.tasks[first_task];
  const TaskLane lane(schedule, first_task + thread_index() / warp_lanes());
  const Solution<Value> solution = {results, shared_memory<SubstitutionMemory<Value>>()->results,
                                    leader.first};
  solution.shared[thread_index()] = pending_result<Value>();

  // A row of several batches has its warp to itself. It starts with those furthest from the
  // diagonal, whose unknowns are usually the first to be found.
  const int64_t begin = schedule.offsets[lane.place];
  const int64_t end = lane.has_row ? schedule.offsets[lane.place + 1] : begin;
  const int batch_entries = ENTRIES_PER_LANE * warp_lanes();
  int64_t batch_begin = begin + larger<int64_t>(end - begin - 1, 0) / batch_entries * batch_entries;
  const int32_t working_row = schedule.rows[lane.place];
  TermBatch<Value> batch;
  batch.load(schedule, solution, lane, batch_begin, end);

  const bool finishes_row = lane.has_row && lane.member == 0;
  const int32_t row = order != nullptr ? order[working_row] : working_row;
  const auto *pivots = static_cast<const Value *>(schedule.pivots);
  const Value pivot = pivots != nullptr ? pivots[lane.place] : Value{};
  Value rest = finishes_row ? product.x[row] : Value{};

  pass_gate(results, leader.gate);
  for (;;) {
    rest = rest - batch.await_sum();
    if (batch_begin == begin)
      break;
    batch_begin -= batch_entries;
    batch.load(schedule, solution, lane, batch_begin, end);
  }
  rest = group_sum(rest, lane.group_lanes);
  if (finishes_row) {
    const Value unknown = pivots != nullptr ? divide_by_pivot(rest, pivot) : rest;
    solution.give(lane.place, unknown);
    product.finish_row(row, unknown);
  }
}

template <typename Value>
__global__ void LAUNCH_BOUNDS(substitution_threads, sizeof(Value) > sizeof(double) ? 1 : 2)
    substitute(triangle_schedule schedule, const int32_t *order, Operands<Value> operands,
               waiting_room room) {
  const Product<Value> product = operands.load_scalars();
  if (is_zero(product.alpha))
    return product.scale_rows(grid_range(product.rows));
  for (;;) {
    const int64_t ticket =
        draw_ticket(room.tickets, &shared_memory<SubstitutionMemory<Value>>()->ticket);
    const int64_t first_task = ticket / product.vectors * (block_threads() / warp_lanes());
    if (first_task >= schedule.task_count)
      return;
    const auto vector = static_cast<int>(ticket % product.vectors);
    substitute_tasks(schedule, order, first_task, product.of_vector(vector),
                     static_cast<Value *>(room.results) + vector * schedule.row_count);
  }
}

} // namespace

EXTERN_C device_error launch_substitute(void *stream, const substitute_args *args) {
  const rocspx_dense &y = args->operands.y;
  const int64_t tickets =
      y.cols * divide_up<int64_t>(args->schedule->task_count, substitution_threads / args->lanes);
  return with_value_type(y.type, [&](auto value) -> device_error {
    using Value = TypeOf<decltype(value)>;
    TRY_LAUNCH(clear_room(stream, args->room, y.rows * y.cols * int64_t{sizeof(Value)}));
    const LaunchShape shape =
        waiting_shape(args->room, tickets, substitution_threads, sizeof(SubstitutionMemory<Value>));
    return launch(substitute<Value>, shape, stream, *args->schedule, args->order,
                  Operands<Value>(args->operands), args->room);
  });
}

} // namespace rocspx
