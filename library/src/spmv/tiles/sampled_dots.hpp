// The dot products of one row of U with a few rows of V, by a group of lanes.
#pragma once

#include "device/compensated.hpp"
#include "device/lanes.hpp"
#include "spmv/product.hpp"
#include "spmv/tiles/launch.h"

namespace rocspx {

// A group's lanes, whose widest loads cover a cache line. It takes as many entries at once, and
// each lane ends up with the sum of one.
constexpr int dot_lanes = 8;

template <typename Value>
struct Factors {
  const Value *u;
  const Value *v;
  int64_t u_row_stride;
  int64_t v_row_stride;
  int64_t u_col_stride;
  int64_t v_col_stride;
  int64_t length;
  uint32_t v_row_bytes; // for DotsByGroup
  bool conjugate;

  explicit Factors(const sddmm_args &args)
      : u(static_cast<const Value *>(args.u.data)), v(static_cast<const Value *>(args.v.data)),
        u_row_stride(args.u.row_stride), v_row_stride(args.v.row_stride),
        u_col_stride(args.u.col_stride), v_col_stride(args.v.col_stride), length(args.u.cols),
        v_row_bytes(static_cast<uint32_t>(args.v.row_stride * sizeof(Value))),
        conjugate(args.conjugate) {}
};

// Up to dot_lanes entries of one row.
struct EntryRun {
  int64_t row;
  int64_t first_entry;
  const uint32_t *columns; // their lower halves, in shared memory
  int length;
};

// For any strides and columns. Each lane sums its own entry.
struct DotsByLane {
  template <typename Value>
  __device__ static Value of(const Factors<Value> &factors, const rocspx_matrix_desc &matrix,
                             EntryRun run) {
    const int member = lane_index() % dot_lanes;
    Value sum{};
    if (member >= run.length)
      return sum;
    const index_array columns = {const_cast<void *>(matrix.columns), matrix.index_type};
    const int64_t column = matrix.cols <= UINT32_MAX
                               ? run.columns[member]
                               : load(columns, run.first_entry + member) - matrix.base;
    const Value *u = factors.u + run.row * factors.u_row_stride;
    const Value *v = factors.v + column * factors.v_row_stride;
#pragma unroll 4
    for (int64_t index = 0; index < factors.length; index++)
      add_product(sum, u[index * factors.u_col_stride],
                  conjugate_if(factors.conjugate, v[index * factors.v_col_stride]));
    return sum;
  }
};

// For contiguous rows. Each lane takes 16 bytes at a time. It takes the same elements whether or
// not one load can fetch them, so that the result's bits do not depend on the arrays' alignment.
template <bool is_aligned>
struct DotsByGroup {
  template <typename Value>
  using Piece = Packet<Value, widest_load_bytes / sizeof(Value)>;

  // Elements past the row's end are zero.
  template <typename Value>
  __device__ __forceinline__ static Piece<Value> load(const Value *first, int left) {
    if constexpr (is_aligned) {
      return *reinterpret_cast<const Piece<Value> *>(first);
    } else {
      Piece<Value> piece;
      for (Value &element : piece.elements)
        element = left-- > 0 ? *first++ : Value{};
      return piece;
    }
  }

  template <typename Value>
  __device__ __forceinline__ static void sum_shares(const Factors<Value> &factors, EntryRun run,
                                                    Value (&sums)[dot_lanes]) {
    constexpr int width = widest_load_bytes / sizeof(Value);
    uint32_t columns[dot_lanes] = {};
#pragma unroll
    for (int item = 0; item < dot_lanes; item++)
      if (item < run.length)
        columns[item] = run.columns[item];
    const Value *u_row = factors.u + run.row * factors.u_row_stride;
    const auto length = static_cast<int>(factors.length);
    const int own = lane_index() % dot_lanes * width;
#pragma unroll 1
    for (int start = 0; start < length; start += dot_lanes * width) {
      const int left = length - start - own;
      const int loads = left > 0 ? run.length : 0;
      const Value *v_first = factors.v + start + own;
      const Piece<Value> u = loads > 0 ? load(u_row + start + own, left) : Piece<Value>{};
      Piece<Value> v[dot_lanes] = {};
#pragma unroll
      for (int item = 0; item < dot_lanes; item++)
        if (item < loads)
          v[item] =
              load(platform::strided_address(v_first, columns[item], factors.v_row_bytes), left);
      keep_loads_above();
#pragma unroll
      for (int item = 0; item < dot_lanes; item++)
#pragma unroll
        for (int index = 0; index < width; index++)
          add_product(sums[item], u.elements[index],
                      conjugate_if(factors.conjugate, v[item].elements[index]));
    }
  }

  // Lane m gets the group's total of sums[m]. In each step a lane keeps half of its sums and gives
  // the others away, which takes 7 shuffles where a reduction of each would take 24.
  template <typename Value>
  __device__ __forceinline__ static Value reduce_and_scatter(Value (&sums)[dot_lanes]) {
#pragma unroll
    for (int half = dot_lanes / 2; half > 0; half /= 2) {
      const bool keeps_upper = (lane_index() & half) != 0;
#pragma unroll
      for (int item = 0; item < half; item++) {
        const Value lower = sums[item];
        const Value upper = sums[item + half];
        sums[item] = (keeps_upper ? upper : lower) +
                     shuffle(keeps_upper ? lower : upper, lane_index() ^ half);
      }
    }
    return sums[0];
  }

  // Every lane of the warp calls this.
  template <typename Value>
  __device__ __forceinline__ static Value of(const Factors<Value> &factors,
                                             const rocspx_matrix_desc & /*matrix*/, EntryRun run) {
    Value sums[dot_lanes] = {};
    sum_shares(factors, run, sums);
    return reduce_and_scatter(sums);
  }
};

} // namespace rocspx
