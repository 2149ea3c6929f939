file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rocspx-test-mpi ${sources})
rocspx_compile_in_batches(rocspx-test-mpi)
target_link_libraries(rocspx-test-mpi PRIVATE rocspx_test_support roc::rocspx_mpi)

foreach(ranks 1 2 3 5)
  rocspx_add_mpi_test(mpi.${ranks}_ranks ${ranks} rocspx-test-mpi --gtest_brief=1)
endforeach()
