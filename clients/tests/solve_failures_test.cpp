// Solves that end without a solution, and arguments that are refused.
#include <cmath>

#include "support/system.hpp"

namespace {

using SolveFailures = MethodTest;

TEST_P(SolveFailures, ReportsTheIterateAtTheLimit) {
  System system = system_of(random_matrix(60));
  system.use_jacobi();
  system.options.max_iterations = 5;
  system.options.restart = 3;
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "max_iterations");
  EXPECT_EQ(system.report.iterations, 5);
  EXPECT_LT(system.report.residual, 0.5);
  EXPECT_TRUE(system.report_is_true());
}

// The method's own estimate goes on falling long after the true residual has stopped.
TEST_P(SolveFailures, DoesNotClaimMoreThanThePrecisionAllows) {
  System system = system_of(random_matrix(30, ROCSPX_F32));
  system.use_jacobi();
  system.options.tolerance = 1e-30;
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "");
  EXPECT_LT(system.report.iterations, 500);
  EXPECT_LT(system.report.residual, 1e-6);
  EXPECT_TRUE(system.report_is_true());
}

TEST_P(SolveFailures, StopsAtOnceAtNanOrInf) {
  for (const double spoiled : {NAN, INFINITY}) {
    System in_b = system_of(random_matrix(9));
    in_b.b.set(8, {spoiled, 0});
    EXPECT_FAILS(in_b.solve(), ROCSPX_NOT_FINITE, "b holds");

    System in_guess = system_of(random_matrix(9));
    in_guess.x.fill({spoiled, 0});
    in_guess.options.start_from_x = 1;
    EXPECT_FAILS(in_guess.solve(), ROCSPX_NOT_FINITE, "iteration 0");

    System in_matrix = system_of(HostMatrix(2, 2, {{0, 0, 1}, {1, 1, spoiled}}));
    EXPECT_FAILS(in_matrix.solve(), ROCSPX_NOT_FINITE, "operator");
    EXPECT_LE(in_matrix.report.iterations, 1);
    EXPECT_EQ(in_matrix.report.residual, 1);
    EXPECT_EQ(in_matrix.x.download(), std::vector<char>(2 * sizeof(double), 0));
  }
}

TEST_P(SolveFailures, SeesNanThatAnEmptyColumnHidesFromTheResidual) {
  System system = system_of(HostMatrix(2, 2, {{0, 0, 1}}));
  system.b.fill({0, 0});
  system.b.set(0, {1, 0});
  system.x.set(0, {0, 0});
  system.options.start_from_x = 1;
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_FINITE, "guess");
}

TEST_P(SolveFailures, BreaksDownOnAMatrixOfZeros) {
  System system = system_of(HostMatrix(5, 5, {}));
  EXPECT_FAILS(system.solve(), ROCSPX_BREAKDOWN, "iteration 0");
  EXPECT_TRUE(system.report_is_true());
}

TEST_P(SolveFailures, SurvivesItsOneAllocationFailing) {
  System system = system_of(random_matrix(9));
  system.use_jacobi();
  EXPECT_EQ(context().fail_each_allocation([&] { return system.solve(); }), 1);
  EXPECT_TRUE(system.report_is_true());
}

INSTANTIATE_TEST_SUITE_P(, SolveFailures, MethodTest::all(), MethodTest::name);

using SolveBreakdown = DeviceTest;

TEST_F(SolveBreakdown, CgNamesTheOperatorThatIsNotPositiveDefinite) {
  const HostMatrix indefinite(3, 3, {{0, 0, 4}, {1, 1, 2}, {2, 2, -1}});
  System system(context(), indefinite, ROCSPX_CG);
  system.b.fill({1, 0});
  EXPECT_FAILS(system.solve(), ROCSPX_BREAKDOWN, ": a is not positive definite");
  EXPECT_EQ(system.report.iterations, 1);
  EXPECT_NEAR(system.report.residual, std::sqrt((1.96 + 0.04 + 2.56) / 3), 1e-12);

  System definite(context(), HostMatrix(3, 3, {{0, 0, 1}, {1, 1, 2}, {2, 2, 3}}), ROCSPX_CG);
  definite.b.fill({1, 0});
  definite.precondition_with(indefinite.upload(context()).release());
  EXPECT_FAILS(definite.solve(), ROCSPX_BREAKDOWN, "preconditioner is not positive definite");
  EXPECT_TRUE(definite.report_is_true());
}

// A rotation takes every vector to one that is orthogonal to it.
TEST_F(SolveBreakdown, GmresNeedsTwoStepsInACycleToSolveARotation) {
  System system(context(), HostMatrix(2, 2, {{0, 1, 1}, {1, 0, -1}}), ROCSPX_GMRES);
  system.b.fill({0, 0});
  system.b.set(0, {1, 0});
  EXPECT_TRUE(system.converges());
  system.options.restart = 1;
  EXPECT_FAILS(system.solve(), ROCSPX_NOT_CONVERGED, "restarts no longer");
}

