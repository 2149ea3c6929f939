// Distributed solves, against the same solve on one device.
#include "mpi/spread_system.hpp"

namespace {

// Solves on one device, and compares this rank's rows with those of the solve before.
testing::AssertionResult equals_single_solve(SpreadSystem &system, double tolerance) {
  const Vectors &x = system.single.x;
  const std::vector<char> spread_x = x.download();
  const testing::AssertionResult converged = system.single.converges();
  if (!converged)
    return converged;
  const std::vector<char> single_x = x.download();
  const rocspx_dense found = system.share.of(x.view_of(spread_x.data()));
  const rocspx_dense wanted = system.share.of(x.view_of(single_x.data()));
  for (int64_t row = 0; row < wanted.rows; row++) {
    const wide_value a = get_element(&found, row, 0);
    const wide_value b = get_element(&wanted, row, 0);
    if (!(std::hypot(a.real - b.real, a.imag - b.imag) <= tolerance))
      return testing::AssertionFailure() << "row " << row << ": " << a.real << ", not " << b.real;
  }
  return testing::AssertionSuccess();
}

class MpiSolve : public MethodTest {};
// FGMRES makes the sums that GMRES does.
INSTANTIATE_TEST_SUITE_P(Methods, MpiSolve,
                         testing::Values(ROCSPX_CG, ROCSPX_BICGSTAB, ROCSPX_GMRES, ROCSPX_MINRES),
                         MethodTest::name);

TEST_P(MpiSolve, MatchesOneDeviceInEachType) {
  size_t turn = 0;
  for (const rocspx_type type : value_types) {
    SpreadSystem system(context(), random_matrix(60, type), GetParam(), deals[turn++ % 3]);
    EXPECT_OK(system.solve());
    EXPECT_TRUE(equals_single_solve(system, is_single_type(type) ? 1e-3 : 1e-6));
    EXPECT_LE(std::abs(system.report.iterations - system.single.report.iterations), 2);
  }
}

TEST_P(MpiSolve, AnInverseOfEachDiagonalBlockSavesIterations) {
  for (const Deal deal : {Deal::evenly, Deal::to_odd_ranks}) {
    SpreadSystem system(context(), HostMatrix::generated("poisson:8"), GetParam(), deal);
    const bool is_hermitian = needs_hermitian(GetParam());
    rocspx_matrix *made = nullptr;
    ASSERT_OK(rocspx_mpi_agree(
        MPI_COMM_WORLD, is_hermitian
                            ? rocspx_fsai(system.diagonal_block(), nullptr, &made)
                            : rocspx_spai(system.diagonal_block(), nullptr, &made, nullptr)));
    const Matrix inverse(made);
    const Plan first = plan_of(inverse);
    const Plan second = is_hermitian ? plan_of(inverse, ROCSPX_ADJOINT) : Plan();
    const rocspx_operator preconditioner = operator_of(first, second);
    EXPECT_OK(system.solve(&preconditioner));
    EXPECT_TRUE(equals_single_solve(system, 1e-6));
    EXPECT_LT(system.report.iterations, system.single.report.iterations);
  }
}

TEST_P(MpiSolve, OneRanksProgressFunctionStopsThemAll) {
  SpreadSystem system(context(), HostMatrix::generated("poisson:6"), GetParam());
  system.options.wait_interval = 1;
  if (is_last_rank())
    system.options.progress = [](void *, const rocspx_solve_report *so_far) {
      return so_far->iterations == 3 ? 1 : 0;
    };
  EXPECT_FAILS(system.solve(), ROCSPX_STOPPED, "asked to stop");
  EXPECT_EQ(system.report.iterations, 3);
}

TEST_P(MpiSolve, ScalesAnOperatorAlikeOnEveryRank) {
  for (const double scale : {1e-200, 1e200}) {
    const HostMatrix matrix(20, 20, tridiagonal(20, -scale, 3 * scale, -scale));
    SpreadSystem system(context(), matrix, GetParam(), Deal::to_odd_ranks);
    EXPECT_OK(system.solve());
    EXPECT_TRUE(equals_single_solve(system, 1e-6 / scale));
  }
}

TEST_P(MpiSolve, ReturnsAGoodIterateOfASingularSystem) {
  SpreadSystem system(context(), HostMatrix(12, 12, neumann_grid(12, 1)), GetParam());
  for (int64_t row = 0; row < 12; row++)
    system.single.b.set(row, {std::pow(row / 5.5L - 1, 3) + 1e-6L, 0});
  system.options.max_iterations = 60;
  EXPECT_NE(system.solve(), ROCSPX_OK);
  EXPECT_LT(system.report.residual, 3e-5);
}

// The ranks with no rows must still join each exchange.
TEST_P(MpiSolve, TakesASumOfPlansThatHoldsTheDistributedProduct) {
  SpreadSystem system(context(), HostMatrix(9, 9, tridiagonal(9, -1, 1, -1)), GetParam(),
                      Deal::to_odd_ranks);
  auto function = sized<rocspx_function_desc>();
  function.rows = function.cols = system.share.of(system.single.b.device()).rows;
  function.vector_type = ROCSPX_F64;
  function.apply = rocspx_mpi_apply;
  function.data = system.plan.get();
  rocspx_plan *terms[2] = {};
  rocspx_plan *sum = nullptr;
  must(rocspx_plan_create_function(context().get(), &function, &terms[0]));
  must(rocspx_plan_create_identity(context().get(), ROCSPX_F64, function.rows, rocspx_real(2),
                                   &terms[1]));
  must(rocspx_plan_create_sum(2, terms, nullptr, &sum));
  const Plan owned[] = {Plan(sum), Plan(terms[0]), Plan(terms[1])};
  system.a = operator_of(owned[0]);
  EXPECT_OK(system.solve());

  system.single.host = HostMatrix(9, 9, tridiagonal(9, -1, 3, -1));
  const Plan shifted = plan_of(system.single.host.upload(context()));
  system.single.a = operator_of(shifted);
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
}

// b is not in the range, and its columns take different counts of iterations.
TEST_P(MpiSolve, ProjectsANullSpaceOutOfSeveralColumns) {
  SpreadSystem system(context(), HostMatrix(12, 12, neumann_grid(4, 3)), GetParam(),
                      Deal::to_odd_ranks);
  const Vectors b(context(), ROCSPX_F64, 12, {2}, 5);
  const Vectors x(context(), ROCSPX_F64, 12, {2}, 6);
  Vectors ones(context(), ROCSPX_F64, 12, {}, 0);
  ones.fill({1, 0});
  ones.upload();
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
    const HostVector error = downloaded(x, column) - wanted[column];
    EXPECT_LT(norm_of({error.begin() + system.share.first,
                       error.begin() + system.share.first + system.share.count}),
              1e-8);
    EXPECT_GT(reports[column].iterations, 0);
  }
}

