// The weights that a sample gives its cells along one axis.
#pragma once

#include "gridding/cells.hpp"

namespace rocspx {

// Windows up to this width skip half of the work that is unrolled for the widest.
constexpr int narrow_window = WIDEST_WINDOW / 2;

// A kernel's argument, so that the polynomials' coefficients are constants that cost no loads.
template <typename Real>
class Window {
public:
  explicit Window(const device_window &window)
      : table_(static_cast<const Real *>(window.table)), last_interval_(window.table_length - 2),
        half_width_(static_cast<Real>(window.width) / 2),
        nodes_per_cell_(static_cast<Real>(window.table_length - 1) / half_width_) {
    for (int cell = 0; cell < WIDEST_WINDOW; cell++)
      for (int power = 0; power < terms; power++)
        polynomials_[cell][power] = static_cast<Real>(window.polynomials[cell][power]);
  }

  // Those past the axis's width mean nothing.
  __device__ __forceinline__ void weigh(const grid_axis &axis, Place<Real> place,
                                        Real (&weights)[WIDEST_WINDOW]) const {
    const Real fraction = place.fraction();
    if (!is_present(axis)) {
#pragma unroll
      for (Real &weight : weights)
        weight = 1;
    } else if (table_ == nullptr) {
#pragma unroll
      for (int cell = 0; cell < narrow_window; cell++)
        weights[cell] = weights[narrow_window + cell] = from_polynomial(cell, 2 * fraction - 1);
      if (axis.width > narrow_window)
#pragma unroll
        for (int cell = narrow_window; cell < WIDEST_WINDOW; cell++)
          weights[cell] = from_polynomial(cell, 2 * fraction - 1);
    } else {
#pragma unroll
      for (int cell = 0; cell < WIDEST_WINDOW; cell++)
        weights[cell] = from_table(static_cast<Real>(cell + 1) - half_width_ - fraction);
    }
  }

private:
  static constexpr int terms =
      sizeof(Real) == sizeof(float) ? SINGLE_WINDOW_TERMS : DOUBLE_WINDOW_TERMS;

  __device__ __forceinline__ Real from_polynomial(int cell, Real variable) const {
    Real sum = polynomials_[cell][terms - 1];
#pragma unroll
    for (int power = terms - 2; power >= 0; power--)
      sum = sum * variable + polynomials_[cell][power];
    return sum;
  }

  __device__ __forceinline__ Real from_table(Real distance) const {
    const Real position = larger(distance, -distance) * nodes_per_cell_;
    const int node = smaller(static_cast<int>(position), last_interval_);
    return table_[node] + (position - static_cast<Real>(node)) * (table_[node + 1] - table_[node]);
  }

  const Real *table_;
  int last_interval_;
  Real half_width_;
  Real nodes_per_cell_;
  Real polynomials_[WIDEST_WINDOW][terms];
};

} // namespace rocspx
