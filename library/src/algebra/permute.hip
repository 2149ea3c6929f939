// The new places of a matrix's entries under a symmetric permutation.
#include "algebra/any_csr.hpp"
#include "algebra/launch.h"
#include "device/atomic.hpp"

namespace rocspx {
namespace {

// The row at a place of the order, or -1 if there is no such row.
__device__ inline int64_t ordered_row(const permute_args &args, int64_t place) {
  const int64_t row = load({args.order.data, args.order.type}, place * args.order.row_stride);
  const int64_t base = args.matrix.base;
  return row >= base && row < args.matrix.rows + base ? row - base : -1;
}

// The minimum is unsigned, so the -1 that a place starts as is its largest number.
__global__ void claim_places(permute_args args) {
  for (const int64_t place : grid_range(args.matrix.rows))
    if (const int64_t row = ordered_row(args, place); row >= 0)
      atomic_min(&args.places[row], place);
}

__global__ void check_places(permute_args args) {
  for (const int64_t place : grid_range(args.matrix.rows))
    if (const int64_t row = ordered_row(args, place); row < 0 || args.places[row] != place)
      atomic_min(args.first_bad, place);
}

__global__ void list_permuted(AnyCsr matrix, const int64_t *places, index_array rows,
                              index_array columns) {
  for (const int64_t entry : grid_range(matrix.nnz)) {
    store(rows, entry, places[matrix.row_of(entry)]);
    store(columns, entry, places[matrix.column(entry)]);
  }
}

} // namespace

EXTERN_C device_error launch_place_rows(void *stream, const permute_args *args) {
  TRY_LAUNCH(launch(claim_places, threads_for(args->matrix.rows), stream, *args));
  return launch(check_places, threads_for(args->matrix.rows), stream, *args);
}

EXTERN_C device_error launch_list_permuted(void *stream, const permute_args *args) {
  const rocspx_matrix_desc &listed = args->listed;
  return launch(list_permuted, threads_for(listed.nnz), stream, args->matrix, args->places,
                {writable<void>(listed.row_indices), listed.index_type},
                {writable<void>(listed.columns), listed.index_type});
}

} // namespace rocspx
