! What the Fortran tests share. The first check that fails stops the program.
module checks
  use, intrinsic :: iso_c_binding
  use rocspx
  implicit none

  ! [4 1 0; 0 5 2; 3 0 6]
  integer(c_int32_t), target :: offsets(4) = [1, 3, 5, 7], columns(6) = [1, 2, 2, 3, 1, 3]
  real(c_double), target :: values(6) = [4, 1, 5, 2, 3, 6]
  type(rocspx_context) :: context

contains

  subroutine expect(condition, claim)
    logical, intent(in) :: condition
    character(*), intent(in) :: claim
    if (.not. condition) error stop 'it is not true that ' // claim
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    if (status /= ROCSPX_OK) error stop rocspx_last_error()
  end subroutine

  subroutine fails(status, expected, words)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: words
    call expect(status == expected, rocspx_status_name(status) // ' is the status of: ' // words)
    call expect(index(rocspx_last_error(), words) > 0, rocspx_last_error() // ' has: ' // words)
  end subroutine

  subroutine start()
    call ok(rocspx_context_create(ROCSPX_CURRENT_DEVICE, context=context))
  end subroutine

  type(rocspx_matrix_desc) function example_csr()
    example_csr = rocspx_matrix_desc(value_type=ROCSPX_F64, base=1, rows=3, cols=3, nnz=6, &
        offsets=c_loc(offsets), columns=c_loc(columns), values=c_loc(values))
  end function

  type(rocspx_plan) function example_plan() result(plan)
    type(rocspx_matrix) :: matrix
    call ok(rocspx_matrix_upload(context, example_csr(), matrix))
    call ok(rocspx_plan_create(matrix, ROCSPX_FORWARD, plan=plan))
    call rocspx_matrix_destroy(matrix)
  end function

  type(rocspx_dense) function on_device(numbers) result(vector)
    integer, intent(in) :: numbers(:)
    call ok(rocspx_malloc(context, real(numbers, c_double), vector))
    call ok(rocspx_copy(context, vector, real(numbers, c_double)))
  end function

  subroutine expect_vector(vector, numbers, claim)
    type(rocspx_dense), intent(in) :: vector
    integer, intent(in) :: numbers(:)
    character(*), intent(in) :: claim
    real(c_double) :: host(size(numbers))
    host = 0
    call ok(rocspx_copy(context, host, vector))
    call expect(all(abs(host - numbers) < 1d-6), claim)
  end subroutine

end module
