! The rocspx API for Fortran 2018. Each name is documented in the C header that declares it.
! Written by scripts/generate_fortran.py from the C headers. Do not edit.
module rocspx
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: rocspx_string, rocspx_view
  public :: rocspx_version
  public :: rocspx_status_name
  public :: rocspx_last_error
  public :: rocspx_set_last_error
  public :: rocspx_type_size
  public :: rocspx_strided
  public :: rocspx_column_major
  public :: rocspx_row_major
  public :: rocspx_vector
  public :: rocspx_complex
  public :: rocspx_real
  public :: rocspx_device_scalar
  public :: rocspx_context_create
  public :: rocspx_context_set_stream
  public :: rocspx_context_synchronize
  public :: rocspx_context_describe
  public :: rocspx_context_destroy
  public :: rocspx_malloc
  public :: rocspx_malloc_pinned
  public :: rocspx_free
  public :: rocspx_copy
  public :: rocspx_matrix_wrap
  public :: rocspx_matrix_upload
  public :: rocspx_matrix_download
  public :: rocspx_matrix_describe
  public :: rocspx_matrix_validate
  public :: rocspx_matrix_destroy
  public :: rocspx_spgemm
  public :: rocspx_add
  public :: rocspx_matrix_permute
  public :: rocspx_matrix_diagonal
  public :: rocspx_matrix_scale
  public :: rocspx_matrix_equilibrate
  public :: rocspx_graph_create
  public :: rocspx_graph_destroy
  public :: rocspx_vxm
  public :: rocspx_vxm_collect
  public :: rocspx_vxm_count
  public :: rocspx_bfs
  public :: rocspx_sssp
  public :: rocspx_pagerank
  public :: rocspx_connected_components
  public :: rocspx_triangles
  public :: rocspx_matrix_convert
  public :: rocspx_matrix_refresh
  public :: rocspx_ell_width
  public :: rocspx_csr2ell
  public :: rocspx_matrix_transpose
  public :: rocspx_mtx_read
  public :: rocspx_mtx_release
  public :: rocspx_mtx_write
  public :: rocspx_mtx_read_dense
  public :: rocspx_mtx_release_dense
  public :: rocspx_mtx_write_dense
  public :: rocspx_vertex_names_release
  public :: rocspx_edges_read
  public :: rocspx_plan_create
  public :: rocspx_plan_refresh
  public :: rocspx_plan_describe
  public :: rocspx_plan_destroy
  public :: rocspx_spmv
  public :: rocspx_sddmm
  public :: rocspx_plan_create_gridding
  public :: rocspx_gridding_to_csr
  public :: rocspx_gridding_correction
  public :: rocspx_plan_create_ilu
  public :: rocspx_plan_create_ic
  public :: rocspx_plan_factors
  public :: rocspx_plan_create_amg
  public :: rocspx_plan_describe_level
  public :: rocspx_plan_create_product
  public :: rocspx_plan_create_sum
  public :: rocspx_plan_create_identity
  public :: rocspx_plan_create_function
  public :: rocspx_jacobi
  public :: rocspx_fsai
  public :: rocspx_uniform_batch
  public :: rocspx_listed_batch
  public :: rocspx_qr_factor
  public :: rocspx_qr_append
  public :: rocspx_qr_apply
  public :: rocspx_qr_solve
  public :: rocspx_qr_factor_solve
  public :: rocspx_solve
  public :: rocspx_solver_create
  public :: rocspx_solver_run
  public :: rocspx_solver_describe
  public :: rocspx_solver_destroy
  public :: rocspx_spai
  public :: rocspx_plan_create_triangular
  public :: rocspx_context_options_allocate
  public :: rocspx_context_options_release
  public :: rocspx_function_desc_apply
  public :: rocspx_function_desc_refresh
  public :: rocspx_function_desc_release
  public :: rocspx_operator_apply
  public :: rocspx_solve_options_progress
  public :: rocspx_solve_options_sum

  integer(c_int), parameter, public :: ROCSPX_AMG_MAX_DEGREE = 8
  integer(c_int), parameter, public :: ROCSPX_AMG_MAX_LEVELS = 24
  integer(c_int), parameter, public :: ROCSPX_AMG_MAX_NEAR_NULL = 32
  integer(c_int), parameter, public :: ROCSPX_CURRENT_DEVICE = -1
  integer(c_int), parameter, public :: ROCSPX_EDGES_MAX_COLUMNS = 1024
  integer(c_int64_t), parameter, public :: ROCSPX_FILE_MAX_AREA = 9223372036854775807_c_int64_t
  integer(c_int64_t), parameter, public :: ROCSPX_FILE_MAX_COLS = 281474976710656_c_int64_t
  integer(c_int), parameter, public :: ROCSPX_FILE_MAX_LINE = 65536
  integer(c_int), parameter, public :: ROCSPX_FILE_MAX_ROWS = 2147483647
  integer(c_int), parameter, public :: ROCSPX_FSAI_MAX_ROW = 1024
  integer(c_int), parameter, public :: ROCSPX_SPAI_MAX_COLUMN = 4096
  integer(c_int), parameter, public :: ROCSPX_MODULE_VERSION = 200
  integer(c_int), parameter, public :: ROCSPX_VERSION_MAJOR = 0
  integer(c_int), parameter, public :: ROCSPX_VERSION_MINOR = 2
  integer(c_int), parameter, public :: ROCSPX_VERSION_PATCH = 0
  integer(c_int), parameter, public :: ROCSPX_OK = 0
  integer(c_int), parameter, public :: ROCSPX_INVALID_ARGUMENT = 1
  integer(c_int), parameter, public :: ROCSPX_INVALID_MATRIX = 2
  integer(c_int), parameter, public :: ROCSPX_NOT_SUPPORTED = 3
  integer(c_int), parameter, public :: ROCSPX_TOO_LARGE = 4
  integer(c_int), parameter, public :: ROCSPX_OUT_OF_MEMORY = 5
  integer(c_int), parameter, public :: ROCSPX_NO_DEVICE = 6
  integer(c_int), parameter, public :: ROCSPX_DEVICE_ERROR = 7
  integer(c_int), parameter, public :: ROCSPX_IO_ERROR = 8
  integer(c_int), parameter, public :: ROCSPX_INVALID_FILE = 9
  integer(c_int), parameter, public :: ROCSPX_NOT_CONVERGED = 10
  integer(c_int), parameter, public :: ROCSPX_BREAKDOWN = 11
  integer(c_int), parameter, public :: ROCSPX_NOT_FINITE = 12
  integer(c_int), parameter, public :: ROCSPX_STOPPED = 13
  integer(c_int), parameter, public :: ROCSPX_NO_TYPE = 0
  integer(c_int), parameter, public :: ROCSPX_F32 = 1
  integer(c_int), parameter, public :: ROCSPX_F64 = 2
  integer(c_int), parameter, public :: ROCSPX_C32 = 3
  integer(c_int), parameter, public :: ROCSPX_C64 = 4
  integer(c_int), parameter, public :: ROCSPX_I32 = 5
  integer(c_int), parameter, public :: ROCSPX_I64 = 6
  integer(c_int), parameter, public :: ROCSPX_U32 = 7
  integer(c_int), parameter, public :: ROCSPX_BOOL = 8
  integer(c_int), parameter, public :: ROCSPX_CSR = 0
  integer(c_int), parameter, public :: ROCSPX_COO = 1
  integer(c_int), parameter, public :: ROCSPX_ELL = 2
  integer(c_int), parameter, public :: ROCSPX_DIA = 3
  integer(c_int), parameter, public :: ROCSPX_DIA_BY_COLUMN = 4
  integer(c_int), parameter, public :: ROCSPX_FORWARD = 0
  integer(c_int), parameter, public :: ROCSPX_TRANSPOSE = 1
  integer(c_int), parameter, public :: ROCSPX_ADJOINT = 2
  integer(c_int), parameter, public :: ROCSPX_DEFAULT_OP = 0
  integer(c_int), parameter, public :: ROCSPX_PLUS = 1
  integer(c_int), parameter, public :: ROCSPX_TIMES = 2
  integer(c_int), parameter, public :: ROCSPX_MIN = 3
  integer(c_int), parameter, public :: ROCSPX_MAX = 4
  integer(c_int), parameter, public :: ROCSPX_OR = 5
  integer(c_int), parameter, public :: ROCSPX_AND = 6
  integer(c_int), parameter, public :: ROCSPX_ANY = 7
  integer(c_int), parameter, public :: ROCSPX_MINUS = 8
  integer(c_int), parameter, public :: ROCSPX_DIV = 9
  integer(c_int), parameter, public :: ROCSPX_FIRST = 10
  integer(c_int), parameter, public :: ROCSPX_SECOND = 11
  integer(c_int), parameter, public :: ROCSPX_ONE = 12
  integer(c_int), parameter, public :: ROCSPX_DEFAULT_SELECT = 0
  integer(c_int), parameter, public :: ROCSPX_IF_ZERO = 1
  integer(c_int), parameter, public :: ROCSPX_IF_NONZERO = 2
  integer(c_int), parameter, public :: ROCSPX_IF_POSITIVE = 3
  integer(c_int), parameter, public :: ROCSPX_IF_NONNEGATIVE = 4
  integer(c_int), parameter, public :: ROCSPX_IF_NEGATIVE = 5
  integer(c_int), parameter, public :: ROCSPX_IF_NONPOSITIVE = 6
  integer(c_int), parameter, public :: ROCSPX_ALWAYS = 7
  integer(c_int), parameter, public :: ROCSPX_NEVER = 8
  integer(c_int), parameter, public :: ROCSPX_EITHER_DIRECTION = 0
  integer(c_int), parameter, public :: ROCSPX_PUSH = 1
  integer(c_int), parameter, public :: ROCSPX_PULL = 2
  integer(c_int), parameter, public :: ROCSPX_IN_PLACE = 0
  integer(c_int), parameter, public :: ROCSPX_PACKED = 1
  integer(c_int), parameter, public :: ROCSPX_COMPRESSED = 2
  integer(c_int), parameter, public :: ROCSPX_NATURAL = 0
  integer(c_int), parameter, public :: ROCSPX_MULTICOLOUR = 1
  integer(c_int), parameter, public :: ROCSPX_BICGSTAB = 0
  integer(c_int), parameter, public :: ROCSPX_CG = 1
  integer(c_int), parameter, public :: ROCSPX_GMRES = 2
  integer(c_int), parameter, public :: ROCSPX_FGMRES = 3
  integer(c_int), parameter, public :: ROCSPX_MINRES = 4
  integer(c_int), parameter, public :: ROCSPX_LSMR = 5
  integer(c_int), parameter, public :: ROCSPX_NORM_PLAIN = 0
  integer(c_int), parameter, public :: ROCSPX_NORM_PRECONDITIONED = 1
  integer(c_int), parameter, public :: ROCSPX_RIGHT = 0
  integer(c_int), parameter, public :: ROCSPX_LEFT = 1
  integer(c_int), parameter, public :: ROCSPX_LOWER = 0
  integer(c_int), parameter, public :: ROCSPX_UPPER = 1

  type, bind(c), public :: rocspx_context
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_matrix
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_graph
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_plan
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_solver
    type(c_ptr) :: address = c_null_ptr
  end type

  type, bind(c), public :: rocspx_dense
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: row_stride = 0
    integer(c_int64_t) :: col_stride = 0
  end type

  type, bind(c), public :: rocspx_scalar
    real(c_double) :: real = 0
    real(c_double) :: imag = 0
    type(c_ptr) :: device_value = c_null_ptr
    integer(c_int) :: device_type = 0
  end type

  type, bind(c), public :: rocspx_context_options
    integer(c_size_t) :: struct_size = 40
    type(c_ptr) :: stream = c_null_ptr
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: allocator_data = c_null_ptr
  end type

  type, bind(c), public :: rocspx_context_info
    integer(c_size_t) :: struct_size = 72
    type(c_ptr) :: platform = c_null_ptr
    type(c_ptr) :: device_name = c_null_ptr
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int64_t) :: device = 0
    integer(c_int64_t) :: multiprocessors = 0
    integer(c_int64_t) :: lanes = 0
    integer(c_int64_t) :: shared_bytes = 0
    integer(c_int64_t) :: memory_bytes = 0
  end type

  type, bind(c), public :: rocspx_matrix_desc
    integer(c_size_t) :: struct_size = 112
    integer(c_int) :: format = 0
    integer(c_int) :: value_type = 0
    integer(c_int) :: offset_type = 0
    integer(c_int) :: index_type = 0
    integer(c_int64_t) :: base = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: nnz = 0
    type(c_ptr) :: offsets = c_null_ptr
    type(c_ptr) :: columns = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
    type(c_ptr) :: row_indices = c_null_ptr
    type(c_ptr) :: diagonals = c_null_ptr
    integer(c_int64_t) :: width = 0
    integer(c_int64_t) :: stride = 0
  end type

  type, bind(c), public :: rocspx_algebra_options
    integer(c_size_t) :: struct_size = 16
    integer(c_int) :: offset_type = 0
    integer(c_int32_t) :: refreshable = 0
  end type

  type, bind(c), public :: rocspx_graph_options
    integer(c_size_t) :: struct_size = 16
    integer(c_int32_t) :: symmetric = 0
    integer(c_int32_t) :: push_only = 0
  end type

  type, bind(c), public :: rocspx_sparse
    integer(c_int) :: index_type = 0
    integer(c_int) :: value_type = 0
    type(c_ptr) :: indices = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
    integer(c_int64_t) :: capacity = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: device_count = c_null_ptr
  end type

  type, bind(c), public :: rocspx_vxm_options
    integer(c_size_t) :: struct_size = 136
    integer(c_int) :: add = 0
    integer(c_int) :: multiply = 0
    type(rocspx_dense) :: mask = rocspx_dense()
    integer(c_int) :: select = 0
    integer(c_int) :: direction = 0
    integer(c_int32_t) :: reproducible = 0
    integer(c_int32_t) :: reserved = 0
    type(rocspx_dense) :: accumulator = rocspx_dense()
    integer(c_int) :: accumulate = 0
    integer(c_int32_t) :: reverse = 0
  end type

  type, bind(c), public :: rocspx_bfs_options
    integer(c_size_t) :: struct_size = 128
    type(rocspx_dense) :: parents = rocspx_dense()
    integer(c_int) :: direction = 0
    integer(c_int32_t) :: reserved = 0
    type(rocspx_dense) :: sources = rocspx_dense()
    integer(c_int32_t) :: reverse = 0
    integer(c_int32_t) :: has_cutoff = 0
    integer(c_int64_t) :: cutoff = 0
  end type

  type, bind(c), public :: rocspx_sssp_options
    integer(c_size_t) :: struct_size = 128
    real(c_double) :: window = 0
    type(rocspx_dense) :: parents = rocspx_dense()
    type(rocspx_dense) :: sources = rocspx_dense()
    integer(c_int32_t) :: reverse = 0
    integer(c_int32_t) :: has_cutoff = 0
    real(c_double) :: cutoff = 0
  end type

  type, bind(c), public :: rocspx_pagerank_options
    integer(c_size_t) :: struct_size = 184
    real(c_double) :: damping = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    type(rocspx_dense) :: personalization = rocspx_dense()
    type(rocspx_dense) :: dangling = rocspx_dense()
    type(rocspx_dense) :: start = rocspx_dense()
    integer(c_int32_t) :: reproducible = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_pagerank_report
    integer(c_size_t) :: struct_size = 24
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: change = 0
  end type

  type, bind(c), public :: rocspx_convert_options
    integer(c_size_t) :: struct_size = 32
    integer(c_int32_t) :: base = 0
    integer(c_int) :: offset_type = 0
    real(c_double) :: max_fill = 0
    integer(c_int32_t) :: refreshable = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_mtx_options
    integer(c_size_t) :: struct_size = 32
    integer(c_int) :: value_type = 0
    integer(c_int) :: offset_type = 0
    integer(c_int) :: index_type = 0
    integer(c_int32_t) :: base = 0
    integer(c_int32_t) :: as_graph = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_vertex_names
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: names = c_null_ptr
  end type

  type, bind(c), public :: rocspx_edges_options
    integer(c_size_t) :: struct_size = 64
    integer(c_int) :: value_type = 0
    integer(c_int) :: offset_type = 0
    integer(c_int) :: index_type = 0
    integer(c_int32_t) :: base = 0
    integer(c_int32_t) :: symmetrize = 0
    integer(c_int32_t) :: pattern = 0
    type(c_ptr) :: source_column = c_null_ptr
    type(c_ptr) :: target_column = c_null_ptr
    type(c_ptr) :: weight_column = c_null_ptr
    type(c_ptr) :: names = c_null_ptr
  end type

  type, bind(c), public :: rocspx_plan_options
    integer(c_size_t) :: struct_size = 56
    integer(c_int) :: kind = 0
    integer(c_int32_t) :: reproducible = 0
    integer(c_int32_t) :: compensated = 0
    integer(c_int) :: vector_type = 0
    integer(c_int64_t) :: vectors = 0
    type(c_ptr) :: algorithm = c_null_ptr
    integer(c_int) :: stored_type = 0
    integer(c_int32_t) :: tune = 0
    integer(c_int32_t) :: no_refresh = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_plan_info
    integer(c_size_t) :: struct_size = 48
    type(c_ptr) :: algorithm = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: bytes = 0
    integer(c_int) :: vector_type = 0
    integer(c_int32_t) :: reproducible = 0
  end type

  type, bind(c), public :: rocspx_gridding_desc
    integer(c_size_t) :: struct_size = 176
    type(rocspx_dense) :: coordinates = rocspx_dense()
    integer(c_int64_t) :: sizes(3) = 0
    real(c_double) :: period = 0
    type(rocspx_dense) :: weights = rocspx_dense()
    integer(c_int64_t) :: width = 0
    real(c_double) :: beta = 0
    type(c_ptr) :: table = c_null_ptr
    integer(c_int64_t) :: table_length = 0
    integer(c_int) :: vector_type = 0
    integer(c_int32_t) :: reproducible = 0
  end type

  type, bind(c), public :: rocspx_ilu_options
    integer(c_size_t) :: struct_size = 40
    integer(c_int) :: ordering = 0
    integer(c_int) :: vector_type = 0
    integer(c_int64_t) :: vectors = 0
    real(c_double) :: shift = 0
    real(c_double) :: relative_shift = 0
  end type

  type, bind(c), public :: rocspx_amg_options
    integer(c_size_t) :: struct_size = 88
    type(rocspx_dense) :: near_null = rocspx_dense()
    integer(c_int64_t) :: block_size = 0
    integer(c_int64_t) :: degree = 0
    real(c_double) :: strength = 0
    integer(c_int) :: vector_type = 0
    integer(c_int) :: stored_type = 0
  end type

  type, bind(c), public :: rocspx_amg_level
    integer(c_size_t) :: struct_size = 56
    integer(c_int64_t) :: levels = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int64_t) :: prolongator_nnz = 0
    integer(c_int64_t) :: bytes = 0
    integer(c_int) :: stored_type = 0
    integer(c_int32_t) :: is_inverted = 0
  end type

  type, bind(c), public :: rocspx_product_options
    integer(c_size_t) :: struct_size = 16
    integer(c_int64_t) :: vectors = 0
  end type

  type, bind(c), public :: rocspx_function_desc
    integer(c_size_t) :: struct_size = 64
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int) :: vector_type = 0
    integer(c_int32_t) :: reproducible = 0
    type(c_funptr) :: apply = c_null_funptr
    type(c_funptr) :: refresh = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: data = c_null_ptr
  end type

  type, bind(c), public :: rocspx_fsai_options
    integer(c_size_t) :: struct_size = 24
    integer(c_int64_t) :: power = 0
    integer(c_int32_t) :: refreshable = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_block
    integer(c_int64_t) :: start = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: col_stride = 0
  end type

  type, bind(c), public :: rocspx_batch
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: col_stride = 0
    integer(c_int64_t) :: block_stride = 0
    type(c_ptr) :: list = c_null_ptr
  end type

  type, bind(c), public :: rocspx_qr_desc
    integer(c_size_t) :: struct_size = 136
    type(rocspx_batch) :: a = rocspx_batch()
    type(rocspx_dense) :: tau = rocspx_dense()
    type(c_ptr) :: ranks = c_null_ptr
    real(c_double) :: tolerance = 0
  end type

  type, bind(c), public :: rocspx_operator
    integer(c_size_t) :: struct_size = 48
    type(rocspx_plan) :: plan = rocspx_plan()
    type(rocspx_plan) :: second_plan = rocspx_plan()
    type(c_funptr) :: apply = c_null_funptr
    type(c_ptr) :: apply_data = c_null_ptr
    type(c_ptr) :: adjoint = c_null_ptr
  end type

  type, bind(c), public :: rocspx_solve_report
    integer(c_size_t) :: struct_size = 32
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
    integer(c_int) :: status = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_solve_options
    integer(c_size_t) :: struct_size = 176
    integer(c_int) :: method = 0
    integer(c_int32_t) :: start_from_x = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int64_t) :: restart = 0
    integer(c_int64_t) :: wait_interval = 0
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: progress_data = c_null_ptr
    type(c_funptr) :: sum = c_null_funptr
    type(c_ptr) :: sum_data = c_null_ptr
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: iterations = 0
    integer(c_int) :: norm = 0
    integer(c_int32_t) :: reserved = 0
    real(c_double) :: damping = 0
    type(rocspx_dense) :: null_space = rocspx_dense()
    type(c_ptr) :: history = c_null_ptr
    integer(c_int64_t) :: history_length = 0
  end type

  type, bind(c), public :: rocspx_solver_info
    integer(c_size_t) :: struct_size = 32
    type(rocspx_context) :: context = rocspx_context()
    integer(c_int64_t) :: bytes = 0
    integer(c_int32_t) :: is_preconditioned = 0
    integer(c_int) :: preconditioner_type = 0
  end type

  type, bind(c), public :: rocspx_spai_options
    integer(c_size_t) :: struct_size = 72
    integer(c_int) :: side = 0
    integer(c_int32_t) :: adaptive = 0
    type(rocspx_matrix) :: pattern = rocspx_matrix()
    integer(c_int64_t) :: power = 0
    real(c_double) :: eps = 0
    integer(c_int64_t) :: max_steps = 0
    integer(c_int64_t) :: max_additions = 0
    integer(c_int64_t) :: max_entries = 0
    integer(c_int32_t) :: refreshable = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: rocspx_spai_report
    integer(c_size_t) :: struct_size = 40
    real(c_double) :: residual_norm = 0
    integer(c_int64_t) :: missed = 0
    integer(c_int64_t) :: deficient = 0
    integer(c_int64_t) :: first_deficient = 0
  end type

  type, bind(c), public :: rocspx_triangular_options
    integer(c_size_t) :: struct_size = 24
    integer(c_int32_t) :: unit_diagonal = 0
    integer(c_int) :: vector_type = 0
    integer(c_int64_t) :: vectors = 0
  end type

  abstract interface
    function rocspx_context_options_allocate(allocator_data, bytes, stream) bind(c)
      import
      type(c_ptr), value :: allocator_data
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: stream
      type(c_ptr) :: rocspx_context_options_allocate
    end function
  end interface

  abstract interface
    subroutine rocspx_context_options_release(allocator_data, memory, bytes, stream) bind(c)
      import
      type(c_ptr), value :: allocator_data
      type(c_ptr), value :: memory
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: stream
    end subroutine
  end interface

  abstract interface
    function rocspx_function_desc_apply(data, x, y) bind(c)
      import
      type(c_ptr), value :: data
      type(rocspx_dense), value :: x
      type(rocspx_dense), value :: y
      integer(c_int) :: rocspx_function_desc_apply
    end function
  end interface

  abstract interface
    function rocspx_function_desc_refresh(data) bind(c)
      import
      type(c_ptr), value :: data
      integer(c_int) :: rocspx_function_desc_refresh
    end function
  end interface

  abstract interface
    subroutine rocspx_function_desc_release(data) bind(c)
      import
      type(c_ptr), value :: data
    end subroutine
  end interface

  abstract interface
    function rocspx_operator_apply(apply_data, x, y) bind(c)
      import
      type(c_ptr), value :: apply_data
      type(rocspx_dense), value :: x
      type(rocspx_dense), value :: y
      integer(c_int) :: rocspx_operator_apply
    end function
  end interface

  abstract interface
    function rocspx_solve_options_progress(progress_data, so_far) bind(c)
      import
      type(c_ptr), value :: progress_data
      type(rocspx_solve_report), intent(in) :: so_far
      integer(c_int) :: rocspx_solve_options_progress
    end function
  end interface

  abstract interface
    function rocspx_solve_options_sum(sum_data, values) bind(c)
      import
      type(c_ptr), value :: sum_data
      type(rocspx_dense), value :: values
      integer(c_int) :: rocspx_solve_options_sum
    end function
  end interface

  interface
    function rocspx_version() bind(c)
      import
      integer(c_int) :: rocspx_version
    end function

    function c_rocspx_status_name(status) bind(c, name='rocspx_status_name')
      import
      integer(c_int), value :: status
      type(c_ptr) :: c_rocspx_status_name
    end function

    function c_rocspx_last_error() bind(c, name='rocspx_last_error')
      import
      type(c_ptr) :: c_rocspx_last_error
    end function

    subroutine c_rocspx_set_last_error(text) bind(c, name='rocspx_set_last_error')
      import
      character(kind=c_char), intent(in) :: text(*)
    end subroutine

    function rocspx_type_size(type) bind(c)
      import
      integer(c_int), value :: type
      integer(c_int64_t) :: rocspx_type_size
    end function

    function rocspx_context_create(device, options, context) bind(c)
      import
      integer(c_int), value :: device
      type(rocspx_context_options), intent(in), optional, target :: options
      type(rocspx_context), intent(inout) :: context
      integer(c_int) :: rocspx_context_create
    end function

    function rocspx_context_set_stream(context, stream) bind(c)
      import
      type(rocspx_context), value :: context
      type(c_ptr), value :: stream
      integer(c_int) :: rocspx_context_set_stream
    end function

    function rocspx_context_synchronize(context) bind(c)
      import
      type(rocspx_context), value :: context
      integer(c_int) :: rocspx_context_synchronize
    end function

    function rocspx_context_describe(context, info) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_context_info), intent(inout), target :: info
      integer(c_int) :: rocspx_context_describe
    end function

    subroutine rocspx_context_destroy(context) bind(c)
      import
      type(rocspx_context), value :: context
    end subroutine

    function rocspx_malloc(context, bytes, memory) bind(c)
      import
      type(rocspx_context), value :: context
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(inout) :: memory
      integer(c_int) :: rocspx_malloc
    end function

    function rocspx_malloc_pinned(context, bytes, memory) bind(c)
      import
      type(rocspx_context), value :: context
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(inout) :: memory
      integer(c_int) :: rocspx_malloc_pinned
    end function

    function rocspx_free(context, memory) bind(c)
      import
      type(rocspx_context), value :: context
      type(c_ptr), value :: memory
      integer(c_int) :: rocspx_free
    end function

    function rocspx_copy(context, destination, source, bytes) bind(c)
      import
      type(rocspx_context), value :: context
      type(c_ptr), value :: destination
      type(c_ptr), value :: source
      integer(c_int64_t), value :: bytes
      integer(c_int) :: rocspx_copy
    end function

    function rocspx_matrix_wrap(context, desc, matrix) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_matrix_desc), intent(in), target :: desc
      type(rocspx_matrix), intent(inout) :: matrix
      integer(c_int) :: rocspx_matrix_wrap
    end function

    function rocspx_matrix_upload(context, desc, matrix) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_matrix_desc), intent(in), target :: desc
      type(rocspx_matrix), intent(inout) :: matrix
      integer(c_int) :: rocspx_matrix_upload
    end function

    function rocspx_matrix_download(matrix, host) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_matrix_desc), intent(in), target :: host
      integer(c_int) :: rocspx_matrix_download
    end function

    function rocspx_matrix_describe(matrix, desc) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_matrix_desc), intent(inout), target :: desc
      integer(c_int) :: rocspx_matrix_describe
    end function

    function rocspx_matrix_validate(matrix) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int) :: rocspx_matrix_validate
    end function

    subroutine rocspx_matrix_destroy(matrix) bind(c)
      import
      type(rocspx_matrix), value :: matrix
    end subroutine

    function rocspx_spgemm(operation, a, b, options, c) bind(c)
      import
      integer(c_int), value :: operation
      type(rocspx_matrix), value :: a
      type(rocspx_matrix), value :: b
      type(rocspx_algebra_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: c
      integer(c_int) :: rocspx_spgemm
    end function

    function rocspx_add(alpha, a, beta, b, options, c) bind(c)
      import
      type(rocspx_scalar), value, target :: alpha
      type(rocspx_matrix), value :: a
      type(rocspx_scalar), value, target :: beta
      type(rocspx_matrix), value :: b
      type(rocspx_algebra_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: c
      integer(c_int) :: rocspx_add
    end function

    function rocspx_matrix_permute(matrix, order, options, result) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_dense), value, target :: order
      type(rocspx_algebra_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: result
      integer(c_int) :: rocspx_matrix_permute
    end function

    function rocspx_matrix_diagonal(matrix, diagonal) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_dense), value, target :: diagonal
      integer(c_int) :: rocspx_matrix_diagonal
    end function

    function rocspx_matrix_scale(matrix, row_scales, col_scales, result) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_dense), intent(in), optional, target :: row_scales
      type(rocspx_dense), intent(in), optional, target :: col_scales
      type(rocspx_matrix), intent(inout) :: result
      integer(c_int) :: rocspx_matrix_scale
    end function

    function rocspx_matrix_equilibrate(matrix, row_scales, col_scales) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_dense), value, target :: row_scales
      type(rocspx_dense), value, target :: col_scales
      integer(c_int) :: rocspx_matrix_equilibrate
    end function

    function rocspx_graph_create(matrix, options, graph) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_graph_options), intent(in), optional, target :: options
      type(rocspx_graph), intent(inout) :: graph
      integer(c_int) :: rocspx_graph_create
    end function

    subroutine rocspx_graph_destroy(graph) bind(c)
      import
      type(rocspx_graph), value :: graph
    end subroutine

    function rocspx_vxm(graph, u, options, w) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_sparse), value, target :: u
      type(rocspx_vxm_options), intent(in), optional, target :: options
      type(rocspx_sparse), intent(inout), target :: w
      integer(c_int) :: rocspx_vxm
    end function

    function rocspx_vxm_collect(graph, u, options, w) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_sparse), value, target :: u
      type(rocspx_vxm_options), intent(in), optional, target :: options
      type(rocspx_sparse), intent(inout), target :: w
      integer(c_int) :: rocspx_vxm_collect
    end function

    function rocspx_vxm_count(graph, u, options, w) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_sparse), value, target :: u
      type(rocspx_vxm_options), intent(in), optional, target :: options
      type(rocspx_sparse), intent(inout), target :: w
      integer(c_int) :: rocspx_vxm_count
    end function

    function rocspx_bfs(graph, source, options, levels) bind(c)
      import
      type(rocspx_graph), value :: graph
      integer(c_int64_t), value :: source
      type(rocspx_bfs_options), intent(in), optional, target :: options
      type(rocspx_dense), value, target :: levels
      integer(c_int) :: rocspx_bfs
    end function

    function rocspx_sssp(graph, source, options, distances) bind(c)
      import
      type(rocspx_graph), value :: graph
      integer(c_int64_t), value :: source
      type(rocspx_sssp_options), intent(in), optional, target :: options
      type(rocspx_dense), value, target :: distances
      integer(c_int) :: rocspx_sssp
    end function

    function rocspx_pagerank(graph, options, ranks, report) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_pagerank_options), intent(in), optional, target :: options
      type(rocspx_dense), value, target :: ranks
      type(rocspx_pagerank_report), intent(inout), optional, target :: report
      integer(c_int) :: rocspx_pagerank
    end function

    function rocspx_connected_components(graph, labels) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_dense), value, target :: labels
      integer(c_int) :: rocspx_connected_components
    end function

    function rocspx_triangles(graph, counts) bind(c)
      import
      type(rocspx_graph), value :: graph
      type(rocspx_dense), value, target :: counts
      integer(c_int) :: rocspx_triangles
    end function

    function rocspx_matrix_convert(matrix, format, options, result) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: format
      type(rocspx_convert_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: result
      integer(c_int) :: rocspx_matrix_convert
    end function

    function rocspx_matrix_refresh(matrix) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int) :: rocspx_matrix_refresh
    end function

    function rocspx_ell_width(csr, host_width, device_width) bind(c)
      import
      type(rocspx_matrix), value :: csr
      integer(c_int64_t), intent(inout), optional :: host_width
      type(c_ptr), value :: device_width
      integer(c_int) :: rocspx_ell_width
    end function

    function rocspx_csr2ell(csr, ell) bind(c)
      import
      type(rocspx_matrix), value :: csr
      type(rocspx_matrix_desc), intent(in), target :: ell
      integer(c_int) :: rocspx_csr2ell
    end function

    function rocspx_matrix_transpose(matrix, operation, result) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: operation
      type(rocspx_matrix), intent(inout) :: result
      integer(c_int) :: rocspx_matrix_transpose
    end function

    function c_rocspx_mtx_read(path, options, matrix) bind(c, name='rocspx_mtx_read')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(rocspx_mtx_options), intent(in), optional, target :: options
      type(rocspx_matrix_desc), intent(inout), target :: matrix
      integer(c_int) :: c_rocspx_mtx_read
    end function

    subroutine rocspx_mtx_release(matrix) bind(c)
      import
      type(rocspx_matrix_desc), intent(inout), target :: matrix
    end subroutine

    function c_rocspx_mtx_write(path, matrix) bind(c, name='rocspx_mtx_write')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(rocspx_matrix_desc), intent(in), target :: matrix
      integer(c_int) :: c_rocspx_mtx_write
    end function

    function c_rocspx_mtx_read_dense(path, type, array) bind(c, name='rocspx_mtx_read_dense')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: type
      type(rocspx_dense), intent(inout), target :: array
      integer(c_int) :: c_rocspx_mtx_read_dense
    end function

    subroutine rocspx_mtx_release_dense(array) bind(c)
      import
      type(rocspx_dense), intent(inout), target :: array
    end subroutine

    function c_rocspx_mtx_write_dense(path, array) bind(c, name='rocspx_mtx_write_dense')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(rocspx_dense), value, target :: array
      integer(c_int) :: c_rocspx_mtx_write_dense
    end function

    subroutine rocspx_vertex_names_release(names) bind(c)
      import
      type(rocspx_vertex_names), intent(inout), target :: names
    end subroutine

    function c_rocspx_edges_read(path, options, matrix) bind(c, name='rocspx_edges_read')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(rocspx_edges_options), intent(in), optional, target :: options
      type(rocspx_matrix_desc), intent(inout), target :: matrix
      integer(c_int) :: c_rocspx_edges_read
    end function

    function rocspx_plan_create(matrix, operation, options, plan) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: operation
      type(rocspx_plan_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create
    end function

    function rocspx_plan_refresh(plan) bind(c)
      import
      type(rocspx_plan), value :: plan
      integer(c_int) :: rocspx_plan_refresh
    end function

    function rocspx_plan_describe(plan, info) bind(c)
      import
      type(rocspx_plan), value :: plan
      type(rocspx_plan_info), intent(inout), target :: info
      integer(c_int) :: rocspx_plan_describe
    end function

    subroutine rocspx_plan_destroy(plan) bind(c)
      import
      type(rocspx_plan), value :: plan
    end subroutine

    function rocspx_spmv(plan, alpha, x, beta, y) bind(c)
      import
      type(rocspx_plan), value :: plan
      type(rocspx_scalar), value, target :: alpha
      type(rocspx_dense), value, target :: x
      type(rocspx_scalar), value, target :: beta
      type(rocspx_dense), value, target :: y
      integer(c_int) :: rocspx_spmv
    end function

    function rocspx_sddmm(plan, v_operation, alpha, u, v, beta, values) bind(c)
      import
      type(rocspx_plan), value :: plan
      integer(c_int), value :: v_operation
      type(rocspx_scalar), value, target :: alpha
      type(rocspx_dense), value, target :: u
      type(rocspx_dense), value, target :: v
      type(rocspx_scalar), value, target :: beta
      type(rocspx_dense), value, target :: values
      integer(c_int) :: rocspx_sddmm
    end function

    function rocspx_plan_create_gridding(context, gridding, operation, plan) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_gridding_desc), intent(in), target :: gridding
      integer(c_int), value :: operation
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_gridding
    end function

    function rocspx_gridding_to_csr(context, gridding, matrix) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_gridding_desc), intent(in), target :: gridding
      type(rocspx_matrix), intent(inout) :: matrix
      integer(c_int) :: rocspx_gridding_to_csr
    end function

    function rocspx_gridding_correction(gridding, axis, count, corrections) bind(c)
      import
      type(rocspx_gridding_desc), intent(in), target :: gridding
      integer(c_int64_t), value :: axis
      integer(c_int64_t), value :: count
      real(c_double), intent(inout) :: corrections(*)
      integer(c_int) :: rocspx_gridding_correction
    end function

    function rocspx_plan_create_ilu(matrix, operation, options, plan) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: operation
      type(rocspx_ilu_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_ilu
    end function

    function rocspx_plan_create_ic(matrix, operation, options, plan) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: operation
      type(rocspx_ilu_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_ic
    end function

    function rocspx_plan_factors(plan, factors, order) bind(c)
      import
      type(rocspx_plan), value :: plan
      type(rocspx_matrix), intent(inout) :: factors
      type(c_ptr), value :: order
      integer(c_int) :: rocspx_plan_factors
    end function

    function rocspx_plan_create_amg(matrix, options, plan) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_amg_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_amg
    end function

    function rocspx_plan_describe_level(plan, level, info) bind(c)
      import
      type(rocspx_plan), value :: plan
      integer(c_int64_t), value :: level
      type(rocspx_amg_level), intent(inout), target :: info
      integer(c_int) :: rocspx_plan_describe_level
    end function

    function rocspx_plan_create_product(count, factors, options, plan) bind(c)
      import
      integer(c_int64_t), value :: count
      type(rocspx_plan), intent(in) :: factors(*)
      type(rocspx_product_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_product
    end function

    function rocspx_plan_create_sum(count, terms, weights, plan) bind(c)
      import
      integer(c_int64_t), value :: count
      type(rocspx_plan), intent(in) :: terms(*)
      type(rocspx_scalar), intent(in), optional, target :: weights(*)
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_sum
    end function

    function rocspx_plan_create_identity(context, type, length, multiple, plan) bind(c)
      import
      type(rocspx_context), value :: context
      integer(c_int), value :: type
      integer(c_int64_t), value :: length
      type(rocspx_scalar), value, target :: multiple
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_identity
    end function

    function rocspx_plan_create_function(context, function, plan) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_function_desc), intent(in), target :: function
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_function
    end function

    function rocspx_jacobi(matrix, inverse) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_matrix), intent(inout) :: inverse
      integer(c_int) :: rocspx_jacobi
    end function

    function rocspx_fsai(matrix, options, factor) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_fsai_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: factor
      integer(c_int) :: rocspx_fsai
    end function

    function rocspx_qr_factor(context, qr) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_qr_desc), intent(in), target :: qr
      integer(c_int) :: rocspx_qr_factor
    end function

    function rocspx_qr_append(context, qr, factored) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_qr_desc), intent(in), target :: qr
      type(rocspx_batch), value, target :: factored
      integer(c_int) :: rocspx_qr_append
    end function

    function rocspx_qr_apply(context, qr, operation, b) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_qr_desc), intent(in), target :: qr
      integer(c_int), value :: operation
      type(rocspx_batch), value, target :: b
      integer(c_int) :: rocspx_qr_apply
    end function

    function rocspx_qr_solve(context, qr, b, x) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_qr_desc), intent(in), target :: qr
      type(rocspx_batch), value, target :: b
      type(rocspx_batch), value, target :: x
      integer(c_int) :: rocspx_qr_solve
    end function

    function rocspx_qr_factor_solve(context, qr, b, x) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_qr_desc), intent(in), target :: qr
      type(rocspx_batch), value, target :: b
      type(rocspx_batch), value, target :: x
      integer(c_int) :: rocspx_qr_factor_solve
    end function

    function rocspx_solve(context, a, preconditioner, b, x, options, report) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_operator), intent(in), target :: a
      type(rocspx_operator), intent(in), optional, target :: preconditioner
      type(rocspx_dense), value, target :: b
      type(rocspx_dense), value, target :: x
      type(rocspx_solve_options), intent(in), optional, target :: options
      type(rocspx_solve_report), intent(inout), optional, target :: report
      integer(c_int) :: rocspx_solve
    end function

    function rocspx_solver_create(context, a, preconditioner, solver) bind(c)
      import
      type(rocspx_context), value :: context
      type(rocspx_operator), intent(in), target :: a
      type(rocspx_operator), intent(in), optional, target :: preconditioner
      type(rocspx_solver), intent(inout) :: solver
      integer(c_int) :: rocspx_solver_create
    end function

    function rocspx_solver_run(solver, b, x, options, reports) bind(c)
      import
      type(rocspx_solver), value :: solver
      type(rocspx_dense), value, target :: b
      type(rocspx_dense), value, target :: x
      type(rocspx_solve_options), intent(in), optional, target :: options
      type(rocspx_solve_report), intent(inout), optional, target :: reports(*)
      integer(c_int) :: rocspx_solver_run
    end function

    function rocspx_solver_describe(solver, info) bind(c)
      import
      type(rocspx_solver), value :: solver
      type(rocspx_solver_info), intent(inout), target :: info
      integer(c_int) :: rocspx_solver_describe
    end function

    subroutine rocspx_solver_destroy(solver) bind(c)
      import
      type(rocspx_solver), value :: solver
    end subroutine

    function rocspx_spai(matrix, options, inverse, report) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      type(rocspx_spai_options), intent(in), optional, target :: options
      type(rocspx_matrix), intent(inout) :: inverse
      type(rocspx_spai_report), intent(inout), optional, target :: report
      integer(c_int) :: rocspx_spai
    end function

    function rocspx_plan_create_triangular(matrix, triangle, operation, options, plan) bind(c)
      import
      type(rocspx_matrix), value :: matrix
      integer(c_int), value :: triangle
      integer(c_int), value :: operation
      type(rocspx_triangular_options), intent(in), optional, target :: options
      type(rocspx_plan), intent(inout) :: plan
      integer(c_int) :: rocspx_plan_create_triangular
    end function
  end interface

  interface rocspx_strided
    procedure :: rocspx_strided, rocspx_strided_int32
  end interface

  interface rocspx_column_major
    procedure :: rocspx_column_major, rocspx_column_major_int32
  end interface

  interface rocspx_row_major
    procedure :: rocspx_row_major, rocspx_row_major_int32
  end interface

  interface rocspx_vector
    procedure :: rocspx_vector, rocspx_vector_int32
  end interface

  interface rocspx_malloc
    procedure :: rocspx_malloc, rocspx_malloc_int32
  end interface

  interface rocspx_malloc_pinned
    procedure :: rocspx_malloc_pinned, rocspx_malloc_pinned_int32
  end interface

  interface rocspx_copy
    procedure :: rocspx_copy, rocspx_copy_int32
  end interface

  interface rocspx_bfs
    procedure :: rocspx_bfs, rocspx_bfs_int32
  end interface

  interface rocspx_sssp
    procedure :: rocspx_sssp, rocspx_sssp_int32
  end interface

  interface rocspx_gridding_correction
    procedure :: rocspx_gridding_correction, rocspx_gridding_correction_int32
  end interface

  interface rocspx_plan_describe_level
    procedure :: rocspx_plan_describe_level, rocspx_plan_describe_level_int32
  end interface

  interface rocspx_plan_create_product
    procedure :: rocspx_plan_create_product, rocspx_plan_create_product_int32
  end interface

  interface rocspx_plan_create_sum
    procedure :: rocspx_plan_create_sum, rocspx_plan_create_sum_int32
  end interface

  interface rocspx_plan_create_identity
    procedure :: rocspx_plan_create_identity, rocspx_plan_create_identity_int32
  end interface

  interface rocspx_uniform_batch
    procedure :: rocspx_uniform_batch, rocspx_uniform_batch_int32
  end interface

  interface rocspx_listed_batch
    procedure :: rocspx_listed_batch, rocspx_listed_batch_int32
  end interface

  ! The rocspx_dense that describes a contiguous array with the target or pointer attribute.
  interface rocspx_view
    procedure :: view_f32, view_f64, view_c32, view_c64, view_i32, view_i64, view_bool
  end interface

  ! Device memory of the type and shape of a host array.
  interface rocspx_malloc
    procedure :: allocate_f32, allocate_f64, allocate_c32, allocate_c64, allocate_i32, allocate_i64, allocate_bool
  end interface

  ! From a host array to a rocspx_dense, and back.
  interface rocspx_copy
    procedure :: write_f32, write_f64, write_c32, write_c64, write_i32, write_i64, write_bool
    procedure :: read_f32, read_f64, read_c32, read_c64, read_i32, read_i64, read_bool
  end interface

