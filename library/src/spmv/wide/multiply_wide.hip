#include "spmv/tiles/tile.hpp"
#include "spmv/wide/decode.hpp"
#include "spmv/wide/division.hpp"
#include "spmv/wide/slab_share.hpp"

namespace rocspx {
namespace {

// A run of one segment's entries.
struct RowTask : Segment {
  int segment;
  int partial; // where its sums are kept, or -1 if it is the whole segment
};

// How a tile's long segments are cut. A segment's head runs to the end of the first piece that lies
// wholly inside it, and keeps its sums in that piece's place.
struct Pieces {
  int log2_length;

  __device__ int length() const { return 1 << log2_length; }
  __device__ int count_in(const csr_tile &tile) const {
    return (tile.entries + length() - 1) >> log2_length;
  }
  __device__ bool cuts(Segment whole) const { return whole.end - whole.begin > 2 * length(); }
  __device__ int head_of(Segment whole) const {
    return (whole.begin + length() - 1) >> log2_length;
  }

  __device__ RowTask head_task(Segment whole, int segment) const {
    if (!cuts(whole))
      return {whole, segment, -1};
    return {{whole.begin, (head_of(whole) + 1) << log2_length}, segment, head_of(whole)};
  }

  // It is empty where the piece starts in a head, or in a segment that is not cut.
  __device__ RowTask piece_task(Segment whole, int segment, int piece) const {
    const int begin = piece << log2_length;
    const bool is_own = cuts(whole) && piece > head_of(whole);
    return {{begin, is_own ? smaller(begin + length(), whole.end) : begin}, segment, piece};
  }
};

// A thread's work on one slab of a staged tile.
template <typename Value, typename Vector, typename Share>
struct SlabProduct {
  static constexpr int width = Share::width;
  static constexpr int batch = smaller(Share::longest_batch, sizeof(Value) <= 8 ? 8 : 4);
  using Rows = StagedRows<Value>;

  const Rows &rows;
  const Product<Vector> &product;
  const csr_tiles &tiles;
  const csr_tile &tile;
  Share share;
  Pieces pieces;
  int first_vector;
  int slab_vectors;

  // Every lane of the warp calls this. Entries past the run's end add 0 times 0.
  __device__ __forceinline__ void add_batch(int first, int left, Vector (&sums)[width]) const {
    typename Share::Elements factors[batch] = {};
    Value values[batch] = {};
#pragma unroll
    for (int item = 0; item < batch; item++)
      if (item < left) {
        const typename Rows::Entry entry = rows.entry(first + item);
        factors[item] = share.load(entry.column);
        if constexpr (Rows::is_paired)
          values[item] = entry.value;
      }
    keep_loads_above();
#pragma unroll
    for (int item = 0; item < batch; item++) {
      // Wider values would not fit the registers until now.
      if (!Rows::is_paired && item < left)
        values[item] = rows.entry(first + item).value;
#pragma unroll
      for (int index = 0; index < width; index++)
        add_product(sums[index], promoted<Vector>(values[item]), factors[item].elements[index]);
    }
  }

  // Shared memory starts with a slab's sums for each piece.
  __device__ Vector &partial(int piece, int item) const {
    return shared_memory<Vector>()[piece * slab_vectors + share.vector(item) - first_vector];
  }

  __device__ __forceinline__ void deliver_sums(int segment, const Vector (&sums)[width]) const {
    if (!is_carried(tile, segment)) {
      share.finish_row(product, tile.first_row + segment, sums);
      return;
    }
#pragma unroll
    for (int item = 0; item < width; item++)
      if (share.has(item))
        carry(tiles, tile, segment, share.vector(item), sums[item]);
  }

  __device__ __forceinline__ void run(RowTask task) const {
    Vector sums[width] = {};
#pragma unroll 1
    for (int first = task.begin; any_lane(first < task.end); first += batch)
      add_batch(first, task.end - first, sums);
    if (task.partial >= 0 && task.begin >= task.end)
      return;
    if (task.partial < 0) {
      deliver_sums(task.segment, sums);
      return;
    }
#pragma unroll
    for (int item = 0; item < width; item++)
      if (share.has(item))
        partial(task.partial, item) = sums[item];
  }

  // The tasks below 0 are pieces, and the others segments.
  __device__ __forceinline__ RowTask find_task(int task) const {
    if (task >= 0)
      return pieces.head_task(rows.segment(task), task);
    const int piece = -1 - task;
    const int segment = rows.segment_at(piece << pieces.log2_length);
    return pieces.piece_task(rows.segment(segment), segment, piece);
  }

  // Every lane of the warp calls this.
  __device__ __forceinline__ void run_tasks(StridedRange<int> tasks) const {
    constexpr RowTask idle = {{0, 0}, 0, 0}; // an empty piece, which stores nothing
#pragma unroll 1
    for (int task = tasks.first; any_lane(task < tasks.limit); task += tasks.step)
      run(task < tasks.limit ? find_task(task) : idle);
  }

