// A block copies its tile to shared memory in whole words, so the matrix streams at full width
// however it is coded. A group of lanes then takes each row, and follows its lists there.
//
// A well-coded tile is bound by instructions. So a contiguous real vector gets a tuned kernel,
// with a loop for each coding and each small group. A general kernel serves all others.
#include "device/staging.hpp"
#include "spmv/dictionary/staged_tile.hpp"
#include "spmv/tiles/tile.hpp"

namespace rocspx {
namespace {

// A vector whose elements are neighbours.
template <typename Vector>
struct Contiguous {
  const Vector *data;

  __device__ Contiguous from_row(int32_t row) const { return {platform::hold_address(data + row)}; }
  __device__ Vector operator[](uint32_t row) const { return data[row]; }
};

// The product with a staged tile.
template <typename Staged, typename Vector, typename Factors>
struct TileProduct {
  Staged staged;
  const Product<Vector> &product;
  Factors x;
  const csr_tiles &tiles;
  const csr_tile &tile;

  template <typename Group>
  __device__ __forceinline__ void sum_short_rows(Group group) const {
    const int count = count_segments(tiles, tile);
#pragma unroll 1
    for (int worker = thread_index(); any_lane(worker >> group.log2_lanes < count);
         worker += DICTIONARY_THREADS) {
      const int segment = worker >> group.log2_lanes;
      RowLists row = staged.lists(smaller(segment, tile.rows));
      const bool is_own =
          segment < count && row.end - row.begin <= longest_for_group(group.log2_lanes);
      row.end = is_own ? row.end : 0;
      const Vector sum = staged.template sum<Vector>(x, row, group);
      if (is_own && segment << group.log2_lanes == worker)
        deliver(product, tiles, tile, segment, 0, sum);
    }
  }

  // The last warps come first, as they are the likeliest to have had no short rows.
  template <typename Group>
  __device__ __forceinline__ void sum_long_rows(Group whole_warp) const {
    const int warps = DICTIONARY_THREADS / warp_lanes();
#pragma unroll 1
    for (int index = warps - 1 - thread_index() / warp_lanes();
         any_lane(index < staged.where.long_segments); index += warps) {
      const int segment = staged.long_segment(index, tile);
      const Vector sum = staged.template sum<Vector>(x, staged.lists(segment), whole_warp);
      if (lane_index() == 0)
        deliver(product, tiles, tile, segment, 0, sum);
    }
  }

  template <int log2_lanes = 0>
  __device__ __forceinline__ void sum_short_rows_in_fixed_groups() const {
    if (log2_lanes == DICTIONARY_MOST_LOG2_LANES || staged.where.log2_lanes == log2_lanes)
      sum_short_rows(FixedGroup<log2_lanes>{});
    else if constexpr (log2_lanes < DICTIONARY_MOST_LOG2_LANES)
      sum_short_rows_in_fixed_groups<log2_lanes + 1>();
  }

  __device__ __forceinline__ void run_tuned() const {
    if (AnyCoding{staged.where.flags}.has(SWIZZLED))
      sum_short_rows(AnyGroup<SWIZZLED_ENTRIES>(staged.where.log2_lanes, true));
    else
      sum_short_rows_in_fixed_groups();
    if (warp_lanes() == 32)
      sum_long_rows(FixedGroup<5>{});
    else
      sum_long_rows(FixedGroup<6>{});
  }