TEST_P(MpiSolve, RunsAFixedCountInThePreconditionedNorm) {
  SpreadSystem system(context(), random_matrix(30), GetParam());
  rocspx_matrix *inverse = nullptr;
  must(rocspx_jacobi(system.diagonal_block(), &inverse));
  const Plan jacobi = plan_of(Matrix(inverse));
  const rocspx_operator preconditioner = operator_of(jacobi);
  system.options.iterations = 3;
  system.options.norm = ROCSPX_NORM_PRECONDITIONED;
  EXPECT_OK(system.solve(&preconditioner));
  system.single.use_jacobi();
  system.single.options = system.options;
  EXPECT_OK(system.single.solve());
  EXPECT_EQ(system.report.iterations, 3);
  EXPECT_NEAR(system.report.residual, system.single.report.residual, 1e-12);
}

class MpiLsmr : public DeviceTest {};

TEST_F(MpiLsmr, MatchesOneDevice) {
  const HostMatrix matrix(20, 20, tridiagonal(20, -2, 1, 0.5));
  SpreadSystem system(context(), matrix, ROCSPX_LSMR, Deal::to_odd_ranks);
  const MpiPlan spread_plan = plan_of(system.matrix, ROCSPX_ADJOINT);
  rocspx_operator spread_adjoint = system.a;
  spread_adjoint.apply_data = spread_plan.get();
  system.a.adjoint = &spread_adjoint;
  system.options.damping = 0.5;
  EXPECT_OK(system.solve());

  const Plan plan = plan_of(system.single.matrix, ROCSPX_ADJOINT);
  const rocspx_operator adjoint = operator_of(plan);
  system.single.a.adjoint = &adjoint;
  system.single.options = system.options;
  const std::vector<char> spread_x = system.single.x.download();
  EXPECT_OK(system.single.solve());
  const std::vector<char> single_x = system.single.x.download();
  const auto own_rows = [&](const std::vector<char> &x) {
    return column_of(system.share.of(system.single.x.view_of(x.data())));
  };
  EXPECT_LT(norm_of(own_rows(spread_x) - own_rows(single_x)), 1e-6);
  EXPECT_LE(std::abs(system.report.iterations - system.single.report.iterations), 1);
}

class MpiBicgstab : public DeviceTest {};

// With a row on each of two ranks, they differ in nothing but the sign of A.
TEST_F(MpiBicgstab, RanksDrawDifferentShadowResiduals) {
  SpreadSystem system(context(), HostMatrix(2, 2, {{0, 0, 1}, {1, 1, -1}}), ROCSPX_BICGSTAB);
  system.single.b.fill({1, 0});
  EXPECT_OK(system.solve());
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
}

class MpiGmres : public DeviceTest {};

TEST_F(MpiGmres, ALongCycleSumsMoreThanOneReductionHolds) {
  Entries cycle;
  for (int64_t row = 0; row < 70; row++)
    cycle.push_back({row, (row + 1) % 70, 1});
  SpreadSystem system(context(), HostMatrix(70, 70, cycle), ROCSPX_GMRES);
  system.options.restart = system.single.options.restart = 70;
  EXPECT_OK(system.solve());
  EXPECT_EQ(system.report.iterations, 70);
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
}

} // namespace
