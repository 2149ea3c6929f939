if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND ROCSPX_NVCC)
  set(CMAKE_CUDA_COMPILER ${ROCSPX_NVCC})
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  if(failed OR NOT capabilities)
    set(capabilities 9.0)
  endif()
  list(REMOVE_DUPLICATES capabilities)
  string(REPLACE "." "" architectures "${capabilities}")
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The NVIDIA GPUs to build for")
endif()

enable_language(CXX)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
message(STATUS "rocspx: kernels for CUDA architectures ${CMAKE_CUDA_ARCHITECTURES}")

# HIP's CUDA back end is a set of headers, and each release of it suits only some CUDA releases.
find_path(ROCSPX_HIP_INCLUDE_DIR hip/nvidia_detail/nvidia_hip_runtime.h HINTS ENV HIP_PATH
          ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
if(ROCSPX_HIP_INCLUDE_DIR)
  include(CheckSourceCompiles)
  set(CMAKE_REQUIRED_DEFINITIONS -D__HIP_PLATFORM_NVIDIA__)
  set(CMAKE_REQUIRED_INCLUDES ${ROCSPX_HIP_INCLUDE_DIR})
  check_source_compiles(CUDA "#include <hip/hip_runtime.h>\nint main() {}" ROCSPX_HIP_SUITS_CUDA)
  unset(CMAKE_REQUIRED_DEFINITIONS)
  unset(CMAKE_REQUIRED_INCLUDES)
endif()
if(ROCSPX_HIP_SUITS_CUDA)
  message(STATUS "rocspx: using HIP's CUDA back end in ${ROCSPX_HIP_INCLUDE_DIR}")
  target_compile_definitions(rocspx_platform INTERFACE __HIP_PLATFORM_NVIDIA__)
  target_include_directories(rocspx_platform SYSTEM INTERFACE ${ROCSPX_HIP_INCLUDE_DIR})
else()
  message(STATUS "rocspx: no HIP suits CUDA ${CUDAToolkit_VERSION}; using rocspx's own mapping")
  target_include_directories(rocspx_platform INTERFACE ${ROCSPX_PLATFORM_DIR}/mapping)
endif()

# This makes the library a third of the size. The driver unpacks a file's kernels at their first use.
target_compile_options(rocspx_platform INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)

set(ROCSPX_KERNEL_LANGUAGE CUDA)
set(ROCSPX_RUNTIME_LIBRARIES CUDA::cudart_static)
