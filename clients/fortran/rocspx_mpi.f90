! The calls of rocspx/mpi.h. A communicator is the integer of `use mpi`, or the MPI_VAL of mpi_f08's.
! Written by scripts/generate_fortran.py from the C headers. Do not edit.
module rocspx_mpi
  use, intrinsic :: iso_c_binding
  use rocspx
  implicit none
  private

  public :: rocspx_mpi_matrix_create
  public :: rocspx_mpi_matrix_set_values
  public :: rocspx_mpi_matrix_describe
  public :: rocspx_mpi_matrix_destroy
  public :: rocspx_mpi_plan_create
  public :: rocspx_mpi_plan_refresh
  public :: rocspx_mpi_plan_describe
  public :: rocspx_mpi_plan_destroy
  public :: rocspx_mpi_spmv
  public :: rocspx_mpi_apply
  public :: rocspx_mpi_solve
  public :: rocspx_mpi_solver_run
  public :: rocspx_mpi_agree

  type, bind(c), public :: rocspx_mpi_matrix
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_mpi_plan
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_mpi_matrix_info
    integer(c_size_t) :: struct_size = 48
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: first_row = 0
    integer(c_int64_t) :: first_col = 0
    type(rocspx_matrix) :: diagonal_block = rocspx_matrix()
  end type

  type, bind(c), public :: rocspx_mpi_plan_options
    integer(c_size_t) :: struct_size = 24
    type(c_ptr) :: product = c_null_ptr
    integer(c_int32_t) :: gpu_aware = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_mpi_plan_info
    integer(c_size_t) :: struct_size = 56
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: sent_bytes = 0
    integer(c_int64_t) :: sent_messages = 0
    integer(c_int64_t) :: received_bytes = 0
    integer(c_int64_t) :: received_messages = 0
  end type

  interface
    function rocspx_mpi_matrix_create(context, communicator, own_rows, own_cols, matrix) bind(c, &
        name='rocspx_mpi_matrix_create_fortran')
      import
      type(rocspx_context), value :: context
      integer(c_int), value :: communicator
      type(rocspx_matrix_desc), intent(in), target :: own_rows
      integer(c_int64_t), value :: own_cols
      type(rocspx_mpi_matrix), intent(inout) :: matrix
      integer(c_int) :: rocspx_mpi_matrix_create
    end function

    function rocspx_mpi_matrix_set_values(matrix, values) bind(c)
      import
      type(rocspx_mpi_matrix), value :: matrix
      type(rocspx_dense), value, target :: values
      integer(c_int) :: rocspx_mpi_matrix_set_values
    end function

    function rocspx_mpi_matrix_describe(matrix, info) bind(c)
      import
      type(rocspx_mpi_matrix), value :: matrix
      type(rocspx_mpi_matrix_info), intent(inout), target :: info
      integer(c_int) :: rocspx_mpi_matrix_describe
    end function

    subroutine rocspx_mpi_matrix_destroy(matrix) bind(c)
      import
      type(rocspx_mpi_matrix), value :: matrix
    end subroutine

    function rocspx_mpi_plan_create(matrix, operation, options, plan) bind(c)
      import
      type(rocspx_mpi_matrix), value :: matrix
      integer(c_int), value :: operation
      type(rocspx_mpi_plan_options), intent(in), optional, target :: options
      type(rocspx_mpi_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_mpi_plan_create
    end function

    function rocspx_mpi_plan_refresh(plan) bind(c)
      import
      type(rocspx_mpi_plan), value :: plan
      integer(c_int) :: rocspx_mpi_plan_refresh
    end function

    function rocspx_mpi_plan_describe(plan, info) bind(c)
      import
      type(rocspx_mpi_plan), value :: plan
      type(rocspx_mpi_plan_info), intent(inout), target :: info
      integer(c_int) :: rocspx_mpi_plan_describe
    end function

    subroutine rocspx_mpi_plan_destroy(plan) bind(c)
      import
      type(rocspx_mpi_plan), value :: plan
    end subroutine

    function rocspx_mpi_spmv(plan, alpha, x, beta, y) bind(c)
      import
      type(rocspx_mpi_plan), value :: plan
      type(rocspx_scalar), value, target :: alpha
      type(rocspx_dense), value, target :: x
      type(rocspx_scalar), value, target :: beta
      type(rocspx_dense), value, target :: y
      integer(c_int) :: rocspx_mpi_spmv
    end function

    function rocspx_mpi_apply(plan, x, y) bind(c)
      import
      type(c_ptr), value :: plan
      type(rocspx_dense), value, target :: x
      type(rocspx_dense), value, target :: y
      integer(c_int) :: rocspx_mpi_apply
    end function

    function rocspx_mpi_solve(context, communicator, a, preconditioner, b, x, options, report) &
        bind(c, name='rocspx_mpi_solve_fortran')
      import
      type(rocspx_context), value :: context
      integer(c_int), value :: communicator
      type(rocspx_operator), intent(in), target :: a
      type(rocspx_operator), intent(in), optional, target :: preconditioner
      type(rocspx_dense), value, target :: b
      type(rocspx_dense), value, target :: x
      type(rocspx_solve_options), intent(in), optional, target :: options
      type(rocspx_solve_report), intent(inout), optional, target :: report
      integer(c_int) :: rocspx_mpi_solve
    end function

    function rocspx_mpi_solver_run(communicator, solver, b, x, options, reports) bind(c, &
        name='rocspx_mpi_solver_run_fortran')
      import
      integer(c_int), value :: communicator
      type(rocspx_solver), value :: solver
      type(rocspx_dense), value, target :: b
      type(rocspx_dense), value, target :: x
      type(rocspx_solve_options), intent(in), optional, target :: options
      type(rocspx_solve_report), intent(inout), optional, target :: reports(*)
      integer(c_int) :: rocspx_mpi_solver_run
    end function

    function rocspx_mpi_agree(communicator, status) bind(c, name='rocspx_mpi_agree_fortran')
      import
      integer(c_int), value :: communicator
      integer(c_int), value :: status
      integer(c_int) :: rocspx_mpi_agree
    end function
  end interface

  interface rocspx_mpi_matrix_create
    procedure :: rocspx_mpi_matrix_create, rocspx_mpi_matrix_create_int32
  end interface

contains

  function rocspx_mpi_matrix_create_int32(context, communicator, own_rows, own_cols, matrix)
    type(rocspx_context), value :: context
    integer(c_int), value :: communicator
    type(rocspx_matrix_desc), intent(in), target :: own_rows
    integer(c_int32_t), value :: own_cols
    type(rocspx_mpi_matrix), intent(inout) :: matrix
    integer(c_int) :: rocspx_mpi_matrix_create_int32
    rocspx_mpi_matrix_create_int32 = rocspx_mpi_matrix_create(context, communicator, own_rows, &
        int(own_cols, c_int64_t), matrix)
  end function

end module
