// What vxm, vxm_collect and vxm_count share: from u to a frontier, and from a count to the caller.
#pragma once

#include "device/fault.hpp"
#include "graph/frontier.hpp"
#include "graph/mask.hpp"
#include "graph/semiring.hpp"

namespace rocspx {

struct Input {
  Frontier frontier; // labelled by position in u
  int64_t count;
  Counter first_bad; // twice the position, plus 1 for a repeat
  bool has_bad_count;

  static constexpr Counter none = ~Counter{0};
  __device__ bool is_sound() const { return first_bad == none && !has_bad_count; }
};

struct VxmOperands {
  explicit VxmOperands(const vxm_args &args)
      : forward(args.graph.forward), space(args.graph.space), mask(args.options), u(args.u),
        w(args.w), u_indices{u.indices, u.index_type}, w_indices{w.indices, w.index_type},
        outcome(args.outcome), keeper(args.keeper) {}

  __device__ Bitmap members() const { return {space.members}; }

  // The row that u names at that position, or no_vertex if it is out of range.
  __device__ int32_t row_at(int64_t position) const {
    const int64_t index = load(u_indices, position);
    const bool in_range = index >= forward.base && index - forward.base < forward.rows;
    return in_range ? static_cast<int32_t>(index - forward.base) : no_vertex;
  }

  // Checks u, lists its rows in order and marks them as members. Ends with a barrier.
  __device__ __forceinline__ Input open(Grid &grid) const {
    const int64_t given = u.device_count != nullptr ? *u.device_count : u.count;
    const bool has_bad_count = given < 0 || given > most_entries();
    Input input = {Frontier::in(space), has_bad_count ? 0 : given, Input::none, has_bad_count};
    const auto frontier_row = [&](int64_t position) {
      const int32_t row = row_at(position);
      return row == no_vertex ? FrontierRow{}
                              : FrontierRow{static_cast<int32_t>(position), forward.row(row)};
    };
    const Slice slice = Grid::slice(input.count, warp_lanes());
    const Prefix prefix = grid.sum(input.frontier.measure(slice.begin, slice.end, frontier_row));
    input.frontier.place(slice.begin, slice.end, prefix.before, frontier_row);
    input.frontier.size = prefix.total;
    input.first_bad = grid.minimum(mark_members(slice));
    return input;
  }

  // Once nothing reads the members any more.
  __device__ void clear_members(const Input &input) const {
    for (const int64_t position : grid_range(input.count))
      if (const int32_t row = row_at(position); row != no_vertex)
        members().word(row) = 0;
  }

  __device__ void finish(const Input &input, int64_t count, int64_t capacity) const {
    if (!Grid::is_leader())
      return;
    const device_fault fault = find_fault(input, count, capacity);
    if (w.device_count == nullptr) {
      *outcome = {count, fault};
      return;
    }
    *w.device_count = fault.kind == NO_FAULT ? count : 0;
    keep_fault(keeper, fault);
  }

  Adjacency forward;
  graph_space space;
  Mask mask;
  rocspx_sparse u;
  rocspx_sparse w;
  index_array u_indices;
  index_array w_indices;
  vxm_outcome *outcome;
  fault_keeper keeper;

private:
  __device__ int64_t most_entries() const { return smaller<int64_t>(u.capacity, forward.rows); }

  // Returns the warp's first bad position.
  __device__ Counter mark_members(const Slice &slice) const {
    if (slice.begin == slice.end)
      return Input::none;
    Counter first_bad = Input::none;
    for (int64_t position = slice.begin + lane_index(); position < slice.end;
         position += warp_lanes()) {
      const int32_t row = row_at(position);
      if (row == no_vertex || (members().add(row) & Bitmap::bit(row)) != 0)
        first_bad = smaller<Counter>(first_bad, 2 * position + (row == no_vertex ? 0 : 1));
    }
    return ~warp_max(~first_bad);
  }

  __device__ device_fault find_fault(const Input &input, int64_t count, int64_t capacity) const {
    if (input.has_bad_count)
      return {FAULT_COUNT_OUT_OF_RANGE, {*u.device_count, most_entries()}};
    if (input.is_sound())
      return {count > capacity ? FAULT_NO_ROOM : NO_FAULT, {count, capacity}};
    const auto position = static_cast<int64_t>(input.first_bad / 2);
    const int64_t index = load(u_indices, position);
    if (input.first_bad % 2 == 1)
      return {FAULT_REPEATED_INDEX, {index}};
    return {FAULT_INDEX_OUT_OF_RANGE,
            {position, index, forward.base, int64_t{forward.rows} - 1 + forward.base}};
  }
};

template <typename Value>
struct VxmProduct : VxmOperands {
  explicit VxmProduct(const vxm_args &args)
      : VxmOperands(args), semiring(args.options.add, args.options.multiply), u_values(u.values),
        weights(args.reads_weights ? args.graph.forward.values : nullptr) {}

  __device__ __forceinline__ Batch<Value> terms(const Batch<Edge> &edges) const {
    const auto firsts = map_items([&](int item) { return u_values[edges[item].label]; });
    const auto seconds = map_items([&](int item) { return weights[edges[item].entry]; });
    return map_items([&](int item) { return semiring.multiply(firsts[item], seconds[item]); });
  }

  __device__ void write(int64_t position, int32_t column, Value value) const {
    store(w_indices, position, column + forward.base);
    if (w.values != nullptr)
      static_cast<Value *>(w.values)[position] = value;
  }

  Semiring<Value> semiring;
  ValuesOrOnes<Value> u_values;
  ValuesOrOnes<Value> weights;
};

} // namespace rocspx
