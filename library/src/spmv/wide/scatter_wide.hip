// The transposed product in place. A group of threads takes an equal run of a tile's entries, with
// a thread for each vector. It reads a row's part of x once, and adds each term to y with an
// atomic.
#include "spmv/atomic_terms.hpp"
#include "spmv/wide/decode.hpp"
#include "spmv/wide/division.hpp"

namespace rocspx {
namespace {

// For one vector.
template <typename Value, typename Vector>
__device__ __forceinline__ void scatter_run(const StagedRows<Value> &rows, Segment run,
                                            const Product<Vector> &product, int64_t first_row,
                                            bool conjugate, int part) {
  const StridedVectors<Vector> y = product.y.held();
#pragma unroll 1
  for (int segment = rows.segment_at(run.begin); rows.begin_of(segment) < run.end; segment++) {
    const Segment whole = rows.segment(segment);
    const int end = smaller(whole.end, run.end);
    const Vector factor = product.alpha * product.x[first_row + segment];
#pragma unroll 4
    for (int position = larger(whole.begin, run.begin); position < end; position++) {
      const StagedEntry<Value> entry = rows.entry(position);
      add_part(&y.at(entry.column), promoted<Vector>(conjugate_if(conjugate, entry.value)) * factor,
               part);
    }
  }
}

template <typename Value, typename Vector>
__global__ void __launch_bounds__(WIDE_MOST_THREADS)
    scatter_wide(int64_t first_block, row_layout layout, wide_shape shape,
                 Operands<Vector> operands) {
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha))
    return;
  const TileSlab own(layout, shape, first_block + blockIdx.x);
  const StagedRows<Value> rows(shared_memory<char>(), own.tile, has_slots(layout));
  TileDecoder<Value>(layout, own.tile, own.task, rows).decode_csr_or_ell();
  __syncthreads();

  constexpr int parts = parts_per_term<Vector>;
  const ThreadGroups groups(shape.slab_vectors * parts);
  const int vector = own.first_vector + groups.member / parts;
  const int length = divide_small(own.tile.entries + groups.count - 1, groups.count);
  const Segment run = {groups.own * length, smaller((groups.own + 1) * length, own.tile.entries)};
  if (run.begin < run.end && vector < product.vectors)
    scatter_run(rows, run, product.of_vector(vector), own.tile.first_row, layout.conjugate,
                groups.member % parts);
}

} // namespace

EXTERN_C device_error launch_scatter_wide(void *stream, const wide_args *args) {
  return with_product_types(
      args->layout.value_type, args->operands.y.type, [&](auto value, auto vector) {
        using Vector = TypeOf<decltype(vector)>;
        return launch_block_per_task(scatter_wide<TypeOf<decltype(value)>, Vector>,
                                     launch_shape_of(*args), stream, args->layout, args->shape,
                                     Operands<Vector>(args->operands));
      });
}

} // namespace rocspx
