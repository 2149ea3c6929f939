# find_package(rocspx) gives roc::rocspx. With COMPONENTS mpi it also gives roc::rocspx_mpi, with
# fortran roc::rocspx_fortran, and with both roc::rocspx_mpi_fortran.
include(${CMAKE_CURRENT_LIST_DIR}/rocspx-targets.cmake)

set(rocspx_mpi_FOUND FALSE)
if("mpi" IN_LIST rocspx_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/rocspx_mpi-targets.cmake)
  find_package(MPI QUIET COMPONENTS C)
  if(MPI_C_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/rocspx_mpi-targets.cmake)
    set(rocspx_mpi_FOUND TRUE)
  endif()
endif()

set(rocspx_fortran_FOUND FALSE)
if("fortran" IN_LIST rocspx_FIND_COMPONENTS AND CMAKE_Fortran_COMPILER_LOADED)
  get_target_property(rocspx_include_dir roc::rocspx INTERFACE_INCLUDE_DIRECTORIES)
  include(${rocspx_include_dir}/rocspx/fortran/rocspx-fortran.cmake)
  set(rocspx_fortran_FOUND TRUE)
endif()

foreach(rocspx_component IN LISTS rocspx_FIND_COMPONENTS)
  if(rocspx_FIND_REQUIRED_${rocspx_component} AND NOT rocspx_${rocspx_component}_FOUND)
    set(rocspx_FOUND FALSE)
    set(rocspx_NOT_FOUND_MESSAGE "The component '${rocspx_component}' is missing. There are two: \
'fortran' needs Fortran among the project's languages, and 'mpi' needs C among them and an MPI, both \
here and where rocspx was built.")
  endif()
endforeach()