contains

  ! A copy of a C string, such as the device_name of a rocspx_context_info. Null gives ''.
  function rocspx_string(address) result(text)
    type(c_ptr), value :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface

    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function

  ! The first dimension gives the rows, and all others together the columns.
  type(rocspx_dense) function shaped(type, extents)
    integer(c_int), intent(in) :: type
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_int64_t) :: counts(size(extents))
    counts = max(extents, 0_c_int64_t) ! gfortran gives -1 for an empty expression
    shaped = rocspx_column_major(type, product(counts(:min(1, size(counts)))), &
        product(counts(2:)), c_null_ptr)
  end function

  integer(c_int64_t) function bytes_of(view)
    type(rocspx_dense), intent(in) :: view
    bytes_of = view%rows * view%cols * rocspx_type_size(view%type)
  end function

  integer(c_int) function allocate_like(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), value :: mold
    type(rocspx_dense), intent(inout) :: memory
    status = rocspx_malloc(context, bytes_of(mold), mold%data)
    if (status == ROCSPX_OK) memory = mold
  end function

  logical function is_packed(view)
    type(rocspx_dense), intent(in) :: view
    is_packed = (view%rows <= 1 .or. view%row_stride == 1) .and. &
        (view%cols <= 1 .or. view%col_stride == view%rows)
  end function

  ! A vector may stand for an array of any shape, as a grid's values do for a solver's unknowns.
  logical function conform(first, second)
    type(rocspx_dense), intent(in) :: first, second
    conform = first%type == second%type .and. &
        first%rows * first%cols == second%rows * second%cols .and. &
        (first%rows == second%rows .or. first%cols == 1 .or. second%cols == 1)
  end function

  integer(c_int) function copy_dense(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination, source
    character(240) :: message

    if (.not. conform(destination, source)) then
      write (message, '(*(g0))') 'the destination is ', destination%rows, ' by ', &
          destination%cols, ' of rocspx_type ', destination%type, ' and the source ', source%rows, &
          ' by ', source%cols, ' of rocspx_type ', source%type, '; give them one type and shape'
    else if (.not. (is_packed(destination) .and. is_packed(source))) then
      write (message, '(*(g0))') 'the destination has strides ', destination%row_stride, ' and ', &
          destination%col_stride, ', and the source ', source%row_stride, ' and ', &
          source%col_stride, '; both must be column-major with no gaps'
    else
      status = rocspx_copy(context, destination%data, source%data, bytes_of(source))
      return
    end if
    call rocspx_set_last_error('rocspx_copy: ' // message)
    status = ROCSPX_INVALID_ARGUMENT
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_f32(array) result(view)
    real(c_float), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_F32, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_f32(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    real(c_float), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_F32, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_f32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    real(c_float), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_f32(source))
  end function

  integer(c_int) function read_f32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    real(c_float), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_f32(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_f64(array) result(view)
    real(c_double), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_F64, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_f64(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    real(c_double), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_F64, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_f64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    real(c_double), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_f64(source))
  end function

  integer(c_int) function read_f64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    real(c_double), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_f64(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_c32(array) result(view)
    complex(c_float_complex), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_C32, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_c32(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    complex(c_float_complex), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_C32, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_c32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    complex(c_float_complex), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_c32(source))
  end function

  integer(c_int) function read_c32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    complex(c_float_complex), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_c32(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_c64(array) result(view)
    complex(c_double_complex), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_C64, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_c64(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    complex(c_double_complex), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_C64, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_c64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    complex(c_double_complex), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_c64(source))
  end function

  integer(c_int) function read_c64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    complex(c_double_complex), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_c64(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_i32(array) result(view)
    integer(c_int32_t), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_I32, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_i32(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    integer(c_int32_t), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_I32, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_i32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    integer(c_int32_t), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_i32(source))
  end function

  integer(c_int) function read_i32(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    integer(c_int32_t), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_i32(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_i64(array) result(view)
    integer(c_int64_t), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_I64, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_i64(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    integer(c_int64_t), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_I64, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_i64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    integer(c_int64_t), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_i64(source))
  end function

  integer(c_int) function read_i64(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    integer(c_int64_t), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_i64(destination), source)
  end function

  ! As the array is a pointer, the compiler refuses one whose address would be a temporary's.
  type(rocspx_dense) function view_bool(array) result(view)
    logical(c_bool), intent(in), pointer, contiguous :: array(..)
    view = shaped(ROCSPX_BOOL, shape(array, c_int64_t))
    if (size(array, kind=c_int64_t) > 0) view%data = c_loc(array)
  end function

  integer(c_int) function allocate_bool(context, mold, memory) result(status)
    type(rocspx_context), intent(in) :: context
    logical(c_bool), intent(in) :: mold(..)
    type(rocspx_dense), intent(inout) :: memory
    status = allocate_like(context, shaped(ROCSPX_BOOL, shape(mold, c_int64_t)), memory)
  end function

  integer(c_int) function write_bool(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    type(rocspx_dense), intent(in), target :: destination
    logical(c_bool), intent(in), target, contiguous :: source(..)
    status = copy_dense(context, destination, view_bool(source))
  end function

  integer(c_int) function read_bool(context, destination, source) result(status)
    type(rocspx_context), intent(in) :: context
    logical(c_bool), intent(inout), target, contiguous :: destination(..)
    type(rocspx_dense), intent(in), target :: source
    status = copy_dense(context, view_bool(destination), source)
  end function

  function rocspx_status_name(status)
    integer(c_int), value :: status
    character(:), allocatable :: rocspx_status_name
    rocspx_status_name = rocspx_string(c_rocspx_status_name(status))
  end function

  function rocspx_last_error()
    character(:), allocatable :: rocspx_last_error
    rocspx_last_error = rocspx_string(c_rocspx_last_error())
  end function

  subroutine rocspx_set_last_error(text)
    character(*), intent(in) :: text
    call c_rocspx_set_last_error(trim(text) // c_null_char)
  end subroutine

  function rocspx_strided(type, rows, cols, row_stride, col_stride, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: rows
    integer(c_int64_t), value :: cols
    integer(c_int64_t), value :: row_stride
    integer(c_int64_t), value :: col_stride
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_strided
    rocspx_strided = rocspx_dense(data, type, rows, cols, row_stride, col_stride)
  end function

  function rocspx_strided_int32(type, rows, cols, row_stride, col_stride, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: rows
    integer(c_int32_t), value :: cols
    integer(c_int32_t), value :: row_stride
    integer(c_int32_t), value :: col_stride
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_strided_int32
    rocspx_strided_int32 = rocspx_strided(type, int(rows, c_int64_t), int(cols, c_int64_t), &
        int(row_stride, c_int64_t), int(col_stride, c_int64_t), data)
  end function

  function rocspx_column_major(type, length, vectors, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: length
    integer(c_int64_t), value :: vectors
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_column_major
    rocspx_column_major = rocspx_strided(type, length, vectors, 1_c_int64_t, length, data)
  end function

  function rocspx_column_major_int32(type, length, vectors, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: length
    integer(c_int32_t), value :: vectors
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_column_major_int32
    rocspx_column_major_int32 = rocspx_column_major(type, int(length, c_int64_t), int(vectors, &
        c_int64_t), data)
  end function

  function rocspx_row_major(type, length, vectors, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: length
    integer(c_int64_t), value :: vectors
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_row_major
    rocspx_row_major = rocspx_strided(type, length, vectors, vectors, 1_c_int64_t, data)
  end function

  function rocspx_row_major_int32(type, length, vectors, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: length
    integer(c_int32_t), value :: vectors
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_row_major_int32
    rocspx_row_major_int32 = rocspx_row_major(type, int(length, c_int64_t), int(vectors, &
        c_int64_t), data)
  end function

  function rocspx_vector(type, length, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: length
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_vector
    rocspx_vector = rocspx_column_major(type, length, 1_c_int64_t, data)
  end function

  function rocspx_vector_int32(type, length, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: length
    type(c_ptr), value :: data
    type(rocspx_dense) :: rocspx_vector_int32
    rocspx_vector_int32 = rocspx_vector(type, int(length, c_int64_t), data)
  end function

  function rocspx_complex(real, imag)
    real(c_double), value :: real
    real(c_double), value :: imag
    type(rocspx_scalar) :: rocspx_complex
    rocspx_complex = rocspx_scalar(real, imag, c_null_ptr, ROCSPX_NO_TYPE)
  end function

  function rocspx_real(value)
    real(c_double), value :: value
    type(rocspx_scalar) :: rocspx_real
    rocspx_real = rocspx_complex(value, 0.0_c_double)
  end function

  function rocspx_device_scalar(type, value)
    integer(c_int), value :: type
    type(c_ptr), value :: value
    type(rocspx_scalar) :: rocspx_device_scalar
    rocspx_device_scalar = rocspx_scalar(0.0_c_double, 0.0_c_double, value, type)
  end function

  function rocspx_malloc_int32(context, bytes, memory)
    type(rocspx_context), value :: context
    integer(c_int32_t), value :: bytes
    type(c_ptr), intent(inout) :: memory
    integer(c_int) :: rocspx_malloc_int32
    rocspx_malloc_int32 = rocspx_malloc(context, int(bytes, c_int64_t), memory)
  end function

  function rocspx_malloc_pinned_int32(context, bytes, memory)
    type(rocspx_context), value :: context
    integer(c_int32_t), value :: bytes
    type(c_ptr), intent(inout) :: memory
    integer(c_int) :: rocspx_malloc_pinned_int32
    rocspx_malloc_pinned_int32 = rocspx_malloc_pinned(context, int(bytes, c_int64_t), memory)
  end function

  function rocspx_copy_int32(context, destination, source, bytes)
    type(rocspx_context), value :: context
    type(c_ptr), value :: destination
    type(c_ptr), value :: source
    integer(c_int32_t), value :: bytes
    integer(c_int) :: rocspx_copy_int32
    rocspx_copy_int32 = rocspx_copy(context, destination, source, int(bytes, c_int64_t))
  end function

  function rocspx_bfs_int32(graph, source, options, levels)
    type(rocspx_graph), value :: graph
    integer(c_int32_t), value :: source
    type(rocspx_bfs_options), intent(in), optional, target :: options
    type(rocspx_dense), value, target :: levels
    integer(c_int) :: rocspx_bfs_int32
    rocspx_bfs_int32 = rocspx_bfs(graph, int(source, c_int64_t), options, levels)
  end function

  function rocspx_sssp_int32(graph, source, options, distances)
    type(rocspx_graph), value :: graph
    integer(c_int32_t), value :: source
    type(rocspx_sssp_options), intent(in), optional, target :: options
    type(rocspx_dense), value, target :: distances
    integer(c_int) :: rocspx_sssp_int32
    rocspx_sssp_int32 = rocspx_sssp(graph, int(source, c_int64_t), options, distances)
  end function

  function rocspx_mtx_read(path, options, matrix)
    character(*), intent(in) :: path
    type(rocspx_mtx_options), intent(in), optional, target :: options
    type(rocspx_matrix_desc), intent(inout), target :: matrix
    integer(c_int) :: rocspx_mtx_read
    rocspx_mtx_read = c_rocspx_mtx_read(trim(path) // c_null_char, options, matrix)
  end function

  function rocspx_mtx_write(path, matrix)
    character(*), intent(in) :: path
    type(rocspx_matrix_desc), intent(in), target :: matrix
    integer(c_int) :: rocspx_mtx_write
    rocspx_mtx_write = c_rocspx_mtx_write(trim(path) // c_null_char, matrix)
  end function

  function rocspx_mtx_read_dense(path, type, array)
    character(*), intent(in) :: path
    integer(c_int), value :: type
    type(rocspx_dense), intent(inout), target :: array
    integer(c_int) :: rocspx_mtx_read_dense
    rocspx_mtx_read_dense = c_rocspx_mtx_read_dense(trim(path) // c_null_char, type, array)
  end function

  function rocspx_mtx_write_dense(path, array)
    character(*), intent(in) :: path
    type(rocspx_dense), value, target :: array
    integer(c_int) :: rocspx_mtx_write_dense
    rocspx_mtx_write_dense = c_rocspx_mtx_write_dense(trim(path) // c_null_char, array)
  end function

  function rocspx_edges_read(path, options, matrix)
    character(*), intent(in) :: path
    type(rocspx_edges_options), intent(in), optional, target :: options
    type(rocspx_matrix_desc), intent(inout), target :: matrix
    integer(c_int) :: rocspx_edges_read
    rocspx_edges_read = c_rocspx_edges_read(trim(path) // c_null_char, options, matrix)
  end function

  function rocspx_gridding_correction_int32(gridding, axis, count, corrections)
    type(rocspx_gridding_desc), intent(in), target :: gridding
    integer(c_int32_t), value :: axis
    integer(c_int32_t), value :: count
    real(c_double), intent(inout) :: corrections(*)
    integer(c_int) :: rocspx_gridding_correction_int32
    rocspx_gridding_correction_int32 = rocspx_gridding_correction(gridding, int(axis, c_int64_t), &
        int(count, c_int64_t), corrections)
  end function

  function rocspx_plan_describe_level_int32(plan, level, info)
    type(rocspx_plan), value :: plan
    integer(c_int32_t), value :: level
    type(rocspx_amg_level), intent(inout), target :: info
    integer(c_int) :: rocspx_plan_describe_level_int32
    rocspx_plan_describe_level_int32 = rocspx_plan_describe_level(plan, int(level, c_int64_t), &
        info)
  end function

  function rocspx_plan_create_product_int32(count, factors, options, plan)
    integer(c_int32_t), value :: count
    type(rocspx_plan), intent(in) :: factors(*)
    type(rocspx_product_options), intent(in), optional, target :: options
    type(rocspx_plan), intent(inout) :: plan
    integer(c_int) :: rocspx_plan_create_product_int32
    rocspx_plan_create_product_int32 = rocspx_plan_create_product(int(count, c_int64_t), factors, &
        options, plan)
  end function

  function rocspx_plan_create_sum_int32(count, terms, weights, plan)
    integer(c_int32_t), value :: count
    type(rocspx_plan), intent(in) :: terms(*)
    type(rocspx_scalar), intent(in), optional, target :: weights(*)
    type(rocspx_plan), intent(inout) :: plan
    integer(c_int) :: rocspx_plan_create_sum_int32
    rocspx_plan_create_sum_int32 = rocspx_plan_create_sum(int(count, c_int64_t), terms, weights, &
        plan)
  end function

  function rocspx_plan_create_identity_int32(context, type, length, multiple, plan)
    type(rocspx_context), value :: context
    integer(c_int), value :: type
    integer(c_int32_t), value :: length
    type(rocspx_scalar), value, target :: multiple
    type(rocspx_plan), intent(inout) :: plan
    integer(c_int) :: rocspx_plan_create_identity_int32
    rocspx_plan_create_identity_int32 = rocspx_plan_create_identity(context, type, int(length, &
        c_int64_t), multiple, plan)
  end function

  function rocspx_uniform_batch(type, count, rows, cols, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: count
    integer(c_int64_t), value :: rows
    integer(c_int64_t), value :: cols
    type(c_ptr), value :: data
    type(rocspx_batch) :: rocspx_uniform_batch
    rocspx_uniform_batch = rocspx_batch(data, type, count, rows, cols, rows, rows * cols, &
        c_null_ptr)
  end function

  function rocspx_uniform_batch_int32(type, count, rows, cols, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: count
    integer(c_int32_t), value :: rows
    integer(c_int32_t), value :: cols
    type(c_ptr), value :: data
    type(rocspx_batch) :: rocspx_uniform_batch_int32
    rocspx_uniform_batch_int32 = rocspx_uniform_batch(type, int(count, c_int64_t), int(rows, &
        c_int64_t), int(cols, c_int64_t), data)
  end function

  function rocspx_listed_batch(type, count, most_rows, most_cols, list, data)
    integer(c_int), value :: type
    integer(c_int64_t), value :: count
    integer(c_int64_t), value :: most_rows
    integer(c_int64_t), value :: most_cols
    type(c_ptr), value :: list
    type(c_ptr), value :: data
    type(rocspx_batch) :: rocspx_listed_batch
    rocspx_listed_batch = rocspx_batch(data, type, count, most_rows, most_cols, 0_c_int64_t, &
        0_c_int64_t, list)
  end function

  function rocspx_listed_batch_int32(type, count, most_rows, most_cols, list, data)
    integer(c_int), value :: type
    integer(c_int32_t), value :: count
    integer(c_int32_t), value :: most_rows
    integer(c_int32_t), value :: most_cols
    type(c_ptr), value :: list
    type(c_ptr), value :: data
    type(rocspx_batch) :: rocspx_listed_batch_int32
    rocspx_listed_batch_int32 = rocspx_listed_batch(type, int(count, c_int64_t), int(most_rows, &
        c_int64_t), int(most_cols, c_int64_t), list, data)
  end function

end module
