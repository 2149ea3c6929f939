// Whether a matrix's rows are sorted.
#include "algebra/any_csr.hpp"
#include "algebra/launch.h"

namespace rocspx {
namespace {

// Counts the entries that are not right of the one before, less those among them that start a row.
// So no entry needs to know its row.
__global__ void measure_disorder(AnyCsr matrix, int64_t *disorder) {
  const auto descends = [&](int64_t entry) {
    return matrix.column(larger<int64_t>(entry - 1, 0)) >= matrix.column(entry);
  };
  int64_t count = 0;
#pragma unroll 4
  for (const int64_t entry : grid_range(matrix.nnz))
    count += descends(entry);
  for (const int64_t row : grid_range(matrix.rows)) {
    const int64_t begin = matrix.row_begin(row);
    count -= begin < matrix.row_end(row) && descends(begin);
  }
  add_for_warp(disorder, count);
}

} // namespace

EXTERN_C device_error launch_measure_disorder(void *stream, const rocspx_matrix_desc *matrix,
                                              int64_t *disorder) {
  constexpr int elements_per_thread = 8;
  const int64_t elements = matrix->nnz > 0 ? larger(matrix->nnz, matrix->rows) : 0;
  return launch(measure_disorder, threads_for(elements, elements_per_thread), stream, *matrix,
                disorder);
}

} // namespace rocspx
