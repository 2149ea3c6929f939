// The solver's options, over the ranks and against the same solve on one device.
#include "mpi/spread_system.hpp"

namespace {

// The distance between two vectors, in this rank's rows.
double own_distance(const Share &share, const HostVector &a, const HostVector &b) {
  const HostVector error = a - b;
  return norm_of({error.begin() + share.first, error.begin() + share.first + share.count});
}

Plan jacobi_of(const rocspx_matrix *block) {
  rocspx_matrix *inverse = nullptr;
  must(rocspx_jacobi(block, &inverse));
  return plan_of(Matrix(inverse));
}

class MpiOptions : public MethodTest {};
INSTANTIATE_TEST_SUITE_P(Methods, MpiOptions, MethodTest::all(), MethodTest::name);

// b is not in the range, and its columns take different counts of iterations.
TEST_P(MpiOptions, ProjectsANullSpaceOutOfSeveralColumns) {
  SpreadSystem system(context(), HostMatrix(12, 12, neumann_grid(4, 3)), GetParam(),
                      Deal::to_odd_ranks);
  const Vectors b(context(), ROCSPX_F64, 12, {2}, 5);
  const Vectors x(context(), ROCSPX_F64, 12, {2}, 6);
  const Ones ones(context(), ROCSPX_F64, 12);
  b.upload();
  rocspx_solve_options options = system.options;
  options.absolute_tolerance = 1e-9;
  options.null_space = ones.device();
  ASSERT_OK(rocspx_solver_run(solver_of(context(), system.single.a).get(), b.device(), x.device(),
                              &options, nullptr));
  const HostVector wanted[] = {downloaded(x, 0), downloaded(x, 1)};

  x.upload();
  options.null_space = system.share.of(ones.device());
  rocspx_solve_report reports[2] = {sized<rocspx_solve_report>()};
  EXPECT_OK(rocspx_mpi_solver_run(MPI_COMM_WORLD, solver_of(context(), system.a).get(),
                                  system.share.of(b.device()), system.share.of(x.device()),
                                  &options, reports));
  for (int64_t column = 0; column < 2; column++) {
    EXPECT_LT(own_distance(system.share, downloaded(x, column), wanted[column]), 1e-8);
    EXPECT_GT(reports[column].iterations, 0);
  }
}

TEST_P(MpiOptions, RunsAFixedCountWithAHistoryOnOneRank) {
  SpreadSystem system(context(), random_matrix(30), GetParam());
  const Plan jacobi = jacobi_of(system.diagonal_block());
  const rocspx_operator preconditioner = operator_of(jacobi);
  system.options.iterations = 3;
  system.options.norm =
      GetParam() == ROCSPX_FGMRES ? ROCSPX_NORM_PLAIN : ROCSPX_NORM_PRECONDITIONED;
  system.single.options = system.options;
  double history[4] = {};
  system.options.history = on_last_rank<double *>(history, nullptr);
  system.options.history_length = on_last_rank(4, 0);
  EXPECT_OK(system.solve(&preconditioner));

  double single_history[4] = {};
  system.single.use_jacobi();
  system.single.options.history = single_history;
  system.single.options.history_length = 4;
  EXPECT_OK(system.single.solve());
  EXPECT_EQ(system.report.iterations, 3);
  EXPECT_NEAR(system.report.residual, system.single.report.residual, 1e-12);
  for (int iteration = 0; iteration < system.options.history_length; iteration++)
    EXPECT_NEAR(history[iteration], single_history[iteration], 1e-12);
}

// A rank that measured only its own rows would stop sooner.
TEST_P(MpiOptions, AnAbsoluteToleranceIsForTheWholeResidual) {
  SpreadSystem system(context(), random_matrix(30), GetParam());
  system.options.absolute_tolerance = system.single.options.absolute_tolerance = 0.01;
  EXPECT_OK(system.solve());
  EXPECT_OK(system.single.solve());
  EXPECT_EQ(system.report.iterations, system.single.report.iterations);
  const double residual = system.report.residual * norm_of(column_of(system.single.b.host()));
  EXPECT_LE(residual, 0.01);
  EXPECT_GT(residual, 1e-4);
}

TEST_P(MpiOptions, ThePreconditionedNormSeesARowOfSmallScaleOnAnotherRank) {
  SpreadSystem system(
      context(), HostMatrix(2, 2, {{0, 0, 1e30}, {0, 1, -1}, {1, 0, -1}, {1, 1, 2}}), GetParam());
  system.single.b.set(0, {1e30, 0});
  system.single.b.set(1, {1, 0});
  const Plan jacobi = jacobi_of(system.diagonal_block());
  const rocspx_operator preconditioner = operator_of(jacobi);
  system.options.norm = ROCSPX_NORM_PRECONDITIONED;
  if (GetParam() == ROCSPX_FGMRES) {
    EXPECT_FAILS(system.solve(&preconditioner), ROCSPX_NOT_SUPPORTED, "use GMRES");
    return;
  }
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_LT(own_distance(system.share, downloaded(system.single.x), {1, 1}), 1e-7);
}

// Its input has to be scaled into the range of a float, and alike on all ranks.
TEST_P(MpiOptions, APreconditionerMayHaveSinglePrecision) {
  const HostMatrix whole = random_matrix(16);
  SpreadSystem system(context(), whole, GetParam(), Deal::to_odd_ranks);
  for (int64_t row = 0; row < 16; row++)
    system.single.b.set(row, {1e60L * (row + 1), 0});
  const MpiMatrix narrow = spread(context(), whole.retyped(plain_types(ROCSPX_F32)),
                                  Deal::to_odd_ranks, Deal::to_odd_ranks);
  const Plan jacobi = jacobi_of(diagonal_block_of(narrow));
  const rocspx_operator preconditioner = operator_of(jacobi);
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_TRUE(equals_single_solve(system, 1e55));
}

class MpiSolver : public DeviceTest {};

// More columns than iterate together. One is zero, and one has NaN on the last rank alone.
TEST_F(MpiSolver, ReportsOnEachColumnAndAllocatesOnlyOnce) {
  constexpr int64_t rows = 5, columns = 18;
  const HostMatrix whole(rows, rows, tridiagonal(rows, -1, 3, -1));
  SpreadSystem system(context(), whole, ROCSPX_CG);
  Vectors b(context(), ROCSPX_F64, rows, {columns, true}, 5);
  const Vectors x(context(), ROCSPX_F64, rows, {columns}, 6);
  for (int64_t row = 0; row < rows; row++)
    b.set(row, {0, 0}, 1);
  b.set(rows - 1, {NAN, 0}, 2);
  b.upload();
  x.upload();
  const Solver solver = solver_of(context(), system.a);
  rocspx_solve_report reports[columns] = {sized<rocspx_solve_report>()};
  const auto run = [&](int64_t count) {
    rocspx_dense own_b = system.share.of(b.device());
    rocspx_dense own_x = system.share.of(x.device());
    own_b.cols = own_x.cols = count;
    return rocspx_mpi_solver_run(MPI_COMM_WORLD, solver.get(), own_b, own_x, &system.options,
                                 reports);
  };
  EXPECT_FAILS(run(columns), ROCSPX_NOT_FINITE, "for column 2 of b");
  EXPECT_EQ(reports[1].iterations, 0);
  for (int64_t column = 0; column < columns; column++)
    EXPECT_EQ(reports[column].status, column == 2 ? ROCSPX_NOT_FINITE : ROCSPX_OK);
  for (const int64_t column : {0, 3, 17}) {
    HostVector solution = downloaded(x, column);
    for (int64_t row = 0; row < rows; row++)
      if (row < system.share.first || row >= system.share.first + system.share.count)
        solution[row] = 0;
    MPI_Allreduce(MPI_IN_PLACE, solution.data(), 2 * rows, MPI_LONG_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
    EXPECT_LT(norm_of(whole * solution - column_of(b.host(), column)), 1e-7) << column;
  }
  const int64_t allocations = context().allocation_count();
  EXPECT_OK(run(2));
  EXPECT_EQ(context().allocation_count(), allocations);
}

// The inner solve is local, and takes another count of iterations on each rank.
TEST_F(MpiSolver, FgmresTakesASolveWithEachDiagonalBlock) {
  SpreadSystem system(context(), HostMatrix(30, 30, tridiagonal(30, -1.5, 2.2, -0.5)),
                      ROCSPX_FGMRES, Deal::to_odd_ranks);
  rocspx_plan *block = nullptr;
  must(rocspx_plan_create(system.diagonal_block(), ROCSPX_FORWARD, nullptr, &block));
  const Solver inner = solver_of(context(), operator_of(Plan(block)));
  auto preconditioner = sized<rocspx_operator>();
  preconditioner.apply_data = inner.get();
  preconditioner.apply = [](void *solver, rocspx_dense x, rocspx_dense y) {
    auto options = sized<rocspx_solve_options>();
    options.iterations = 2 + own_rank();
    return rocspx_solver_run(static_cast<rocspx_solver *>(solver), x, y, &options, nullptr);
  };
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
  EXPECT_LT(system.report.iterations, system.single.report.iterations);
}

// The even ranks have columns and no rows.
TEST_F(MpiSolver, LsmrMatchesOneDeviceForTallAndWideMatrices) {
  for (const auto &[rows, cols] : {std::pair<int64_t, int64_t>{20, 9}, {9, 20}}) {
    const HostMatrix whole(rows_of_lengths(std::vector<int64_t>(rows, 3), cols),
                           plain_types(ROCSPX_C64));
    const Vectors b(context(), ROCSPX_C64, rows, {}, 1);
    const Vectors x(context(), ROCSPX_C64, cols, {}, 2);
    b.upload();
    auto options = sized<rocspx_solve_options>();
    options.method = ROCSPX_LSMR;
    options.damping = 0.5;
    const Matrix single = whole.upload(context());
    const Plan plans[] = {plan_of(single), plan_of(single, ROCSPX_ADJOINT)};
    rocspx_operator a = operator_of(plans[0]);
    rocspx_operator adjoint = operator_of(plans[1]);
    a.adjoint = &adjoint;
    ASSERT_OK(
        rocspx_solve(context().get(), &a, nullptr, b.device(), x.device(), &options, nullptr));
    const HostVector wanted = downloaded(x);

    const MpiMatrix matrix = spread(context(), whole, Deal::to_odd_ranks, Deal::evenly);
    const MpiPlan spread_plans[] = {plan_of(matrix), plan_of(matrix, ROCSPX_ADJOINT)};
    a = operator_of(spread_plans[0]);
    adjoint = operator_of(spread_plans[1]);
    a.adjoint = &adjoint;
    const Share x_share(cols, Deal::evenly);
    x.upload();
    EXPECT_OK(rocspx_mpi_solve(context().get(), MPI_COMM_WORLD, &a, nullptr,
                               Share(rows, Deal::to_odd_ranks).of(b.device()),
                               x_share.of(x.device()), &options, nullptr));
    EXPECT_LT(own_distance(x_share, downloaded(x), wanted), 1e-6);
  }
}

} // namespace
