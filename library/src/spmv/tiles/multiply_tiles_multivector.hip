// The product of a few vectors, of any that are not interleaved, and of compensated sums, a block
// to a tile. Wide operands have their own kernel, in wide/.
//
// The block keeps the tile's columns and values in shared memory, so the matrix is read once. Lanes
// then take a row and a few vectors each. Where the vectors are interleaved, neighbouring lanes
// take neighbouring ones, so that an entry's part of x is one coalesced load.
#include "spmv/tiles/lane_vectors.hpp"
#include "spmv/tiles/tile_entries.hpp"

namespace rocspx {
namespace {

template <typename Pattern, typename Value, typename Vector>
struct GroupTileMemory {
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
  for (int item = 0; item < Entries::items; item++) {
    memory->columns[Tile::position(item)] = entries.columns[item];
    memory->values[Tile::position(item)] = entries.values[item];
  }
}

// Adds the products of a batch of entries, whose gathers are all in flight before any is used.
template <int batch, typename Sums, typename Memory, typename Vector, typename Lane>
__device__ __forceinline__ void add_batch(Sums &sums, const Memory &memory,
                                          const Product<Vector> &product, Lane lane, int position) {
  const int stride = lane.groups.members();
  LaneValues<Vector, Lane::width> factors[batch];
#pragma unroll
  for (int item = 0; item < batch; item++)
    factors[item] = lane.load(product, memory.columns[position + item * stride]);
#pragma unroll
  for (int item = 0; item < batch; item++)
#pragma unroll
    for (int index = 0; index < Lane::width; index++)
      add_product(sums.of[index], promoted<Vector>(memory.values[position + item * stride]),
                  factors[item].of[index]);
}

// A lane's share of a segment. Whole batches need no test for each load.
template <typename Sum, typename Memory, typename Vector, typename Lane>
__device__ __forceinline__ auto sum_share(const Memory &memory, const Product<Vector> &product,
                                          Segment segment, Lane lane) {
  constexpr int batch = Lane::width > 2 ? 2 : 4; // what the registers hold
  const int stride = lane.groups.members();
  int next = segment.begin + lane.groups.member();
  LaneValues<Sum, Lane::width> sums{};
#pragma unroll 1
  for (; next + (batch - 1) * stride < segment.end; next += batch * stride)
    add_batch<batch>(sums, memory, product, lane, next);
  if (batch > 2 && next + stride < segment.end) {
    add_batch<2>(sums, memory, product, lane, next);
    next += 2 * stride;
  }
  if (next < segment.end)
    add_batch<1>(sums, memory, product, lane, next);
  return sums;
}

__device__ inline int warps_in_tile() {
  return TILE_THREADS / warp_lanes();
}

// How a block shares out a tile. A task is one segment in one pass over the vectors.
struct Division {
  int segments;
  int vector_lanes;
  int tasks;
  int groups; // in a warp

  __device__ Division(const Tile &tile, int segment_count, int lanes_per_entry, int fewest_passes)
      : segments(segment_count) {
    // With very few rows, it is the vectors that must give every warp something to do.
    const int passes = larger(fewest_passes, divide_small(warps_in_tile(), segments));
    vector_lanes = MultivectorGroups::in_pairs(divide_small(lanes_per_entry + passes - 1, passes));
    tasks = segments * divide_small(lanes_per_entry + vector_lanes - 1, vector_lanes);

    // Groups keep the block busy. They are also large enough for the average row: lanes that each
    // walk a long row of their own have bank conflicts in shared memory, and gather far apart.
    constexpr int terms_per_member = 12;
    const int members = larger(divide_small(tile.entries, segments * terms_per_member), 1);
    const int by_length = divide_small(MultivectorGroups::members_in_warp(vector_lanes), members);
    groups = larger(smaller(by_length, divide_up(tasks, warps_in_tile())), 1);
  }

