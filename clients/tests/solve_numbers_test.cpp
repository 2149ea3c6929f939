// Systems that have a solution.
#include <cmath>

#include "support/files.hpp"
#include "support/system.hpp"

namespace {

using SolveNumbers = MethodTest;

TEST_P(SolveNumbers, SolvesRandomSystemsInEveryType) {
  uint64_t seed = 0;
  for (const rocspx_type type : value_types)
    for (const int64_t rows : {1, 2, 3, 65, 259}) {
      System system = system_of(random_matrix(rows, type, seed));
      if (seed++ % 2 == 1)
        system.use_jacobi();
      EXPECT_TRUE(system.converges()) << precision_letter(type) << ", " << rows << " rows";
      EXPECT_GT(system.report.iterations, 0);
    }
}

// With k distinct eigenvalues the Krylov space is complete after k steps. A wrong coefficient or a
// missing conjugate may still converge, but not as soon.
TEST_P(SolveNumbers, EndsWhenTheKrylovSpaceIsComplete) {
  constexpr int64_t eigenvalues = 10;
  Entries entries;
  for (int64_t row = 0; row < 40; row++) {
    const auto which = static_cast<double>(row % eigenvalues);
    entries.push_back(
        {row, row, {1 + which, needs_hermitian(GetParam()) ? 0 : 3 * std::sin(which)}});
  }
  for (const rocspx_type type : {ROCSPX_F64, ROCSPX_C64}) {
    System system = system_of(HostMatrix(40, 40, entries, plain_types(type)));
    system.options.tolerance = 1e-11;
    EXPECT_TRUE(system.converges());
    EXPECT_EQ(system.report.iterations, eigenvalues);
    system.use_jacobi();
    EXPECT_TRUE(system.converges());
    EXPECT_EQ(system.report.iterations, 1);
  }
}

TEST_P(SolveNumbers, RepeatsBitForBitHoweverOftenItWaits) {
  const int64_t rows = context().is_slow() ? 5001 : 700001;
  System system = system_of(random_matrix(rows, ROCSPX_F64));
  system.use_jacobi();
  system.options.tolerance = 1e-4;
  ASSERT_TRUE(system.converges());
  const std::vector<char> first = system.x.download();
  const int64_t iterations = system.report.iterations;
  for (const int64_t interval : {1, 7}) {
    system.options.wait_interval = interval;
    ASSERT_OK(system.solve());
    EXPECT_EQ(system.report.iterations, iterations);
    EXPECT_TRUE(system.x.download() == first);
  }
}

TEST_P(SolveNumbers, TakesStridedAndShiftedVectors) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_C64}) {
    System system = system_of(random_matrix(37, type), {1, true, 2, true});
    ASSERT_TRUE(system.converges());
    std::vector<char> after = system.x.download();
    for (int64_t row = 0; row < 37; row++) {
      system.x.set(row, {0, 0});
      set_value(after.data(), type, row * system.x.host().row_stride, {0, 0});
    }
    EXPECT_TRUE(after == system.x.bytes()) << "memory between the elements has changed";
  }
}

TEST_P(SolveNumbers, StartsFromAGuess) {
  System system = system_of(random_matrix(50));
  system.make_ones_the_solution();
  ASSERT_TRUE(system.converges());
  const int64_t from_zero = system.report.iterations;
  system.options.start_from_x = 1;
  system.x.fill({1, 0});
  EXPECT_TRUE(system.converges());
  EXPECT_EQ(system.report.iterations, 0);
  EXPECT_TRUE(system.x.download() == system.x.bytes());
  system.x.set(7, {1.00001, 0});
  EXPECT_TRUE(system.converges());
  EXPECT_GT(system.report.iterations, 0);
  EXPECT_LT(system.report.iterations, from_zero);
}

TEST_P(SolveNumbers, GivesZeroForZeroAndNothingForNothing) {
  for (const int64_t rows : {0, 9})
    for (const int start_from_x : {0, 1}) {
      System system = system_of(random_matrix(rows));
      system.b.fill({0, 0});
      system.options.start_from_x = start_from_x;
      EXPECT_TRUE(system.converges());
      EXPECT_EQ(system.report.iterations, 0);
      EXPECT_TRUE(system.x.download() == system.b.bytes());
    }
}

// The squares of these leave the type's range.
TEST_P(SolveNumbers, IsIndifferentToTheScaleOfB) {
  for (const auto &[type, exponent] : {std::pair{ROCSPX_F32, 90}, {ROCSPX_C64, 900}}) {
    System system = system_of(random_matrix(20, type));
    system.b.fill({1, -2});
    ASSERT_TRUE(system.converges());
    const rocspx_solve_report unscaled = system.report;
    for (const int sign : {-1, 1}) {
      system.b.fill({std::ldexp(1.0, sign * exponent), std::ldexp(-2.0, sign * exponent)});
      EXPECT_TRUE(system.converges());
      EXPECT_EQ(system.report.iterations, unscaled.iterations);
      EXPECT_EQ(system.report.residual, unscaled.residual);
    }
  }
}

