#include "spmv/product.hpp"

namespace rocspx {
namespace {

template <typename Value>
__global__ void scale(Operands<Value> operands) {
  operands.load_scalars().scale_y();
}

} // namespace

EXTERN_C device_error launch_scale(void *stream, const spmv_operands *operands) {
  return with_value_type(operands->y.type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(scale<Value>, threads_for(operands->y.rows), stream, Operands<Value>(*operands));
  });
}

} // namespace rocspx
