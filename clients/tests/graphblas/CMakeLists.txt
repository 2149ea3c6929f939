# A program of its own, so that rocspx-test starts where SuiteSparse:GraphBLAS is not installed.
find_path(GRAPHBLAS_INCLUDE_DIR GraphBLAS.h PATH_SUFFIXES suitesparse)
find_library(GRAPHBLAS_LIBRARY graphblas)
if(GRAPHBLAS_INCLUDE_DIR AND GRAPHBLAS_LIBRARY)
  add_executable(rocspx-test-graphblas compare.c)
  target_include_directories(rocspx-test-graphblas SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
  target_link_libraries(rocspx-test-graphblas PRIVATE rocspx_clients_common rocspx_warnings
                        ${GRAPHBLAS_LIBRARY})
  add_test(NAME graphblas COMMAND rocspx-test-graphblas ${PROJECT_SOURCE_DIR}/../shared)
else()
  add_test(NAME graphblas COMMAND ${CMAKE_COMMAND} -E echo "skipped: GraphBLAS is not installed")
endif()
set_tests_properties(graphblas PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
