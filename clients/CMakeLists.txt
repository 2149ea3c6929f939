if(BUILD_CLIENTS_TESTS OR BUILD_CLIENTS_BENCHMARKS)
  file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.c)
  add_library(rocspx_clients_common STATIC ${common_sources})
  target_include_directories(rocspx_clients_common PUBLIC .)
  target_link_libraries(rocspx_clients_common PUBLIC roc::rocspx m PRIVATE rocspx_warnings)
  rocspx_add_kernels(rocspx_clients_common common/gpu.hip)

  find_package(OpenMP QUIET COMPONENTS C)
  if(OpenMP_C_FOUND)
    target_link_libraries(rocspx_clients_common PRIVATE OpenMP::OpenMP_C)
  else()
    target_compile_options(rocspx_clients_common PRIVATE -Wno-unknown-pragmas)
  endif()
endif()

# Open MPI needs leave to run as root, as in a container, and with more ranks than cores. It also
# keeps memory to the end, which the leak checker would report.
set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_mpi_yield_when_idle=1 ASAN_OPTIONS=detect_leaks=0)

function(rocspx_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
           $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${mpi_environment}" TIMEOUT 600
                       PROCESSORS ${ranks})
endfunction()

include(fortran/in-tree.cmake)
add_subdirectory(petsc)

if(BUILD_CLIENTS_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(BUILD_CLIENTS_SAMPLES)
  add_subdirectory(samples)
endif()
if(BUILD_CLIENTS_TESTS)
  add_subdirectory(tests)
endif()
