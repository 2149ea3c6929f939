# The program links PETSc alone, as a user's does.
add_executable(rocspx-test-petsc program.c)
target_link_libraries(rocspx-test-petsc PRIVATE rocspx_with_petsc rocspx_warnings)
add_dependencies(rocspx-test-petsc rocspx_petsc)

set(files ROCSPX_PETSC_PROGRAM=$<TARGET_FILE:rocspx-test-petsc>
    ROCSPX_PETSC_PLUGIN=$<TARGET_FILE:rocspx_petsc> MPIEXEC=${MPIEXEC_EXECUTABLE})
foreach(name one_rank three_ranks)
  add_test(NAME petsc.${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(petsc.${name} PROPERTIES ENVIRONMENT "${mpi_environment};${files}" TIMEOUT 600)
endforeach()
