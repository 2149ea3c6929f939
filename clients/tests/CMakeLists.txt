find_package(GTest REQUIRED CONFIG)
find_package(ZLIB REQUIRED)

# Google Test's headers take longer to compile and to lint than most test files do, so a target's
# files are compiled in batches. Their private names must therefore differ.
function(rocspx_compile_in_batches target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 15)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(rocspx_test_support STATIC ${support_sources})
rocspx_compile_in_batches(rocspx_test_support)
target_include_directories(rocspx_test_support PUBLIC .)
target_link_libraries(rocspx_test_support PUBLIC rocspx_clients_common rocspx_warnings GTest::gtest
                      ZLIB::ZLIB)
target_compile_definitions(rocspx_test_support PRIVATE
                           ROCSPX_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared")
# The tests are host code whose build takes longer than their run. Their loops are in the support.
target_compile_options(rocspx_test_support PUBLIC ${ROCSPX_HOST_CXX_OPTIONS} PRIVATE -O1 INTERFACE -O0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rocspx-test ${sources})
rocspx_compile_in_batches(rocspx-test)
target_link_libraries(rocspx-test PRIVATE rocspx_test_support GTest::gtest_main)

# rocspx_add_tests(name filter [property value]...)
# One ctest test for a group of suites, on each device that the build can play.
function(rocspx_add_tests name filter)
  set(command rocspx-test --gtest_brief=1 --gtest_filter=${filter})
  if(NOT ROCSPX_PLATFORM STREQUAL "emulator")
    add_test(NAME ${name} COMMAND ${command})
    set_tests_properties(${name} PROPERTIES LABELS gtest ${ARGN})
    return()
  endif()
  add_test(NAME ${name}.32_lanes COMMAND ${command})
  add_test(NAME ${name}.64_lanes_shuffled COMMAND ${command})
  set_tests_properties(${name}.32_lanes ${name}.64_lanes_shuffled PROPERTIES LABELS gtest ${ARGN})
  set_tests_properties(${name}.64_lanes_shuffled PROPERTIES ENVIRONMENT
                       "ROCSPX_EMULATOR_LANES=64;ROCSPX_EMULATOR_ORDER=1")
endfunction()

rocspx_add_tests(products_sz "Spmv*_s:Spmv*_z")
rocspx_add_tests(products_dc "Spmv*_d:Spmv*_c")

# These need data files. If every one of them is skipped, so is their group.
set(long_tests "Spai.MatchesGroteAndHuckles*" "SolveWithSpai.*OilReservoir" "Solve.FsaiHalves*")
list(LENGTH long_tests long_count)
list(JOIN long_tests ":" long_filter)
rocspx_add_tests(long ${long_filter} SKIP_REGULAR_EXPRESSION "SKIPPED . ${long_count} tests")
rocspx_add_tests(others "-Spmv*:${long_filter}")

if(ROCSPX_PLATFORM STREQUAL "emulator")
  file(GLOB emulator_sources CONFIGURE_DEPENDS emulator/*.cpp)
  target_sources(rocspx-test PRIVATE ${emulator_sources})
  target_link_libraries(rocspx-test PRIVATE rocspx_platform rocspx_emulator)
endif()

add_subdirectory(graphblas)
if(TARGET rocspx_mpi)
  add_subdirectory(mpi)
endif()

find_package(Python3 COMPONENTS Interpreter)
if(TARGET rocspx_petsc AND Python3_FOUND)
  add_subdirectory(petsc)
endif()
if(TARGET rocspx_fortran)
  add_subdirectory(fortran)
endif()
if(BUILD_CLIENTS_BENCHMARKS AND Python3_FOUND)
  add_test(NAME bench COMMAND Python3::Interpreter -B -m unittest
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/bench)
  set_tests_properties(bench PROPERTIES ENVIRONMENT ROCSPX_BENCH=$<TARGET_FILE:rocspx-bench>)
endif()

# The label "host" marks the tests that need no device. Only the emulator's builds run them.
if(ROCSPX_PLATFORM STREQUAL "emulator" AND Python3_FOUND)
  add_test(NAME scripts COMMAND Python3::Interpreter -B -m unittest
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
  set_tests_properties(scripts PROPERTIES LABELS host)
endif()

if(ROCSPX_FUZZ)
  add_executable(rocspx-fuzz-mtx fuzz/fuzz_mtx.c)
  target_link_libraries(rocspx-fuzz-mtx PRIVATE roc::rocspx rocspx_warnings)
  target_link_options(rocspx-fuzz-mtx PRIVATE -fsanitize=fuzzer)
  file(GLOB seeds fuzz/seeds/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz COMMAND rocspx-fuzz-mtx -seed=1 -runs=150000 -max_len=400
           -seed_inputs=${seeds})
  # A sound header may ask for gigabytes of offsets; here that must fail as a small host would.
  set_tests_properties(fuzz PROPERTIES LABELS host ENVIRONMENT
                       ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=24)
endif()
