/* Steps a nonlinear heat equation on a square plate by backward Euler. The plate is heated evenly,
 * its edge is held at zero, and its conductivity grows with its temperature. So each step has new
 * values on one pattern, which a refresh takes into the multigrid preconditioner. */
#include "sample.h"

enum { SIDE = 24, CELLS = SIDE * SIDE, STEPS = 4, MOST_ITERATIONS = 20 };
static const double time_step = 50;
static const double heating = 0.02;

typedef struct plate {
  double temperature[CELLS];
  double load[CELLS];
  int32_t offsets[CELLS + 1];
  int32_t columns[5 * CELLS];
  double values[5 * CELLS];
} plate;

/* The matrix I + time_step * K, with the conductivity of the last step, and its right-hand side. */
static void assemble(plate *state) {
  static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  int32_t entry = 0;
  for (int cell = 0; cell < CELLS; cell++) {
    double diagonal = 1;
    for (int face = 0; face < 4; face++) {
      const int x = cell % SIDE + steps[face][0];
      const int y = cell / SIDE + steps[face][1];
      const int is_inside = x >= 0 && x < SIDE && y >= 0 && y < SIDE;
      const double beyond = is_inside ? state->temperature[y * SIDE + x] : 0;
      const double conductance = time_step * (1 + (state->temperature[cell] + beyond) / 2);
      diagonal += conductance;
      if (is_inside) {
        state->columns[entry] = y * SIDE + x;
        state->values[entry++] = -conductance;
      }
    }
    state->columns[entry] = cell;
    state->values[entry++] = diagonal;
    state->offsets[cell + 1] = entry;
    state->load[cell] = state->temperature[cell] + time_step * heating;
  }
}

int main(void) {
  static plate state;
  assemble(&state);
  rocspx_context *context = NULL;
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &context));
  rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                            .value_type = ROCSPX_F64,
                            .rows = CELLS,
                            .cols = CELLS,
                            .nnz = state.offsets[CELLS],
                            .offsets = state.offsets,
                            .columns = state.columns,
                            .values = state.values};
  rocspx_matrix *matrix = NULL;
  check(rocspx_matrix_upload(context, &csr, &matrix));
  check(rocspx_matrix_describe(matrix, &csr)); /* its arrays on the device */

  rocspx_operator a = {.struct_size = sizeof a};
  rocspx_operator m = {.struct_size = sizeof m};
  rocspx_solver *solver = NULL;
  check(rocspx_plan_create(matrix, ROCSPX_FORWARD, NULL, &a.plan));
  check(rocspx_plan_create_amg(matrix, NULL, &m.plan));
  check(rocspx_solver_create(context, &a, &m, &solver));

  const rocspx_dense b = ones(context, CELLS);
  const rocspx_dense x = ones(context, CELLS);
  const rocspx_solve_options options = {.struct_size = sizeof options,
                                        .method = ROCSPX_CG,
                                        .max_iterations = MOST_ITERATIONS,
                                        .start_from_x = 1};
  for (int step = 1; step <= STEPS; step++) {
    rocspx_solve_report report = {.struct_size = sizeof report};
    check(rocspx_copy(context, b.data, state.load, sizeof state.load));
    check(rocspx_solver_run(solver, b, x, &options, &report));
    check(rocspx_copy(context, state.temperature, x.data, sizeof state.temperature));
    printf("step %d: %ld iterations, %.4f at the centre\n", step, (long)report.iterations,
           state.temperature[CELLS / 2 + SIDE / 2]);

    assemble(&state);
    check(
        rocspx_copy(context, (void *)csr.values, state.values, csr.nnz * (int64_t)sizeof(double)));
    check(rocspx_plan_refresh(m.plan)); /* A's plan is in place, and needs none */
  }

  rocspx_solver_destroy(solver);
  rocspx_plan_destroy(a.plan);
  rocspx_plan_destroy(m.plan);
  rocspx_matrix_destroy(matrix);
  rocspx_context_destroy(context);
  return EXIT_SUCCESS;
}