// Rounding leaves the last pivot just off zero, and a division by it would make x huge.
TEST_F(SolveBreakdown, GmresStopsAtTheLeastSquaresOfASingularSystem) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64, ROCSPX_C32, ROCSPX_C64}) {
    System system(context(), HostMatrix(2, 2, {{0, 0, 1}}, plain_types(type)), ROCSPX_GMRES);
    system.b.set(0, {2, 0});
    system.b.set(1, {3, 0});
    EXPECT_NE(system.solve(), ROCSPX_OK);
    EXPECT_NEAR(system.report.residual, 3 / std::sqrt(13.0), 1e-6);
    EXPECT_TRUE(system.report_is_true());
  }
}

// With a huge x, the rounded A x would be exactly b.
TEST_F(SolveBreakdown, GmresClaimsNoSolutionWhereThereIsNone) {
  const Entries entries = {{0, 0, 3}, {0, 1, 1}, {0, 2, 1}, {1, 1, 3},
                           {1, 2, 3}, {2, 0, 1}, {2, 1, 1}, {2, 2, 1}};
  System system(context(), HostMatrix(3, 3, entries), ROCSPX_GMRES);
  system.b.fill({2, 0});
  system.b.set(0, {3, 0});
  EXPECT_NE(system.solve(), ROCSPX_OK);
}

// The second difference with free ends, and a b that does not add up to zero.
TEST_F(SolveBreakdown, GmresReturnsNoIterateWorseThanItsStart) {
  constexpr int64_t rows = 20;
  const Entries entries = neumann_grid(rows, 1);
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64}) {
    System system(context(), HostMatrix(rows, rows, entries, plain_types(type)), ROCSPX_GMRES);
    for (int64_t row = 0; row < rows; row++)
      system.b.set(row, {1.0L + row % 3, 0});
    system.options.max_iterations = 100;
    EXPECT_NE(system.solve(), ROCSPX_OK);
    EXPECT_LE(system.report.residual, 1);
    EXPECT_TRUE(system.report_is_true());
  }
}

// One sound call, for a test to spoil.
struct SolveCall {
  rocspx_context *context;
  rocspx_operator a;
  rocspx_operator preconditioner;
  rocspx_dense b;
  rocspx_dense x;
  rocspx_solve_options options;
  rocspx_solve_report report;

  rocspx_status run() {
    return rocspx_solve(context, &a, &preconditioner, b, x, &options, &report);
  }
};

class SolveArguments : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    system_ = std::make_unique<System>(context(), HostMatrix::generated("poisson:2"));
    system_->b.upload();
    system_->x.upload();
  }

  SolveCall sound() {
    return {context().get(),     system_->a,       system_->a,     system_->b.device(),
            system_->x.device(), system_->options, system_->report};
  }

  void expect_refused(const std::string &text, const std::function<void(SolveCall &)> &spoil,
                      rocspx_status status = ROCSPX_INVALID_ARGUMENT) {
    SolveCall call = sound();
    call.report.iterations = -7;
    spoil(call);
    EXPECT_FAILS(call.run(), status, text);
    EXPECT_EQ(call.report.iterations, -7);
    EXPECT_TRUE(system_->x.download() == system_->x.bytes()) << text;
  }

private:
  std::unique_ptr<System> system_;
};

TEST_F(SolveArguments, NeedOnlyAContextAnOperatorAndTwoVectors) {
  const SolveCall call = sound();
  EXPECT_INVALID(rocspx_solve(call.context, nullptr, nullptr, call.b, call.x, nullptr, nullptr),
                 "a is null");
  expect_refused("context is null", [](SolveCall &spoiled) { spoiled.context = nullptr; });
  EXPECT_OK(rocspx_solve(call.context, &call.a, nullptr, call.b, call.x, nullptr, nullptr));
}

TEST_F(SolveArguments, RefuseBadVectors) {
  expect_refused("b.type is ROCSPX_I32", [](SolveCall &call) { call.b.type = ROCSPX_I32; });
  expect_refused("x.type is ROCSPX_F32", [](SolveCall &call) { call.x.type = ROCSPX_F32; });
  expect_refused("b.data is null", [](SolveCall &call) { call.b.data = nullptr; });
  expect_refused("x.data is null", [](SolveCall &call) { call.x.data = nullptr; });
  expect_refused("x is 7 x 1", [](SolveCall &call) { call.x.rows = 7; });
  expect_refused("negative", [](SolveCall &call) { call.b.rows = -1; });
  expect_refused("x.row_stride is 0", [](SolveCall &call) { call.x.row_stride = 0; });
  expect_refused("overlaps b", [](SolveCall &call) { call.b = call.x; });
  expect_refused(
      "b.cols is 2", [](SolveCall &call) { call.b.cols = call.x.cols = 2; }, ROCSPX_NOT_SUPPORTED);
}

