/* rocspx_solve, with its sums and its decision to stop made over the ranks. */
#include "core/types.h"
#include "core/versioned.h"
#include "mpi/ranks.h"

typedef struct shared_solve {
  rocspx_context *context;
  ranks all;
  rocspx_solve_options given;
} shared_solve;

static rocspx_status sum(void *data, rocspx_dense values) {
  const shared_solve *solve = data;
  for (int64_t first = 0; first < values.rows; first += REDUCTION_NUMBERS) {
    double numbers[REDUCTION_NUMBERS];
    double *device = (double *)values.data + first;
    const int count = (int)min_int64(values.rows - first, REDUCTION_NUMBERS);
    const int64_t bytes = count * (int64_t)sizeof *numbers;
    TRY(rocspx_copy(solve->context, numbers, device, bytes));
    TRY(sum_over_ranks(&solve->all, ROCSPX_OK, numbers, count));
    TRY(rocspx_copy(solve->context, device, numbers, bytes));
  }
  return ROCSPX_OK;
}

/* The sum fails only if another rank has ended its solve. That stops this one, and
 * agree_when_finished reports the cause. */
static int progress(void *data, const rocspx_solve_report *so_far) {
  const shared_solve *solve = data;
  const rocspx_solve_options *given = &solve->given;
  double stops = given->progress != NULL && given->progress(given->progress_data, so_far) != 0;
  return sum_over_ranks(&solve->all, ROCSPX_OK, &stops, 1) != ROCSPX_OK || stops > 0;
}

static rocspx_status read_options(const rocspx_solve_options *given,
                                  rocspx_solve_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(options->sum == NULL, "options->sum is set, but this call makes the sums");
  return ROCSPX_OK;
}

/* These decide the sequence of a solve's collective calls, so all ranks need the same. */
static rocspx_status require_same_options(const shared_solve *solve, const rocspx_dense *b) {
  const rocspx_solve_options *options = &solve->given;
  const setting settings[] = {{"b.type", b->type},
                              {"b.cols", (double)b->cols},
                              {"options->method", options->method},
                              {"options->start_from_x", options->start_from_x != 0},
                              {"options->tolerance", options->tolerance},
                              {"options->max_iterations", (double)options->max_iterations},
                              {"options->restart", (double)options->restart},
                              {"options->wait_interval", (double)options->wait_interval},
                              {"options->absolute_tolerance", options->absolute_tolerance},
                              {"options->iterations", (double)options->iterations},
                              {"options->norm", options->norm},
                              {"options->damping", options->damping},
                              {"options->null_space.cols", (double)options->null_space.cols}};
  return require_same(&solve->all, settings, sizeof settings / sizeof *settings);
}

/* Whether there is a preconditioner decides an iteration's calls, and its precision the scaling. */
static rocspx_status compare_solvers(shared_solve *solve, const rocspx_solver *solver,
                                     rocspx_type b_type) {
  rocspx_solver_info info = {.struct_size = sizeof info};
  TRY(agree(&solve->all, rocspx_solver_describe(solver, &info)));
  solve->context = info.context;
  const rocspx_type type = info.preconditioner_type;
  const setting settings[] = {
      {"preconditioner != NULL", info.is_preconditioned},
      {"the type that the preconditioner takes", type != ROCSPX_NO_TYPE ? type : b_type}};
  return require_same(&solve->all, settings, sizeof settings / sizeof *settings);
}

/* Gives the options for this rank's solve. */
static rocspx_status join_ranks(shared_solve *solve, MPI_Comm communicator, const rocspx_dense *b,
                                const rocspx_solve_options *options, rocspx_solve_options *shared) {
  TRY(find_ranks(communicator, &solve->all));
  TRY(agree(&solve->all, read_options(options, &solve->given)));
  TRY(require_same_options(solve, b));
  *shared = solve->given;
  shared->sum = sum;
  shared->progress = progress;
  shared->sum_data = shared->progress_data = solve;
  return ROCSPX_OK;
}

rocspx_status rocspx_mpi_solver_run(MPI_Comm communicator, rocspx_solver *solver, rocspx_dense b,
                                    rocspx_dense x, const rocspx_solve_options *options,
                                    rocspx_solve_report *reports) {
  MPI_API_CALL();
  shared_solve solve = {0};
  rocspx_solve_options shared;
  TRY(join_ranks(&solve, communicator, &b, options, &shared));
  TRY(compare_solvers(&solve, solver, b.type));
  return agree_when_finished(&solve.all, rocspx_solver_run(solver, b, x, &shared, reports));
}

rocspx_status rocspx_mpi_solve(rocspx_context *context, MPI_Comm communicator,
                               const rocspx_operator *a, const rocspx_operator *preconditioner,
                               rocspx_dense b, rocspx_dense x, const rocspx_solve_options *options,
                               rocspx_solve_report *report) {
  MPI_API_CALL();
  shared_solve solve = {0};
  rocspx_solve_options shared;
  TRY(join_ranks(&solve, communicator, &b, options, &shared));
  REQUIRE(b.cols == 1, ROCSPX_NOT_SUPPORTED,
          "b.cols is %" PRId64 "; solve one vector at a time, or call rocspx_mpi_solver_run",
          b.cols);
  rocspx_solver *solver = NULL;
  rocspx_status status =
      agree(&solve.all, rocspx_solver_create(context, a, preconditioner, &solver));
  if (status == ROCSPX_OK)
    status = compare_solvers(&solve, solver, b.type);
  if (status == ROCSPX_OK)
    status = agree_when_finished(&solve.all, rocspx_solver_run(solver, b, x, &shared, report));
  rocspx_solver_destroy(solver);
  return status;
}
