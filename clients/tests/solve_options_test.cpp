// The options that change what a solve looks for, and when it ends.
#include <cmath>
#include <numeric>

#include "support/system.hpp"

namespace {

class SolveOptions : public MethodTest {
protected:
  // FGMRES has no such norm, and GMRES stands in for it.
  static void measure_preconditioned(System &system) {
    system.use_jacobi();
    system.options.norm = ROCSPX_NORM_PRECONDITIONED;
    if (GetParam() == ROCSPX_FGMRES)
      system.options.method = ROCSPX_GMRES;
  }

  static HostVector residual_of(const System &system) {
    return column_of(system.b.host()) - system.host * downloaded(system.x);
  }

  static HostVector over_diagonal(const System &system, HostVector vector) {
    HostVector diagonal(vector.size());
    for (const Entry &entry : system.host.entries())
      if (entry.row == entry.column)
        diagonal[entry.row] += entry.value;
    for (size_t row = 0; row < vector.size(); row++)
      vector[row] /= diagonal[row];
    return vector;
  }

  static double preconditioned_residual(const System &system) {
    return norm_of(over_diagonal(system, residual_of(system))) /
           norm_of(over_diagonal(system, column_of(system.b.host())));
  }
};

TEST_P(SolveOptions, EndsAtTheLooserOfTwoTolerances) {
  for (const double scale : {1.0, 0x1p700}) {
    System system = system_of(random_matrix(30));
    system.b.fill({100 * scale, 0});
    system.options.absolute_tolerance = 1e-9 * scale;
    ASSERT_OK(system.solve());
    EXPECT_LE(norm_of(residual_of(system)), 1e-9 * scale);
    const int64_t alone = system.report.iterations;

    system.options.tolerance = 1e-3;
    EXPECT_TRUE(system.converges());
    EXPECT_LT(system.report.iterations, alone);
    system.options.absolute_tolerance = 1000 * scale;
    ASSERT_OK(system.solve());
    EXPECT_EQ(system.report.iterations, 0);
    EXPECT_EQ(norm_of(downloaded(system.x)), 0);
  }
}

TEST_P(SolveOptions, RunsAFixedCountWithSuccess) {
  System system = system_of(HostMatrix(60, 60, tridiagonal(60, -1, 3, -1)));
  system.options.restart = 4;
  ASSERT_TRUE(system.converges());
  const int64_t enough = system.report.iterations;
  for (const int64_t count : {INT64_C(1), INT64_C(6), enough + 2}) {
    system.options.iterations = count;
    ASSERT_OK(system.solve());
    EXPECT_EQ(system.report.iterations, count);
    EXPECT_TRUE(system.report_is_true());
  }
  system.options.tolerance = 1e-8;
  EXPECT_TRUE(system.converges());
  EXPECT_EQ(system.report.iterations, enough);
}

TEST_P(SolveOptions, AFixedCountMayBeFarMoreThanIsNeeded) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_C64})
    for (const Entries &entries : {tridiagonal(6, -1, 3, -1), neumann_grid(6, 1)}) {
      System system = system_of(HostMatrix(6, 6, entries, plain_types(type)));
      for (int64_t row = 0; row < 6; row++)
        system.b.set(row, {std::pow(row - 2.5L, 3), 0});
      system.options.iterations = 200;
      ASSERT_OK(system.solve());
      EXPECT_LT(system.report.residual, is_single_type(type) ? 1e-5 : 1e-14);
      EXPECT_TRUE(system.report_is_true());
    }
}

TEST_P(SolveOptions, AFixedCountStillFailsOnNan) {
  System system = system_of(HostMatrix(2, 2, {{0, 0, 1}, {1, 1, NAN}}));
  system.options.iterations = 3;
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_FINITE, "operator");
}

TEST_P(SolveOptions, ThePreconditionedNormSeesPastAPenalty) {
  for (const auto &[type, penalty] :
       {std::pair{ROCSPX_F64, 1e30}, {ROCSPX_C64, 1e200}, {ROCSPX_F32, 1e30}})
    for (const int64_t rows : {2, 12}) {
      Entries entries = tridiagonal(rows, -1, 2, -1);
      entries[0].value = penalty;
      System system = system_of(HostMatrix(rows, rows, entries, plain_types(type)));
      system.make_ones_the_solution();
      measure_preconditioned(system);
      ASSERT_OK(system.solve()) << precision_letter(type) << " " << rows;
      EXPECT_LT(norm_of(downloaded(system.x) - HostVector(rows, 1)),
                is_single_type(type) ? 1e-3 : 1e-6);
    }
}

