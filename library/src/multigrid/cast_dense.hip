#include "device/dispatch.hpp"
#include "device/wide.hpp"
#include "multigrid/launch.h"

namespace rocspx {
namespace {

template <typename From, typename To>
__global__ void cast_elements(rocspx_dense source, rocspx_dense result, int32_t *not_finite) {
  const auto *from = static_cast<const From *>(source.data);
  for (const int64_t row : grid_range(result.rows))
    for (int64_t col = 0; col < result.cols; col++) {
      const To value = from != nullptr
                           ? value_cast<To>(from[row * source.row_stride + col * source.col_stride])
                           : value_cast<To>(row % result.cols == col ? 1.0 : 0.0);
      static_cast<To *>(result.data)[row * result.row_stride + col * result.col_stride] = value;
      if (not_finite != nullptr && !is_finite(value_cast<Wide<To>>(value)))
        *not_finite = 1;
    }
}

} // namespace

EXTERN_C device_error launch_cast_dense(void *stream, const rocspx_dense *source,
                                        const rocspx_dense *result, int32_t *not_finite) {
  return with_value_type(source->type, [&](auto from) {
    return with_value_type(result->type, [&](auto to) {
      return launch(cast_elements<TypeOf<decltype(from)>, TypeOf<decltype(to)>>,
                    threads_for(result->rows), stream, *source, *result, not_finite);
    });
  });
}

} // namespace rocspx
