// Least squares by LSMR.
#include <cmath>

#include "support/system.hpp"

namespace {

struct LsmrProblem {
  LsmrProblem(TestContext &owner, const HostMatrix &source, const Layout &layout = {})
      : context(owner), host(source), forward(plan_of(source.upload(owner))),
        backward(plan_of(source.upload(owner), ROCSPX_ADJOINT)), adjoint(operator_of(backward)),
        a(operator_of(forward)), b(owner, source->value_type, source->rows, layout, 2),
        x(owner, source->value_type, source->cols, layout, 3) {
    a.adjoint = &adjoint;
    options.method = ROCSPX_LSMR;
  }

  rocspx_status solve() {
    b.upload();
    x.upload();
    return rocspx_solver_run(solver_of(context, a).get(), b.device(), x.device(), &options,
                             reports);
  }

  double normal_residual(int64_t column = 0) const {
    const HostMatrix transposed = host.transposed(true);
    const HostVector right = column_of(b.host(), column);
    const HostVector found = downloaded(x, column);
    const HostVector damped = options.damping * (options.damping * found);
    const HostVector residual = transposed * (right - host * found) - damped;
    const double scale = 1 / norm_of(right); // keeps the norms within a double
    return norm_of(scale * residual) / norm_of(scale * (transposed * right));
  }

  TestContext &context;
  HostMatrix host;
  Plan forward;
  Plan backward;
  rocspx_operator adjoint;
  rocspx_operator a;
  Vectors b;
  Vectors x;
  rocspx_solve_options options = sized<rocspx_solve_options>();
  rocspx_solve_report reports[3] = {sized<rocspx_solve_report>()};
};

HostMatrix random_rectangle(int64_t rows, int64_t cols, rocspx_type type) {
  return {rows_of_lengths(std::vector<int64_t>(rows, 4), cols, 1), plain_types(type)};
}

using SolveLsmr = DeviceTest;

TEST_F(SolveLsmr, SolvesTheNormalEquationsOfAnyShape) {
  int variant = 0;
  for (const rocspx_type type : value_types)
    for (const auto &[rows, cols] : {std::pair{1, 1}, {150, 11}, {9, 140}}) {
      LsmrProblem problem(context(), random_rectangle(rows, cols, type), {2, variant % 2 == 0, 1});
      problem.options.damping = variant % 2 == 0 ? 0 : 0.7;
      problem.options.start_from_x = variant++ % 4 / 2;
      ASSERT_OK(problem.solve()) << precision_letter(type) << " " << rows;
      for (int64_t column = 0; column < 2; column++) {
        const double residual = problem.reports[column].residual;
        EXPECT_LE(residual, is_single_type(type) ? 1e-5 : 1e-8);
        EXPECT_NEAR(residual, problem.normal_residual(column), is_single_type(type) ? 2e-6 : 1e-14);
      }
    }
}

// LSMR is MINRES on the normal equations, in exact arithmetic.
TEST_F(SolveLsmr, TakesTheStepsOfMinres) {
  LsmrProblem problem(context(), random_rectangle(50, 20, ROCSPX_C64));
  std::vector<double> history(8);
  problem.options.damping = 0.5;
  problem.options.iterations = 7;
  problem.options.history = history.data();
  problem.options.history_length = 8;
  ASSERT_OK(problem.solve());

  Entries entries = tridiagonal(20, 0, 0.25, 0);
  for (const Entry &left : problem.host.entries())
    for (const Entry &right : problem.host.entries())
      if (left.row == right.row)
        entries.push_back({left.column, right.column, std::conj(left.value) * right.value});
  System normal(context(), HostMatrix(20, 20, entries, plain_types(ROCSPX_C64)), ROCSPX_MINRES);
  const HostMatrix transposed = problem.host.transposed(true);
  host_multiply(&transposed.desc(), problem.b.host(), normal.b.host());
  for (const int64_t count : {1, 4, 7}) {
    normal.options.iterations = count;
    ASSERT_OK(normal.solve());
    EXPECT_NEAR(history[count], normal.report.residual, 1e-12);
  }
  EXPECT_LT(norm_of(downloaded(normal.x) - downloaded(problem.x)), 1e-12);
}

TEST_F(SolveLsmr, FindsTheLeastNormWhereTheRankIsShortHoweverLongItRuns) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64})
    for (const int64_t iterations : {0, 100}) {
      const Entries entries = {{0, 0, 0.3}, {0, 1, 0.6}, {1, 0, 0.3}, {1, 1, 0.6}, {2, 2, 0.7}};
      LsmrProblem problem(context(), HostMatrix(4, 4, entries, plain_types(type)));
      problem.b.fill({2.1, 0});
      problem.b.set(0, {0.9, 0});
      problem.options.iterations = iterations;
      ASSERT_OK(problem.solve());
      EXPECT_LT(norm_of(downloaded(problem.x) - HostVector{1, 2, 3, 0}), 1e-5);
    }
}

