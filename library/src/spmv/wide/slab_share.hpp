// The vectors of a slab that one thread takes, and how it reads x and writes y for them.
#pragma once

#include "spmv/product.hpp"
#include "spmv/wide/launch.h"

namespace rocspx {

// A thread's place in its group, and the group's slab. A slab ends before the vector `end`.
struct SlabPlace {
  int member;
  int members;
  int begin;
  int end;
};

// Neighbouring vectors, whose elements one load fetches.
template <typename Vector>
class AdjacentShare {
public:
  static constexpr int width = WIDE_THREAD_BYTES / sizeof(Vector);
  using Elements = Packet<Vector, width>;

  static bool suits(const rocspx_dense &vectors) {
    return vectors.col_stride == 1 && vectors.row_stride % width == 0 &&
           vectors.cols % width == 0 &&
           reinterpret_cast<uintptr_t>(vectors.data) % sizeof(Elements) == 0;
  }

  __device__ AdjacentShare(const Product<Vector> &product, SlabPlace place)
      : first_(place.begin + width * place.member), end_(place.end),
        x_(product.x.from(smaller(first_, end_ - width)).held()) {}

  __device__ int vector(int item) const { return first_ + item; }
  __device__ bool has(int /*item*/) const { return first_ < end_; }

  __device__ Elements load(uint32_t column) const {
    return *reinterpret_cast<const Elements *>(&x_.at(column));
  }

  __device__ void finish_row(const Product<Vector> &product, int64_t row,
                             const Vector (&sums)[width]) const {
    if (!has(0))
      return;
    auto &target = reinterpret_cast<Elements &>(product.y.from(first_)[row]);
    Elements result = {};
    if (!is_zero(product.beta))
      result = target;
#pragma unroll
    for (int item = 0; item < width; item++)
      result.elements[item] = product.combined(sums[item], result.elements[item]);
    target = result;
  }

private:
  int first_;
  int end_;
  StridedVectors<const Vector> x_;
};

// For any strides and alignment. The members take the vectors in turn, so that each of their loads
// is contiguous if it can be. In place of a vector past the slab's end, a thread loads the last.
template <typename Vector>
class SpreadShare {
public:
  static constexpr int width = WIDE_SPREAD_VECTORS(sizeof(Vector));

  struct Elements {
    Vector elements[width];
  };

  __device__ SpreadShare(const Product<Vector> &product, SlabPlace place) : place_(place) {
#pragma unroll
    for (int item = 0; item < width; item++)
      x_[item] = product.x.from(smaller(vector(item), place.end - 1)).held();
  }

  __device__ int vector(int item) const {
    return place_.begin + place_.member + item * place_.members;
  }
  __device__ bool has(int item) const {
    return vector(item) < place_.end;
  }

  __device__ Elements load(uint32_t column) const {
    Elements loaded;
#pragma unroll
    for (int item = 0; item < width; item++)
      loaded.elements[item] = x_[item].at(column);
    return loaded;
  }

  __device__ void finish_row(const Product<Vector> &product, int64_t row,
                             const Vector (&sums)[width]) const {
#pragma unroll
    for (int item = 0; item < width; item++)
      if (has(item))
        product.of_vector(vector(item)).finish_row(row, sums[item]);
  }

private:
  SlabPlace place_;
  StridedVectors<const Vector> x_[width];
};

} // namespace rocspx
