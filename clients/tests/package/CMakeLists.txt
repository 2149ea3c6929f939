# A user's project. It takes rocspx from ROCSPX_GIT_URL if that is set, and otherwise finds it.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C Fortran)

if(ROCSPX_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(rocspx GIT_REPOSITORY ${ROCSPX_GIT_URL} GIT_TAG ${ROCSPX_GIT_TAG})
  FetchContent_MakeAvailable(rocspx)
else()
  find_package(rocspx 0.1 REQUIRED COMPONENTS mpi fortran)
endif()

add_executable(example example.c)
target_link_libraries(example PRIVATE roc::rocspx)
add_executable(poisson samples/mpi/poisson.c)
target_link_libraries(poisson PRIVATE roc::rocspx_mpi)
add_executable(fortran-poisson samples/fortran/poisson.f90)
target_link_libraries(fortran-poisson PRIVATE roc::rocspx_fortran roc::rocspx_mpi_fortran)
