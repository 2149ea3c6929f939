// The CSR product, a block to a tile.
//
// The block first forms the tile's products with neighbouring lanes on neighbouring entries and no
// thought of rows, so the matrix streams at full width. It then sums them by row in shared memory.
// No atomics are involved, so the result repeats bit for bit.
#include "device/csr.hpp"
#include "device/memory.hpp"
#include "device/segments.hpp"
#include "spmv/product.hpp"

namespace rocspx {
namespace {

template <typename Value>
struct TileMemory {
  static constexpr int capacity = CSR_TILE_CAPACITY(sizeof(Value));

  Value products[capacity];
  // Segment i is products bounds[i] up to bounds[i + 1]. The last segment is the carry.
  uint16_t bounds[capacity + 2];
};

// A tile's place in the matrix. Its entries are origin + begin up to origin + end.
struct Tile {
  int64_t first_row;
  int64_t origin;
  int rows; // that end in this tile
  int begin;
  int end;

  __device__ Tile(csr_tile_start start, csr_tile_start next)
      : first_row(start.row), origin(start.entry & -int64_t{CSR_TILE_ALIGNMENT}),
        rows(static_cast<int>(next.row - start.row)), begin(static_cast<int>(start.entry - origin)),
        end(static_cast<int>(next.entry - origin)) {}

