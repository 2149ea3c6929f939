# What `cmake --install` and CPack lay out. Every path in it is relative, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rocspx)
file(RELATIVE_PATH pkgconfig_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)

function(rocspx_install_library target requires)
  install(TARGETS ${target} EXPORT ${target}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target}-targets NAMESPACE roc:: DESTINATION ${package_dir})
  configure_file(cmake/rocspx.pc.in ${target}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

rocspx_install_library(rocspx "")
install(DIRECTORY include/rocspx TYPE INCLUDE PATTERN mpi.h EXCLUDE)
set(fortran_dir ${CMAKE_INSTALL_INCLUDEDIR}/rocspx/fortran)
install(FILES ../clients/fortran/rocspx.f90 ../clients/fortran/rocspx-fortran.cmake
        DESTINATION ${fortran_dir})
if(TARGET rocspx_mpi)
  rocspx_install_library(rocspx_mpi rocspx)
  install(FILES include/rocspx/mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rocspx)
  install(FILES ../clients/fortran/rocspx_mpi.f90 ../clients/fortran/rocspx_mpi_bridge.c
          DESTINATION ${fortran_dir})
endif()
if(TARGET rocspx_emulator)
  install(TARGETS rocspx_emulator EXPORT rocspx-targets)
endif()

# A later release serves every program that an earlier one did.
write_basic_package_version_file(rocspx-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/rocspx-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/rocspx-config-version.cmake
        DESTINATION ${package_dir})
