// From types named at run time to template instances. Each function calls a generic lambda with
// tags whose ::type is the C++ type. The C layer has checked the types.
#pragma once

#include "device/launch.hpp"
#include "device/scalar.hpp"

namespace rocspx {

template <typename Tag>
using TypeOf = typename Tag::type;

template <typename Function>
device_error with_value_type(rocspx_type type, Function function) {
  switch (type) {
  case ROCSPX_F32:
    return function(TypeTag<float>{});
  case ROCSPX_F64:
    return function(TypeTag<double>{});
  case ROCSPX_C32:
    return function(TypeTag<Complex<float>>{});
  case ROCSPX_C64:
    return function(TypeTag<Complex<double>>{});
  default:
    return hipErrorInvalidValue;
  }
}

template <typename Function>
device_error with_index_pairing(rocspx_type offset_type, rocspx_type index_type,
                                Function function) {
  if (offset_type == ROCSPX_I32)
    return function(TypeTag<int32_t>{}, TypeTag<int32_t>{});
  if (index_type == ROCSPX_I32)
    return function(TypeTag<int64_t>{}, TypeTag<int32_t>{});
  return function(TypeTag<int64_t>{}, TypeTag<int64_t>{});
}

} // namespace rocspx
