// Distributed solves, against the same solve on one device.
#include "mpi/spread_system.hpp"

namespace {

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
