// All of PageRank's iterations in one kernel, for a graph so small that an iteration's launches
// would take as long as its work. Each block owns a run of vertices, and keeps them in shared
// memory with a term for each incoming edge. So an iteration needs only one grid barrier, and
// little from global memory but the shares.
//
// The terms are summed by a segmented reduction. Each thread takes an equal run of them. It leaves
// a vertex's sum in the vertex's last term, and what is left at the end of its run as a carry:
//
//   vertices | a     | b                     | c |
//   runs     |   0       |   1       |   2       |
//   sums           a                       b   c      and b adds the carries of runs 0 and 1
#include "device/segments.hpp"
#include "graph/grid.hpp"
#include "graph/pagerank.hpp"

namespace rocspx {
namespace {

template <typename Rank>
struct ResidentWalk {
  rank_args ranking;
  Adjacency incoming;
  const Rank *chances; // null if they are all 1
  int steps;
  int64_t max_iterations;
  rank_sums *outcome;
};

// A block takes the vertices that start within its share of the steps. Only the last one's edges
// can run past the steps, and each thread adds those into one more term.
//
//   | SumMemory | carries | terms | ranks | factors | bounds |
template <typename Rank>
struct OwnVertices {
  int32_t first;
  int count;
  int64_t first_edge;
  int edges;
  int held_edges; // those with a term each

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
    held_edges = smaller(edges, steps - STEPS_PER_VERTEX * (count - 1));
  }

  __device__ bool overflows() const { return held_edges < edges; }
  __device__ int count_terms() const { return held_edges + (overflows() ? RESIDENT_THREADS : 0); }

  // It is odd, so that the threads' runs start in different banks.
  __device__ int run_length() const { return divide_up<int>(count_terms(), RESIDENT_THREADS) | 1; }

  __device__ static Rank *carries() {
    return reinterpret_cast<Rank *>(shared_memory<SumMemory>() + 1);
  }
  __device__ static Rank *terms() { return carries() + RESIDENT_THREADS; }
  __device__ Rank *ranks() const { return terms() + count_terms(); }
  __device__ Rank *factors() const { return ranks() + count; }
  __device__ uint16_t *bounds() const { return reinterpret_cast<uint16_t *>(factors() + count); }
};

template <typename Rank>
__device__ __forceinline__ void load_vertices(const ResidentWalk<Rank> &walk,
                                              const OwnVertices<Rank> &own) {
  for (const int index : thread_range(own.count)) {
    const int32_t vertex = own.first + index;
    own.ranks()[index] = static_cast<const Rank *>(walk.ranking.ranks)[vertex];
    own.factors()[index] = static_cast<const Rank *>(walk.ranking.factors)[vertex];
    own.bounds()[index] = static_cast<uint16_t>(walk.incoming.row(vertex).begin - own.first_edge);
  }
  if (thread_index() == 0)
    own.bounds()[own.count] = static_cast<uint16_t>(own.count_terms());
  __syncthreads();
}

// A bit for each term of the thread's run that is the last of its vertex.
template <typename Rank>
__device__ __forceinline__ uint64_t find_last_terms(const OwnVertices<Rank> &own) {
  const int begin = thread_index() * own.run_length();
  const uint16_t *ends = own.bounds() + 1;
  uint64_t lasts = 0;
  for (int index = first_where(own.count, [&](int other) { return ends[other] > begin; });
       index < own.count && ends[index] <= begin + own.run_length(); index++)
    lasts |= uint64_t{1} << (ends[index] - 1 - begin);
  return lasts;
}

// A thread's edges are RESIDENT_THREADS apart. The sources of its first ones stay in registers,
// which saves each iteration a wait for memory on every batch.
template <typename Rank>
class EdgeGatherer {
public:
  __device__ EdgeGatherer(const ResidentWalk<Rank> &walk, const OwnVertices<Rank> &own)
      : walk_(walk), own_(own) {
#pragma unroll
    for (int item = 0; item < kept_items; item++)
      sources_[item] = own.edges > 0 ? load_source(item) : 0;
  }

  __device__ __forceinline__ void gather(const Rank *shares) const {
    Rank overflow = 0;
#pragma unroll
    for (int first = 0; first < kept_items; first += batch)
      if (position_of(first) < own_.edges)
        gather_batch(first, overflow, [&](int item) { return shares[sources_[item]]; });
#pragma unroll 1
    for (int first = kept_items; position_of(first) < own_.edges; first += batch)
      gather_batch(first, overflow, [&](int item) { return shares[load_source(item)]; });
    if (own_.overflows())
      own_.terms()[own_.held_edges + thread_index()] = overflow;
  }

private:
  static constexpr int batch = 32 / sizeof(Rank);
  static constexpr int kept_items = 16;

  __device__ static int position_of(int item) {
    return thread_index() + item * RESIDENT_THREADS;
  }

  // Past the end it takes the last edge, since with no branch a batch's loads overlap.
  __device__ int32_t load_source(int item) const {
    return walk_.incoming.column(own_.first_edge + smaller(position_of(item), own_.edges - 1));
  }

