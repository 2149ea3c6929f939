! Three ranks hold a row each. Their communicator reverses the world's order, so a wrong one shows.
program distributed_test
  use mpi_f08
  use checks
  use rocspx_mpi
  implicit none

  integer, parameter :: solution(3) = [1, 10, 100], right_side(3) = [14, 250, 603]
  type(MPI_Comm) :: reversed
  type(rocspx_mpi_matrix) :: matrix
  type(rocspx_mpi_matrix_info) :: info
  type(rocspx_mpi_plan) :: plan
  type(rocspx_operator) :: a
  type(rocspx_solver) :: solver
  type(rocspx_solve_report) :: reports(1)
  type(rocspx_dense) :: b, x
  integer :: rank, row

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  row = 3 - rank
  call MPI_Comm_split(MPI_COMM_WORLD, 0, row, reversed)
  call start()

  call ok(rocspx_mpi_matrix_create(context, reversed%MPI_VAL, rocspx_matrix_desc( &
      value_type=ROCSPX_F64, base=1, rows=1, cols=3, nnz=2, offsets=c_loc(offsets), &
      columns=c_loc(columns(offsets(row))), values=c_loc(values(offsets(row)))), 1, matrix))
  call ok(rocspx_mpi_matrix_describe(matrix, info))
  call expect(info%rows == 3 .and. info%first_row == row - 1, 'rows are in the ranks'' order')
  call ok(rocspx_matrix_validate(info%diagonal_block))

  call ok(rocspx_mpi_plan_create(matrix, ROCSPX_FORWARD, plan=plan))
  b = on_device([0])
  call ok(rocspx_mpi_spmv(plan, rocspx_real(1d0), on_device([solution(row)]), rocspx_real(0d0), b))
  call expect_vector(b, [right_side(row)], 'the product crosses ranks')

  a = rocspx_operator(apply=c_funloc(rocspx_mpi_apply), apply_data=plan%address)
  x = on_device([0])
  call ok(rocspx_mpi_solve(context, reversed%MPI_VAL, a, b=b, x=x, &
      options=rocspx_solve_options(method=ROCSPX_GMRES)))
  call expect_vector(x, [solution(row)], 'the solve crosses ranks')

  x = on_device([0])
  call ok(rocspx_solver_create(context, a, solver=solver))
  call ok(rocspx_mpi_solver_run(reversed%MPI_VAL, solver, b, x, &
      rocspx_solve_options(method=ROCSPX_GMRES), reports))
  call expect_vector(x, [solution(row)], 'the solver crosses ranks')
  call expect(reports(1)%iterations == 3, 'the solver reports')

  if (row == 1) call rocspx_set_last_error('row 1 objects')
  call fails(rocspx_mpi_agree(reversed%MPI_VAL, merge(ROCSPX_STOPPED, ROCSPX_OK, row == 1)), &
      ROCSPX_STOPPED, 'row 1 objects')
  call fails(rocspx_mpi_agree(MPI_COMM_NULL%MPI_VAL, ROCSPX_OK), ROCSPX_INVALID_ARGUMENT, &
      'MPI_COMM_NULL')

  call rocspx_solver_destroy(solver)
  call rocspx_mpi_plan_destroy(plan)
  call rocspx_mpi_matrix_destroy(matrix)
  call rocspx_context_destroy(context)
  call MPI_Finalize()
end program
