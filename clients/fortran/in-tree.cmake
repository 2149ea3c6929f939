# The modules as targets of this build. Only the sample and the tests make it look for a compiler;
# a project that fetches rocspx gets the targets if it has enabled Fortran itself.
if(ROCSPX_FORTRAN AND (BUILD_CLIENTS_TESTS OR BUILD_CLIENTS_SAMPLES))
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  else()
    message(STATUS "rocspx: found no Fortran compiler, so its sample and tests are left out")
    # So that the next run looks again, as after scripts/test.sh has installed one.
    unset(CMAKE_Fortran_COMPILER CACHE)
  endif()
endif()
if(NOT CMAKE_Fortran_COMPILER_LOADED)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/rocspx-fortran.cmake)

set(gfortran_options -std=f2018 -Wall -Wextra -Wpedantic $<$<BOOL:${ROCSPX_WARNINGS_AS_ERRORS}>:-Werror>)
add_library(rocspx_fortran_warnings INTERFACE)
target_compile_options(rocspx_fortran_warnings INTERFACE
                       "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${gfortran_options}>")
target_link_libraries(rocspx_fortran PRIVATE rocspx_fortran_warnings)
if(TARGET rocspx_mpi_fortran)
  target_link_libraries(rocspx_mpi_fortran PRIVATE rocspx_fortran_warnings)
endif()