TEST_P(SolveOptions, ThePreconditionedNormIsWhatIsEstimatedAndReported) {
  for (const double scale : {1.0, 0x1p900, 0x1p-900}) {
    Entries entries = random_matrix(30, ROCSPX_C64).entries();
    for (Entry &entry : entries)
      entry.value *= scale;
    System system = system_of(HostMatrix(30, 30, entries, plain_types(ROCSPX_C64)));
    measure_preconditioned(system);
    std::vector<double> history(4);
    system.options.history = history.data();
    system.options.history_length = 4;
    ASSERT_OK(system.solve());
    EXPECT_LE(preconditioned_residual(system), 1e-8);
    EXPECT_NEAR(system.report.residual, preconditioned_residual(system), 1e-14);

    const double estimate = history[3];
    system.options.iterations = 3;
    ASSERT_OK(system.solve());
    EXPECT_NEAR(estimate, preconditioned_residual(system), 1e-12);
    system.x.fetch();
    system.options.start_from_x = 1;
    ASSERT_OK(system.solve());
    EXPECT_NEAR(history[0], estimate, 1e-12);
  }
}

TEST_P(SolveOptions, APreconditionerThatHidesBSolvesNothing) {
  System system = system_of(random_matrix(4));
  measure_preconditioned(system);
  system.precondition_with(HostMatrix(4, 4, {}).upload(context()).release());
  EXPECT_FAILS(system.solve(), ROCSPX_BREAKDOWN, "maps b to zero");
}

TEST_P(SolveOptions, HistoryHasTheResidualOfEachIteration) {
  System system = system_of(random_matrix(25));
  system.use_jacobi();
  system.options.restart = 3;
  std::vector<double> history(100, -1);
  system.options.history = history.data();
  system.options.history_length = 100;
  ASSERT_TRUE(system.converges());
  const std::vector<double> whole = history;
  EXPECT_EQ(whole[0], 1);
  EXPECT_EQ(whole[system.report.iterations], system.report.residual);
  EXPECT_EQ(whole[system.report.iterations + 1], -1);

  history.assign(100, -1);
  system.options.history_length = 2;
  for (const int64_t count : {2, 5}) {
    system.options.iterations = count;
    ASSERT_OK(system.solve());
    EXPECT_NEAR(system.report.residual, whole[count], 1e-12);
    EXPECT_EQ(history[1], whole[1]);
    EXPECT_EQ(history[2], -1);
  }
}

// Two grids, each with its own constants. They are given by three vectors that are neither
// orthogonal nor independent, and neither b nor the guess is orthogonal to them.
TEST_P(SolveOptions, ProjectsOutANullSpace) {
  constexpr int64_t half = 12;
  Entries entries = neumann_grid(4, 3);
  for (const Entry &entry : neumann_grid(6, 2))
    entries.push_back({entry.row + half, entry.column + half, entry.value});
  const auto centred = [&](HostVector vector) {
    for (const auto first : {vector.begin(), vector.begin() + half}) {
      const auto mean = std::accumulate(first, first + half, HostVector::value_type()) / 12.0L;
      std::for_each(first, first + half, [&](auto &element) { element -= mean; });
    }
    return vector;
  };
  int variant = 0;
  for (const rocspx_type type : value_types) {
    System system = system_of(HostMatrix(2 * half, 2 * half, entries, plain_types(type)));
    Vectors space(context(), type, 2 * half, {3, true}, 0);
    for (int64_t row = 0; row < 2 * half; row++) {
      space.set(row, {1e20, 0}, 0);
      space.set(row, {-3, 1}, 1);
      space.set(row, {row < half ? 1.0L : 2.0L, 1}, 2);
    }
    space.upload();
    system.options.null_space = space.device();
    if (variant % 2 == 1)
      system.use_jacobi();
    system.options.start_from_x = variant++ / 2;
    system.x.fill({3, 0});
    ASSERT_OK(system.solve()) << precision_letter(type);
    const HostVector x = downloaded(system.x);
    const HostVector b = centred(column_of(system.b.host()));
    const double rounding = is_single_type(type) ? 2e-6 : 1e-14;
    EXPECT_NEAR(norm_of(b - system.host * x) / norm_of(b), system.report.residual, rounding);
    EXPECT_LT(norm_of(x - centred(x)), rounding * norm_of(x));

    system.b.fill({0.3, 0});
    ASSERT_OK(system.solve());
    EXPECT_EQ(norm_of(downloaded(system.x)), 0);

    space.set(5, {NAN, 0}, 1);
    space.upload();
    EXPECT_INVALID(system.solve(), "column 1 of options->null_space");
  }
}

