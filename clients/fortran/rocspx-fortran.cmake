# A .mod file serves one compiler alone, so the modules are installed as source, with this file.
# It makes them libraries of the project that includes it, which has enabled Fortran.
function(rocspx_add_fortran_module name)
  if(TARGET ${name}_fortran)
    return()
  endif()
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ OUTPUT_VARIABLE sources)
  add_library(${name}_fortran STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(roc::${name}_fortran ALIAS ${name}_fortran)
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${name}_modules)
  set_target_properties(${name}_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                        Fortran_FORMAT FREE POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name}_fortran INTERFACE ${modules})
  target_link_libraries(${name}_fortran PRIVATE roc::${name})
endfunction()

rocspx_add_fortran_module(rocspx rocspx.f90)
if(TARGET roc::rocspx_mpi)
  rocspx_add_fortran_module(rocspx_mpi rocspx_mpi.f90 rocspx_mpi_bridge.c)
  target_link_libraries(rocspx_mpi_fortran PUBLIC roc::rocspx_fortran)
endif()
