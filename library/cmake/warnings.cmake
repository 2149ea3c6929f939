# What all of the project's own code is compiled with.
add_library(rocspx_warnings INTERFACE)
target_compile_options(rocspx_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wmissing-prototypes;-Wstrict-prototypes>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-sign-conversion>")
target_compile_definitions(rocspx_warnings INTERFACE
  $<$<COMPILE_LANGUAGE:C>:_POSIX_C_SOURCE=200809L>)
if(ROCSPX_WARNINGS_AS_ERRORS)
  target_compile_options(rocspx_warnings INTERFACE
    $<$<COMPILE_LANGUAGE:C,CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