TEST_P(SolveNumbers, TakesABWhoseSumWouldOverflow) {
  Entries diagonal;
  for (int64_t row = 0; row < 50; row++)
    diagonal.push_back({row, row, 2});
  System system = system_of(HostMatrix(50, 50, diagonal));
  system.b.fill({1e307, 0});
  EXPECT_TRUE(system.converges());
}

INSTANTIATE_TEST_SUITE_P(, SolveNumbers, MethodTest::all(), MethodTest::name);

using Solve = DeviceTest;

TEST_F(Solve, GmresRestartsAtAnyLength) {
  System system(context(), HostMatrix::generated("convdiff:4"), ROCSPX_GMRES);
  int64_t with_shorter_cycles = INT64_MAX;
  for (const int64_t restart : {INT64_C(1), INT64_C(9), INT64_MAX}) {
    system.options.restart = restart;
    EXPECT_TRUE(system.converges());
    EXPECT_LT(system.report.iterations, with_shorter_cycles);
    with_shorter_cycles = system.report.iterations;
  }
}

// The first step leaves a residual that is orthogonal to b.
TEST_F(Solve, BicgstabBeginsAgainAfterAnAccidentalZero) {
  System system(context(),
                HostMatrix(3, 3, {{0, 0, 2}, {1, 0, 1}, {1, 1, 3}, {2, 1, 1}, {2, 2, 5}}));
  system.b.fill({0, 0});
  system.b.set(0, {1, 0});
  EXPECT_TRUE(system.converges());
}

TEST_F(Solve, TakesTheNormalEquationsAsTwoPlans) {
  const HostMatrix tall(3, 2, {{0, 0, {0, 1}}, {1, 1, 2}, {2, 0, 1}, {2, 1, {0, 1}}},
                        plain_types(ROCSPX_C64));
  const HostMatrix normal(2, 2, {{0, 0, 2}, {0, 1, {0, 1}}, {1, 0, {0, -1}}, {1, 1, 5}},
                          plain_types(ROCSPX_C64));
  const Plan forward = plan_of(tall.upload(context()));
  const Plan adjoint = plan_of(tall.upload(context()), ROCSPX_ADJOINT);
  System system(context(), normal, ROCSPX_CG);
  system.a = operator_of(forward, adjoint);
  EXPECT_TRUE(system.converges());
}

TEST_F(Solve, TakesComplexVectorsThroughAPackedRealMatrix) {
  System system(context(), HostMatrix::generated("convdiff:5", plain_types(ROCSPX_C64)));
  auto options = sized<rocspx_plan_options>();
  options.kind = ROCSPX_PACKED;
  options.vector_type = ROCSPX_C64;
  const Matrix real = system.host.retyped(plain_types()).upload(context());
  ASSERT_OK(rocspx_plan_create(real.get(), ROCSPX_FORWARD, &options, &system.a.plan));
  system.plan.reset(system.a.plan);
  EXPECT_TRUE(system.converges());
}

// The ratio of CG's iterations with FSAI to those with Jacobi.
double fsai_over_jacobi(TestContext &context, const HostMatrix &matrix) {
  System system(context, matrix, ROCSPX_CG);
  system.make_ones_the_solution();
  system.use_jacobi();
  EXPECT_TRUE(system.converges());
  const auto with_jacobi = static_cast<double>(system.report.iterations);
  system.use_fsai();
  EXPECT_TRUE(system.converges());
  return static_cast<double>(system.report.iterations) / with_jacobi;
}

TEST_F(Solve, CgNeedsFewerIterationsWithFsaiThanWithJacobi) {
  Entries grounded = neumann_grid(24, 24);
  grounded.push_back({0, 0, 1});
  EXPECT_LT(fsai_over_jacobi(context(), HostMatrix(24 * 24, 24 * 24, grounded)), 0.7);
}

TEST_F(Solve, FsaiHalvesCgsIterationsOnRealMatrices) {
  SKIP_WITHOUT_DATA("matrices");
  for (const std::string name : {"bcsstk14", "1138_bus"}) {
    const HostMatrix matrix = HostMatrix::read(data_path("matrices/" + name + ".mtx.gz"));
    EXPECT_LT(fsai_over_jacobi(context(), matrix), 0.5) << name;
  }
}

} // namespace
