add_library(rocspx_fortran_checks STATIC checks.f90)
target_link_libraries(rocspx_fortran_checks PUBLIC roc::rocspx_fortran rocspx_fortran_warnings)
# Some tests are of what the optimiser may assume. Their numbers are exact, and a callback need not
# use each argument.
target_compile_options(rocspx_fortran_checks PUBLIC
                       "$<$<Fortran_COMPILER_ID:GNU>:-O2;-Wno-compare-reals;-Wno-unused-dummy-argument>")

foreach(name arrays callbacks calls)
  add_executable(rocspx-test-fortran-${name} ${name}_test.f90)
  target_link_libraries(rocspx-test-fortran-${name} PRIVATE rocspx_fortran_checks)
  add_test(NAME fortran.${name} COMMAND rocspx-test-fortran-${name})
endforeach()

if(TARGET rocspx_mpi_fortran)
  find_package(MPI QUIET COMPONENTS Fortran)
  if(MPI_Fortran_HAVE_F08_MODULE)
    add_executable(rocspx-test-fortran-mpi mpi_test.f90)
    target_link_libraries(rocspx-test-fortran-mpi PRIVATE rocspx_fortran_checks
                          roc::rocspx_mpi_fortran MPI::MPI_Fortran)
    rocspx_add_mpi_test(fortran.mpi 3 rocspx-test-fortran-mpi)
  else()
    message(STATUS "rocspx: found no mpi_f08, so the Fortran test of MPI is left out")
  endif()
endif()

if(ROCSPX_PLATFORM STREQUAL "emulator" AND Python3_FOUND AND CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  add_test(NAME fortran.abi COMMAND Python3::Interpreter -B -m unittest
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(fortran.abi PROPERTIES LABELS host ENVIRONMENT FC=${CMAKE_Fortran_COMPILER})
endif()
