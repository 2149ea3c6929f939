// The vertices that a search starts from.
#pragma once

#include "device/fault.hpp"
#include "graph/queue.hpp"

namespace rocspx {

// Queues each source once, and adds it to the set, which a barrier has seen cleared. The thread
// that queues a source calls begin(source). One that is out of range is left out, as a fault.
template <typename AnyQueue, typename Begin>
__device__ __forceinline__ void queue_sources(const search_sources &sources, const Adjacency &graph,
                                              Bitmap set, AnyQueue &queue, Begin begin) {
  const int64_t last = int64_t{graph.rows} - 1 + graph.base;
  for (const int64_t position : grid_range(whole_warps(sources.count))) {
    const bool exists = position < sources.count;
    const int64_t index =
        exists && sources.list.data != nullptr ? load(sources.list, position) : sources.single;
    const bool in_range = index >= graph.base && index <= last;
    if (exists && !in_range)
      keep_fault(sources.keeper, {FAULT_SOURCE_OUT_OF_RANGE, {position, index, graph.base, last}});
    const auto vertex = static_cast<int32_t>(in_range ? index - graph.base : 0);
    const bool is_new = exists && in_range && (set.add(vertex) & Bitmap::bit(vertex)) == 0;
    if (is_new)
      begin(vertex);
    queue.make_room();
    queue.add(is_new, vertex);
  }
}

} // namespace rocspx
