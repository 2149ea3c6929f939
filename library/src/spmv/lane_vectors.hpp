// The kinds of lane that sum a row's entries with several vectors.
//
// These sums are bound by the loads that a warp issues, to shared memory and to x. Vectors that
// share a lane share the reading of each entry and all the work of finding a row.
#pragma once

#include "device/memory.hpp"
#include "spmv/lane_teams.hpp"
#include "spmv/product.hpp"

namespace rocspx {

// One for each of a lane's vectors.
template <typename Element, int width>
struct LaneValues {
  Element of[width];

  __device__ void operator+=(const LaneValues &other) {
#pragma unroll
    for (int vector = 0; vector < width; vector++)
      of[vector] += other.of[vector];
  }
};

// A lane has `width` of the vectors that its team takes from `first` on, and vector(i) names them.
// In place of any past the last it loads others, whose sums are dropped.

// A member's lanes take the vectors in turn, so that each of their loads is contiguous.
template <int vectors_per_lane>
struct SpreadLane {
  static constexpr int width = vectors_per_lane;
  int first;
  LaneTeams teams;

  __device__ int vector(int index) const { return first + teams.side() + index * teams.sides(); }

  template <typename Vector, typename Column>
  __device__ LaneValues<Vector, width> load(const Product<Vector> &product, Column column) const {
    LaneValues<Vector, width> factors;
#pragma unroll
    for (int index = 0; index < width; index++)
      factors.of[index] = product.x.from(smaller(vector(index), product.vectors - 1))[column];
    return factors;
  }
};

// Two neighbouring vectors, whose elements one load fetches.
struct PairLane {
  static constexpr int width = 2;
  int first;
  LaneTeams teams;

  static bool suits(const rocspx_dense &x, size_t element_bytes) {
    return x.col_stride == 1 && x.row_stride % width == 0 && x.cols % width == 0 &&
           reinterpret_cast<uintptr_t>(x.data) % (width * element_bytes) == 0;
  }

  __device__ int vector(int index) const { return first + width * teams.side() + index; }

  template <typename Vector, typename Column>
  __device__ LaneValues<Vector, width> load(const Product<Vector> &product, Column column) const {
    const Vector *elements = &product.x.from(smaller(vector(0), product.vectors - width))[column];
    const auto pair = *reinterpret_cast<const Packet<Vector, width> *>(elements);
    return {{pair.elements[0], pair.elements[1]}};
  }
};

// The choices below are for a warp of 32 lanes. One of 64 holds twice the members, or more.
constexpr int narrowest_warp = 32;

// How often the lanes go over a row. They work side by side only on interleaved vectors, and then
// leave room for two members in a warp.
inline int count_passes(const rocspx_dense &x, int lane_width) {
  const int lanes = divide_up(static_cast<int>(x.cols), lane_width);
  return is_interleaved(&x) ? divide_up(lanes, narrowest_warp / 2) : lanes;
}

// A warp's loads of x for each entry. Lanes and places in them that get no vector raise it.
inline double loads_per_entry(const rocspx_dense &x, int lane_width) {
  const int passes = count_passes(x, lane_width);
  const int members = narrowest_warp / divide_up(static_cast<int>(x.cols), passes * lane_width);
  return static_cast<double>(passes * lane_width) / members;
}

// Calls function(tag of the kind of lane that suits x).
template <typename Sum, typename Vector, typename Function>
device_error with_lane_kind(const rocspx_dense &x, Function function) {
  // Compensated sums fill a lane's registers by themselves, and are often of one vector.
  if constexpr (!std::is_same_v<Sum, Vector>) {
    return function(TypeTag<SpreadLane<1>>{});
  } else {
    // Of the widest elements, no load takes two, and the registers do not hold three.
    if constexpr (sizeof(Packet<Vector, 2>) <= widest_load_bytes) {
      if (loads_per_entry(x, 3) < loads_per_entry(x, 2))
        return function(TypeTag<SpreadLane<3>>{});
      if (PairLane::suits(x, sizeof(Vector)))
        return function(TypeTag<PairLane>{});
    }
    return function(TypeTag<SpreadLane<2>>{});
  }
}

} // namespace rocspx