  __device__ __forceinline__ void join_pieces(StridedRange<int> segments) const {
#pragma unroll 1
    for (const int segment : segments) {
      const Segment whole = rows.segment(segment);
      if (!pieces.cuts(whole))
        continue;
      Vector sums[width] = {};
#pragma unroll 1
      for (int piece = pieces.head_of(whole); piece << pieces.log2_length < whole.end; piece++)
#pragma unroll
        for (int item = 0; item < width; item++)
          if (share.has(item))
            sums[item] += partial(piece, item);
      deliver_sums(segment, sums);
    }
  }
};

template <typename Value, typename Vector, typename Share>
__global__ void LAUNCH_BOUNDS(WIDE_MOST_THREADS, Share::resident_blocks)
    multiply_wide(int64_t first_block, row_layout layout, wide_shape shape,
                  Operands<Vector> operands) {
  const TileSlab own(layout, shape, first_block + blockIdx.x);
  const csr_tile &tile = own.tile;
  wait_for_prior_kernel();
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    if (own.first_vector == 0)
      product.scale_rows(Tile(tile).thread_rows());
    return;
  }
  const StagedRows<Value> rows(shared_memory<char>() + shape.partial_bytes, tile,
                               has_slots(layout));
  TileDecoder<Value>(layout, tile, own.task, rows).decode();

  const ThreadGroups groups(Share::count_members(shape.slab_vectors));
  const SlabPlace place = {groups.member, groups.members, own.first_vector,
                           smaller(own.first_vector + shape.slab_vectors, product.vectors)};
  const Pieces pieces = {shape.log2_piece};
  const SlabProduct<Value, Vector, Share> slab = {
      rows, product, layout.tiles, tile, {product, place}, pieces, place.begin, shape.slab_vectors};
  const int piece_count = shape.partial_bytes > 0 ? pieces.count_in(tile) : 0;
  // Threads left over after the last whole group get an empty range, which ends where tasks begin.
  const int end = groups.has_own() ? count_segments(layout.tiles, tile) : -piece_count;
  __syncthreads();
  slab.run_tasks({groups.own - piece_count, end, groups.count});
  if (piece_count > 0) {
    __syncthreads();
    slab.join_pieces({groups.own, end, groups.count});
  }
}

template <typename Real, int step, typename Size>
constexpr auto multiply_unaligned = multiply_wide<Real, Real, UnalignedShare<Real, step, Size>>;

// A step of 1 gains only where one slab spans the rows of x, so that these follow one another.
template <typename Real>
auto choose_unaligned_kernel(const wide_shape &shape) {
  constexpr bool is_float = std::is_same_v<Real, float>;
  const int vectors = shape.slab_vectors;
  if constexpr (is_float) {
    constexpr int lanes = WIDE_ROW_LANES;
    static_assert(WIDE_UNALIGNED_VECTORS == 5 * lanes);
    if (vectors > 4 * lanes)
      return multiply_unaligned<Real, lanes, ShareSize<5, 4>>;
    if (vectors > 3 * lanes)
      return multiply_unaligned<Real, lanes, ShareSize<4, 4>>;
    if (vectors > 5 * lanes / 2)
      return multiply_unaligned<Real, lanes, ShareSize<3>>;
    if (vectors > 3 * lanes / 2 && shape.slabs == 1)
      return multiply_unaligned<Real, 1, ShareSize<5, 4>>;
  }
  if (vectors >= 3 && shape.slabs == 1)
    return multiply_unaligned<Real, 1, ShareSize<3, 4, is_float ? 3 : 2>>;
  return multiply_wide<Real, Real, SpreadShare<Real>>;
}

template <typename Value, typename Vector>
auto choose_wide_kernel(const wide_args &args) {
  const spmv_operands &operands = args.operands;
  using Adjacent = AdjacentShare<Vector>;
  if constexpr (Adjacent::width > 1) {
    if (Adjacent::suits(operands.x) && Adjacent::suits(operands.y))
      return multiply_wide<Value, Vector, Adjacent>;
  }
  if constexpr (std::is_same_v<Value, Vector> && !is_complex<Vector>) {
    if (operands.x.col_stride == 1 && operands.y.col_stride == 1)
      return choose_unaligned_kernel<Vector>(args.shape);
  }
  return multiply_wide<Value, Vector, SpreadShare<Vector>>;
}

} // namespace

EXTERN_C device_error launch_multiply_wide(void *stream, const wide_args *args) {
  return with_product_types(
      args->layout.value_type, args->operands.y.type, [&](auto value, auto vector) {
        using Vector = TypeOf<decltype(vector)>;
        return launch_block_per_task(choose_wide_kernel<TypeOf<decltype(value)>, Vector>(*args),
                                     launch_shape_of(*args).dependent(), stream, args->layout,
                                     args->shape, Operands<Vector>(args->operands));
      });
}

} // namespace rocspx
