! Fortran's arrays as operands.
program arrays_test
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  call start()
  call views_have_the_arrays_type_and_shape()
  call sections_are_copied()
  call each_type_makes_the_round_trip()
  call empty_arrays_are_valid()
  call mismatches_are_refused()
  call inline_helpers_match_the_header()
  call the_optimiser_sees_writes_through_a_struct()
  call rocspx_context_destroy(context)

contains

  subroutine expect_view(view, type, numbers, claim)
    type(rocspx_dense), intent(in) :: view
    integer, intent(in) :: type, numbers(4)
    character(*), intent(in) :: claim
    call expect(view%type == type .and. &
        all([view%rows, view%cols, view%row_stride, view%col_stride] == numbers), claim)
  end subroutine

  subroutine views_have_the_arrays_type_and_shape()
    real(c_float), target :: block(0:3, 2, 5)
    type(rocspx_dense) :: view
    call expect_view(rocspx_view(block), ROCSPX_F32, [4, 10, 1, 4], 'later dimensions are columns')
    view = rocspx_view(block(1:, 2, 3))
    call expect_view(view, ROCSPX_F32, [3, 1, 1, 3], 'a part of a column is a vector')
    call expect(c_associated(view%data, c_loc(block(1, 2, 3))), 'a view is of the array itself')
  end subroutine

  subroutine sections_are_copied()
    real(c_double) :: grid(2, 3)
    type(rocspx_dense) :: vector
    grid = reshape([1, 2, 3, 4, 5, 6], shape(grid))
    vector = on_device([0, 0, 0])
    call ok(rocspx_copy(context, vector, grid(2, 3:1:-1)))
    call expect_vector(vector, [6, 4, 2], 'a reversed row reaches the device')
    call ok(rocspx_copy(context, destination=grid(1, :), source=vector))
    vector = on_device([0, 0, 0, 0, 0, 0])
    call ok(rocspx_copy(context, vector, grid))
    call expect_vector(vector, [6, 2, 4, 4, 2, 6], 'one row is replaced, and a grid fills a vector')
  end subroutine

  subroutine each_type_makes_the_round_trip()
    real(c_float) :: f32(2) = 0
    complex(c_float_complex) :: c32(2) = 0
    complex(c_double_complex) :: c64(2) = 0
    integer(c_int32_t) :: i32(2) = 0
    integer(c_int64_t) :: i64(2) = 0
    logical(c_bool) :: bool(2) = .false.
    type(rocspx_dense) :: device(6)

    call ok(rocspx_malloc(context, f32, device(1)))
    call ok(rocspx_malloc(context, c32, device(2)))
    call ok(rocspx_malloc(context, c64, device(3)))
    call ok(rocspx_malloc(context, i32, device(4)))
    call ok(rocspx_malloc(context, i64, device(5)))
    call ok(rocspx_malloc(context, bool, device(6)))
    call expect(all(device%type == &
        [ROCSPX_F32, ROCSPX_C32, ROCSPX_C64, ROCSPX_I32, ROCSPX_I64, ROCSPX_BOOL]), 'types match')

    call ok(rocspx_copy(context, device(1), f32 + 1.5))
    call ok(rocspx_copy(context, device(2), c32 + (1, 2)))
    call ok(rocspx_copy(context, device(3), c64 + (3, 4)))
    call ok(rocspx_copy(context, device(4), i32 - 1))
    call ok(rocspx_copy(context, device(5), i64 + huge(i64)))
    call ok(rocspx_copy(context, device(6), .not. bool))
    call ok(rocspx_copy(context, f32, device(1)))
    call ok(rocspx_copy(context, c32, device(2)))
    call ok(rocspx_copy(context, c64, device(3)))
    call ok(rocspx_copy(context, i32, device(4)))
    call ok(rocspx_copy(context, i64, device(5)))
    call ok(rocspx_copy(context, bool, device(6)))
    call expect(all(f32 == 1.5 .and. c32 == (1, 2) .and. c64 == (3, 4) .and. i32 == -1 .and. &
        i64 == huge(i64) .and. bool), 'the values come back')
  end subroutine

  subroutine empty_arrays_are_valid()
    type(rocspx_plan) :: identity
    type(rocspx_dense) :: x, y
    x = on_device([integer ::])
    y = on_device([integer ::])
    call expect(x%rows == 0 .and. x%cols == 1, 'an empty array is one empty vector')
    call ok(rocspx_plan_create_identity(context, ROCSPX_F64, 0, rocspx_real(1d0), identity))
    call ok(rocspx_spmv(identity, rocspx_real(1d0), x, rocspx_real(0d0), y))
    call expect_vector(y, [integer ::], 'an empty vector comes back')
    call rocspx_plan_destroy(identity)
  end subroutine

  subroutine mismatches_are_refused()
    real(c_double) :: grid(2, 3)
    type(rocspx_dense) :: six
    six = on_device([1, 2, 3, 4, 5, 6])
    grid = 0
    call fails(rocspx_copy(context, grid(:, 1), six), ROCSPX_INVALID_ARGUMENT, &
        'the destination is 2 by 1 of rocspx_type 2 and the source 6 by 1')
    call fails(rocspx_copy(context, six, int(grid, c_int64_t)), ROCSPX_INVALID_ARGUMENT, &
        'the source 2 by 3 of rocspx_type 6')
    call fails(rocspx_copy(context, grid, rocspx_column_major(ROCSPX_F64, 3, 2, six%data)), &
        ROCSPX_INVALID_ARGUMENT, 'the source 3 by 2')
    call fails(rocspx_copy(context, grid, rocspx_row_major(ROCSPX_F64, 2, 3, six%data)), &
        ROCSPX_INVALID_ARGUMENT, 'the source 3 and 1; both must be column-major')
    call fails(rocspx_malloc(rocspx_context(), grid, six), ROCSPX_INVALID_ARGUMENT, 'context')
    call expect(all(grid == 0), 'a refused copy writes nothing')
    call expect_vector(six, [1, 2, 3, 4, 5, 6], 'a failure leaves its output alone')
  end subroutine

  subroutine inline_helpers_match_the_header()
    type(rocspx_batch) :: batch
    type(rocspx_scalar) :: scalar
    type(rocspx_dense) :: long
    type(c_ptr) :: p
    p = c_loc(values)
    call expect_view(rocspx_strided(ROCSPX_I32, 2, 3, 4, 5, p), ROCSPX_I32, [2, 3, 4, 5], 'strided')
    call expect_view(rocspx_row_major(ROCSPX_F64, 2, 3, p), ROCSPX_F64, [2, 3, 3, 1], 'row-major')
    long = rocspx_vector(type=ROCSPX_BOOL, length=2_c_int64_t**40, data=p)
    call expect(long%rows == 2_c_int64_t**40 .and. c_associated(long%data, p), 'sizes have 64 bits')

    scalar = rocspx_complex(1d0, 2d0)
    call expect(scalar%real == 1 .and. scalar%imag == 2 .and. scalar%device_type == 0, 'complex')
    scalar = rocspx_device_scalar(ROCSPX_F64, p)
    call expect(c_associated(scalar%device_value, p) .and. scalar%device_type == ROCSPX_F64, 'device')
    batch = rocspx_uniform_batch(ROCSPX_F64, 7, 3, 2, p)
    call expect(all([batch%count, batch%col_stride, batch%block_stride] == [7, 3, 6]), 'uniform')
    batch = rocspx_listed_batch(ROCSPX_F64, 7, 3, 2, list=p, data=c_null_ptr)
    call expect(c_associated(batch%list, p) .and. .not. c_associated(batch%data), 'listed')
  end subroutine

  subroutine the_optimiser_sees_writes_through_a_struct()
    real(c_double), target :: downloaded(6)
    type(rocspx_matrix) :: matrix
    type(rocspx_matrix_desc) :: host
    integer :: status
    call ok(rocspx_matrix_upload(context, example_csr(), matrix))
    call ok(rocspx_matrix_describe(matrix, host))
    host%offsets = c_null_ptr
    host%columns = c_null_ptr
    host%values = c_loc(downloaded)
    downloaded(6) = 0
    status = rocspx_matrix_download(matrix, host)
    call expect(downloaded(6) == 6, 'a download is seen, though its description is an input')
    call ok(status)
    call rocspx_matrix_destroy(matrix)
  end subroutine

end program
