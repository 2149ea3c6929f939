// The transposed product of CSR in place, which adds each entry's term to y with an atomic.
//
// Its cost is the count of memory sectors that each instruction updates. So neighbouring lanes
// take an entry's interleaved vectors and then the row's next entry.
#include "spmv/atomic_terms.hpp"
#include "spmv/tiles/tile.hpp"

namespace rocspx {
namespace {

template <typename Vector>
using Segments = TileSegments<TILE_CAPACITY(sizeof(Vector))>;

template <typename Pattern, typename Value, typename Vector>
__global__ void __launch_bounds__(TILE_THREADS)
    scatter_tiles(int64_t first_task, Pattern pattern, StoredValues<Value> values, bool conjugate,
                  csr_tiles tiles, Operands<Vector> operands, int vector_lanes) {
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha))
    return;
  const Tile tile(tiles.tiles[first_task + blockIdx.x]);
  auto &segments = *shared_memory<Segments<Vector>>();
  segments.fill(pattern, tile);
  __syncthreads();

  const int part = thread_index() % parts_per_term<Vector>;
  const int term = thread_index() / parts_per_term<Vector>;
  const int entry = term / vector_lanes;
  const int first_vector = term % vector_lanes;
  const int entries_at_once = TILE_THREADS / parts_per_term<Vector> / vector_lanes;
  if (entry >= entries_at_once)
    return;
  for (int position = tile.begin + entry; position < tile.end; position += entries_at_once) {
    const auto column = load_once(pattern.columns + tile.origin + position) - pattern.base;
    const auto value =
        promoted<Vector>(conjugate_if(conjugate, load_once(values.from(tile.origin) + position)));
    const int64_t row = tile.first_row + first_where(tile.rows, [&](int index) {
                          return segments[index].end > position;
                        });
    for (int vector = first_vector; vector < product.vectors; vector += vector_lanes)
      add_part(&product.y.from(vector)[column],
               product.alpha * (value * product.x.from(vector)[row]), part);
  }
}

} // namespace

EXTERN_C device_error launch_scatter_tiles(void *stream, const tile_product_args *args) {
  const rocspx_dense &y = args->operands.y;
  // A term may take two lanes.
  const auto vector_lanes =
      static_cast<int>(is_interleaved(&y) ? smaller<int64_t>(y.cols, TILE_THREADS / 2) : 1);
  return with_product_types(
      args->matrix.value_type, args->operands.y.type, [&](auto value, auto vector) {
        using Value = TypeOf<decltype(value)>;
        using Vector = TypeOf<decltype(vector)>;
        return with_csr_pattern(args->matrix, [&](auto pattern) {
          return launch_block_per_task(scatter_tiles<decltype(pattern), Value, Vector>,
                                       {args->tiles.count, TILE_THREADS, sizeof(Segments<Vector>)},
                                       stream, pattern, {args->matrix.values, args->has_one_value},
                                       args->conjugate, args->tiles,
                                       Operands<Vector>(args->operands), vector_lanes);
        });
      });
}

} // namespace rocspx
