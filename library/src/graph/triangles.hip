// For each edge (u, v) of the oriented graph, the vertices w that are in both rows. If u's row is
// short, a thread takes the edge and searches v's row. If it is long, a block puts it in a hash
// table in shared memory, and its warps stream the rows of all its v past that.
#include "device/atomic.hpp"
#include "device/csr.hpp"
#include "graph/launch.h"
#include "graph/warp.hpp"

namespace rocspx {
namespace {

constexpr int longest_short_row = 32;

struct Oriented : CsrPattern<int64_t, int32_t> {
  __device__ void tally(int32_t vertex, int64_t triangles) const {
    if (triangles != 0)
      atomic_add(&tallies[vertex], triangles);
  }

  int64_t *tallies;
  int32_t *long_rows; // their count, and then the rows
};

// Rows are sorted, so w comes after v in u's row, and each search starts where the last one ended.
__global__ void intersect_short_rows(Oriented graph) {
  for (const int64_t entry : grid_range(graph.nnz)) {
    const int32_t u = graph.row_of(entry);
    const int64_t end = graph.row_end(u);
    if (end - graph.row_begin(u) > longest_short_row) {
      if (entry + 1 == end)
        graph.long_rows[1 + atomicAdd(graph.long_rows, 1)] = u;
      continue;
    }
    const int32_t v = graph.columns[entry];
    const int32_t *rest = graph.columns + graph.row_begin(v);
    auto left = static_cast<int>(graph.row_end(v) - graph.row_begin(v));
    int found = 0;
    for (int64_t later = entry + 1; later < end && left > 0; later++) {
      const int32_t w = graph.columns[later];
      const int passed = first_where(left, [&](int place) { return rest[place] >= w; });
      rest += passed;
      left -= passed;
      if (left > 0 && *rest == w) {
        graph.tally(w, 1);
        found++;
      }
    }
    graph.tally(u, found);
    graph.tally(v, found);
  }
}

// A part of u's row, by linear probing. A warp waits for its longest probe, so it is mostly empty.
struct CornerTable {
  static constexpr int slot_bits = 12;
  static constexpr int slots = 1 << slot_bits;
  static constexpr int capacity = slots / 4;
  static constexpr int32_t empty = -1;

  // Fibonacci hashing, which spreads runs of neighbouring ranks evenly.
  __device__ static int home_of(int32_t vertex) {
    return static_cast<int>(static_cast<uint32_t>(vertex) * 0x9e3779b9U >> (32 - slot_bits));
  }

  // Returns its slot.
  __device__ int insert(int32_t vertex) {
    int slot = home_of(vertex);
    while (atomicCAS(&vertices[slot], empty, vertex) != empty)
      slot = (slot + 1) % slots;
    triangles[slot] = 0;
    return slot;
  }

  // Counts a triangle at the vertex, if it is here. Held is what its home slot holds.
  __device__ __forceinline__ int count(int32_t vertex, int32_t held) {
    int slot = home_of(vertex);
    while (held != vertex && held != empty) {
      slot = (slot + 1) & (slots - 1);
      held = vertices[slot];
    }
    if (held == empty)
      return 0;
    atomicAdd(&triangles[slot], 1);
    return 1;
  }

