// The product of any layout whose rows all have the same number of slots: see device/slots.hpp.
//
// Neighbouring lanes take neighbouring rows, so every load of the matrix is coalesced, and for a
// stencil so is every load of x. One load a thread would be too few to fill the memory system, so a
// thread takes several rows, or several slots, at once.
#pragma once

#include "device/slots.hpp"
#include "spmv/product.hpp"

namespace rocspx {

constexpr int slot_threads = 128;
template <typename Vector>
constexpr int rows_per_thread = sizeof(Vector) == 4 ? 2 : 1;
template <typename Vector>
constexpr int slots_per_batch = 4;

// The sums of a few rows in the making.
template <int rows, typename Slots, typename Value, typename Vector>
struct RowSums {
  const Slots &matrix;
  const Value *values;
  bool conjugate;
  const Product<Vector> &product;
  typename Slots::Row row[rows];
  Vector sum[rows];

  // Adds count slots: first, first + step and so on.
  __device__ __forceinline__ void add(int64_t count, int64_t first, int64_t step) {
    constexpr int batch = slots_per_batch<Vector>;
#pragma unroll 1
    for (; count > batch; count -= batch, first += batch * step)
      add_batch<batch>(first, step);
    add_last<batch>(static_cast<int>(count), first, step);
  }

  // The last slots go in one batch of their own size, since each batch waits for memory once.
  template <int batch>
  __device__ __forceinline__ void add_last(int count, int64_t first, int64_t step) {
    if (count == batch)
      add_batch<batch>(first, step);
    else if constexpr (batch > 1)
      add_last<batch - 1>(count, first, step);
  }

  template <int batch>
  __device__ __forceinline__ void add_batch(int64_t first, int64_t step) {
    constexpr int terms = batch * rows;
    typename Slots::Index columns[terms];
    Value entries[terms];
    Vector factors[terms];
#pragma unroll
    for (int term = 0; term < terms; term++) {
      const auto slot = matrix.slot(row[term % rows], first + term / rows * step);
      columns[term] = slot.column;
      entries[term] = slot.readable ? load_once(values + slot.position) : Value{};
    }
#pragma unroll
    for (int term = 0; term < terms; term++)
      factors[term] = columns[term] >= 0 ? product.x[columns[term]] : Vector{};
#pragma unroll
    for (int term = 0; term < terms; term++)
      if (columns[term] >= 0)
        sum[term % rows] += conjugate_if(conjugate, entries[term]) * factors[term];
  }
};

template <typename Slots, typename Value, typename Vector>
__global__ void __launch_bounds__(slot_threads)
    multiply_slots(int64_t first_task, Slots matrix, const Value *values, bool conjugate,
                   Operands<Vector> operands) {
  constexpr int rows = rows_per_thread<Vector>;
  const int64_t first_row = (first_task + blockIdx.x) * slot_threads * rows + thread_index();
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_rows(
        {first_row, smaller(first_row + slot_threads * rows, matrix.rows), slot_threads});
    return;
  }

  // Threads past the last row repeat it, which spares every load a test.
  RowSums<rows, Slots, Value, Vector> sums = {matrix, values, conjugate, product, {}, {}};
#pragma unroll
  for (int turn = 0; turn < rows; turn++)
    sums.row[turn] = matrix.row(smaller(first_row + turn * slot_threads, matrix.rows - 1));
  sums.add(matrix.width, 0, 1);
#pragma unroll
  for (int turn = 0; turn < rows; turn++)
    if (first_row + turn * slot_threads < matrix.rows)
      product.finish_row(first_row + turn * slot_threads, sums.sum[turn]);
}

template <typename Vector, typename Slots, typename Value>
device_error launch_slot_product(void *stream, const Slots &matrix, const Value *values,
                                 bool conjugate, const spmv_operands &operands) {
  const int64_t blocks = divide_up<int64_t>(matrix.rows, slot_threads * rows_per_thread<Vector>);
  return launch_block_per_task(multiply_slots<Slots, Value, Vector>, {blocks, slot_threads}, stream,
                               matrix, values, conjugate, Operands<Vector>(operands));
}

} // namespace rocspx
