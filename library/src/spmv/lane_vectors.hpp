// A lane's sums of a row's entries with a few neighbouring vectors.
//
// These sums are bound by instructions. Vectors that share a lane share the reading of each entry
// and all the work of finding a row.
#pragma once

#include "device/compensated.hpp"
#include "device/memory.hpp"
#include "spmv/product.hpp"

namespace rocspx {

template <typename Sum, int width>
struct LaneSums {
  Sum of[width];

  __device__ void operator+=(const LaneSums &other) {
#pragma unroll
    for (int vector = 0; vector < width; vector++)
      of[vector] += other.of[vector];
  }
};

// Whether one aligned load fetches a row's elements of each lane's vectors.
inline bool lies_in_packets(const rocspx_dense &x, int width, size_t element_bytes) {
  return x.col_stride == 1 && x.row_stride % width == 0 && x.cols % width == 0 &&
         reinterpret_cast<uintptr_t>(x.data) % (width * element_bytes) == 0;
}

// A lane's vectors of x. In place of any past the last it reads others, whose sums are dropped.
template <typename Vector, int width>
class LaneVectors {
public:
  __device__ LaneVectors(const Product<Vector> &product, int first, bool in_packets)
      : x_(product.x.from(first < product.vectors ? first : 0)),
        last_(larger(product.vectors - 1 - first, 0)), in_packets_(width == 1 || in_packets) {}

  // Adds the products of a batch of entries, whose gathers are all in flight before any is used.
  template <int batch, typename Sum, typename Column, typename Value>
  __device__ __forceinline__ void add(LaneSums<Sum, width> &sums, const Column *columns,
                                      const Value *values, int stride) const {
    Factors factors[batch];
    if (in_packets_) {
#pragma unroll
      for (int turn = 0; turn < batch; turn++)
        factors[turn] = load_packet(&x_[columns[turn * stride]]);
    } else {
#pragma unroll
      for (int turn = 0; turn < batch; turn++)
        factors[turn] = load_each(columns[turn * stride]);
    }
#pragma unroll
    for (int turn = 0; turn < batch; turn++)
#pragma unroll
      for (int vector = 0; vector < width; vector++)
        add_product(sums.of[vector], values[turn * stride], factors[turn].elements[vector]);
  }

private:
  using Factors = Packet<Vector, width>;

  __device__ static Factors load_packet(const Vector *first) {
    return *reinterpret_cast<const Factors *>(first);
  }

  template <typename Column>
  __device__ Factors load_each(Column column) const {
    Factors factors;
#pragma unroll
    for (int vector = 0; vector < width; vector++)
      factors.elements[vector] = x_.from(smaller(vector, last_))[column];
    return factors;
  }

  StridedVectors<const Vector> x_;
  int last_;
  bool in_packets_;
};

} // namespace rocspx
