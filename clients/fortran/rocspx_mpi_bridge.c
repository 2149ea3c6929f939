/* The calls that take a communicator, for rocspx_mpi.f90. Only C can convert Fortran's handle.
 * Written by scripts/generate_fortran.py from the C headers. Do not edit. */
#include <rocspx/mpi.h>

rocspx_status rocspx_mpi_matrix_create_fortran(rocspx_context *context, int communicator,
                                               const rocspx_matrix_desc *own_rows, int64_t own_cols,
                                               rocspx_mpi_matrix **matrix) {
  return rocspx_mpi_matrix_create(context, MPI_Comm_f2c(communicator), own_rows, own_cols, matrix);
}

rocspx_status rocspx_mpi_solve_fortran(rocspx_context *context, int communicator,
                                       const rocspx_operator *a,
                                       const rocspx_operator *preconditioner, rocspx_dense b,
                                       rocspx_dense x, const rocspx_solve_options *options,
                                       rocspx_solve_report *report) {
  return rocspx_mpi_solve(context, MPI_Comm_f2c(communicator), a, preconditioner, b, x, options,
                          report);
}

rocspx_status rocspx_mpi_solver_run_fortran(int communicator, rocspx_solver *solver, rocspx_dense b,
                                            rocspx_dense x, const rocspx_solve_options *options,
                                            rocspx_solve_report *reports) {
  return rocspx_mpi_solver_run(MPI_Comm_f2c(communicator), solver, b, x, options, reports);
}

rocspx_status rocspx_mpi_agree_fortran(int communicator, rocspx_status status) {
  return rocspx_mpi_agree(MPI_Comm_f2c(communicator), status);
}
