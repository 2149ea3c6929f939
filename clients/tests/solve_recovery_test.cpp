// Systems on which a plain Krylov method overflows, breaks down, or passes its best iterate.
#include <cmath>

#include "support/system.hpp"

namespace {

class SolveRecovery : public MethodTest {
protected:
  System system_from(int64_t rows, const Entries &entries, rocspx_type type) {
    return system_of(HostMatrix(rows, rows, entries, plain_types(type)));
  }

  // The estimates, one for each iteration.
  static void record_estimates(System &system, std::vector<double> &estimates) {
    system.options.wait_interval = 1;
    system.options.progress_data = &estimates;
    system.options.progress = [](void *data, const rocspx_solve_report *so_far) {
      static_cast<std::vector<double> *>(data)->push_back(so_far->residual);
      return 0;
    };
  }
};

// Odd about the middle, so that its mean is the given one. Returns the least residual that any x
// has, if A's null space is the constants.
double set_cubic_b(System &system, long double mean) {
  const int64_t rows = system.host->rows;
  long double squares = 0;
  for (int64_t row = 0; row < rows; row++) {
    const long double value = std::pow(2.0L * row / (rows - 1) - 1, 3) + mean;
    system.b.set(row, {value, 0});
    squares += value * value;
  }
  return static_cast<double>(mean * std::sqrt(rows / squares));
}

// Each exponent is a fraction of the type's largest.
TEST_P(SolveRecovery, IsIndifferentToTheScalesOfAMAndB) {
  struct Exponents {
    double a, m, b;
  };
  const Exponents cases[] = {
      {0.52, 0, 0},  {0.97, 0, 0.97},  {-0.97, 0, -0.97},   {-0.6, 0, 0},    {0, 0.97, 0},
      {0, -0.97, 0}, {0.9, -0.9, 0.5}, {-0.97, 0.97, -0.3}, {0.9, 0.9, 0.9}, {-0.9, -0.9, -0.9}};
  constexpr int64_t rows = 40;
  for (const rocspx_type type : value_types) {
    const auto iterations = [&](Exponents exponents) {
      const auto power = [&](double fraction) {
        return std::ldexp(1.0, static_cast<int>(fraction * (is_single_type(type) ? 127 : 1023)));
      };
      const double a = power(exponents.a);
      System system = system_from(rows, tridiagonal(rows, -a, 4 * a, -a), type);
      if (exponents.m != 0) {
        const HostMatrix m(rows, rows, tridiagonal(rows, 0, power(exponents.m), 0),
                           plain_types(type));
        system.precondition_with(m.upload(context()).release());
      }
      for (int64_t row = 0; row < rows; row++)
        system.b.set(row, {power(exponents.b) * static_cast<double>(row % 7 - 2) / 4,
                           power(exponents.b) / 4});
      EXPECT_TRUE(system.converges()) << precision_letter(type) << " " << exponents.a << " "
                                      << exponents.m << " " << exponents.b;
      return system.report.iterations;
    };
    const int64_t unscaled = iterations({0, 0, 0});
    for (const Exponents &exponents : cases)
      EXPECT_LE(iterations(exponents), unscaled + 1);
  }
}

TEST_P(SolveRecovery, ScalesACallersFunctionToo) {
  System system = system_from(9, tridiagonal(9, -1e160, 3e160, -1e160), ROCSPX_F64);
  system.a.plan = nullptr;
  system.a.apply_data = system.plan.get();
  system.a.apply = [](void *plan, rocspx_dense x, rocspx_dense y) {
    return rocspx_spmv(static_cast<rocspx_plan *>(plan), rocspx_real(1), x, rocspx_real(0), y);
  };
  system.options.sum = [](void *, rocspx_dense) { return ROCSPX_OK; };
  EXPECT_TRUE(system.converges());
}

TEST_P(SolveRecovery, WorksOffAGuessFarLargerThanTheSolution) {
  for (const auto &[type, size] : {std::pair{ROCSPX_C32, 1e-30}, {ROCSPX_F64, 1e-200}}) {
    System system = system_from(6, tridiagonal(6, -1, 3, -1), type);
    system.b.fill({size, 0});
    system.x.fill({1, 0});
    system.options.start_from_x = 1;
    EXPECT_TRUE(system.converges());
  }
}

// The nearest x is off by 1e-4 or so, though A times it rounds to b.
TEST_P(SolveRecovery, ClaimsNoAccuracyThatASubnormalXLacks) {
  for (const auto &[type, exponent] : {std::pair{ROCSPX_F32, -139}, {ROCSPX_C64, -1064}}) {
    System system = system_from(1, {{0, 0, 0.375}}, type);
    system.b.fill({std::ldexp(1.0L, exponent), 0});
    EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "");
    EXPECT_NEAR(system.report.residual, 1.0 / 8192, 1e-7);
  }
}