// A smooth b makes x large, and with it the rounding that falls into the null space.
TEST_P(SolveOptions, WithANullSpaceACountMayRunFarPastTheRounding) {
  constexpr int64_t rows = 26;
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64})
    for (int variant = 0; variant < 3; variant++) {
      SCOPED_TRACE(testing::Message() << precision_letter(type) << " " << variant);
      System system =
          system_of(HostMatrix(rows, rows, neumann_grid(rows, 1, 0.37), plain_types(type)));
      for (int64_t row = 0; row < rows; row++)
        system.b.set(row, {std::sqrt(row + 0.5L), 0});
      const Ones constants(context(), type, rows);
      system.options.null_space = constants.device();
      system.options.iterations = 150;
      if (variant == 1)
        system.use_jacobi();
      if (variant == 2)
        measure_preconditioned(system);
      ASSERT_OK(system.solve());
      const HostVector x = downloaded(system.x);
      const double rounding = is_single_type(type) ? 1e-6 : 1e-15;
      EXPECT_LT(system.report.residual, 1000 * rounding);
      EXPECT_LT(std::abs(std::accumulate(x.begin(), x.end(), HostVector::value_type())),
                10 * rounding * norm_of(x));
    }
}

TEST_P(SolveOptions, TakesAPreconditionerOfSinglePrecision) {
  for (const auto &[type, single] : {std::pair{ROCSPX_F64, ROCSPX_F32}, {ROCSPX_C64, ROCSPX_C32}}) {
    System system = system_of(HostMatrix(35, 35, tridiagonal(35, -1, 2.3, -1), plain_types(type)));
    system.options.tolerance = 1e-13;
    system.use_fsai();
    ASSERT_TRUE(system.converges());
    const int64_t in_double = system.report.iterations;
    System narrow = system_of(system.host.retyped(plain_types(single)));
    narrow.use_fsai();
    system.preconditioner = narrow.preconditioner;
    system.b.set(3, {1e100, 0});
    EXPECT_TRUE(system.converges());
    EXPECT_LE(system.report.iterations, in_double * 3 / 2);
  }
}

// As a multigrid cycle does, this preconditioner gains a digit or so in each iteration.
TEST_P(SolveOptions, RunsACostlyPreconditionerHardlyMoreThanIsNeeded) {
  for (const double diagonal : {2.05, 2.5, 4.0}) {
    System system = system_of(HostMatrix(200, 200, tridiagonal(200, -1, diagonal, -1)));
    system.use_fsai(3);
    rocspx_plan *factors[] = {system.preconditioner_plans[1].get(),
                              system.preconditioner_plans[0].get()};
    CountedPlan counted = {};
    must(rocspx_plan_create_product(2, factors, nullptr, &counted.plan));
    const Plan owner(counted.plan);
    system.preconditioner = counted.as_operator();
    ASSERT_TRUE(system.converges());
    const int64_t by_default = std::exchange(counted.calls, 0);
    system.options.wait_interval = 1;
    ASSERT_TRUE(system.converges());
    EXPECT_EQ(by_default, counted.calls);
  }
}

INSTANTIATE_TEST_SUITE_P(, SolveOptions, MethodTest::all(), MethodTest::name);

using SolveMethods = DeviceTest;

TEST_F(SolveMethods, AFixedCountOfCgReturnsItsLastIterateEvenAboveTheFirst) {
  System system(context(), HostMatrix(900, 900, tridiagonal(900, -1, 2, -1)), ROCSPX_CG);
  system.b.fill({1, 0});
  system.options.iterations = 2;
  ASSERT_OK(system.solve());
  EXPECT_GT(system.report.residual, 10);
  EXPECT_TRUE(system.report_is_true());
}

