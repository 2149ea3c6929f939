// Strength of connection, and aggregates around an independent set at distance two.
//
// Each row judges its own entries, so links need not be mutual. That is what keeps aggregates from
// crossing a jump in the coefficients.
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

// Any other key is the priority of a node that is still a candidate.
constexpr uint32_t beaten_key = 0;
constexpr uint32_t root_key = UINT32_MAX;

__device__ bool is_candidate(uint32_t key) {
  return key != beaten_key && key != root_key;
}

__device__ int node_of(const aggregate_args &args, int row) {
  return args.block_size == 1 ? row : row / args.block_size;
}

// How far the entry's unknown pulls the row's, if both follow the near-null vector. With several
// vectors, signs and sizes depend on the basis, and say little.
template <typename Value>
__device__ double pull_of(const GroupedCsr<Value> &a, const aggregate_args &args, int64_t row,
                          int64_t entry) {
  const int column = a.narrow_column(entry);
  if (column == row)
    return 0;
  const Value ratio = a.values[entry] * static_cast<const Value *>(args.inverse_diagonal)[row];
  if (args.modes > 1)
    return magnitude(ratio);
  const auto *near_null = static_cast<const Value *>(args.near_null);
  if (near_null == nullptr || args.follows_phases || is_zero(near_null[row]))
    return -without_phase(ratio);
  return -real_part(ratio * (near_null[column] / near_null[row]));
}

// The smoother alone solves a row that its diagonal dominates, such as a Dirichlet condition.
template <typename Value>
__global__ void exclude_dominant_rows(GroupedCsr<Value> a, aggregate_args args) {
  const double least_pull = args.modes > 1 ? 1e-10 : 0.1;
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    double pull = 0;
    for (const int64_t entry : row.entries())
      pull += fabs(pull_of(a, args, row.index, entry));
    pull = row.sum(pull);
    if (row.leads())
      args.aggregates[row.index] = pull < least_pull ? -1 : 0;
  }
}

template <typename Value>
__global__ void find_links(GroupedCsr<Value> a, aggregate_args args) {
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    const bool takes_part = row.exists && args.aggregates[row.index] == 0;
    const auto pull = [&](int64_t entry) {
      const bool counts = takes_part && args.aggregates[a.narrow_column(entry)] == 0;
      return counts ? pull_of(a, args, row.index, entry) : 0;
    };
    double strongest = 0;
    for (const int64_t entry : row.entries())
      strongest = larger(strongest, pull(entry));
    strongest = row.max(strongest);
    const double least = args.modes > 1 ? 0 : args.strength * strongest;
    for (const int64_t entry : row.entries()) {
      const double own = pull(entry);
      args.links[entry] = own > 0 && own >= least ? a.narrow_column(entry) : -1;
    }
    if (row.leads() && strongest > 0) {
      const int node = node_of(args, static_cast<int>(row.index));
      args.keys[node] = scramble(static_cast<uint32_t>(node)) + 1;
    }
  }
}

__device__ uint32_t largest_key_around(const GroupRow &node, const aggregate_args &args,
                                       const uint32_t *keys) {
  uint32_t largest = node.exists ? keys[node.index] : beaten_key;
#pragma unroll 4
  for (int64_t entry = node.begin + node.member; entry < node.end; entry += node.lanes) {
    const int link = args.links[entry];
    largest = larger(largest, link >= 0 ? keys[node_of(args, link)] : beaten_key);
  }
  return node.max(largest);
}

// A node that has a root beside it, or no candidate, will always have.
__global__ void spread_keys(GroupedCsr<void> nodes, aggregate_args args) {
  for (const int64_t task : nodes.tasks()) {
    const GroupRow node =
        nodes.row_if(task, [&](int64_t index) { return is_candidate(args.near_keys[index]); });
    const uint32_t largest = largest_key_around(node, args, args.keys);
    if (node.leads())
      args.near_keys[node.index] = largest;
  }
}

__global__ void elect_roots(GroupedCsr<void> nodes, aggregate_args args, int32_t *unfinished) {
  for (const int64_t task : nodes.tasks()) {
    const GroupRow node =
        nodes.row_if(task, [&](int64_t index) { return is_candidate(args.keys[index]); });
    const uint32_t largest = largest_key_around(node, args, args.near_keys);
    if (!node.leads())
      continue;
    if (largest == root_key) {
      args.keys[node.index] = beaten_key;
    } else if (largest == args.keys[node.index]) {
      args.keys[node.index] = root_key;
      args.roots[node.index] = 1;
    } else if (unfinished != nullptr) {
      *unfinished = 1;
    }
  }
}