  __device__ bool holds(int slot) const { return slot >= begin && slot < end; }
};

// A thread a tile boundary, each with its own binary search.
template <typename Pattern>
__global__ void find_tiles(Pattern pattern, csr_tiles tiles) {
  const auto steps_before = [&](int64_t row) { return pattern.row_begin(row) + row; };
  for (const int64_t tile : grid_range(tiles.count + 1)) {
    const int64_t step = smaller(tile * tiles.steps, pattern.nnz + pattern.rows);
    const int64_t row = first_where(
        pattern.rows, [&](int64_t candidate) { return steps_before(candidate + 1) > step; });
    const int64_t into_row = step - steps_before(row);
    const bool cuts_row = into_row > tiles.slack;
    tiles.starts[tile] = {row, pattern.row_begin(row) + (cuts_row ? into_row : 0)};

    if (tiles.carry_counts != nullptr && tile < tiles.count) {
      const bool ends_cut_row = cuts_row && steps_before(row + 1) <= step + tiles.steps;
      tiles.carry_counts[tile] = static_cast<int32_t>(
          ends_cut_row ? divide_up<int64_t>(into_row - tiles.slack, tiles.steps) : 0);
    }
  }
}

template <typename Matrix, typename Value>
__device__ __forceinline__ void store_bounds(const Matrix &matrix, const Tile &tile,
                                             TileMemory<Value> *memory) {
  for (const int row : thread_range(tile.rows))
    memory->bounds[row + 1] =
        static_cast<uint16_t>(matrix.row_end(tile.first_row + row) - tile.origin);
  if (thread_index() == 0) {
    memory->bounds[0] = static_cast<uint16_t>(tile.begin);
    memory->bounds[tile.rows + 1] = static_cast<uint16_t>(tile.end);
  }
}

// Each loop issues all its loads before the next needs any, which is what hides their latency.
template <typename Matrix, typename Value>
__device__ __forceinline__ void stage_tile(const Matrix &matrix, const Product<Value> &product,
                                           const Tile &tile, TileMemory<Value> *memory) {
  constexpr int turns = TileMemory<Value>::capacity / CSR_TILE_THREADS;
  const auto slot = [](int turn) { return thread_index() + turn * CSR_TILE_THREADS; };
  const auto *tile_columns = matrix.columns + tile.origin;
  const Value *tile_values = matrix.values + tile.origin;

  typename Matrix::Index columns[turns];
  Value values[turns];
  Value factors[turns];
#pragma unroll
  for (int turn = 0; turn < turns; turn++)
    columns[turn] = tile.holds(slot(turn)) ? load_once(tile_columns + slot(turn)) : matrix.base;
#pragma unroll
  for (int turn = 0; turn < turns; turn++)
    values[turn] = tile.holds(slot(turn)) ? load_once(tile_values + slot(turn)) : Value{};
  store_bounds(matrix, tile, memory);
#pragma unroll
  for (int turn = 0; turn < turns; turn++)
    factors[turn] = product.x[columns[turn] - matrix.base];
#pragma unroll
  for (int turn = 0; turn < turns; turn++)
    memory->products[slot(turn)] = values[turn] * factors[turn];
}

// The most lanes that each segment can have with all segments summed at once, as a power of two.
__device__ inline int log2_lanes_per_segment(int segments) {
  int log2_lanes = 0;
  while ((2 << log2_lanes) <= warp_lanes() && (segments << (log2_lanes + 1)) <= CSR_TILE_THREADS)
    log2_lanes++;
  return log2_lanes;
}

template <typename Value>
__device__ __forceinline__ void sum_tile(const Product<Value> &product, const Tile &tile,
                                         const TileMemory<Value> *memory, Value *carry) {
  const int segments = tile.rows + (carry != nullptr ? 1 : 0);
  const int log2_lanes = log2_lanes_per_segment(segments);
  const int group_lanes = 1 << log2_lanes;
  for (const int worker : thread_range(whole_warps(segments << log2_lanes))) {
    const int index = worker >> log2_lanes;
    Segment<int> segment{};
    if (index < segments)
      segment = {memory->bounds[index], memory->bounds[index + 1]};
    const Value sum = sum_segment(memory->products, segment, group_lanes);
    if ((worker & (group_lanes - 1)) != 0)
      continue;
    if (index < tile.rows)
      product.finish_row(tile.first_row + index, sum);
    else if (index < segments)
      *carry = sum;
  }
}

template <typename Matrix, typename Value = typename Matrix::Value>
__global__ void __launch_bounds__(CSR_TILE_THREADS)
    multiply_tiles(Matrix matrix, csr_tiles tiles, Operands<Value> operands) {
  const Product<Value> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_y();
    return;
  }
  auto *memory = shared_memory<TileMemory<Value>>();
  auto *carries = static_cast<Value *>(tiles.carries);
  for (const int64_t index : block_range(tiles.count)) {
    const Tile tile(tiles.starts[index], tiles.starts[index + 1]);
    if (index != blockIdx.x)
      __syncthreads();
    stage_tile(matrix, product, tile, memory);
    __syncthreads();
    sum_tile(product, tile, memory, carries != nullptr ? carries + index : nullptr);
  }
}

// A lane a tile. The one whose tile ends a cut row adds that row's carries.
template <typename Value>
__global__ void add_carries(csr_tiles tiles, Operands<Value> operands) {
  const Product<Value> product = operands.load_scalars();
  if (is_zero(product.alpha))
    return;
  for (const int64_t tile : grid_range(whole_warps(tiles.count))) {
    const int count = tile < tiles.count ? tiles.carry_counts[tile] : 0;
    const Value sum = sum_segment(static_cast<const Value *>(tiles.carries),
                                  Segment<int64_t>{tile - count, tile}, 1);
    if (count > 0)
      product.y[tiles.starts[tile].row] += product.alpha * sum;
  }
}

} // namespace

EXTERN_C device_error launch_find_csr_tiles(void *stream, const csr_tiles_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(find_tiles<decltype(pattern)>, threads_for(args->tiles.count + 1), stream,
                  pattern, args->tiles);
  });
}

EXTERN_C device_error launch_multiply_csr_tiles(void *stream, const csr_tiles_args *args) {
  return with_csr(args->matrix, [&](auto matrix) {
    using Value = typename decltype(matrix)::Value;
    const LaunchShape shape = {args->tiles.count, CSR_TILE_THREADS, sizeof(TileMemory<Value>)};
    return launch(multiply_tiles<decltype(matrix)>, shape, stream, matrix, args->tiles,
                  Operands<Value>(args->operands));
  });
}

EXTERN_C device_error launch_add_csr_carries(void *stream, const csr_tiles_args *args) {
  return with_value_type(args->matrix.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(add_carries<Value>, threads_for(args->tiles.count), stream, args->tiles,
                  Operands<Value>(args->operands));
  });
}

} // namespace rocspx
