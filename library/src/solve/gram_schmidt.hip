// A round of classical Gram-Schmidt, which takes a basis out of a vector w: that of GMRES, or that
// of a null space.
#include "solve/basis.hpp"

namespace rocspx {
namespace {

// The inner products of w with as many basis vectors as a thread has registers for.
template <typename Value>
struct Project : Pass<Value> {
  static constexpr int sum_count = PASS_SUMS;

  __device__ int live_sums() const {
    return static_cast<int>(smaller<int64_t>(this->args.count - this->args.first, PASS_SUMS));
  }

  __device__ Number *totals() const {
    return static_cast<Number *>(this->args.weights) + this->args.first;
  }

  __device__ void visit(int64_t chunk, Wide<Value> *sums) const {
    const Chunk<Value> w = this->vector(this->args.result)[chunk];
    Chunk<Value> older[PASS_SUMS];
#pragma unroll
    for (int which = 0; which < PASS_SUMS; which++)
      older[which] =
          which < live_sums() ? this->basis(this->args.first + which)[chunk] : Chunk<Value>{};
#pragma unroll
    for (int which = 0; which < PASS_SUMS; which++)
      sums[which] += dot(older[which], w);
  }
};

template <typename Value>
struct Subtract : Pass<Value> {
  __device__ void visit(int64_t chunk, Wide<Value> * /*sums*/) const {
    subtract_projection(*this, chunk);
  }
};

} // namespace

EXTERN_C device_error launch_project(void *stream, const pass_args *args) {
  return launch_pass<Project>(stream, args);
}

EXTERN_C device_error launch_subtract_projection(void *stream, const pass_args *args) {
  return launch_pass<Subtract>(stream, args);
}

} // namespace rocspx
