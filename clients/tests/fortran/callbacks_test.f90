! The library calls Fortran back. Assigning each procedure to a pointer checks its interface.
module callbacks
  use checks
  implicit none

  integer(c_int64_t) :: bytes_held = 0
  logical :: was_released = .false.

contains

  integer(c_int) function apply_plan(apply_data, x, y) bind(c)
    type(c_ptr), value :: apply_data
    type(rocspx_dense), value :: x, y
    apply_plan = rocspx_spmv(rocspx_plan(apply_data), rocspx_real(1d0), x, rocspx_real(0d0), y)
  end function

  integer(c_int) function stop_at_once(progress_data, so_far) bind(c)
    type(c_ptr), value :: progress_data
    type(rocspx_solve_report), intent(in) :: so_far
    integer(c_int64_t), pointer :: seen
    call c_f_pointer(progress_data, seen)
    seen = so_far%iterations
    stop_at_once = merge(1, 0, seen > 0)
  end function

  integer(c_int) function refuse(data) bind(c)
    type(c_ptr), value :: data
    call rocspx_set_last_error('the mesh has moved')
    refuse = ROCSPX_NOT_SUPPORTED
  end function

  subroutine release_plan(data) bind(c)
    type(c_ptr), value :: data
    call rocspx_plan_destroy(rocspx_plan(data))
    was_released = .true.
  end subroutine

  type(c_ptr) function borrow(allocator_data, bytes, stream) bind(c)
    type(c_ptr), value :: allocator_data, stream
    integer(c_size_t), value :: bytes
    call ok(rocspx_malloc(rocspx_context(allocator_data), bytes, borrow))
    bytes_held = bytes_held + bytes
  end function

  subroutine give_back(allocator_data, memory, bytes, stream) bind(c)
    type(c_ptr), value :: allocator_data, memory, stream
    integer(c_size_t), value :: bytes
    call ok(rocspx_free(rocspx_context(allocator_data), memory))
    bytes_held = bytes_held - bytes
  end subroutine

end module

program callbacks_test
  use callbacks
  implicit none

  call start()
  call an_allocator_gives_the_memory()
  call a_solve_applies_and_reports()
  call a_plan_applies_refreshes_and_releases()
  call rocspx_context_destroy(context)

contains

  subroutine an_allocator_gives_the_memory()
    procedure(rocspx_context_options_allocate), pointer :: allocate
    procedure(rocspx_context_options_release), pointer :: release
    type(rocspx_context) :: borrower
    type(c_ptr) :: memory
    allocate => borrow
    release => give_back
    call ok(rocspx_context_create(ROCSPX_CURRENT_DEVICE, rocspx_context_options( &
        allocate=c_funloc(allocate), release=c_funloc(release), allocator_data=context%address), &
        borrower))
    call ok(rocspx_malloc(borrower, 100000, memory))
    call expect(bytes_held >= 100000, 'the allocator is asked')
    call rocspx_context_destroy(borrower)
    call expect(bytes_held == 0, 'it gets all of its memory back')
  end subroutine

  subroutine a_solve_applies_and_reports()
    procedure(rocspx_operator_apply), pointer :: apply
    procedure(rocspx_solve_options_progress), pointer :: progress
    integer(c_int64_t), target :: seen
    real(c_double), target :: history(2)
    type(rocspx_plan) :: plan
    type(rocspx_operator) :: a
    type(rocspx_dense) :: b, x
    integer :: status
    apply => apply_plan
    progress => stop_at_once
    plan = example_plan()
    a = rocspx_operator(apply=c_funloc(apply), apply_data=plan%address)
    b = on_device([14, 250, 603])
    x = on_device([0, 0, 0])

    history = 0
    status = rocspx_solve(context, a, b=b, x=x, &
        options=rocspx_solve_options(tolerance=1d-12, history=c_loc(history), history_length=2))
    call expect(abs(history(1) - 1) < 1d-12, 'the history starts from x = 0')
    call ok(status)
    call expect_vector(x, [1, 10, 100], 'the solve applies the function')

    seen = 0
    status = rocspx_solve(context, a, b=b, x=x, options=rocspx_solve_options( &
        wait_interval=1, progress=c_funloc(progress), progress_data=c_loc(seen)))
    call expect(status == ROCSPX_STOPPED .and. seen == 1, 'progress stops the solve')
    call rocspx_plan_destroy(plan)
  end subroutine

  subroutine a_plan_applies_refreshes_and_releases()
    procedure(rocspx_function_desc_refresh), pointer :: refresh
    procedure(rocspx_function_desc_release), pointer :: release
    type(rocspx_plan) :: inner, outer
    type(rocspx_dense) :: y
    refresh => refuse
    release => release_plan
    inner = example_plan()
    call ok(rocspx_plan_create_function(context, rocspx_function_desc(rows=3, cols=3, &
        vector_type=ROCSPX_F64, apply=c_funloc(apply_plan), refresh=c_funloc(refresh), &
        release=c_funloc(release), data=inner%address), outer))
    y = on_device([0, 0, 0])
    call ok(rocspx_spmv(outer, rocspx_real(1d0), on_device([1, 10, 100]), rocspx_real(0d0), y))
    call expect_vector(y, [14, 250, 603], 'the plan applies the function')
    call fails(rocspx_plan_refresh(outer), ROCSPX_NOT_SUPPORTED, 'the mesh has moved')
    call rocspx_plan_destroy(outer)
    call expect(was_released, 'the plan releases its data')
  end subroutine

end program
