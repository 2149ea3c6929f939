/* Matrices whose rows are spread over the ranks of an MPI communicator, with a context on each.
 * These calls are in librocspx_mpi, and rocspx.h does not include this header.
 *
 * A collective call is made by every rank, in the same order. If it fails on one rank it fails on
 * all, and the others' message names that rank and quotes its cause. Only a call that cannot reach
 * the communicator fails alone: one with a null matrix or plan, or with MPI_COMM_NULL. A
 * device that breaks during a product is reported on its own rank first. */
#ifndef ROCSPX_MPI_H
#define ROCSPX_MPI_H

#include <mpi.h>

#include <rocspx/solve.h>

typedef struct rocspx_mpi_matrix rocspx_mpi_matrix;
typedef struct rocspx_mpi_plan rocspx_mpi_plan;

/* Makes a matrix of each rank's rows, in the order of the ranks. own_rows is CSR in host or device
 * memory, which is copied. It has this rank's rows, which may be none, and the whole matrix's cols
 * and column numbers.
 *
 * The columns are partitioned in the same order, own_cols of them to this rank, and with them the
 * elements of x. For a square matrix that is usually own_rows->rows.
 *
 * The communicator must outlive the matrix and its plans. Collective. Validates, and waits. */
ROCSPX_API rocspx_status rocspx_mpi_matrix_create(rocspx_context *context, MPI_Comm communicator,
                                                  const rocspx_matrix_desc *own_rows,
                                                  int64_t own_cols, rocspx_mpi_matrix **matrix);

/* Gives the matrix new values on the same pattern. values is a contiguous vector in host or device
 * memory, of the matrix's value type, with an element for each entry of own_rows in its order.
 *
 * Plans in place follow at once. Others need rocspx_mpi_plan_refresh, and what was made from the
 * diagonal block needs its own refresh. If the call fails, every rank keeps its old values.
 *
 * Collective. Allocates, and waits. */
ROCSPX_API rocspx_status rocspx_mpi_matrix_set_values(rocspx_mpi_matrix *matrix,
                                                      rocspx_dense values);

typedef struct rocspx_mpi_matrix_info {
  size_t struct_size;
  int64_t rows; /* of the whole matrix */
  int64_t cols;
  int64_t first_row; /* of this rank's, counted from 0 */
  int64_t first_col;
  /* This rank's rows in its own columns, as CSR with base 0, from which to make a preconditioner.
   * It belongs to the distributed matrix and gets its new values: do not destroy it. */
  rocspx_matrix *diagonal_block;
} rocspx_mpi_matrix_info;

ROCSPX_API rocspx_status rocspx_mpi_matrix_describe(const rocspx_mpi_matrix *matrix,
                                                    rocspx_mpi_matrix_info *info);

/* Destroys the matrix, which may be null. Its plans live on. */
ROCSPX_API void rocspx_mpi_matrix_destroy(rocspx_mpi_matrix *matrix);

typedef struct rocspx_mpi_plan_options {
  size_t struct_size;
  /* For each rank's products. All ranks name the same vector_type, stored_type and vectors; one
   * exchange carries that many vectors, up to 16. */
  const rocspx_plan_options *product;
  /* Not zero: MPI takes device pointers. By default the halo goes through pinned host memory. */
  int32_t gpu_aware;
  int32_t reserved; /* zero */
} rocspx_mpi_plan_options;

/* Collective. Waits. */
ROCSPX_API rocspx_status rocspx_mpi_plan_create(rocspx_mpi_matrix *matrix,
                                                rocspx_operation operation,
                                                const rocspx_mpi_plan_options *options,
                                                rocspx_mpi_plan **plan);

/* Takes the matrix's present values into the plan. A plan in place needs nothing.
 *
 * If any rank's plan has no_refresh, the call is refused and changes nothing. After any other
 * failure, such as a value that overflows stored_type, the plan refuses to be applied until a
 * refresh succeeds. Collective. Waits, and for a compressed plan allocates. */
ROCSPX_API rocspx_status rocspx_mpi_plan_refresh(rocspx_mpi_plan *plan);

/* This rank's part in the product of one vector. */
typedef struct rocspx_mpi_plan_info {
  size_t struct_size;
  int64_t rows; /* the length of its y */
  int64_t cols; /* the length of its x */
  int64_t sent_bytes;
  int64_t sent_messages;
  int64_t received_bytes;
  int64_t received_messages;
} rocspx_mpi_plan_info;

ROCSPX_API rocspx_status rocspx_mpi_plan_describe(const rocspx_mpi_plan *plan,
                                                  rocspx_mpi_plan_info *info);

/* Destroys the plan, which may be null. Collective, unless it comes after MPI_Finalize. */
ROCSPX_API void rocspx_mpi_plan_destroy(rocspx_mpi_plan *plan);

/* rocspx_spmv, where x and y are this rank's parts. The ranks give the same alpha, beta and count
 * of vectors. On AMD, y must be ordinary (coarse-grained) device memory.
 *
 * Collective. It waits for the halo, and may leave the rest of the work queued. After a failure, y
 * is undefined on the ranks whose own arguments were sound. */
ROCSPX_API rocspx_status rocspx_mpi_spmv(rocspx_mpi_plan *plan, rocspx_scalar alpha, rocspx_dense x,
                                         rocspx_scalar beta, rocspx_dense y);

/* y = op(A) * x, in the form of a rocspx_operator's apply. Its apply_data is the plan. */
ROCSPX_API rocspx_status rocspx_mpi_apply(void *plan, rocspx_dense x, rocspx_dense y);

/* rocspx_solve, where b and x are this rank's parts. An operator may use rocspx_mpi_apply or
 * rocspx_mpi_spmv on this communicator, or be local to the rank.
 *
 * The ranks give the same options, with no sum, and all or none give a preconditioner. Any of them
 * may have a history or a progress function, and if one asks to stop, all stop. The null space is
 * this rank's rows of it. Collective. Waits. */
ROCSPX_API rocspx_status rocspx_mpi_solve(rocspx_context *context, MPI_Comm communicator,
                                          const rocspx_operator *a,
                                          const rocspx_operator *preconditioner, rocspx_dense b,
                                          rocspx_dense x, const rocspx_solve_options *options,
                                          rocspx_solve_report *report);

/* rocspx_solver_run, as rocspx_mpi_solve is rocspx_solve. The ranks give the same count of
 * columns. */
ROCSPX_API rocspx_status rocspx_mpi_solver_run(MPI_Comm communicator, rocspx_solver *solver,
                                               rocspx_dense b, rocspx_dense x,
                                               const rocspx_solve_options *options,
                                               rocspx_solve_report *reports);

/* Makes one rank's failure every rank's, as the calls above do. Pass it the status of a call that
 * each rank makes alone, such as rocspx_spai. Collective. */
ROCSPX_API rocspx_status rocspx_mpi_agree(MPI_Comm communicator, rocspx_status status);

#endif