TEST_F(SolveArguments, RefuseBadOperators) {
  const Plan tall = plan_of(HostMatrix(9, 8, {}).upload(context()));
  const Plan single = plan_of(HostMatrix(8, 8, {}, plain_types(ROCSPX_F32)).upload(context()));
  TestContext other;
  const Plan foreign = plan_of(HostMatrix(8, 8, {}).upload(other));
  expect_refused("a->plan belongs to another context",
                 [&](SolveCall &call) { call.a.plan = foreign.get(); });
  expect_refused("a->struct_size is 0", [](SolveCall &call) { call.a.struct_size = 0; });
  expect_refused("preconditioner->plan and",
                 [](SolveCall &call) { call.preconditioner.plan = nullptr; });
  expect_refused("a has both", [](SolveCall &call) {
    call.a.apply = [](void *, rocspx_dense, rocspx_dense) { return ROCSPX_OK; };
  });
  expect_refused("a is 9 x 8, which is not square, but b and x both have 8 rows",
                 [&](SolveCall &call) { call.a.plan = tall.get(); });
  expect_refused("a->second_plan is 9 x 8, but its input has 9",
                 [&](SolveCall &call) { call.a = operator_of(tall, tall); });
  expect_refused("a->plan is 8 x 8, but its input has 7",
                 [](SolveCall &call) { call.b.rows = call.x.rows = 7; });
  expect_refused("a->plan takes ROCSPX_F32", [&](SolveCall &call) { call.a.plan = single.get(); });
  expect_refused("second_plan takes ROCSPX_F64, but the plan before it takes ROCSPX_F32",
                 [&](SolveCall &call) {
                   call.preconditioner.plan = single.get();
                   call.preconditioner.second_plan = call.a.plan;
                 });
}

TEST_F(SolveArguments, RefuseBadOptions) {
  expect_refused("options->struct_size", [](SolveCall &call) { call.options.struct_size = 3; });
  expect_refused("report->struct_size", [](SolveCall &call) { call.report.struct_size = 0; });
  expect_refused("method is 6",
                 [](SolveCall &call) { call.options.method = rocspx_solve_method{6}; });
  expect_refused("tolerance is -1", [](SolveCall &call) { call.options.tolerance = -1; });
  expect_refused("tolerance is nan", [](SolveCall &call) { call.options.tolerance = NAN; });
  expect_refused("max_iterations is -1", [](SolveCall &call) { call.options.max_iterations = -1; });
  expect_refused("restart is -1", [](SolveCall &call) { call.options.restart = -1; });
  expect_refused("wait_interval is -1", [](SolveCall &call) { call.options.wait_interval = -1; });
  const auto ask_too_much = [](SolveCall &call) {
    call.options.method = ROCSPX_GMRES;
    call.options.restart = call.options.max_iterations = INT64_MAX;
    call.options.sum = [](void *, rocspx_dense) { return ROCSPX_OK; };
  };
  expect_refused("bytes are needed", ask_too_much, ROCSPX_OUT_OF_MEMORY);
}

TEST_F(SolveArguments, RefuseBadWaysToEnd) {
  double history = 0;
  expect_refused("absolute_tolerance is -1",
                 [](SolveCall &call) { call.options.absolute_tolerance = -1; });
  expect_refused("iterations is -1", [](SolveCall &call) { call.options.iterations = -1; });
  expect_refused("give one of them", [](SolveCall &call) {
    call.options.iterations = call.options.max_iterations = 4;
  });
  expect_refused("norm is 2", [](SolveCall &call) { call.options.norm = rocspx_solve_norm{2}; });
  expect_refused("reserved", [](SolveCall &call) { call.options.reserved = 1; });
  expect_refused("both or neither", [](SolveCall &call) { call.options.history_length = 3; });
  expect_refused("both or neither", [&](SolveCall &call) { call.options.history = &history; });
  const auto measure_flexibly = [](SolveCall &call) {
    call.options.method = ROCSPX_FGMRES;
    call.options.norm = ROCSPX_NORM_PRECONDITIONED;
  };
  expect_refused("use GMRES", measure_flexibly, ROCSPX_NOT_SUPPORTED);
}

TEST_F(SolveArguments, RefuseABadNullSpace) {
  const auto refuse = [&](const std::string &text, void (*spoil)(rocspx_dense &)) {
    expect_refused(text, [&](SolveCall &call) { spoil(call.options.null_space = call.b); });
  };
  refuse("null_space.type is ROCSPX_F32", [](rocspx_dense &space) { space.type = ROCSPX_F32; });
  refuse("null_space is 7 x 1", [](rocspx_dense &space) { space.rows = 7; });
  refuse("negative", [](rocspx_dense &space) { space.cols = -1; });
  refuse("null_space.data is null", [](rocspx_dense &space) { space.data = nullptr; });
}

TEST_F(SolveArguments, RefuseWhatOnlyLsmrTakesOrDoesNot) {
  expect_refused("damping is nan", [](SolveCall &call) { call.options.damping = NAN; });
  expect_refused("only for LSMR", [](SolveCall &call) { call.options.damping = 1; });
  expect_refused("a->adjoint is null", [](SolveCall &call) { call.options.method = ROCSPX_LSMR; });
  const auto precondition = [](SolveCall &call) {
    call.options.method = ROCSPX_LSMR;
    call.a.adjoint = &call.preconditioner;
  };
  expect_refused("LSMR takes no preconditioner", precondition, ROCSPX_NOT_SUPPORTED);
}

} // namespace
