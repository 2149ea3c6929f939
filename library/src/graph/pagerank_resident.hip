// All of PageRank's iterations in one kernel, for a graph so small that an iteration's launches
// would take as long as its work. Each block owns a run of vertices, and the terms of all their
// incoming edges fit its shared memory. So an iteration needs only one grid barrier.
#include "device/segments.hpp"
#include "graph/grid.hpp"
#include "graph/pagerank.hpp"

namespace rocspx {
namespace {

// A block takes the vertices that start within its share of the steps.
struct OwnVertices {
  int32_t first;
  int count;
  int64_t first_edge;
  int edges;

  __device__ OwnVertices(const Adjacency &incoming, int steps) {
    const auto first_of = [&](int64_t block) {
      return first_where(incoming.rows, [&](int32_t vertex) {
        return incoming.row(vertex).begin + int64_t{vertex} * STEPS_PER_VERTEX >= block * steps;
      });
    };
    first = first_of(blockIdx.x);
    count = first_of(blockIdx.x + 1) - first;
    first_edge = count > 0 ? incoming.row(first).begin : 0;
    edges = count > 0 ? static_cast<int>(incoming.row(first + count - 1).end - first_edge) : 0;
  }
};

template <typename Rank>
struct ResidentWalk {
  rank_args ranking;
  Adjacency incoming;
  ValuesOrOnes<Rank> chances;
  int steps;
  int64_t max_iterations;
  rank_sums *outcome;

  __device__ static Rank *terms() {
    return reinterpret_cast<Rank *>(shared_memory<SumMemory>() + 1);
  }
};

// Only the last vertex's edges can run past the steps. Each thread adds those into one term.
template <typename Rank>
__device__ __forceinline__ void gather_terms(const ResidentWalk<Rank> &walk, const OwnVertices &own,
                                             const Rank *shares) {
  constexpr int batch = 32 / sizeof(Rank);
  Rank overflow = 0;
#pragma unroll 1
  for (int first = thread_index(); first < own.edges; first += batch * RESIDENT_THREADS) {
    Rank terms[batch];
#pragma unroll
    for (int item = 0; item < batch; item++) {
      const int64_t edge = own.first_edge + smaller(first + item * RESIDENT_THREADS, own.edges - 1);
      terms[item] = shares[walk.incoming.column(edge)] * walk.chances[edge];
    }
#pragma unroll
    for (int item = 0; item < batch; item++) {
      const int position = first + item * RESIDENT_THREADS;
      if (position < walk.steps)
        walk.terms()[position] = terms[item];
      else if (position < own.edges)
        overflow += terms[item];
    }
  }
  walk.terms()[walk.steps + thread_index()] = overflow;
}

// A hub's terms are added in two stages, as one long sum of floats would lose digits.
template <typename Rank>
__device__ __forceinline__ Rank sum_arrivals(const Rank *terms, Segment edges, LaneGroups groups) {
  return sum_segment(edges, groups, [=](Segment part, LaneGroups lanes) {
    const int stage = 31 * lanes.members(); // an odd run for each lane, as sum_run makes them
    Rank sum = 0;
#pragma unroll 1
    for (int begin = part.begin; begin < part.end; begin += stage)
      sum += sum_run(terms, {begin, smaller(begin + stage, part.end)}, lanes);
    return sum;
  });
}

// Returns this thread's part of the sums.
template <typename Rank>
__device__ __forceinline__ SumPair update_own(const ResidentWalk<Rank> &walk,
                                              const OwnVertices &own, double dangling,
                                              Rank *shares) {
  auto *ranks = static_cast<Rank *>(walk.ranking.ranks);
  const LaneGroups groups = groups_for(own.count, RESIDENT_THREADS);
  const int workers = whole_warps(own.count << groups.log2_members);
  SumPair sums = {};
#pragma unroll 1
  for (int worker = thread_index(); worker < workers; worker += RESIDENT_THREADS) {
    const int index = worker >> groups.log2_members;
    const int32_t vertex = own.first + smaller(index, own.count - 1);
    const EntryRange row = walk.incoming.row(vertex);
    const Rank old_rank = ranks[vertex];
    const Rank factor = static_cast<const Rank *>(walk.ranking.factors)[vertex];
    const auto end = static_cast<int>(row.end - own.first_edge);
    const Segment edges = {static_cast<int>(row.begin - own.first_edge),
                           end > walk.steps ? walk.steps + RESIDENT_THREADS : end};
    const Rank arrivals = sum_arrivals(walk.terms(), index < own.count ? edges : Segment{}, groups);
    if (index >= own.count || groups.member() != 0)
      continue;
    const Rank rank = next_rank(walk.ranking, vertex, arrivals, dangling);
    ranks[vertex] = rank;
    shares[vertex] = rank * factor;
    sums = sums + sums_of_vertex(old_rank, rank, factor);
  }
  return sums;
}

// A fast block writes its shares and sums while a slow one reads the last, so both take turns.
template <typename Rank>
__global__ void LAUNCH_BOUNDS(RESIDENT_THREADS, 1) rank_resident(const ResidentWalk<Rank> walk) {
  const rank_args &args = walk.ranking;
  const OwnVertices own(walk.incoming, walk.steps);
  for (int64_t done = 0;; done++) {
    const bool is_even = done % 2 == 0;
    gather_terms(walk, own, static_cast<const Rank *>(is_even ? args.shares : args.arrivals));
    const SumPair before = sum_over_blocks(is_even ? args.next_sums : args.sums);
    if (!(before.first >= args.tolerance) || done == walk.max_iterations) {
      if (Grid::is_leader())
        *walk.outcome = {before.first, before.second, done};
      return;
    }
    const SumPair sums = sum_over_block(update_own(
        walk, own, before.second, static_cast<Rank *>(is_even ? args.arrivals : args.shares)));
    if (thread_index() == 0)
      (is_even ? args.sums : args.next_sums)[blockIdx.x] = {sums.first, sums.second, done + 1};
    Grid::barrier();
  }
}

} // namespace

EXTERN_C device_error launch_rank_resident(void *stream, const resident_args *args) {
  static_assert(sizeof(SumMemory) <= RESIDENT_SUM_BYTES, "the host leaves room for the sums");
  return with_rank_type(args->ranking->type, [&](auto tag) {
    using Rank = TypeOf<decltype(tag)>;
    const LaunchShape shape = {args->ranking->blocks, RESIDENT_THREADS,
                               sizeof(SumMemory) + (args->steps + RESIDENT_THREADS) * sizeof(Rank)};
    return launch_cooperative(rank_resident<Rank>, shape, stream,
                              ResidentWalk<Rank>{*args->ranking, Adjacency(args->incoming),
                                                 ValuesOrOnes<Rank>(args->incoming.values),
                                                 args->steps, args->max_iterations, args->outcome});
  });
}

} // namespace rocspx
