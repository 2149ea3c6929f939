// Cooperation among all the warps of a cooperative launch. Its blocks are all resident, so they can
// synchronise at a grid barrier. That costs a microsecond or two, where a launch costs several and
// a wait on the host ten or more. So a whole search is one persistent kernel, and the sizes that
// steer it never leave the device.
#pragma once

#include "graph/launch.h"
#include "graph/warp.hpp"

namespace rocspx {

// The type of HIP's 64-bit atomics.
using Counter = unsigned long long;

// The staging buffer holds two batches of the vertices that a thread finds.
constexpr int staged_per_thread = 2 * items_per_lane;

struct GridMemory {
  Counter of_warp[MOST_BLOCK_WARPS];
  Counter before_block;
  Counter total;
};

// A warp's part of a range. The parts are numbered in order, and the empty ones come last or have
// the number -1.
struct Slice {
  int64_t begin;
  int64_t end;
  int number;
};

struct Prefix {
  Counter before; // the sum over the warps with earlier slices
  Counter total;
};

// Every thread of the grid makes each call that takes a value, with one value for each warp.
class Grid {
public:
  __device__ explicit Grid(const graph_space &space) : partials_(space.partials) {}

  __device__ static bool is_leader() { return blockIdx.x == 0 && thread_index() == 0; }

  __device__ static int64_t threads() { return int64_t{blocks()} * block_threads(); }

  __device__ static void barrier() {
    if (blocks() == 1)
      __syncthreads();
    else
      platform::grid_barrier();
  }

  // Equal parts, in multiples of the grain. Little work goes to a few warps of every block.
  __device__ static Slice slice(int64_t length, int grain) {
    const int64_t grains = divide_up<int64_t>(length, grain);
    if (warp() * blocks() >= grains)
      return {0, 0, -1};
    const int warps_used =
        divide_up(static_cast<int>(smaller<int64_t>(grains, warps() * blocks())), blocks());
    const int64_t share = divide_up<int64_t>(grains, warps_used * blocks()) * grain;
    const int number = block() * warps_used + warp();
    return {smaller(number * share, length), smaller((number + 1) * share, length), number};
  }

  // Also a barrier.
  __device__ Prefix sum(Counter value) {
    return grid_scan(value, [](Counter a, Counter b) { return a + b; });
  }

  // Also a barrier.
  __device__ Counter minimum(Counter value) {
    return ~grid_scan(~value, [](Counter a, Counter b) { return larger(a, b); }).total;
  }

  // Adds the values to the counter with one atomic for the block, since thousands on one address
  // would queue for longer than a step takes. Returns where this warp's value starts.
  __device__ static Counter reserve(Counter *counter, Counter value) {
    const Counter total = block_scan(value, [](Counter a, Counter b) { return a + b; });
    if (thread_index() == 0)
      memory().before_block = total == 0 ? 0 : atomicAdd(counter, total);
    __syncthreads();
    return before_warp(value);
  }

  // The warp's staging buffer in shared memory.
  __device__ static int32_t *stage() {
    return reinterpret_cast<int32_t *>(&memory() + 1) + warp() * warp_lanes() * staged_per_thread;
  }

private:
  __device__ static int block() { return static_cast<int>(blockIdx.x); }
  __device__ static int blocks() { return static_cast<int>(gridDim.x); }
  __device__ static int warp() { return thread_index() / warp_lanes(); }
  __device__ static int warps() { return block_threads() / warp_lanes(); }
  __device__ static GridMemory &memory() { return *shared_memory<GridMemory>(); }

  __device__ static Counter before_warp(Counter value) {
    return memory().before_block + memory().of_warp[warp()] - value;
  }

  // An inclusive scan of the warps' values, left in shared memory. The first warp gets the total.
  // Zero must be the identity.
  template <typename Combine>
  __device__ static Counter block_scan(Counter value, Combine combine) {
    Counter *of_warp = memory().of_warp;
    warp_barrier();
    if (lane_index() == 0)
      of_warp[warp()] = value;
    __syncthreads();
    if (warp() != 0)
      return 0;
    const bool has_warp = lane_index() < warps();
    const Counter running =
        inclusive_scan<Counter>(has_warp ? of_warp[lane_index()] : 0, 0, combine);
    if (has_warp)
      of_warp[lane_index()] = running;
    return from_last_lane(running);
  }

  template <typename Combine>
  __device__ Prefix grid_scan(Counter value, Combine combine) {
    // Double-buffered, as a fast block may write its next partial while a slow one reads the last.
    uint64_t *partials = partials_ + (scans_++ % 2) * blocks();
    const Counter of_block = block_scan(value, combine);
    if (thread_index() == 0)
      partials[block()] = of_block;
    barrier();
    if (warp() == 0) {
      Prefix prefix = {0, 0};
#pragma unroll 4
      for (int other = lane_index(); other < blocks(); other += warp_lanes()) {
        const Counter partial = partials[other];
        prefix = {prefix.before + (other < block() ? partial : 0), combine(prefix.total, partial)};
      }
      prefix = {warp_sum(prefix.before), group_reduce(prefix.total, warp_lanes(), combine)};
      if (lane_index() == 0) {
        memory().before_block = prefix.before;
        memory().total = prefix.total;
      }
    }
    __syncthreads();
    return {before_warp(value), memory().total};
  }

  uint64_t *partials_;
  unsigned scans_ = 0;
};

// One block needs no cooperative launch, and so serves a device that has none.
template <typename Arguments>
device_error launch_cooperative(void (*kernel)(Arguments), LaunchShape shape, void *stream,
                                Arguments arguments) {
  if (shape.blocks == 1)
    return launch(kernel, shape, stream, arguments);
  void *addresses[] = {&arguments};
  return platform::start_cooperative_kernel(kernel, static_cast<unsigned>(shape.blocks),
                                            static_cast<unsigned>(shape.threads),
                                            shape.shared_bytes, as_stream(stream), addresses);
}

// For a kernel that uses Grid's sums, and with stages its queues.
template <typename Arguments>
device_error launch_grid(void (*kernel)(Arguments), const graph_space &space, bool stages,
                         void *stream, Arguments arguments) {
  const size_t shared_bytes =
      sizeof(GridMemory) + (stages ? sizeof(int32_t) * staged_per_thread * space.threads : 0);
  return launch_cooperative(kernel, {space.blocks, space.threads, shared_bytes}, stream, arguments);
}

// In a search, more threads would each get too few registers, and spill them.
constexpr int search_block_threads = 768;

inline graph_space with_at_most_threads(graph_space space, int threads) {
  space.threads = smaller(space.threads, threads);
  return space;
}

} // namespace rocspx