  __device__ __forceinline__ void run_general() const {
    using Group = AnyGroup<sizeof(Vector) <= 8 ? 8 : 4>;
    sum_short_rows(Group(staged.where.log2_lanes, staged.coding.has(SWIZZLED)));
    sum_long_rows(Group(LaneGroups::whole_warp().log2_members, false));
  }
};

__device__ inline StagedRun index_run(const void *indices, const tile_coding &coding) {
  return {static_cast<const StagedWord *>(indices) + coding.first_index_word, coding.index_words};
}

__device__ inline StagedRun value_run(const void *values, const tile_coding &coding) {
  return {static_cast<const StagedWord *>(values) + coding.first_value_word, coding.value_words};
}

// A tile of short rows is soon done, so most of its block's life would be a wait for memory.
__device__ __forceinline__ void prefetch_later_codes(const dictionary_layout &layout,
                                                     const void *values, int64_t task) {
  constexpr int distance = 512; // about the blocks that are resident
  const int64_t later = task + distance;
  if (later + 2 * distance >= layout.tiles.count)
    return;
  prefetch(layout.tiles.tiles + later + 2 * distance, 1);
  prefetch(layout.codings + later + 2 * distance, 1);
  const tile_coding &coding = layout.codings[later];
  const StagedRun runs[] = {index_run(layout.indices, coding), value_run(values, coding)};
  for (const StagedRun run : runs)
    prefetch_once(run.words, run.count);
}

template <typename Vector>
__device__ __forceinline__ void prefetch_ahead(const dictionary_layout &layout, const void *values,
                                               const Product<Vector> &product, const Tile &tile,
                                               int64_t task) {
  // In a banded matrix, the highest columns are those that no earlier tile has read.
  const int32_t last_column = layout.codings[task].last_column;
  const int fresh = smaller(tile.rows, last_column);
  product.x.prefetch(last_column + 1 - fresh, fresh);
  constexpr int shortest_long_row = 32;
  if (tile.entries < shortest_long_row * tile.rows)
    prefetch_later_codes(layout, values, task);
}

template <typename Value, typename Vector, bool is_tuned>
__global__ void LAUNCH_BOUNDS(DICTIONARY_THREADS, is_tuned ? 6 : 4)
    multiply_dictionary(int64_t first_task, dictionary_layout layout, const void *values,
                        Operands<Vector> operands) {
  static_assert(sizeof(StagedWord) == DICTIONARY_WORD_BYTES);
  // No kernel writes a finished plan's descriptions, so they can load before the wait below.
  const int64_t task = first_task + blockIdx.x;
  const Tile tile(layout.tiles.tiles[task]);
  const tile_coding where = layout.codings[task];
  wait_for_prior_kernel();
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_rows(tile.thread_rows());
    return;
  }
  const Staging staging(index_run(layout.indices, where), value_run(values, where));
  if (platform::can_prefetch && thread_index() == DICTIONARY_THREADS - 1)
    prefetch_ahead(layout, values, product, tile, task);
  const auto *memory = reinterpret_cast<const char *>(staging.wait());
  const AnyCoding coding = {where.flags};
  if constexpr (is_tuned) {
    with_fixed_coding(coding, [&](auto fixed) {
      using Tuned = TileProduct<StagedTile<Value, decltype(fixed)>, Vector, Contiguous<Vector>>;
      Tuned{{where, memory, fixed}, product, {&product.x[0]}, layout.tiles, tile}.run_tuned();
    });
  } else {
    using General = TileProduct<StagedTile<Value, AnyCoding>, Vector, StridedVectors<const Vector>>;
    General{{where, memory, coding}, product, product.x, layout.tiles, tile}.run_general();
  }
}

} // namespace

EXTERN_C device_error launch_multiply_dictionary(void *stream,
                                                 const dictionary_product_args *args) {
  const rocspx_dense &x = args->operands.x;
  const LaunchShape shape = {args->layout.tiles.count, DICTIONARY_THREADS,
                             Staging::own_bytes + args->largest_tile_words * sizeof(StagedWord)};
  return with_product_types(args->value_type, x.type, [&](auto value, auto vector) {
    using Value = TypeOf<decltype(value)>;
    using Vector = TypeOf<decltype(vector)>;
    const auto kernel = x.row_stride == 1 ? multiply_dictionary<Value, Vector, !is_complex<Vector>>
                                          : multiply_dictionary<Value, Vector, false>;
    return launch_block_per_task(kernel, shape.dependent(), stream, args->layout, args->values,
                                 Operands<Vector>(args->operands));
  });
}

} // namespace rocspx
