// Adding terms to y with atomics. Where one atomic cannot add a whole complex number, two
// neighbouring lanes add its two parts in the same instruction, so that it updates each sector
// once.
#pragma once

#include <type_traits>

#include "device/scalar.hpp"

namespace rocspx {

template <typename Vector>
constexpr bool adds_pairs =
    std::is_same_v<Vector, Complex<float>> &&platform::has_float_pair_atomic;

template <typename Vector>
constexpr int parts_per_term = is_complex<Vector> && !adds_pairs<Vector> ? 2 : 1;

template <typename Vector>
__device__ inline void add_part(Vector *target, Vector term, int part) {
  if constexpr (adds_pairs<Vector>)
    platform::atomic_add_pair(&target->real, term.real, term.imag);
  else if constexpr (is_complex<Vector>)
    atomicAdd(part == 0 ? &target->real : &target->imag, part == 0 ? term.real : term.imag);
  else
    atomicAdd(target, term);
}

} // namespace rocspx