  template <typename ShareOf>
  __device__ __forceinline__ void gather_batch(int first, Rank &overflow, ShareOf share_of) const {
    Rank terms[batch];
#pragma unroll
    for (int item = 0; item < batch; item++)
      terms[item] = share_of(first + item);
    if (walk_.chances != nullptr) {
      const Rank *chances = walk_.chances + own_.first_edge + position_of(first);
#pragma unroll
      for (int item = 0; item < batch; item++)
        terms[item] *=
            position_of(first + item) < own_.edges ? chances[item * RESIDENT_THREADS] : 0;
    }
#pragma unroll
    for (int item = 0; item < batch; item++) {
      const int position = position_of(first + item);
      if (position < own_.held_edges)
        own_.terms()[position] = terms[item];
      else if (position < own_.edges)
        overflow += terms[item];
    }
  }

  const ResidentWalk<Rank> &walk_;
  const OwnVertices<Rank> &own_;
  int32_t sources_[kept_items];
};

template <typename Rank>
__device__ __forceinline__ void sum_own_run(const OwnVertices<Rank> &own, uint64_t lasts) {
  constexpr int batch = 4;
  const int begin = thread_index() * own.run_length();
  Rank *terms = own.terms() + begin;
  Rank sum = 0;
#pragma unroll 1
  for (int left = smaller(own.run_length(), own.count_terms() - begin); left > 0;
       left -= batch, terms += batch, lasts >>= batch) {
    Rank loaded[batch];
#pragma unroll
    for (int item = 0; item < batch; item++)
      loaded[item] = item < left ? terms[item] : 0;
#pragma unroll
    for (int item = 0; item < batch; item++) {
      sum += loaded[item];
      if ((lasts >> item & 1) != 0) {
        terms[item] = sum;
        sum = 0;
      }
    }
  }
  own.carries()[thread_index()] = sum;
}

// Every lane of the warp calls this.
template <typename Rank>
__device__ __forceinline__ Rank sum_arrivals(const OwnVertices<Rank> &own, Segment terms) {
  const bool has_terms = terms.begin < terms.end;
  const Segment runs = {divide_small(terms.begin, own.run_length()),
                        divide_small(terms.end - 1, own.run_length())};
  return sum_array_segment(own.carries(), has_terms ? runs : Segment{}, LaneGroups{0}) +
         (has_terms ? own.terms()[terms.end - 1] : 0);
}

// Returns this thread's part of the sums.
template <typename Rank>
__device__ __forceinline__ SumPair update_own(const rank_args &args, const OwnVertices<Rank> &own,
                                              double dangling, Rank *shares) {
  SumPair sums = {};
#pragma unroll 1
  for (int index = thread_index(); index < whole_warps(own.count); index += RESIDENT_THREADS) {
    const bool is_own = index < own.count;
    const Rank arrivals = sum_arrivals(
        own, is_own ? Segment{own.bounds()[index], own.bounds()[index + 1]} : Segment{});
    if (!is_own)
      continue;
    const Rank rank = next_rank(args, own.first + index, arrivals, dangling);
    const Rank factor = own.factors()[index];
    sums = sums + sums_of_vertex(own.ranks()[index], rank, factor);
    own.ranks()[index] = rank;
    shares[own.first + index] = rank * factor;
  }
  return sums;
}

// A fast block writes its shares and sums while a slow one reads the last, so both take turns.
template <typename Rank>
__global__ void LAUNCH_BOUNDS(RESIDENT_THREADS, 1) rank_resident(const ResidentWalk<Rank> walk) {
  const rank_args &args = walk.ranking;
  const OwnVertices<Rank> own(walk.incoming, walk.steps);
  load_vertices(walk, own);
  const uint64_t lasts = find_last_terms(own);
  const EdgeGatherer<Rank> edges(walk, own);
  for (int64_t done = 0;; done++) {
    const bool is_even = done % 2 == 0;
    edges.gather(static_cast<const Rank *>(is_even ? args.shares : args.arrivals));
    const SumPair part = load_part(is_even ? args.next_sums : args.sums);
    __syncthreads();
    sum_own_run(own, lasts);
    const SumPair before = total_of_parts(part);
    if (!(before.first >= args.tolerance) || done == walk.max_iterations) {
      if (Grid::is_leader())
        *walk.outcome = {before.first, before.second, done};
      break;
    }
    const SumPair sums = sum_over_block(update_own(
        args, own, before.second, static_cast<Rank *>(is_even ? args.arrivals : args.shares)));
    if (thread_index() == 0)
      (is_even ? args.sums : args.next_sums)[blockIdx.x] = {sums.first, sums.second, done + 1};
    Grid::barrier();
  }
  for (const int index : thread_range(own.count))
    static_cast<Rank *>(args.ranks)[own.first + index] = own.ranks()[index];
}

} // namespace

EXTERN_C device_error launch_rank_resident(void *stream, const resident_args *args) {
  static_assert(sizeof(SumMemory) <= RESIDENT_SUM_BYTES, "the host leaves room for the sums");
  return with_rank_type(args->ranking->type, [&](auto tag) {
    using Rank = TypeOf<decltype(tag)>;
    const LaunchShape shape = {args->ranking->blocks, RESIDENT_THREADS,
                               sizeof(SumMemory) +
                                   (args->steps + RESIDENT_SPARE_STEPS) * sizeof(Rank)};
    return launch_cooperative(rank_resident<Rank>, shape, stream,
                              ResidentWalk<Rank>{*args->ranking, Adjacency(args->incoming),
                                                 static_cast<const Rank *>(args->incoming.values),
                                                 args->steps, args->max_iterations, args->outcome});
  });
}

} // namespace rocspx
