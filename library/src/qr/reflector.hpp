// The Householder reflector that clears a column below its pivot.
#pragma once

#include <cfloat>
#include <math.h>

#include "device/lanes.hpp"
#include "device/scalar.hpp"

namespace rocspx {

// A sum of squares between safe_minimum and safe_maximum has not overflowed, and has lost nothing
// above epsilon^2 of itself. Scaling by rescue, up or down, brings any other column that near.
template <typename Real>
struct Precision;

template <>
struct Precision<float> {
  static constexpr float epsilon = FLT_EPSILON;
  static constexpr float safe_minimum = 0x1p-60F;
  static constexpr float safe_maximum = 0x1p120F;
  static constexpr float rescue = 0x1p90F;
};

template <>
struct Precision<double> {
  static constexpr double epsilon = DBL_EPSILON;
  static constexpr double safe_minimum = 0x1p-850;
  static constexpr double safe_maximum = 0x1p1000;
  static constexpr double rescue = 0x1p600;
};

// The power of two that makes a column with this sum of squares safe to square.
template <typename Real>
__device__ inline Real safe_scale(Real squares) {
  if (squares < Precision<Real>::safe_minimum)
    return Precision<Real>::rescue;
  return squares > Precision<Real>::safe_maximum ? 1 / Precision<Real>::rescue : 1;
}

template <typename Real>
struct ColumnSquares {
  Real whole;
  Real tail; // from the pivot down

  __device__ friend ColumnSquares operator+(ColumnSquares a, ColumnSquares b) {
    return {a.whole + b.whole, a.tail + b.tail};
  }
};

// Zero for a dependent column.
template <typename Value>
struct Reflector {
  using Real = RealOf<Value>;

  Value tau;
  Value inverse_head; // of the scaled vector, whose head is to be 1
  Real scale;
  Real diagonal;

  // What the factors hold in place of the column's element, at or below the pivot.
  __device__ Value stored(Value element, bool is_pivot) const {
    if (is_zero(tau))
      return {};
    return is_pivot ? from_real<Value>(diagonal) : (scale * element) * inverse_head;
  }
};

template <typename Value>
__device__ inline Value reciprocal(Value value) {
  if constexpr (is_complex<Value>)
    return (1 / squared_magnitude(value)) * conjugate_if(true, value);
  else
    return 1 / value;
}

// A column depends on the earlier ones if no more than this many epsilons of it, times the root of
// its length, lie outside their span. Rounding alone leaves about one.
constexpr int dependence_epsilons = 8;

// A group of lanes shares the column: visit(function) calls function(element, is_in_tail) for each
// of this lane's elements. Every lane of the warp must call this.
template <typename Value, typename Visit>
__device__ __forceinline__ Reflector<Value> make_reflector(Value head, int rows, int group_lanes,
                                                           Visit visit) {
  using Real = RealOf<Value>;
  const auto measure = [&](Real scale) {
    ColumnSquares<Real> sums{};
    visit([&](Value element, bool is_in_tail) {
      const Real square = squared_magnitude(scale * element);
      sums = sums + ColumnSquares<Real>{square, is_in_tail ? square : 0};
    });
    return group_sum(sums, group_lanes);
  };
  ColumnSquares<Real> squares = measure(1);
  const Real scale = safe_scale(squares.whole);
  if (ballot(scale != 1) != 0)
    squares = measure(scale);

  constexpr Real tolerance = dependence_epsilons * Precision<Real>::epsilon;
  if (!(squares.tail > tolerance * tolerance * static_cast<Real>(rows) * squares.whole))
    return {};
  // The sign that keeps the difference clear of cancellation.
  const Real diagonal = -copysign(sqrt(squares.tail), real_part(head));
  const Value difference = scale * head - from_real<Value>(diagonal);
  return {difference / -diagonal, reciprocal(difference), scale, diagonal / scale};
}

} // namespace rocspx
