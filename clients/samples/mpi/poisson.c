/* Solves Poisson's equation on a cube, with a slab of it on each rank, by CG with FSAI.
 * Usage: mpirun -n RANKS sample-mpi-poisson [SIDE] */
#include <rocspx/mpi.h>

#include "../sample.h"

static void *allocate(int64_t count, size_t size) {
  void *memory = calloc((size_t)count + 1, size);
  if (memory == NULL)
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  return memory;
}

/* Rows first up to last of the 7-point stencil. Their columns are those of the whole cube. */
static rocspx_mpi_matrix *make_slab(rocspx_context *context, int64_t side, int64_t first,
                                    int64_t last) {
  int64_t *offsets = allocate(last - first + 1, sizeof *offsets);
  int64_t *columns = allocate(7 * (last - first), sizeof *columns);
  double *values = allocate(7 * (last - first), sizeof *values);
  int64_t nnz = 0;
  for (int64_t row = first; row < last; row++) {
    columns[nnz] = row;
    values[nnz++] = 6;
    for (int64_t axis = 0, stride = 1; axis < 3; axis++, stride *= side)
      for (int64_t step = -1; step <= 1; step += 2) {
        const int64_t coordinate = row / stride % side + step;
        if (coordinate >= 0 && coordinate < side) {
          columns[nnz] = row + step * stride;
          values[nnz++] = -1;
        }
      }
    offsets[row - first + 1] = nnz;
  }
  const rocspx_matrix_desc rows = {.struct_size = sizeof rows,
                                   .value_type = ROCSPX_F64,
                                   .index_type = ROCSPX_I64,
                                   .rows = last - first,
                                   .cols = side * side * side,
                                   .nnz = nnz,
                                   .offsets = offsets,
                                   .columns = columns,
                                   .values = values};
  rocspx_mpi_matrix *matrix = NULL;
  check(rocspx_mpi_matrix_create(context, MPI_COMM_WORLD, &rows, rows.rows, &matrix));
  free(offsets);
  free(columns);
  free(values);
  return matrix;
}

/* FSAI of this rank's diagonal block. Only this rank would know of a failure, hence the agreement.
 */
static rocspx_operator make_preconditioner(const rocspx_mpi_matrix *matrix,
                                           const rocspx_plan_options *options) {
  rocspx_mpi_matrix_info info = {.struct_size = sizeof info};
  check(rocspx_mpi_matrix_describe(matrix, &info));
  rocspx_matrix *factor = NULL;
  check(rocspx_mpi_agree(MPI_COMM_WORLD, rocspx_fsai(info.diagonal_block, NULL, &factor)));
  rocspx_operator m = {.struct_size = sizeof m};
  check(rocspx_plan_create(factor, ROCSPX_FORWARD, options, &m.plan));
  check(rocspx_plan_create(factor, ROCSPX_ADJOINT, options, &m.second_plan));
  rocspx_matrix_destroy(factor);
  return m;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int64_t side = argc > 1 ? strtol(argv[1], NULL, 10) : 12;
  const int64_t first = side * rank / ranks * side * side;
  const int64_t last = side * (rank + 1) / ranks * side * side;

  /* Have the launcher show each rank its own GPU. */
  rocspx_context *context = NULL;
  check(rocspx_mpi_agree(MPI_COMM_WORLD,
                         rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context)));
  rocspx_mpi_matrix *matrix = make_slab(context, side, first, last);
  const rocspx_plan_options packed = {.struct_size = sizeof packed, .kind = ROCSPX_PACKED};
  const rocspx_mpi_plan_options options = {.struct_size = sizeof options, .product = &packed};
  rocspx_mpi_plan *plan = NULL;
  check(rocspx_mpi_plan_create(matrix, ROCSPX_FORWARD, &options, &plan));
  rocspx_mpi_plan_info halo = {.struct_size = sizeof halo};
  check(rocspx_mpi_plan_describe(plan, &halo));
  printf("rank %d sends %ld bytes in %ld messages\n", rank, (long)halo.sent_bytes,
         (long)halo.sent_messages);

  const rocspx_operator a = {
      .struct_size = sizeof a, .apply = rocspx_mpi_apply, .apply_data = plan};
  const rocspx_operator m = make_preconditioner(matrix, &packed);
  const rocspx_solve_options cg = {.struct_size = sizeof cg, .method = ROCSPX_CG};
  rocspx_solve_report report = {.struct_size = sizeof report};
  const rocspx_dense b = ones(context, last - first);
  const rocspx_dense x = ones(context, last - first);
  check(rocspx_mpi_solve(context, MPI_COMM_WORLD, &a, &m, b, x, &cg, &report));
  if (rank == 0)
    printf("%ld iterations, residual %.2g\n", (long)report.iterations, report.residual);

  rocspx_plan_destroy(m.plan);
  rocspx_plan_destroy(m.second_plan);
  rocspx_mpi_plan_destroy(plan);
  rocspx_mpi_matrix_destroy(matrix);
  rocspx_context_destroy(context);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
