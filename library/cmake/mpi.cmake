# librocspx_mpi, where there is an MPI. It reaches librocspx through the public API alone, and shares
# with it only the source that reads and fills versioned structs.
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "rocspx: found no MPI, so librocspx_mpi is left out")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS src/mpi/*.c)
add_library(rocspx_mpi SHARED ${mpi_sources} src/core/versioned.c)
rocspx_set_up_library(rocspx_mpi)
target_link_libraries(rocspx_mpi PUBLIC roc::rocspx MPI::MPI_C)
# In C++, mpi.h would bring in the C++ bindings, which are a library of their own.
target_compile_definitions(rocspx_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
