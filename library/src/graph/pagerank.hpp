// What PageRank's kernels share: an iteration's arithmetic, and its two sums over the vertices.
#pragma once

#include "graph/views.hpp"
#include "graph/warp.hpp"

namespace rocspx {

struct SumPair {
  double first;
  double second;
  __device__ SumPair operator+(SumPair other) const {
    return {first + other.first, second + other.second};
  }
};

// The start of a block's shared memory.
struct SumMemory {
  SumPair of_warp[MOST_BLOCK_WARPS];
  SumPair total;
};

// The first warp gets the block's total.
__device__ inline SumPair sum_over_block(SumPair own) {
  SumPair *of_warp = shared_memory<SumMemory>()->of_warp;
  own = warp_sum(own);
  if (lane_index() == 0)
    of_warp[thread_index() / warp_lanes()] = own;
  __syncthreads();
  if (thread_index() >= warp_lanes())
    return own;
  const bool has_warp = lane_index() < block_threads() / warp_lanes();
  return warp_sum(has_warp ? of_warp[lane_index()] : SumPair{});
}

// A thread loads one block's part of the change and the dangling rank of the pass before.
__device__ inline SumPair load_part(const rank_sums *parts) {
  const bool has_part = threadIdx.x < gridDim.x;
  return has_part ? SumPair{parts[threadIdx.x].change, parts[threadIdx.x].dangling} : SumPair{};
}

// Every thread gets the total. Also a block's barrier.
__device__ inline SumPair total_of_parts(SumPair part) {
  SumPair &total = shared_memory<SumMemory>()->total;
  const SumPair sum = sum_over_block(part);
  if (thread_index() == 0)
    total = sum;
  __syncthreads();
  return total;
}

template <typename Rank>
__device__ Rank share_of(const distribution &over, int64_t vertex, Rank amount) {
  if (over.weights == nullptr)
    return amount * static_cast<Rank>(over.scale);
  return amount * static_cast<Rank>(static_cast<const Rank *>(over.weights)[vertex] * over.scale);
}

// A vertex's next rank, from what arrives along its edges and the rank of all dangling vertices.
template <typename Rank>
__device__ Rank next_rank(const rank_args &args, int64_t vertex, Rank arrivals, double dangling) {
  return static_cast<Rank>(args.damping) * arrivals +
         (share_of(args.jumps, vertex, static_cast<Rank>(1 - args.damping)) +
          share_of(args.dangling, vertex, static_cast<Rank>(args.damping * dangling)));
}

// A vertex's part of the change and of the dangling rank.
template <typename Rank>
__device__ SumPair sums_of_vertex(Rank old_rank, Rank rank, Rank factor) {
  return {larger(rank - old_rank, old_rank - rank), factor == 0 ? rank : 0};
}

} // namespace rocspx
