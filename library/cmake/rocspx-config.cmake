# find_package(rocspx) gives roc::rocspx. With COMPONENTS mpi it also gives roc::rocspx_mpi.
include(${CMAKE_CURRENT_LIST_DIR}/rocspx-targets.cmake)

set(rocspx_mpi_FOUND FALSE)
if("mpi" IN_LIST rocspx_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/rocspx_mpi-targets.cmake)
  find_package(MPI QUIET COMPONENTS C)
  if(MPI_C_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/rocspx_mpi-targets.cmake)
    set(rocspx_mpi_FOUND TRUE)
  endif()
endif()

foreach(rocspx_component IN LISTS rocspx_FIND_COMPONENTS)
  if(rocspx_FIND_REQUIRED_${rocspx_component} AND NOT rocspx_${rocspx_component}_FOUND)
    set(rocspx_FOUND FALSE)
    set(rocspx_NOT_FOUND_MESSAGE "The component '${rocspx_component}' is missing. The only one is \
'mpi', which needs MPI for C both here and where rocspx was built.")
  endif()
endforeach()
