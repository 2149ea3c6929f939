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
  __device__ Queue(Frontier lists, int32_t vertices, uint64_t *tallies, EntriesOf entries_of)
      : lists_(lists), tallies_(reinterpret_cast<Tally *>(tallies)), entries_of_(entries_of),
        vertices_(vertices) {
    if (Team::is_leader())
      tallies_[0] = 0;
  }

  // Every lane calls this, at most once for each slot of a batch after make_room.
  __device__ __forceinline__ void add(bool has_one, int32_t vertex) {
    const LaneMask adding = ballot(has_one);
    if (has_one)
      Team::stage()[staged_ + count_bits(adding & earlier_lanes())] = vertex;
    staged_ += count_bits(adding);
  }

  __device__ __forceinline__ void make_room() {
    if (staged_ > (staged_per_thread - batch_slots) * warp_lanes())
      empty_stage([&](Tally size) {
        return shuffle(lane_index() == 0 ? atomicAdd(tally(turn_), size) : 0, 0);
      });
  }

  // Every thread calls this once after its last add.
  __device__ __forceinline__ void flush() {
    empty_stage([&](Tally size) { return Team::reserve(tally(turn_), size); });
    if (Team::is_leader())
      *tally(turn_ + 1) = 0;
  }

  // After flush and a barrier: all that was added. It stays valid while the next list fills.
  __device__ Frontier take() {
    Frontier full = filling();
    full.size = *tally(turn_);
    turn_ = (turn_ + 1) % (2 * QUEUE_TALLIES);
    return full;
  }

private:
  __device__ Tally *tally(unsigned turn) const { return tallies_ + turn % QUEUE_TALLIES; }

  __device__ Frontier filling() const {
    const int32_t start = turn_ % 2 == 0 ? 0 : vertices_;
    if (lists_.ends == nullptr)
      return {lists_.labels + start, nullptr, nullptr, lists_.packing, 0};
    return {lists_.labels + start, lists_.ends + start, lists_.shifts + start, lists_.packing, 0};
  }

  template <typename Reserve>
  __device__ __forceinline__ void empty_stage(Reserve reserve) {
    const auto item_at = [&](int64_t position) {
      const int32_t vertex = Team::stage()[position];
      return Item{vertex, entries_of_(vertex)};
    };
    warp_barrier();
    filling().place(0, staged_, reserve(lists_.measure(0, staged_, item_at)), item_at);
    staged_ = 0;
  }

  Frontier lists_;
  Tally *tallies_;
  EntriesOf entries_of_;
  int32_t vertices_;
  int staged_ = 0;
  unsigned turn_ = 0;
};

struct OutEdges {
  __device__ EntryRange operator()(int32_t vertex) const { return graph.row(vertex); }
  const Adjacency &graph;
};

// Of vertices whose edges are to be followed.
__device__ inline Queue<OutEdges> frontier_queue(const graph_space &space, const Adjacency &graph) {
  return {Frontier::in(space), graph.rows, space.tallies, {graph}};
}

} // namespace rocspx