TEST_F(SolveLsmr, GivesZeroWhereNothingCanBeFitted) {
  for (const HostMatrix &matrix : {HostMatrix(0, 0, {}), HostMatrix(0, 3, {}), HostMatrix(3, 0, {}),
                                   HostMatrix(2, 1, {{0, 0, 1}, {1, 0, -1}})}) {
    LsmrProblem problem(context(), matrix);
    problem.b.fill({1, 0});
    problem.options.damping = 2;
    problem.options.start_from_x = 1;
    ASSERT_OK(problem.solve());
    EXPECT_EQ(problem.reports[0].residual, 0);
    EXPECT_EQ(norm_of(downloaded(problem.x)), 0);
  }
}

TEST_F(SolveLsmr, IsIndifferentToTheScalesOfAAndB) {
  for (const rocspx_type type : {ROCSPX_C32, ROCSPX_F64}) {
    int64_t unscaled = 0;
    for (const auto &[of_a, of_b] :
         {std::pair{0.0, 0.0}, {0.3, 0.0}, {-0.52, 0.0}, {0.9, 0.9}, {-0.9, -0.9}, {0.0, 0.9}}) {
      const auto power = [&](double fraction) {
        return std::ldexp(1.0, static_cast<int>(fraction * (is_single_type(type) ? 127 : 1023)));
      };
      Entries entries = random_rectangle(70, 9, type).entries();
      for (Entry &entry : entries)
        entry.value *= power(of_a);
      LsmrProblem problem(context(), HostMatrix(70, 9, entries, plain_types(type)));
      problem.b.fill({power(of_b), 0});
      problem.options.damping = power(of_a);
      ASSERT_OK(problem.solve()) << precision_letter(type) << " " << of_a << " " << of_b;
      EXPECT_LE(problem.normal_residual(), is_single_type(type) ? 1.1e-5 : 1e-8);
      unscaled = unscaled > 0 ? unscaled : problem.reports[0].iterations;
      EXPECT_EQ(problem.reports[0].iterations, unscaled);
    }
  }
}

TEST_F(SolveLsmr, FailsWithATrueReport) {
  LsmrProblem problem(context(), random_rectangle(40, 15, ROCSPX_F32));
  problem.options.tolerance = 1e-30;
  EXPECT_FAILS(problem.solve(), ROCSPX_NOT_CONVERGED, "LSMR ended");
  EXPECT_LT(problem.reports[0].iterations, 500);
  EXPECT_LT(problem.normal_residual(), 1e-6);
  problem.options.max_iterations = 2;
  EXPECT_FAILS(problem.solve(), ROCSPX_NOT_CONVERGED, "max_iterations");
  EXPECT_NEAR(problem.reports[0].residual, problem.normal_residual(), 1e-6);
  problem.b.set(39, {INFINITY, 0});
  EXPECT_FAILS(problem.solve(), ROCSPX_NOT_FINITE, "b holds");

  LsmrProblem hidden(context(), HostMatrix(3, 2, {{0, 0, 1}}));
  hidden.x.set(1, {NAN, 0});
  hidden.options.start_from_x = 1;
  EXPECT_FAILS(hidden.solve(), ROCSPX_NOT_FINITE, "guess");
  LsmrProblem spoiled(context(), HostMatrix(3, 2, {{0, 0, 1}, {2, 1, NAN}}));
  EXPECT_FAILS(spoiled.solve(), ROCSPX_NOT_FINITE, "operator");
}

TEST_F(SolveLsmr, RefusesWhatDoesNotFit) {
  LsmrProblem problem(context(), random_rectangle(5, 3, ROCSPX_F64));
  problem.options.null_space = problem.x.device();
  EXPECT_FAILS(problem.solve(), ROCSPX_NOT_SUPPORTED, "null_space");
  problem.options.null_space = {};
  problem.adjoint = operator_of(problem.forward);
  EXPECT_INVALID(problem.solve(), "a->adjoint->plan is 5 x 3, but its input has 5 rows");
}

} // namespace