__global__ void seed_aggregates(int64_t nodes, aggregate_args args, int32_t *seeded) {
  for (const int64_t node : grid_range(nodes))
    seeded[node] = args.keys[node] == root_key ? args.roots[node] : -1;
}

// The entry's size, then random bits that break ties without favouring a direction, then its place.
__device__ uint64_t bid_for(double size, int64_t entry, int64_t place) {
  constexpr int tie_bits = 10;
  constexpr int place_bits = 32;
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &size, sizeof bits);
  const uint32_t random = scramble(static_cast<uint32_t>(entry)) % (1U << tie_bits);
  const uint64_t rank = (bits >> (place_bits + tie_bits) << tie_bits) | random;
  return rank << place_bits | static_cast<uint32_t>(place + 1);
}

// A node with no aggregate takes that of its strongest link that has one.
template <typename Value>
__global__ void join_neighbours(GroupedCsr<Value> nodes, aggregate_args args, const int32_t *before,
                                int32_t *after) {
  for (const int64_t task : nodes.tasks()) {
    const GroupRow node = nodes.row(task);
    int aggregate = node.exists ? before[node.index] : 0;
    uint64_t best = 0;
    if (aggregate < 0)
      for (const int64_t entry : node.entries())
        if (args.links[entry] >= 0 && before[node_of(args, args.links[entry])] >= 0)
          best = larger(best, bid_for(magnitude(nodes.values[entry]), entry, entry - node.begin));
    best = node.max(best);
    if (!node.leads())
      continue;
    if (best > 0) {
      const int64_t entry = node.begin + static_cast<uint32_t>(best) - 1;
      aggregate = before[node_of(args, args.links[entry])];
      if (args.follows_phases) {
        auto *phases = static_cast<Value *>(args.near_null);
        const Value ratio =
            nodes.values[entry] * static_cast<const Value *>(args.inverse_diagonal)[node.index];
        phases[node.index] = ratio / -magnitude(ratio) * phases[args.links[entry]];
      }
    }
    after[node.index] = aggregate;
  }
}

__global__ void assign_rows(aggregate_args args, const int32_t *of_nodes) {
  for (const int64_t row : grid_range(args.a.csr.rows))
    if (args.aggregates[row] == 0)
      args.aggregates[row] = of_nodes[node_of(args, static_cast<int>(row))];
}

} // namespace

EXTERN_C device_error launch_find_links(void *stream, const aggregate_args *args) {
  return with_wide_type(args->a.csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const GroupedCsr<Value> a(args->a);
    TRY_LAUNCH(launch(exclude_dominant_rows<Value>, a.shape(), stream, a, *args));
    return launch(find_links<Value>, a.shape(), stream, a, *args);
  });
}

EXTERN_C device_error launch_elect_roots(void *stream, const aggregate_args *args,
                                         int32_t *unfinished) {
  const GroupedCsr<void> nodes(args->a, args->block_size);
  TRY_LAUNCH(launch(spread_keys, nodes.shape(), stream, nodes, *args));
  return launch(elect_roots, nodes.shape(), stream, nodes, *args, unfinished);
}

// The arrays of keys have served, and hold the nodes' aggregates in turn.
EXTERN_C device_error launch_join_roots(void *stream, const aggregate_args *args) {
  auto *one = reinterpret_cast<int32_t *>(args->near_keys);
  auto *other = reinterpret_cast<int32_t *>(args->keys);
  return with_wide_type(args->a.csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const GroupedCsr<Value> nodes(args->a, args->block_size);
    TRY_LAUNCH(
        launch(seed_aggregates, threads_for(nodes.groups), stream, nodes.groups, *args, one));
    TRY_LAUNCH(launch(join_neighbours<Value>, nodes.shape(), stream, nodes, *args, one, other));
    TRY_LAUNCH(launch(join_neighbours<Value>, nodes.shape(), stream, nodes, *args, other, one));
    return launch(assign_rows, threads_for(nodes.rows), stream, *args, one);
  });
}

} // namespace rocspx
