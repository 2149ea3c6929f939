file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(rocspx-bench ${sources})
target_include_directories(rocspx-bench PRIVATE .)
target_link_libraries(rocspx-bench PRIVATE rocspx_clients_common rocspx_warnings)
rocspx_add_kernels(rocspx-bench peers/plain.hip)
set_target_properties(rocspx-bench PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
install(TARGETS rocspx-bench)

include(peers/add_peer.cmake)
set(has_products OFF)
set(has_dense OFF)
if(ROCSPX_PLATFORM STREQUAL "amd")
  find_package(rocsparse QUIET CONFIG)
  rocspx_add_peer(rocspx-bench rocSPARSE has_products SOURCES peers/rocsparse.c
                  LIBRARIES roc::rocsparse hip::host)
elseif(ROCSPX_PLATFORM STREQUAL "nvidia")
  rocspx_add_peer(rocspx-bench cuSPARSE has_products LIBRARIES CUDA::cusparse
                  SOURCES peers/cusparse.c peers/cusparse_sddmm.c peers/cusparse_spgemm.c
                          peers/cusparse_triangular.c peers/block_csr.c peers/sliced_ell.c)
endif()
# cuBLAS's solvers multiply with cuSPARSE.
if(ROCSPX_PLATFORM STREQUAL "nvidia" AND has_products)
  rocspx_add_peer(rocspx-bench cuBLAS has_dense LIBRARIES CUDA::cublas
                  SOURCES peers/cublas_gels.c peers/cublas_solve.c peers/fastest_product.c)
endif()
if(NOT has_products)
  target_sources(rocspx-bench PRIVATE peers/none.c)
endif()
if(NOT (ROCSPX_PLATFORM STREQUAL "nvidia" AND has_products))
  target_sources(rocspx-bench PRIVATE peers/no_sddmm.c peers/no_spgemm.c peers/no_triangular.c)
endif()
if(NOT has_dense)
  target_sources(rocspx-bench PRIVATE peers/no_qr.c peers/no_solve.c)
endif()
