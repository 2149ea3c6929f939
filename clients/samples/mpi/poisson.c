/* Solves Poisson's equation on a cube, with a slab of it on each rank, by CG with each of three
 * preconditioners. Then it gives the matrix new values, refreshes, and solves again.
 * Usage: mpirun -n RANKS sample-mpi-poisson [SIDE] */
#include <rocspx/mpi.h>

#include "../sample.h"

static const rocspx_plan_options packed = {.struct_size = sizeof packed, .kind = ROCSPX_PACKED};

/* For a call that each rank makes alone, whose failure the others would not know of. */
static void check_on_all(rocspx_status status) {
  check(rocspx_mpi_agree(MPI_COMM_WORLD, status));
}

static void *allocate(int64_t count, size_t size) {
  void *memory = calloc((size_t)count + 1, size);
  if (memory == NULL)
    abort(); /* the launcher then ends the other ranks */
  return memory;
}

typedef struct slab {
  int64_t rows;
  int64_t *offsets;
  int64_t *columns; /* of the whole cube; each row starts with its diagonal entry */
  double *values;
} slab;

/* Rows first up to last of the 7-point stencil. */
static slab make_slab(int64_t side, int64_t first, int64_t last) {
  const int64_t rows = last - first;
  const slab own = {rows, allocate(rows + 1, sizeof(int64_t)), allocate(7 * rows, sizeof(int64_t)),
                    allocate(7 * rows, sizeof(double))};
  int64_t nnz = 0;
  for (int64_t row = first; row < last; row++) {
    own.columns[nnz] = row;
    own.values[nnz++] = 6;
    for (int64_t axis = 0, stride = 1; axis < 3; axis++, stride *= side)
      for (int64_t step = -1; step <= 1; step += 2) {
        const int64_t coordinate = row / stride % side + step;
        if (coordinate >= 0 && coordinate < side) {
          own.columns[nnz] = row + step * stride;
          own.values[nnz++] = -1;
        }
      }
    own.offsets[row - first + 1] = nnz;
  }
  return own;
}

static rocspx_mpi_matrix *distribute(rocspx_context *context, const slab *own, int64_t cols) {
  const rocspx_matrix_desc rows = {.struct_size = sizeof rows,
                                   .value_type = ROCSPX_F64,
                                   .index_type = ROCSPX_I64,
                                   .rows = own->rows,
                                   .cols = cols,
                                   .nnz = own->offsets[own->rows],
                                   .offsets = own->offsets,
                                   .columns = own->columns,
                                   .values = own->values};
  rocspx_mpi_matrix *matrix = NULL;
  check(rocspx_mpi_matrix_create(context, MPI_COMM_WORLD, &rows, rows.rows, &matrix));
  return matrix;
}

typedef struct problem {
  rocspx_context *context;
  int rank;
  rocspx_mpi_plan *plan;
  rocspx_dense b;
  rocspx_dense x;
} problem;

static void solve(const problem *poisson, const char *name, rocspx_plan *first,
                  rocspx_plan *second) {
  const rocspx_operator a = {
      .struct_size = sizeof a, .apply = rocspx_mpi_apply, .apply_data = poisson->plan};
  const rocspx_operator m = {.struct_size = sizeof m, .plan = first, .second_plan = second};
  const rocspx_solve_options cg = {.struct_size = sizeof cg, .method = ROCSPX_CG};
  rocspx_solve_report report = {.struct_size = sizeof report};
  check(rocspx_mpi_solve(poisson->context, MPI_COMM_WORLD, &a, &m, poisson->b, poisson->x, &cg,
                         &report));
  if (poisson->rank == 0)
    printf("%s: %ld iterations, residual %.2g\n", name, (long)report.iterations, report.residual);
}

static void solve_with_fsai(const problem *poisson, rocspx_matrix *block) {
  rocspx_matrix *factor = NULL;
  rocspx_plan *forward = NULL;
  rocspx_plan *adjoint = NULL;
  check_on_all(rocspx_fsai(block, NULL, &factor));
  check_on_all(rocspx_plan_create(factor, ROCSPX_FORWARD, &packed, &forward));
  check_on_all(rocspx_plan_create(factor, ROCSPX_ADJOINT, &packed, &adjoint));
  solve(poisson, "FSAI", forward, adjoint);
  rocspx_plan_destroy(forward);
  rocspx_plan_destroy(adjoint);
  rocspx_matrix_destroy(factor);
}

static void solve_with_ilu(const problem *poisson, rocspx_matrix *block) {
  rocspx_plan *ilu = NULL;
  check_on_all(rocspx_plan_create_ilu(block, ROCSPX_FORWARD, NULL, &ilu));
  solve(poisson, "ILU", ilu, NULL);
  rocspx_plan_destroy(ilu);
}

/* The second matrix is A + I, that of a time step of the heat equation. */
static void solve_twice_with_multigrid(const problem *poisson, rocspx_mpi_matrix *matrix,
                                       rocspx_matrix *block, const slab *own) {
  rocspx_plan *cycle = NULL;
  check_on_all(rocspx_plan_create_amg(block, NULL, &cycle));
  solve(poisson, "multigrid", cycle, NULL);

  for (int64_t row = 0; row < own->rows; row++)
    own->values[own->offsets[row]] += 1;
  check(rocspx_mpi_matrix_set_values(
      matrix, rocspx_vector(ROCSPX_F64, own->offsets[own->rows], own->values)));
  check(rocspx_mpi_plan_refresh(poisson->plan));
  check_on_all(rocspx_plan_refresh(cycle));
  solve(poisson, "multigrid, refreshed for A + I", cycle, NULL);
  rocspx_plan_destroy(cycle);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  problem poisson = {0};
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &poisson.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int64_t side = argc > 1 ? strtol(argv[1], NULL, 10) : 8;
  const slab own = make_slab(side, side * poisson.rank / ranks * side * side,
                             side * (poisson.rank + 1) / ranks * side * side);

  /* Have the launcher show each rank its own GPU. */
  check_on_all(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &poisson.context));
  rocspx_mpi_matrix *matrix = distribute(poisson.context, &own, side * side * side);
  const rocspx_mpi_plan_options options = {.struct_size = sizeof options, .product = &packed};
  check(rocspx_mpi_plan_create(matrix, ROCSPX_FORWARD, &options, &poisson.plan));
  rocspx_mpi_plan_info halo = {.struct_size = sizeof halo};
  check(rocspx_mpi_plan_describe(poisson.plan, &halo));
  printf("rank %d sends %ld bytes in %ld messages\n", poisson.rank, (long)halo.sent_bytes,
         (long)halo.sent_messages);

  poisson.b = ones(poisson.context, own.rows);
  poisson.x = ones(poisson.context, own.rows);
  rocspx_mpi_matrix_info info = {.struct_size = sizeof info};
  check(rocspx_mpi_matrix_describe(matrix, &info));
  solve_with_fsai(&poisson, info.diagonal_block);
  solve_with_ilu(&poisson, info.diagonal_block);
  solve_twice_with_multigrid(&poisson, matrix, info.diagonal_block, &own);

  rocspx_mpi_plan_destroy(poisson.plan);
  rocspx_mpi_matrix_destroy(matrix);
  rocspx_context_destroy(poisson.context);
  free(own.offsets);
  free(own.columns);
  free(own.values);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
