// The pass over the vertices that follows each of PageRank's products. It needs two sums of the
// pass before. Each block leaves its part of them, and each block of the next pass adds the parts
// up, so a pass is one kernel with no atomics.
#include "graph/pagerank.hpp"

namespace rocspx {
namespace {

constexpr int rank_threads = 512;

// Stores rank_of(vertex) for all vertices, and leaves the block's sums.
template <typename Rank, typename RankOf>
__device__ __forceinline__ void store_ranks(const rank_args &args, int64_t iterations,
                                            RankOf rank_of) {
  auto *ranks = static_cast<Rank *>(args.ranks);
  const int64_t stride = int64_t{gridDim.x} * rank_threads;
  SumPair sums = {};
  for (int64_t first = *grid_range(0).begin(); first < args.vertices;
       first += items_per_lane * stride) {
    const auto vertices = map_items([&](int item) {
      return first + item * stride < args.vertices ? first + item * stride : first;
    });
    const auto news = map_items([&](int item) { return rank_of(vertices[item]); });
    const auto olds = map_items([&](int item) { return ranks[vertices[item]]; });
    const auto factors = map_items(
        [&](int item) { return static_cast<const Rank *>(args.factors)[vertices[item]]; });
    for_each_item([&](int item) {
      if (first + item * stride >= args.vertices)
        return;
      ranks[vertices[item]] = news[item];
      static_cast<Rank *>(args.shares)[vertices[item]] = news[item] * factors[item];
      sums = sums + sums_of_vertex(olds[item], news[item], factors[item]);
    });
  }
  sums = sum_over_block(sums);
  if (thread_index() == 0)
    args.next_sums[blockIdx.x] = {iterations > 0 ? sums.first : args.tolerance, sums.second,
                                  iterations};
}

template <typename Rank>
__global__ void __launch_bounds__(rank_threads) start_ranks(const rank_args args) {
  store_ranks<Rank>(args, 0, [&](int64_t vertex) { return share_of(args.start, vertex, Rank{1}); });
}

// The host enqueues several iterations at once. Those after the last one change nothing.
template <typename Rank>
__global__ void __launch_bounds__(rank_threads) update_ranks(const rank_args args) {
  wait_for_prior_kernel();
  const rank_sums own = args.sums[blockIdx.x];
  const SumPair before = total_of_parts(load_part(args.sums));
  if (before.first < args.tolerance) {
    if (thread_index() == 0)
      args.next_sums[blockIdx.x] = own;
    return;
  }
  store_ranks<Rank>(args, own.iterations + 1, [&](int64_t vertex) {
    return next_rank(args, vertex, static_cast<const Rank *>(args.arrivals)[vertex], before.second);
  });
}

template <typename Rank>
__global__ void __launch_bounds__(rank_threads)
    sum_weights(const Rank *weights, int64_t vertices, weight_sums *parts) {
  SumPair sums = {};
  for (const int64_t vertex : grid_range(vertices))
    sums = sums + (weights[vertex] >= 0 ? SumPair{weights[vertex], 0} : SumPair{0, 1});
  sums = sum_over_block(sums);
  if (thread_index() == 0)
    parts[blockIdx.x] = {sums.first, sums.second};
}

LaunchShape rank_shape(int blocks) {
  static_assert(MOST_RANK_BLOCKS <= rank_threads, "a thread loads a block's part");
  return {blocks, rank_threads, sizeof(SumMemory)};
}

} // namespace

EXTERN_C device_error launch_start_ranks(void *stream, const rank_args *args) {
  return with_rank_type(args->type, [&](auto tag) {
    return launch(start_ranks<TypeOf<decltype(tag)>>, rank_shape(args->blocks), stream, *args);
  });
}

EXTERN_C device_error launch_update_ranks(void *stream, const rank_args *args) {
  return with_rank_type(args->type, [&](auto tag) {
    return launch(update_ranks<TypeOf<decltype(tag)>>, rank_shape(args->blocks).dependent(), stream,
                  *args);
  });
}

EXTERN_C device_error launch_sum_weights(void *stream, const rank_args *args, const void *weights,
                                         weight_sums *parts) {
  return with_rank_type(args->type, [&](auto tag) {
    using Rank = TypeOf<decltype(tag)>;
    return launch(sum_weights<Rank>, rank_shape(args->blocks), stream,
                  static_cast<const Rank *>(weights), args->vertices, parts);
  });
}

} // namespace rocspx
