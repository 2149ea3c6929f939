// The way to a preconditioner of single precision, and back.
#include "solve/pass.hpp"

namespace rocspx {
namespace {

template <typename Value>
using SingleOf = std::conditional_t<is_complex<Value>, Complex<float>, float>;

template <typename Value>
using NarrowChunk = Packet<SingleOf<Value>, Chunk<Value>::size>;

template <typename Value>
struct Narrow : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const Chunk<Value> wide = this->operand[chunk];
    NarrowChunk<Value> narrow;
    for (int slot = 0; slot < Chunk<Value>::size; slot++)
      narrow.elements[slot] = value_cast<SingleOf<Value>>(wide[slot]);
    static_cast<NarrowChunk<Value> *>(this->args.result)[chunk] = narrow;
  }
};

template <typename Value>
struct Widen : Pass<Value> {
  static constexpr bool runs_after_stop = true;

  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    const auto narrow = static_cast<const NarrowChunk<Value> *>(this->args.vector)[chunk];
    this->vector(this->args.result)[chunk] =
        Chunk<Value>::of([&](int slot) { return value_cast<Value>(narrow.elements[slot]); });
  }
};

} // namespace

EXTERN_C device_error launch_narrow(void *stream, const pass_args *args) {
  return launch_pass<Narrow>(stream, args);
}

EXTERN_C device_error launch_widen(void *stream, const pass_args *args) {
  return launch_pass<Widen>(stream, args);
}

} // namespace rocspx