TEST_P(SolveRecovery, ReportsASolutionThatIsPastTheTypesRange) {
  System system = system_from(1, {{0, 0, 1e-30}}, ROCSPX_F32);
  system.b.fill({1e30, 0});
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_FINITE, "overflowed");
  EXPECT_TRUE(system.report_is_true());
}

TEST_P(SolveRecovery, SolvesNegativeDefiniteSystems) {
  for (const rocspx_type type : value_types) {
    System system = system_from(12, tridiagonal(12, 1, -2, 1), type);
    EXPECT_TRUE(system.converges());
    system.use_jacobi();
    EXPECT_TRUE(system.converges());
  }
}

TEST_P(SolveRecovery, ReturnsNearlyTheLeastResidualOfASingularSystem) {
  int variant = 0;
  for (const rocspx_type type : value_types)
    for (const auto &[width, height] : {std::pair{20, 1}, {7, 6}}) {
      const int rows = width * height;
      System system = system_from(rows, neumann_grid(width, height, height == 1 ? 0.3 : -1), type);
      const double least = set_cubic_b(system, is_single_type(type) ? 1e-3 : 1e-7);
      if (variant++ % 3 == 0)
        system.use_jacobi();
      system.options.max_iterations = 90;
      EXPECT_NE(system.solve(), ROCSPX_OK);
      EXPECT_LT(system.report.residual, 30 * least) << precision_letter(type) << " " << width;
      EXPECT_TRUE(system.report_is_true());
    }
}

// CG's residual rises far above its best on a singular system, and BiCGStab's with convection.
TEST_P(SolveRecovery, ReturnsTheLastIterateUnlessItIsTenTimesTheBest) {
  const bool is_cg = GetParam() == ROCSPX_CG;
  const bool is_hermitian = needs_hermitian(GetParam());
  System system =
      system_from(42, is_hermitian ? neumann_grid(7, 6) : tridiagonal(42, -3, 4, -1), ROCSPX_F64);
  set_cubic_b(system, 1e-4);
  int returns_of_best = 0;
  for (int64_t limit = 1; limit <= (is_cg ? 34 : 28); limit += 1 + limit / 4) {
    std::vector<double> estimates = {1};
    record_estimates(system, estimates);
    system.options.max_iterations = limit;
    EXPECT_NE(system.solve(), ROCSPX_OK);
    const double best = *std::min_element(estimates.begin(), estimates.end());
    const bool returns_best = estimates.back() > 10 * best;
    returns_of_best += returns_best ? 1 : 0;
    EXPECT_NEAR(system.report.residual / (returns_best ? best : estimates.back()), 1, 1e-3)
        << limit;
    EXPECT_TRUE(system.report_is_true());

    const std::vector<char> x = system.x.download();
    system.options.wait_interval = 0;
    EXPECT_NE(system.solve(), ROCSPX_OK);
    EXPECT_TRUE(system.x.download() == x) << "the waits changed the result";
  }
  EXPECT_EQ(returns_of_best > 0, is_cg || GetParam() == ROCSPX_BICGSTAB);
}

TEST_P(SolveRecovery, KeepsTheIterateFromBeforeAnOperatorsNan) {
  System system = system_from(60, tridiagonal(60, -1, 4, -1), ROCSPX_F64);
  struct Spoiler {
    rocspx_plan *plan;
    int calls_left;
  } spoiler = {system.plan.get(), 7};
  system.a.plan = nullptr;
  system.a.apply_data = &spoiler;
  system.a.apply = [](void *data, rocspx_dense x, rocspx_dense y) {
    auto *self = static_cast<Spoiler *>(data);
    return rocspx_spmv(self->plan, rocspx_real(--self->calls_left == 0 ? NAN : 1), x,
                       rocspx_real(0), y);
  };
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_FINITE, "operator");
  EXPECT_LT(system.report.residual, 0.01);
  EXPECT_TRUE(system.report_is_true());
}

INSTANTIATE_TEST_SUITE_P(, SolveRecovery, MethodTest::all(), MethodTest::name);

using SolveDivergence = DeviceTest;

