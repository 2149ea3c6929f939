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

// A share of so many vectors. Its batch and the kernel's resident blocks are what the registers
// hold.
template <int vectors, int entries = 8, int blocks = 2>
struct ShareSize {
  static constexpr int width = vectors;
  static constexpr int longest_batch = entries;
  static constexpr int resident_blocks = blocks;

  __device__ static int count_members(int slab_vectors) { return divide_up(slab_vectors, width); }
};

// Neighbouring vectors, whose elements one load fetches.
template <typename Vector>
class AdjacentShare : public ShareSize<WIDE_THREAD_BYTES / sizeof(Vector)> {
public:
  using AdjacentShare::ShareSize::width;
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

// Elements that are loaded one by one.
template <typename Vector, int count>
struct LooseElements {
  Vector elements[count];
};

// For rows of x and y that are contiguous but not aligned. The L1 cache bounds these products: it
// serves a warp's load at once only if no two lanes read from the same bank. A thread's vectors are
// `step` apart, and either step avoids such conflicts:
//
//   step 1, with an odd width   | 0 0 0 1 1 1 2 2 2 ...        also across neighbouring rows of x
//   step WIDE_ROW_LANES         | 0 1 2 ... 31 0 1 2 ... 31 0  as a load stays within one row
template <typename Vector, int step, typename Size>
class UnalignedShare : public Size {
public:
  using Size::width;
  using Elements = LooseElements<Vector, width>;

  __device__ static int count_members(int slab_vectors) {
    return step > 1 ? step : Size::count_members(slab_vectors);
  }

  // Loads at fixed offsets must stay within the row, so a thread whose own would pass the slab's
  // end starts earlier, among vectors that other threads have.
  __device__ UnalignedShare(const Product<Vector> &product, SlabPlace place) {
    const int own = place.begin + place.member * (step > 1 ? 1 : width);
    const int own_items = divide_up(larger(place.end - own, 0), step);
    const int borrowed = larger(fixed_items - own_items, 0);
    first_ = own - borrowed * step;
    owned_ = ((1U << smaller(own_items, width)) - 1) << borrowed;
    x_ = product.x.from(first_).held();
    if constexpr (fixed_items < width)
      last_x_ = product.x.from(smaller(vector(fixed_items), place.end - 1)).held();
  }

  __device__ int vector(int item) const { return first_ + item * step; }
  __device__ bool has(int item) const { return (owned_ >> item & 1) != 0; }

  __device__ Elements load(uint32_t column) const {
    Elements loaded;
    const Vector *x = &x_.at(column);
#pragma unroll
    for (int item = 0; item < width; item++)
      loaded.elements[item] = item < fixed_items ? x[item * step] : last_x_.at(column);
    return loaded;
  }

  __device__ void finish_row(const Product<Vector> &product, int64_t row,
                             const Vector (&sums)[width]) const {
    Vector *y = &product.y.from(first_)[row];
    Vector old[width] = {};
#pragma unroll
    for (int item = 0; item < width; item++)
      if (!is_zero(product.beta) && has(item))
        old[item] = y[item * step];
#pragma unroll
    for (int item = 0; item < width; item++)
      if (has(item))
        y[item * step] = product.combined(sums[item], old[item]);
  }

private:
  // With a longer step, the first slab has no earlier vectors for the lanes that its last load
  // leaves over. That load has an address of its own.
  static constexpr int fixed_items = step > 1 ? width - 1 : width;

  int first_;
  unsigned owned_; // a bit for each item
  StridedVectors<const Vector> x_;
  StridedVectors<const Vector> last_x_;
};

// For any strides and alignment. The members take the vectors in turn, so that each of their loads
// is contiguous if it can be. In place of a vector past the slab's end, a thread loads the last.
template <typename Vector>
class SpreadShare : public ShareSize<WIDE_SPREAD_VECTORS(sizeof(Vector))> {
public:
  using SpreadShare::ShareSize::width;
  using Elements = LooseElements<Vector, width>;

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
