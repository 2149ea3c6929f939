// Neighbouring elements of a vector, as many as one load can bring, and arithmetic on them.
#pragma once

#include "device/memory.hpp"
#include "device/wide.hpp"
#include "solve/launch.h"

namespace rocspx {

template <typename Value>
struct Piece : Packet<Value, PIECE_BYTES / sizeof(Value)> {
  static constexpr int size = PIECE_BYTES / sizeof(Value);

  // The piece whose elements are element(0), element(1) and so on.
  template <typename Function>
  __device__ static Piece of(Function element) {
    Piece piece;
#pragma unroll
    for (int slot = 0; slot < size; slot++)
      piece.elements[slot] = element(slot);
    return piece;
  }

  __device__ Value operator[](int slot) const {
    return this->elements[slot];
  }

  __device__ friend Piece operator+(Piece a, Piece b) {
    return of([&](int slot) { return a[slot] + b[slot]; });
  }
  __device__ friend Piece operator-(Piece a, Piece b) {
    return of([&](int slot) { return a[slot] - b[slot]; });
  }
  __device__ friend Piece operator*(Value factor, Piece a) {
    return of([&](int slot) { return factor * a[slot]; });
  }

  // Conjugates a.
  __device__ friend Wide<Value> dot(Piece a, Piece b) {
    Wide<Value> sum{};
#pragma unroll
    for (int slot = 0; slot < size; slot++)
      sum += conjugate(value_cast<Wide<Value>>(a[slot])) * value_cast<Wide<Value>>(b[slot]);
    return sum;
  }
};

} // namespace rocspx