TEST_F(SolveDivergence, CgStopsAndSaysSo) {
  for (const rocspx_type type : value_types) {
    System system(context(), HostMatrix(50, 50, neumann_grid(50, 1), plain_types(type)), ROCSPX_CG);
    const double least = set_cubic_b(system, is_single_type(type) ? 1e-2 : 1e-6);
    if (is_complex_type(type))
      system.use_jacobi();
    EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "divergence");
    EXPECT_LT(system.report.iterations, 500);
    EXPECT_LT(system.report.residual, 2 * least);
  }
}

// The condition number is past 1 / epsilon, so the residual spikes as if A were singular.
TEST_F(SolveDivergence, CgOutlastsTheSpikesOfABadlyScaledMatrix) {
  const int64_t rows = 20;
  const auto scale = [](int64_t row) { return std::pow(4.0, row * 7 % rows); };
  Entries entries;
  for (int64_t row = 0; row < rows; row++)
    for (int64_t col = std::max<int64_t>(row - 1, 0); col < std::min(row + 2, rows); col++)
      entries.push_back({row, col, (row == col ? 2 : -1) * scale(row) * scale(col)});
  System system(context(), HostMatrix(rows, rows, entries), ROCSPX_CG);
  system.b.fill({1, 0});
  system.options.tolerance = 1e-3;
  EXPECT_OK(system.solve());
  EXPECT_TRUE(system.report_is_true());
}

TEST_F(SolveDivergence, BicgstabStopsAndSaysSo) {
  System system(context(), HostMatrix(20, 20, neumann_grid(20, 1), plain_types(ROCSPX_F32)));
  const double least = set_cubic_b(system, 1e-2);
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "diverge");
  EXPECT_LT(system.report.residual, 10 * least);
}

// A's second column is empty, so the residual does not see x overflow there.
TEST_F(SolveDivergence, BicgstabNamesGrowthInTheNullSpace) {
  const Entries entries = {{0, 0, 2}, {1, 0, 1}, {1, 2, 3}, {2, 0, -1}, {2, 2, 1}};
  System system(context(), HostMatrix(3, 3, entries, plain_types(ROCSPX_F32)));
  system.b.fill({1, 0});
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "diverge");
  EXPECT_TRUE(system.report_is_true());
}

// x grows until the rounded A x is exactly b.
TEST_F(SolveDivergence, CgClaimsNoSolutionWhereThereIsNone) {
  const double rows[4][4] = {{5, 0, 2, 4}, {0, 4, -6, 2}, {2, -6, 10, -1}, {4, 2, -1, 5}};
  Entries entries;
  for (int place = 0; place < 16; place++)
    entries.push_back({place / 4, place % 4, rows[place / 4][place % 4]});
  System system(context(), HostMatrix(4, 4, entries), ROCSPX_CG);
  for (int row = 0; row < 4; row++)
    system.b.set(row, {row < 2 ? 0.0L : -1.0L, 0});
  EXPECT_NE(system.solve(), ROCSPX_OK);
}

// With the residual as its shadow, BiCGStab's residual grows by dozens of digits on these.
TEST_F(SolveDivergence, BicgstabSolvesStrongConvection) {
  for (const rocspx_type type : value_types) {
    const int64_t rows = is_single_type(type) ? 60 : 200;
    System system(context(),
                  HostMatrix(rows, rows, tridiagonal(rows, -11, 12, -1), plain_types(type)));
    system.b.fill({1, 0});
    if (is_complex_type(type))
      system.use_jacobi();
    EXPECT_TRUE(system.converges()) << precision_letter(type);
    EXPECT_LT(system.report.iterations, 4 * rows);
  }
}

// A zero (shadow, A r), a nearly zero one, a zero omega, and a cyclic shift, which has both.
TEST_F(SolveDivergence, BicgstabGetsPastEachBreakdown) {
  const std::pair<int64_t, Entries> matrices[] = {
      {2, {{0, 0, 2}, {0, 1, 1}, {1, 0, 1}}},
      {2, {{0, 0, 2}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1e-25}}},
      {2, {{0, 1, 1}, {1, 0, -1}}},
      {4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {3, 0, 1}}}};
  for (const rocspx_type type : value_types)
    for (const auto &[rows, entries] : matrices) {
      System system(context(), HostMatrix(rows, rows, entries, plain_types(type)));
      system.b.fill({0, 0});
      system.b.set(1, {1, 0});
      EXPECT_TRUE(system.converges()) << precision_letter(type) << ", " << entries.size();
    }
}

} // namespace
