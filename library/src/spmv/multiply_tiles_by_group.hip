// The product of a group of vectors, a block to a tile.
//
// The block keeps the tile's columns and values in shared memory, so the matrix is read once. Lanes
// then take a row and a vector each. Where the vectors are interleaved, neighbouring lanes take
// neighbouring vectors, so that an entry's part of x is one coalesced load.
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

// A lane's share of a task. A batch's gathers are all in flight before the first is used.
template <typename Sum, typename Memory, typename Vector>
__device__ __forceinline__ Sum sum_share(const Memory &memory, const Product<Vector> &product,
                                         Task task, LaneGroups groups) {
  constexpr int batch = 4;
  const auto x = product.x.from(smaller(task.first_vector + groups.side(), product.vectors - 1));
  const int stride = 1 << groups.log2_members;
  Sum sum{};
#pragma unroll 1
  for (int first = task.begin + groups.member(); first < task.end; first += batch * stride) {
    Vector factors[batch] = {};
#pragma unroll
    for (int turn = 0; turn < batch; turn++)
      if (first + turn * stride < task.end)
        factors[turn] = x[memory.columns[first + turn * stride]];
#pragma unroll
    for (int turn = 0; turn < batch; turn++)
      if (first + turn * stride < task.end)
        add_product(sum, memory.values[first + turn * stride], factors[turn]);
  }
  return sum;
}

template <typename Sum, typename Memory, typename Vector>
__device__ __forceinline__ void sum_tasks(const Memory &memory, const Product<Vector> &product,
                                          const csr_tiles &tiles, const Tile &tile, int log2_side) {
  const int segments = count_segments(tiles, tile);
  // With very few rows, it is the vectors that must give every warp something to do.
  while (log2_side > 0 && segments * product.vectors * warp_lanes() < TILE_THREADS << log2_side)
    log2_side--;
  const int tasks = segments * (((product.vectors - 1) >> log2_side) + 1);
  const LaneGroups groups = groups_for(tasks, TILE_THREADS, log2_side);

  for (const int worker : thread_range(whole_warps(tasks << groups.log2_lanes()))) {
    const int index = worker >> groups.log2_lanes();
    const int pass = index < segments ? 0 : index / segments;
    const int segment = index - pass * segments;
    const Task task = {index < tasks ? memory.segments[segment] : Segment{}, pass << log2_side};
    const Sum sum = sum_segment(task, groups, [&](Task share, LaneGroups lanes) {
      return sum_share<Sum>(memory, product, share, lanes);
    });
    const int vector = task.first_vector + groups.side();
    if (groups.member() == 0 && vector < product.vectors)
      deliver(product, tiles, tile, segment, vector, sum);
  }
}

template <typename Sum, typename Pattern, typename Value, typename Vector>
__global__ void __launch_bounds__(TILE_THREADS)
    multiply_tiles_by_group(int64_t first_task, Pattern pattern, const Value *values,
                            csr_tiles tiles, Operands<Vector> operands, int log2_side) {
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
  sum_tasks<Sum>(*memory, product, tiles, tile, log2_side);
}

} // namespace

EXTERN_C device_error launch_multiply_tiles_by_group(void *stream, const tile_product_args *args) {
  return with_tiled_matrix(*args, [&](auto pattern, auto values, auto vector) {
    using Pattern = decltype(pattern);
    using Value = PointeeOf<decltype(values)>;
    using Vector = TypeOf<decltype(vector)>;
    return with_sum_type<Vector>(args->tiles, [&](auto sum) {
      return launch_block_per_task(
          multiply_tiles_by_group<TypeOf<decltype(sum)>, Pattern, Value, Vector>,
          {args->tiles.count, TILE_THREADS, sizeof(TileMemory<Pattern, Value, Vector>)}, stream,
          pattern, values, args->tiles, Operands<Vector>(args->operands),
          log2_side_by_side(args->operands.x));
    });
  });
}

} // namespace rocspx
