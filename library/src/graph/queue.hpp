// The vertices that one step of a search finds for the next, in no fixed order. Warps gather theirs
// in shared memory, so that most steps take one atomic for each block.
#pragma once

#include "graph/frontier.hpp"

namespace rocspx {

// EntriesOf gives a vertex's edges. Two queues may not hold unflushed vertices at the same time.
template <typename EntriesOf>
class Queue {
public:
  // The lists have room for twice the vertices. A barrier must pass before the first add.
  __device__ Queue(Frontier lists, int32_t vertices, uint64_t *counters, EntriesOf entries_of)
      : lists_(lists), counters_(reinterpret_cast<Counter *>(counters)), entries_of_(entries_of),
        vertices_(vertices) {
    if (Grid::is_leader())
      counters_[0] = 0;
  }

  // Every lane calls this, at most once for each item of a batch after make_room.
  __device__ __forceinline__ void add(bool has_one, int32_t vertex) {
    const LaneMask adding = ballot(has_one);
    if (has_one)
      Grid::stage()[staged_ + count_bits(adding & earlier_lanes())] = vertex;
    staged_ += count_bits(adding);
  }

  __device__ __forceinline__ void make_room() {
    if (staged_ > (staged_per_thread - items_per_lane) * warp_lanes())
      empty_stage([&](Counter size) {
        return shuffle(lane_index() == 0 ? atomicAdd(counter(step_), size) : 0, 0);
      });
  }

  // Every thread calls this once after its last add.
  __device__ __forceinline__ void flush() {
    empty_stage([&](Counter size) { return Grid::reserve(counter(step_), size); });
    if (Grid::is_leader())
      *counter(step_ + 1) = 0;
  }

  // After flush and a barrier: all that was added. It stays valid while the next list fills.
  __device__ Frontier take() {
    Frontier full = filling();
    full.size = *counter(step_);
    step_ = (step_ + 1) % (2 * QUEUE_COUNTERS);
    return full;
  }

  // Every thread calls this, to end a step.
  __device__ __forceinline__ Frontier advance() {
    flush();
    Grid::barrier();
    return take();
  }

  // How many vertices this warp holds back. After a flush there are none.
  __device__ int staged() const { return staged_; }

  // Takes them out of the queue again.
  __device__ void drop_staged() { staged_ = 0; }

private:
  __device__ Counter *counter(unsigned step) const { return counters_ + step % QUEUE_COUNTERS; }

  __device__ Frontier filling() const {
    const int32_t start = step_ % 2 == 0 ? 0 : vertices_;
    if (lists_.ends == nullptr)
      return {lists_.labels + start, nullptr, nullptr, lists_.packing, 0};
    return {lists_.labels + start, lists_.ends + start, lists_.shifts + start, lists_.packing, 0};
  }

  template <typename Reserve>
  __device__ __forceinline__ void empty_stage(Reserve reserve) {
    const auto frontier_row = [&](int64_t position) {
      const int32_t vertex = Grid::stage()[position];
      return FrontierRow{vertex, entries_of_(vertex)};
    };
    warp_barrier();
    filling().place(0, staged_, reserve(lists_.measure(0, staged_, frontier_row)), frontier_row);
    staged_ = 0;
  }

  Frontier lists_;
  Counter *counters_;
  EntriesOf entries_of_;
  int32_t vertices_;
  int staged_ = 0;
  unsigned step_ = 0;
};

struct RowsOf {
  __device__ EntryRange operator()(int32_t vertex) const { return graph.row(vertex); }
  const Adjacency &graph;
};

// Of vertices whose edges are to be followed.
__device__ inline Queue<RowsOf> frontier_queue(const graph_space &space, const Adjacency &graph) {
  return {Frontier::in(space), graph.rows, space.counters, {graph}};
}

} // namespace rocspx
