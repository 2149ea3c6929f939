#include "spmv/product.hpp"

namespace rocspx {
namespace {

// Neighbouring threads take neighbouring elements, whichever way y lies.
template <typename Vector>
__global__ void scale(Operands<Vector> operands, int log2_side) {
  const Product<Vector> product = operands.load_scalars();
  const int side = 1 << log2_side;
  for (const int64_t worker : grid_range(product.rows << log2_side))
    for (int vector = static_cast<int>(worker & (side - 1)); vector < product.vectors;
         vector += side)
      product.y.from(vector)[worker >> log2_side] =
          product.of_vector(vector).scaled_y(worker >> log2_side);
}

} // namespace

EXTERN_C device_error launch_scale(void *stream, const spmv_operands *operands) {
  const rocspx_scalar &beta = operands->beta;
  if (beta.device_type == ROCSPX_NO_TYPE && beta.real == 1 && beta.imag == 0)
    return DEVICE_OK;
  int log2_side = 0;
  while (is_interleaved(&operands->y) && 1 << log2_side < operands->y.cols)
    log2_side++;
  return with_value_type(operands->y.type, [&](auto vector) {
    using Vector = TypeOf<decltype(vector)>;
    return launch(scale<Vector>, threads_for(operands->y.rows << log2_side, 4), stream,
                  Operands<Vector>(*operands), log2_side);
  });
}

} // namespace rocspx
