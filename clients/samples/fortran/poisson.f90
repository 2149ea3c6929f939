! Solves Poisson's equation on a square grid by CG with multigrid, from 1-based CSR arrays.
program poisson
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc
  use rocspx
  implicit none

  integer, parameter :: side = 40, n = side**2
  real(c_double), parameter :: h = 1.0_c_double / (side + 1), pi = acos(-1.0_c_double)
  integer, target :: offsets(n + 1), columns(5 * n)
  real(c_double), target :: values(5 * n)
  real(c_double) :: wave(side), exact(n), f(n), u(n), error
  integer :: i, j, nnz

  type(rocspx_context) :: context
  type(rocspx_matrix) :: matrix
  type(rocspx_operator) :: a, multigrid
  type(rocspx_dense) :: device_f, device_u
  type(rocspx_solve_report) :: report

  call assemble()
  wave = [(sin(pi * i * h), i=1, side)]
  exact = [((wave(i) * wave(j), i=1, side), j=1, side)]
  f = 2 * pi**2 * exact

  call check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, context=context))
  call check(rocspx_matrix_upload(context, rocspx_matrix_desc( &
      value_type=ROCSPX_F64, base=1, rows=n, cols=n, nnz=nnz, &
      offsets=c_loc(offsets), columns=c_loc(columns), values=c_loc(values)), matrix))
  call check(rocspx_plan_create(matrix, ROCSPX_FORWARD, plan=a%plan))
  call check(rocspx_plan_create_amg(matrix, plan=multigrid%plan))

  call check(rocspx_malloc(context, mold=f, memory=device_f))
  call check(rocspx_malloc(context, mold=f, memory=device_u))
  call check(rocspx_copy(context, device_f, f))
  call check(rocspx_solve(context, a, multigrid, device_f, device_u, &
      rocspx_solve_options(method=ROCSPX_CG, tolerance=1d-10), report))
  call check(rocspx_copy(context, u, device_u))

  error = maxval(abs(u - exact))
  print '(i0, a, es7.1)', report%iterations, ' iterations, largest error ', error
  if (.not. error < h**2) error stop 'the error is above that of the five-point stencil'

  call rocspx_plan_destroy(a%plan)
  call rocspx_plan_destroy(multigrid%plan)
  call rocspx_matrix_destroy(matrix)
  call rocspx_context_destroy(context) ! frees device_f and device_u too

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= ROCSPX_OK) error stop rocspx_last_error()
  end subroutine

  ! The five-point stencil, with zero on the boundary.
  subroutine assemble()
    integer :: row
    nnz = 0
    do row = 1, n
      offsets(row) = nnz + 1
      if (row > side) call append(row - side, -1)
      if (mod(row, side) /= 1) call append(row - 1, -1)
      call append(row, 4)
      if (mod(row, side) /= 0) call append(row + 1, -1)
      if (row <= n - side) call append(row + side, -1)
    end do
    offsets(n + 1) = nnz + 1
  end subroutine

  subroutine append(column, weight)
    integer, intent(in) :: column, weight
    nnz = nnz + 1
    columns(nnz) = column
    values(nnz) = weight / h**2
  end subroutine

end program
