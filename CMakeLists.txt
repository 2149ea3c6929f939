cmake_minimum_required(VERSION 3.21)

# The version stands once, in the public header.
file(STRINGS library/include/rocspx/base.h version_lines REGEX "^#define ROCSPX_VERSION_[A-Z]+ ")
list(TRANSFORM version_lines REPLACE ".* " "")
list(JOIN version_lines "." version)
project(rocspx VERSION ${version} DESCRIPTION "Sparse linear algebra on GPUs" LANGUAGES C)

option(BUILD_CLIENTS_TESTS "Build rocspx-test" ${PROJECT_IS_TOP_LEVEL})
option(BUILD_CLIENTS_BENCHMARKS "Build rocspx-bench" ${PROJECT_IS_TOP_LEVEL})
option(BUILD_CLIENTS_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(ROCSPX_MPI "Build librocspx_mpi, if MPI is found" ON)
option(ROCSPX_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" OFF)
option(ROCSPX_FUZZ "Build the libFuzzer target; needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

include(library/cmake/platform.cmake)
include(library/cmake/warnings.cmake)

add_subdirectory(library)
if(BUILD_CLIENTS_TESTS)
  enable_testing()
endif()
add_subdirectory(clients)
