// The kinds of lane that sum a row's entries with several vectors.
//
// These sums are bound by the loads that a warp issues, to shared memory and to x. Vectors that
// share a lane share the reading of each entry and all the work of finding a row.
#pragma once

#include "device/csr.hpp"
#include "device/memory.hpp"
#include "spmv/product.hpp"
#include "spmv/tiles/multivector_groups.hpp"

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

// A lane has `width` of the vectors that its group takes from `first` on, and vector(i) names them.
// In place of any past the last it loads others, whose sums are dropped.

// A member's lanes take the vectors in turn, so that each of their loads is contiguous.
template <int vectors_per_lane>
struct SpreadLane {
  static constexpr int width = vectors_per_lane;
  int first;
  MultivectorGroups groups;

  __device__ int vector(int index) const {
    return first + groups.vector_lane() + index * groups.vector_lanes();
  }

  template <typename Vector, typename Column>
  __device__ LaneValues<Vector, width> load(const Product<Vector> &product, Column column) const {
    LaneValues<Vector, width> factors;
#pragma unroll
    for (int index = 0; index < width; index++) {
      const auto x = product.x.from(smaller(vector(index), product.vectors - 1));
      // The widest elements have no registers to spare for their addresses.
      factors.of[index] = (sizeof(Vector) < widest_load_bytes ? x.held() : x)[column];
    }
    return factors;
  }
};

// Two neighbouring vectors, whose elements one load fetches.
struct PairLane {
  static constexpr int width = 2;
  int first;
  MultivectorGroups groups;

  static bool suits(const rocspx_dense &x, size_t element_bytes) {
    return x.col_stride == 1 && x.row_stride % width == 0 && x.cols % width == 0 &&
           reinterpret_cast<uintptr_t>(x.data) % (width * element_bytes) == 0;
  }

  __device__ int vector(int index) const { return first + width * groups.vector_lane() + index; }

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

// The lanes that work side by side in one pass.
inline int count_vector_lanes(const rocspx_dense &x, int lane_width) {
  return divide_up(static_cast<int>(x.cols), count_passes(x, lane_width) * lane_width);
}

// A warp's loads of x for each entry. Lanes and places in them that get no vector raise it.
inline double loads_per_entry(const rocspx_dense &x, int lane_width) {
  const int members = narrowest_warp / count_vector_lanes(x, lane_width);
  return static_cast<double>(count_passes(x, lane_width) * lane_width) / members;
}

// Three vectors a lane leave registers for half the batch. Where they also leave lanes idle, they
// must save a good part of the loads.
inline bool prefers_three_a_lane(const rocspx_dense &x) {
  constexpr double share_with_idle_lanes = 0.8;
  const double share = loads_per_entry(x, 3) / loads_per_entry(x, 2);
  return share < (narrowest_warp % count_vector_lanes(x, 3) == 0 ? 1 : share_with_idle_lanes);
}

// For the widest elements. With a lane each, eight fill a cache line in one load, and ten still
// leave room for three members in a warp. Short rows gain more by sharing the finding of a row.
inline bool prefers_one_a_lane(const rocspx_dense &x, int64_t mean_row_length) {
  constexpr int fewest_vectors = 8;
  constexpr int most_vectors = narrowest_warp / 3;
  constexpr int shortest_rows = 10;
  return is_interleaved(&x) && x.cols >= fewest_vectors && x.cols <= most_vectors &&
         mean_row_length >= shortest_rows;
}

// Calls function(tag of the kind of lane that suits x).
template <typename Sum, typename Pattern, typename Value, typename Vector, typename Function>
device_error with_lane_kind(const rocspx_dense &x, int64_t mean_row_length, Function function) {
  // Compensated sums fill a lane's registers by themselves, and are often of one vector.
  if constexpr (!std::is_same_v<Sum, Vector>) {
    return function(TypeTag<SpreadLane<1>>{});
  } else if constexpr (!std::is_same_v<RealOf<Value>, RealOf<Vector>> ||
                       std::is_same_v<Pattern, CsrPattern<int64_t, int64_t>>) {
    // Mixed precision and 64-bit columns get only the most general kind, as each kind is a kernel
    // to build.
    return function(TypeTag<SpreadLane<2>>{});
  } else {
    // Of the widest elements, no load takes two, and the registers do not hold three.
    if constexpr (sizeof(Packet<Vector, 2>) <= widest_load_bytes) {
      if (prefers_three_a_lane(x))
        return function(TypeTag<SpreadLane<3>>{});
      if (PairLane::suits(x, sizeof(Vector)))
        return function(TypeTag<PairLane>{});
    } else if (prefers_one_a_lane(x, mean_row_length)) {
      return function(TypeTag<SpreadLane<1>>{});
    }
    return function(TypeTag<SpreadLane<2>>{});
  }
}

} // namespace rocspx
