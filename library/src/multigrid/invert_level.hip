// The inverse of the coarsest level, by Gauss-Jordan elimination in one block.
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

constexpr int inverting_threads = 512;

template <typename Value>
struct PivotLines {
  Value row[MOST_INVERTED_ROWS];
  Value column[MOST_INVERTED_ROWS];
  double scales[MOST_INVERTED_ROWS];
};

// The size of the terms that cancel in a pivot. It is u^T * A * v, where u and v are 1 at its own
// unknown, and at the earlier ones are its row and its column but for the sign. So a light unknown
// takes on the rounding of the heavy ones that move with it. Each warp finds it for itself.
template <typename Value>
__device__ double pivot_scale(const PivotLines<Value> &lines, int step) {
  double sum = 0;
  for (int place = lane_index(); place < step; place += warp_lanes())
    sum += magnitude(lines.row[place] * lines.column[place]) * lines.scales[place];
  return warp_sum(sum) + lines.scales[step];
}

template <typename Value>
__device__ void spell_out(const GroupedCsr<Value> &a, const AnyCsr &inverse, Value *dense) {
  const auto size = static_cast<int>(a.rows);
  for (const int element : thread_range(size * size)) {
    dense[element] = Value{};
    inverse.set_column(element, element % size);
  }
  for (const int row : thread_range(size + 1))
    inverse.set_row_begin(row, int64_t{row} * size);
  __syncthreads();
  for (const int row : thread_range(size))
    for (int64_t entry = a.row_begin(row); entry < a.row_end(row); entry++)
      dense[row * size + a.narrow_column(entry)] += a.values[entry];
}

// No rows are exchanged, so a Hermitian matrix has a Hermitian inverse. An unknown whose pivot is
// only rounding is cut loose from the others, and keeps the inverse of its diagonal entry.
template <typename Value>
__global__ void invert_level(GroupedCsr<Value> a, survey_args level, AnyCsr inverse, Value *dense) {
  auto *lines = shared_memory<PivotLines<Value>>();
  const auto size = static_cast<int>(a.rows);
  const int column = thread_index() % MOST_INVERTED_ROWS;
  spell_out(a, inverse, dense);
  for (const int place : thread_range(size))
    lines->scales[place] = level.scales[place];
  for (int step = 0; step < size; step++) {
    __syncthreads();
    for (const int place : thread_range(size)) {
      lines->row[place] = dense[step * size + place];
      lines->column[place] = dense[place * size + step];
    }
    __syncthreads();
    const double noise =
        level.rounding * larger(pivot_scale(*lines, step), size * lines->scales[step]);
    if (column >= size)
      continue;
    const bool vanishes = magnitude(lines->row[step]) <= noise;
    const Value reciprocal = vanishes ? Value{} : from_real<Value>(1) / lines->row[step];
    const Value factor = column == step ? reciprocal : reciprocal * lines->row[column];
#pragma unroll 8
    for (int row = thread_index() / MOST_INVERTED_ROWS; row < size;
         row += inverting_threads / MOST_INVERTED_ROWS) {
      const Value old = column == step ? Value{} : dense[row * size + column];
      dense[row * size + column] = row == step ? factor : old - lines->column[row] * factor;
      if (vanishes && row == step && column == step)
        dense[row * size + column] = static_cast<const Value *>(level.inverse_diagonal)[step];
    }
  }
}

} // namespace

EXTERN_C device_error launch_invert_level(void *stream, const survey_args *level,
                                          const rocspx_matrix_desc *inverse) {
  return with_wide_type(inverse->value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(invert_level<Value>, {1, inverting_threads, sizeof(PivotLines<Value>)}, stream,
                  GroupedCsr<Value>(level->a), *level, *inverse, writable<Value>(inverse->values));
  });
}

} // namespace rocspx