  // The task of the warp's first group, in each of its rounds.
  __device__ StridedRange<int> first_tasks() const {
    return {thread_index() / warp_lanes() * groups, tasks, warps_in_tile() * groups};
  }
};

template <typename Sum, typename Lane, typename Memory, typename Vector>
__device__ __forceinline__ void sum_tasks(const Memory &memory, const Product<Vector> &product,
                                          const csr_tiles &tiles, const Tile &tile,
                                          const Division &division) {
  const MultivectorGroups groups(division.vector_lanes, division.groups);
  for (const int first : division.first_tasks()) {
    const int index = first + groups.group();
    const bool has_task = groups.group() < division.groups && index < division.tasks;
    const int pass = divide_small(index, division.segments);
    const int segment = index - pass * division.segments;
    const Task task = {has_task ? memory.segments[segment] : Segment{},
                       pass * Lane::width * division.vector_lanes};
    const auto sums = sum_segment(task, groups, [&](Task share, MultivectorGroups lanes) {
      return sum_share<Sum>(memory, product, share, Lane{share.first_vector, lanes});
    });
    const Lane lane = {task.first_vector, groups};
#pragma unroll
    for (int item = 0; item < Lane::width; item++)
      if (has_task && groups.member() == 0 && lane.vector(item) < product.vectors)
        deliver(product, tiles, tile, segment, lane.vector(item), sums.of[item]);
  }
}

template <typename Sum, typename Lane, typename Pattern, typename Value, typename Vector>
__global__ void LAUNCH_BOUNDS(TILE_THREADS, 8)
    multiply_tiles_multivector(int64_t first_task, Pattern pattern, StoredValues<Value> values,
                               csr_tiles tiles, Operands<Vector> operands, int passes) {
  wait_for_prior_kernel();
  const int64_t task = first_task + blockIdx.x;
  const Tile tile(tiles.tiles[task]);
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_rows(tile.thread_rows());
    return;
  }
  using Memory = GroupTileMemory<Pattern, Value, Vector>;
  auto *memory = shared_memory<Memory>();
  stage_entries(
      typename Memory::Entries(pattern, values, tile, task, &memory->segments, memory->columns),
      memory);
  __syncthreads();
  const int segments = count_segments(tiles, tile);
  if (segments > 0)
    sum_tasks<Sum, Lane>(*memory, product, tiles, tile,
                         Division(tile, segments, divide_up(product.vectors, Lane::width), passes));
}

template <typename Sum, typename Vector, typename Pattern, typename Value>
device_error launch_with_sums(void *stream, const tile_product_args &args, Pattern pattern,
                              StoredValues<Value> values) {
  const rocspx_dense &x = args.operands.x;
  const LaunchShape shape = {args.tiles.count, TILE_THREADS,
                             sizeof(GroupTileMemory<Pattern, Value, Vector>)};
  const int64_t mean_row_length = args.matrix.nnz / larger(args.matrix.rows, int64_t{1});
  return with_lane_kind<Sum, Pattern, Value, Vector>(x, mean_row_length, [&](auto lane) {
    using Lane = TypeOf<decltype(lane)>;
    return launch_block_per_task(multiply_tiles_multivector<Sum, Lane, Pattern, Value, Vector>,
                                 shape.dependent(), stream, pattern, values, args.tiles,
                                 Operands<Vector>(args.operands), count_passes(x, Lane::width));
  });
}

} // namespace

EXTERN_C device_error launch_multiply_tiles_multivector(void *stream,
                                                        const tile_product_args *args) {
  return with_tiled_matrix(*args, [&](auto pattern, auto values, auto vector) {
    using Vector = TypeOf<decltype(vector)>;
    return with_sum_type<Vector>(args->tiles, [&](auto sum) {
      return launch_with_sums<TypeOf<decltype(sum)>, Vector>(stream, *args, pattern, values);
    });
  });
}

} // namespace rocspx
