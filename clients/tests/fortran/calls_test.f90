! Each way in which an argument or a result crosses between Fortran and C.
program calls_test
  use checks
  implicit none

  call expect(rocspx_last_error() == '', 'there is no message before a failure')
  call expect(rocspx_version() == ROCSPX_MODULE_VERSION, 'the module is of this version')
  call start()
  call strings_cross()
  call files_are_named_by_padded_strings()
  call addresses_and_numbers_come_back()
  call arrays_of_handles_and_scalars_go_in()
  call arrays_of_reports_come_back()
  call rocspx_context_destroy(context)

contains

  subroutine strings_cross()
    type(rocspx_context_info) :: info
    call expect(rocspx_status_name(ROCSPX_BREAKDOWN) // '.' == 'ROCSPX_BREAKDOWN.', 'a name is whole')
    call rocspx_set_last_error('my own words  ')
    call expect(rocspx_last_error() // '.' == 'my own words.', 'a message is trimmed and kept')
    call ok(rocspx_context_describe(context, info))
    call expect(any(rocspx_string(info%platform) == ['amd     ', 'nvidia  ', 'emulator']), &
        'a field becomes a string')
    call expect(len(rocspx_string(c_null_ptr)) == 0, 'null is the empty string')
  end subroutine

  subroutine files_are_named_by_padded_strings()
    character(64), parameter :: path = 'calls_test.mtx'
    type(rocspx_matrix_desc) :: csr
    integer(c_int32_t), pointer :: read_columns(:)
    integer :: unit
    call ok(rocspx_mtx_write(path, example_csr()))
    call ok(rocspx_mtx_read(path, rocspx_mtx_options(base=1), csr))
    call c_f_pointer(csr%columns, read_columns, [csr%nnz])
    call expect(csr%nnz == 6 .and. all(read_columns == columns), 'a file reads back')
    call rocspx_mtx_release(csr)
    open (newunit=unit, file=path, status='old')
    close (unit, status='delete')
    call fails(rocspx_mtx_read(path, matrix=csr), ROCSPX_IO_ERROR, trim(path))
  end subroutine

  subroutine addresses_and_numbers_come_back()
    type(rocspx_matrix) :: matrix
    type(c_ptr) :: memory
    integer(c_int64_t), target :: width
    call ok(rocspx_matrix_upload(context, example_csr(), matrix))
    width = 0
    call ok(rocspx_ell_width(matrix, width, c_null_ptr))
    call expect(width == 2, 'a number comes back')

    width = 0
    call ok(rocspx_malloc(context, 8, memory))
    call ok(rocspx_ell_width(matrix, device_width=memory))
    call ok(rocspx_copy(context, c_loc(width), memory, c_sizeof(width)))
    call expect(width == 2, 'a number comes back through device memory')
    call ok(rocspx_free(context, memory))
    call rocspx_matrix_destroy(matrix)
  end subroutine

  subroutine arrays_of_handles_and_scalars_go_in()
    type(rocspx_plan) :: a, identity, shifted, twice
    type(rocspx_dense) :: x, y
    a = example_plan()
    x = on_device([1, 10, 100])
    y = on_device([1, 1, 1])
    call ok(rocspx_plan_create_identity(context, ROCSPX_F64, 3, rocspx_real(2d0), identity))
    call ok(rocspx_plan_create_sum(2, [a, identity], [rocspx_real(1d0), rocspx_real(-3d0)], shifted))
    call ok(rocspx_spmv(shifted, rocspx_real(2d0), x, rocspx_real(5d0), y))
    call expect_vector(y, 2 * [8, 190, 3] + 5, 'y = 2 (A - 6 I) x + 5 y')
    call ok(rocspx_plan_create_sum(2, [a, a], plan=twice))
    call ok(rocspx_spmv(plan=twice, x=x, y=y, alpha=rocspx_real(1d0), beta=rocspx_scalar()))
    call expect_vector(y, 2 * [14, 250, 603], 'absent weights are 1')
    call rocspx_plan_destroy(a)
    call rocspx_plan_destroy(identity)
    call rocspx_plan_destroy(shifted)
    call rocspx_plan_destroy(twice)
  end subroutine

  subroutine arrays_of_reports_come_back()
    type(rocspx_operator) :: a
    type(rocspx_solver) :: solver
    type(rocspx_solve_report) :: reports(2)
    type(rocspx_dense) :: b, x
    real(c_double) :: right_sides(3, 2)
    right_sides = reshape([0, 0, 0, 14, 250, 603], shape(right_sides))
    call ok(rocspx_malloc(context, right_sides, b))
    call ok(rocspx_malloc(context, right_sides, x))
    call ok(rocspx_copy(context, b, right_sides))
    a%plan = example_plan()
    call ok(rocspx_solver_create(context, a, solver=solver))
    call ok(rocspx_solver_run(solver, b, x, rocspx_solve_options(method=ROCSPX_GMRES), reports))
    call expect_vector(x, [0, 0, 0, 1, 10, 100], 'both columns are solved')
    call expect(all(reports%iterations == [0, 3]), 'each column has its report')
    call rocspx_solver_destroy(solver)
    call rocspx_plan_destroy(a%plan)
  end subroutine

end program