// The constants are a null vector of A, but not of its adjoint.
TEST_F(SolveMethods, ANullSpaceKeepsTheSolutionOfAnUnsymmetricSystem) {
  Entries entries = tridiagonal(10, -2, 3, -1);
  entries.front().value = 1;
  entries.back().value = 2;
  System system(context(), HostMatrix(10, 10, entries), ROCSPX_GMRES);
  const Vectors any(context(), ROCSPX_F64, 10, {}, 9);
  host_multiply(&system.host.desc(), any.host(), system.b.host());
  const Ones constants(context(), ROCSPX_F64, 10);
  system.options.null_space = constants.device();
  ASSERT_OK(system.solve());
  EXPECT_LT(norm_of(column_of(system.b.host()) - system.host * downloaded(system.x)), 1e-7);
}

TEST_F(SolveMethods, ANullSpaceDoesNotExcuseAnIndefinitePreconditioner) {
  for (const rocspx_solve_method method : {ROCSPX_CG, ROCSPX_MINRES}) {
    System system(context(), HostMatrix(20, 20, neumann_grid(5, 4)), method);
    const Ones constants(context(), ROCSPX_F64, 20);
    system.options.null_space = constants.device();
    system.options.iterations = 100;
    Entries signs;
    for (int64_t row = 0; row < 20; row++)
      signs.push_back({row, row, row % 4 == 0 ? -1.0 : 1.0});
    system.precondition_with(HostMatrix(20, 20, signs).upload(context()).release());
    EXPECT_FAILS(system.solve(), ROCSPX_BREAKDOWN, "preconditioner is not positive definite");
  }
}

TEST_F(SolveMethods, FgmresTakesASolveAsItsPreconditioner) {
  System system(context(), HostMatrix::generated("convdiff:4"), ROCSPX_FGMRES);
  ASSERT_TRUE(system.converges());
  const int64_t plain = system.report.iterations;
  const Solver inner = solver_of(context(), system.a);
  system.preconditioner = sized<rocspx_operator>();
  system.preconditioner.apply_data = inner.get();
  system.preconditioner.apply = [](void *solver, rocspx_dense x, rocspx_dense y) {
    auto options = sized<rocspx_solve_options>();
    options.iterations = 2;
    return rocspx_solver_run(static_cast<rocspx_solver *>(solver), x, y, &options, nullptr);
  };
  EXPECT_TRUE(system.converges());
  EXPECT_LT(system.report.iterations, plain / 2);
}

// Both minimise the residual over the same space.
TEST_F(SolveMethods, MinresTakesTheStepsOfGmresOnAnIndefiniteMatrix) {
  for (const rocspx_type type : value_types) {
    Entries entries = dominant_matrix(random_square(40, 1), plain_types(type), true).entries();
    for (Entry &entry : entries)
      if (entry.row == entry.column && entry.row % 3 == 0)
        entry.value = -entry.value;
    System system(context(), HostMatrix(40, 40, entries, plain_types(type)), ROCSPX_MINRES);
    EXPECT_TRUE(system.converges());
    system.options.iterations = 7;
    ASSERT_OK(system.solve());
    const HostVector x = downloaded(system.x);
    system.options.method = ROCSPX_GMRES;
    ASSERT_OK(system.solve());
    EXPECT_LT(norm_of(x - downloaded(system.x)), is_single_type(type) ? 1e-4 : 1e-12);

    system.options.method = ROCSPX_MINRES;
    system.use_jacobi();
    EXPECT_FAILS(system.solve(), ROCSPX_BREAKDOWN, "preconditioner is not positive definite");
  }
}

// With a zero diagonal, every other step leaves the residual as it is.
TEST_F(SolveMethods, MinresOutlastsStepsWithNoGain) {
  System system(context(), HostMatrix(8, 8, tridiagonal(8, 1, 0, 1)), ROCSPX_MINRES);
  system.b.fill({0, 0});
  system.b.set(0, {1, 0});
  EXPECT_TRUE(system.converges());
  EXPECT_EQ(system.report.iterations, 8);
}

} // namespace