  int32_t vertices[slots];
  int32_t triangles[slots];
};

// Gives every lane the count of the row's vertices that are in the table.
__device__ __forceinline__ int stream_row(CornerTable &table, const int32_t *row, int length) {
  int found = 0;
  for (int first = lane_index(); first < length; first += items_per_lane * warp_lanes()) {
    const auto exists = [&](int item) { return first + item * warp_lanes() < length; };
    const auto corners =
        map_items([&](int item) { return exists(item) ? row[first + item * warp_lanes()] : 0; });
    const auto held = map_items([&](int item) {
      return exists(item) ? table.vertices[CornerTable::home_of(corners[item])]
                          : CornerTable::empty;
    });
    for_each_item([&](int item) { found += table.count(corners[item], held[item]); });
  }
  return warp_sum(found);
}

// The warps take turns among the v. Each lane fetches the bounds of one, and keeps its count.
__device__ __forceinline__ void stream_rows(const Oriented &graph, CornerTable &table, int32_t u,
                                            const int32_t *neighbours, int count) {
  const int warps = block_threads() / warp_lanes();
  int64_t at_u = 0;
  for (int first = thread_index() / warp_lanes(); first < count; first += block_threads()) {
    const int own = first + lane_index() * warps;
    const int32_t v = neighbours[smaller(own, count - 1)];
    const int64_t begin = graph.row_begin(v);
    const int length = own < count ? static_cast<int>(graph.row_end(v) - begin) : 0;
    int at_v = 0;
    for (LaneMask owners = ballot(length > 0); owners != 0; owners &= owners - 1) {
      const int owner = lowest_bit(owners);
      const int found =
          stream_row(table, graph.columns + shuffle(begin, owner), shuffle(length, owner));
      at_v = lane_index() == owner ? found : at_v;
      at_u += found;
    }
    graph.tally(v, at_v);
  }
  if (lane_index() == 0)
    graph.tally(u, at_u);
}

__global__ void __launch_bounds__(default_block_threads) intersect_long_rows(Oriented graph) {
  constexpr int corners_per_thread = CornerTable::capacity / default_block_threads;
  static_assert(corners_per_thread == items_per_lane);
  CornerTable &table = *shared_memory<CornerTable>();
  if (blockIdx.x >= static_cast<unsigned>(*graph.long_rows))
    return;
  for (const int slot : thread_range(CornerTable::slots))
    table.vertices[slot] = CornerTable::empty;
  for (const int64_t task : block_range(*graph.long_rows)) {
    const int32_t u = graph.long_rows[1 + task];
    const int32_t *row = graph.columns + graph.row_begin(u);
    const auto length = static_cast<int>(graph.row_end(u) - graph.row_begin(u));
    for (int first = 0; first < length; first += CornerTable::capacity) {
      const int end = smaller(first + CornerTable::capacity, length);
      __syncthreads();
      const auto slots = map_items([&](int item) {
        const int place = first + item * default_block_threads + thread_index();
        return place < end ? table.insert(row[place]) : -1;
      });
      __syncthreads();
      stream_rows(graph, table, u, row, end - 1);
      __syncthreads();
      for_each_item([&](int item) {
        if (slots[item] < 0)
          return;
        graph.tally(table.vertices[slots[item]], table.triangles[slots[item]]);
        table.vertices[slots[item]] = CornerTable::empty;
      });
    }
  }
}

__global__ void unrank_tallies(int64_t vertices, const int32_t *ranks, const int64_t *tallies,
                               int64_t *counts) {
  for (const int64_t vertex : grid_range(vertices))
    counts[vertex] = tallies[ranks[vertex]];
}

} // namespace

EXTERN_C device_error launch_count_triangles(void *stream, const triangles_args *args) {
  // Many more than are resident, so that the hardware evens out rows of unequal cost.
  constexpr int64_t blocks_per_multiprocessor = 64;
  const rocspx_matrix_desc &desc = args->oriented;
  const Oriented graph = {{static_cast<const int64_t *>(desc.offsets),
                           static_cast<const int32_t *>(desc.columns), desc.rows, desc.cols,
                           desc.nnz, 0},
                          args->tallies,
                          args->long_rows};
  const int64_t blocks =
      smaller(blocks_per_multiprocessor * args->multiprocessors, desc.nnz / longest_short_row);
  TRY_LAUNCH(launch(intersect_short_rows, threads_for(desc.nnz), stream, graph));
  TRY_LAUNCH(launch(intersect_long_rows, {blocks, default_block_threads, sizeof(CornerTable)},
                    stream, graph));
  return launch(unrank_tallies, threads_for(desc.cols), stream, desc.cols, args->ranks,
                args->tallies, args->counts);
}

} // namespace rocspx
