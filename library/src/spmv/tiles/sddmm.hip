// The sampled product. A block takes a part of a tile, and lists its entries in runs of up to eight
// from one row. A group of lanes takes each run, so that one load of U serves all of its entries.
#include "device/segments.hpp"
#include "spmv/tiles/low_words.hpp"
#include "spmv/tiles/sampled_dots.hpp"

namespace rocspx {
namespace {

// An EntryRun as it is listed, relative to the tile and the part.
struct alignas(uint32_t) ListedRun {
  static constexpr int length_bits = 4;
  static_assert(TILE_CAPACITY(sizeof(float)) << length_bits <= UINT16_MAX);

  uint16_t row;
  uint16_t first_and_length;

  __device__ static ListedRun of(int row, int first, int length) {
    return {static_cast<uint16_t>(row), static_cast<uint16_t>(first << length_bits | length)};
  }
  __device__ int first() const { return first_and_length >> length_bits; }
  __device__ int length() const { return first_and_length & ((1 << length_bits) - 1); }
};

// A block's entries, with their columns and runs in shared memory.
class TilePart {
public:
  static size_t shared_bytes(int part_capacity) {
    return sizeof(int) + part_capacity * (sizeof(uint32_t) + sizeof(ListedRun));
  }

  __device__ TilePart(const csr_tile &tile, int part, int parts) : first_row_(tile.first_row) {
    const int share = divide_small(tile.entries + parts - 1, parts);
    const int skipped = smaller(part * share, tile.entries);
    first_entry_ = tile.first_entry + skipped;
    entries_ = smaller(share, tile.entries - skipped);
  }

  // The whole block calls this, with the rows that have entries in the tile.
  __device__ __forceinline__ void stage(const rocspx_matrix_desc &matrix, int rows) const {
    if (thread_index() == 0)
      run_count() = 0;
    const LowWords stored(matrix.columns, matrix.index_type, first_entry_);
    // The bounds of each thread's first row load while the columns do.
    const Segment first = thread_index() < rows ? entries_of(matrix, thread_index()) : Segment{};
#pragma unroll 4
    for (const int position : thread_range(entries_))
      columns()[position] = stored[position] - static_cast<uint32_t>(matrix.base);
    __syncthreads();
    for (const int row : thread_range(rows))
      list_runs(row, row == thread_index() ? first : entries_of(matrix, row));
    __syncthreads();
  }

  __device__ static int &run_count() {
    return *shared_memory<int>();
  }

  // An empty one past the last.
  __device__ EntryRun run(int index) const {
    const ListedRun listed = index < run_count() ? runs()[index] : ListedRun{};
    return {first_row_ + listed.row, first_entry_ + listed.first(), columns() + listed.first(),
            listed.length()};
  }

private:
  __device__ static uint32_t *columns() {
    return shared_memory<uint32_t>() + 1;
  }
  __device__ ListedRun *runs() const {
    return reinterpret_cast<ListedRun *>(columns() + entries_);
  }

  __device__ Segment entries_of(const rocspx_matrix_desc &matrix, int row) const {
    const index_array offsets = {const_cast<void *>(matrix.offsets), matrix.offset_type};
    const auto clipped = [&](int bound) {
      const int64_t position = load(offsets, first_row_ + bound) - matrix.base - first_entry_;
      return static_cast<int>(smaller<int64_t>(larger<int64_t>(position, 0), entries_));
    };
    return {clipped(row), clipped(row + 1)};
  }

  // No result depends on the order of the list.
  __device__ void list_runs(int row, Segment entries) const {
    if (entries.begin == entries.end)
      return;
    int index = atomicAdd(&run_count(), divide_up(entries.end - entries.begin, dot_lanes));
    for (int first = entries.begin; first < entries.end; first += dot_lanes)
      runs()[index++] = ListedRun::of(row, first, smaller(entries.end - first, dot_lanes));
  }

  int64_t first_row_;
  int64_t first_entry_;
  int entries_;
};

// Small blocks end closer together, which counts on a matrix that fills the device only once.
constexpr int sampling_threads = 128;

// As many as leave a thread the registers for a run's loads.
template <typename Value>
constexpr int resident_blocks = sizeof(Value) == 4   ? 8
                                : sizeof(Value) == 8 ? 6
                                                     : 4;

template <typename Value, typename Dots>
__global__ void LAUNCH_BOUNDS(sampling_threads, resident_blocks<Value>)
    sample_products(int64_t first_task, sddmm_args args, Factors<Value> factors,
                    Scalar<Value> given_alpha, Scalar<Value> given_beta) {
  const int64_t task = first_task + blockIdx.x;
  const int64_t number = task / args.parts;
  const csr_tile tile = args.tiles.tiles[number];
  const TilePart part(tile, static_cast<int>(task - number * args.parts), args.parts);
  part.stage(args.matrix, tile.rows + (tile.first_row + tile.rows < args.matrix.rows ? 1 : 0));
  // A planned matrix's pattern does not change, so only the operands need the wait.
  wait_for_prior_kernel();

  const Value alpha = given_alpha.load();
  const Value beta = given_beta.load();
  const int member = thread_index() % dot_lanes;
#pragma unroll 1
  for (int index = thread_index() / dot_lanes; any_lane(index < TilePart::run_count());
       index += block_threads() / dot_lanes) {
    const EntryRun run = part.run(index);
    const Value term = is_zero(alpha) ? Value{} : alpha * Dots::of(factors, args.matrix, run);
    if (member < run.length) {
      Value &value = static_cast<Value *>(
          args.values.data)[(run.first_entry + member) * args.values.row_stride];
      value = is_zero(beta) ? term : term + beta * value;
    }
  }
}

bool has_aligned_rows(const rocspx_dense &factor, size_t element_bytes) {
  const size_t bytes = reinterpret_cast<uintptr_t>(factor.data) | factor.cols * element_bytes |
                       factor.row_stride * element_bytes;
  return bytes % widest_load_bytes == 0;
}

template <typename Value>
auto choose_sampling_kernel(const sddmm_args &args) {
  // A shorter row would leave most of a group's lanes idle.
  constexpr int64_t shortest_shared_row = 3 * widest_load_bytes / sizeof(Value);
  const bool fits_32_bits = args.matrix.cols <= UINT32_MAX &&
                            larger(args.v.row_stride, args.v.cols) <= SPMV_MAX_ROW_STRIDE;
  if (args.u.col_stride != 1 || args.v.col_stride != 1 || args.u.cols < shortest_shared_row ||
      !fits_32_bits)
    return sample_products<Value, DotsByLane>;
  return has_aligned_rows(args.u, sizeof(Value)) && has_aligned_rows(args.v, sizeof(Value))
             ? sample_products<Value, DotsByGroup<true>>
             : sample_products<Value, DotsByGroup<false>>;
}

} // namespace

EXTERN_C device_error launch_sddmm(void *stream, const sddmm_args *args) {
  const int part_capacity = divide_up(args->tiles.capacity, args->parts);
  const LaunchShape shape = {args->tiles.count * args->parts, sampling_threads,
                             TilePart::shared_bytes(part_capacity)};
  return with_value_type(args->values.type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch_block_per_task(choose_sampling_kernel<Value>(*args), shape.dependent(), stream,
                                 *args, Factors<Value>(*args), Scalar<Value>(args->alpha),
                                 Scalar<Value>(args->beta));
  });
}

} // namespace rocspx
