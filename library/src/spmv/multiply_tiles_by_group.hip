// The product of a group of vectors, a block to a tile.
//
// The block keeps the tile's columns and values in shared memory, so the matrix is read once. Lanes
// then take a row and a pair of vectors each. Where the vectors are interleaved, neighbouring lanes
// take neighbouring pairs, so that an entry's part of x is one coalesced load.
#include "spmv/lane_vectors.hpp"
#include "spmv/tile_entries.hpp"

namespace rocspx {
namespace {

template <typename Pattern, typename Value, typename Vector>
struct TileMemory {
  static constexpr int capacity = TILE_CAPACITY(sizeof(Vector));
  using Entries = TileEntries<Pattern, Value, capacity>;

  Value values[capacity];
  typename Entries::Column columns[capacity];
  TileSegments<capacity> segments;
};

// A segment, for the vectors from first_vector on.
struct Task : Segment {
  int first_vector;
};

template <typename Entries, typename Memory>
__device__ __forceinline__ void stage_entries(const Entries &entries, Memory *memory) {
  Entries::release_scratch();
#pragma unroll
  for (int turn = 0; turn < Entries::turns; turn++) {
    memory->columns[Tile::slot(turn)] = entries.columns[turn];
    memory->values[Tile::slot(turn)] = entries.values[turn];
  }
}

// Compensated sums fill a lane's registers by themselves, and are often of one vector.
template <typename Sum, typename Vector>
constexpr int vectors_per_lane = std::is_same_v<Sum, Vector> ? 2 : 1;

// What the vectors' place in memory allows.
struct Arrangement {
  int log2_side;
  bool in_packets;
};

template <typename Vector>
Arrangement arrange(const rocspx_dense &x, int width) {
  rocspx_dense lanes = x;
  lanes.cols = divide_up<int64_t>(x.cols, width);
  return {log2_side_by_side(lanes), lies_in_packets(x, width, sizeof(Vector))};
}

// A lane's share of a task. No load stands under a test of its own, which would triple the
// instructions.
template <typename Sum, int width, typename Memory, typename Vector>
__device__ __forceinline__ LaneSums<Sum, width> sum_share(const Memory &memory,
                                                          const Product<Vector> &product, Task task,
                                                          LaneGroups groups, bool in_packets) {
  const LaneVectors<Vector, width> x(product, task.first_vector + groups.side() * width,
                                     in_packets);
  const int stride = 1 << groups.log2_members;
  int next = task.begin + groups.member();
  LaneSums<Sum, width> sums{};
#pragma unroll 1
  for (; next + 3 * stride < task.end; next += 4 * stride)
    x.template add<4>(sums, memory.columns + next, memory.values + next, stride);
  if (next + stride < task.end) {
    x.template add<2>(sums, memory.columns + next, memory.values + next, stride);
    next += 2 * stride;
  }
  if (next < task.end)
    x.template add<1>(sums, memory.columns + next, memory.values + next, stride);
  return sums;
}

// Groups that keep the block busy. They are also large enough for the tile's average row: lanes
// that each walk a long row of their own meet in one bank of shared memory, and gather far apart.
__device__ inline LaneGroups choose_groups(const Tile &tile, int segments, int tasks,
                                           int log2_side) {
  constexpr int log2_terms_per_member = 3;
  const int average = tile.entries / larger(segments, 1);
  const int by_length = floor_log2(larger(average, 1)) - log2_terms_per_member;
  const int by_count = groups_for(tasks, TILE_THREADS, log2_side).log2_members;
  return {smaller(larger(by_length, by_count), whole_warp(log2_side).log2_members), log2_side};
}

template <typename Sum, typename Memory, typename Vector>
__device__ __forceinline__ void sum_tasks(const Memory &memory, const Product<Vector> &product,
                                          const csr_tiles &tiles, const Tile &tile,
                                          Arrangement arrangement) {
  constexpr int width = vectors_per_lane<Sum, Vector>;
  const int segments = count_segments(tiles, tile);
  const int lanes_per_entry = divide_up(product.vectors, width);
  int log2_side = arrangement.log2_side;
  // With very few rows, it is the vectors that must give every warp something to do.
  while (log2_side > 0 && segments * lanes_per_entry * warp_lanes() < TILE_THREADS << log2_side)
    log2_side--;
  const int tasks = segments * (((lanes_per_entry - 1) >> log2_side) + 1);
  const LaneGroups groups = choose_groups(tile, segments, tasks, log2_side);

  for (const int worker : thread_range(whole_warps(tasks << groups.log2_lanes()))) {
    const int index = worker >> groups.log2_lanes();
    const int pass = index < segments ? 0 : index / segments;
    const int segment = index - pass * segments;
    const Task task = {index < tasks ? memory.segments[segment] : Segment{},
                       pass * width << log2_side};
    const auto sums = sum_segment(task, groups, [&](Task share, LaneGroups lanes) {
      return sum_share<Sum, width>(memory, product, share, lanes, arrangement.in_packets);
    });
    const int first = task.first_vector + groups.side() * width;
#pragma unroll
    for (int vector = 0; vector < width; vector++)
      if (groups.member() == 0 && first + vector < product.vectors)
        deliver(product, tiles, tile, segment, first + vector, sums.of[vector]);
  }
}

template <typename Sum, typename Pattern, typename Value, typename Vector>
__global__ void __launch_bounds__(TILE_THREADS)
    multiply_tiles_by_group(int64_t first_task, Pattern pattern, const Value *values,
                            csr_tiles tiles, Operands<Vector> operands, Arrangement arrangement) {
  await_earlier_work();
  const int64_t task = first_task + blockIdx.x;
  const Tile tile(tiles.tiles[task]);
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_rows(tile.thread_rows());
    return;
  }
  using Memory = TileMemory<Pattern, Value, Vector>;
  auto *memory = shared_memory<Memory>();
  stage_entries(
      typename Memory::Entries(pattern, values, tile, task, &memory->segments, memory->columns),
      memory);
  __syncthreads();
  sum_tasks<Sum>(*memory, product, tiles, tile, arrangement);
}

} // namespace

EXTERN_C device_error launch_multiply_tiles_by_group(void *stream, const tile_product_args *args) {
  return with_tiled_matrix(*args, [&](auto pattern, auto values, auto vector) {
    using Pattern = decltype(pattern);
    using Value = PointeeOf<decltype(values)>;
    using Vector = TypeOf<decltype(vector)>;
    const LaunchShape shape = {args->tiles.count, TILE_THREADS,
                               sizeof(TileMemory<Pattern, Value, Vector>)};
    return with_sum_type<Vector>(args->tiles, [&](auto sum) {
      using Sum = TypeOf<decltype(sum)>;
      return launch_block_per_task(
          multiply_tiles_by_group<Sum, Pattern, Value, Vector>, shape.started_early(), stream,
          pattern, values, args->tiles, Operands<Vector>(args->operands),
          arrange<Vector>(args->operands.x, vectors_per_lane<Sum, Vector>));
    });
  });
}

} // namespace rocspx
