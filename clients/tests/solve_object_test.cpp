// The solver object: its memory, its lifetime, and several right-hand sides.
#include <cmath>

#include "support/system.hpp"

namespace {

class SolveObject : public MethodTest {
protected:
  rocspx_status run(const Solver &solver, System &system) {
    system.b.upload();
    system.x.upload();
    reports.assign(system.b.host().cols, {});
    reports[0] = sized<rocspx_solve_report>();
    return rocspx_solver_run(solver.get(), system.b.device(), system.x.device(), &system.options,
                             reports.data());
  }

  Solver solver_for(const System &system) {
    return solver_of(context(), system.a, system.preconditioner_or_null());
  }

  static double true_residual(const System &system, int64_t column) {
    const HostVector b = column_of(system.b.host(), column);
    return norm_of(b - system.host * downloaded(system.x, column)) / norm_of(b);
  }

  std::vector<rocspx_solve_report> reports;
};

TEST_P(SolveObject, ASecondSolveAllocatesNothingAndRemembersNothing) {
  System system = system_of(random_matrix(21));
  system.use_jacobi();
  ASSERT_TRUE(system.converges());
  const std::vector<char> wanted = system.x.download();
  const int64_t bytes_before = context().live_bytes();
  const Solver solver = solver_for(system);
  EXPECT_EQ(context().fail_each_allocation([&] { return run(solver, system); }), 1);
  auto info = sized<rocspx_solver_info>();
  ASSERT_OK(rocspx_solver_describe(solver.get(), &info));
  EXPECT_EQ(info.bytes, context().live_bytes() - bytes_before);

  const int64_t allocations = context().allocation_count();
  system.options.start_from_x = 1;
  EXPECT_FAILS(run(solver, system), ROCSPX_NOT_FINITE, "guess");
  system.options.start_from_x = 0;
  ASSERT_OK(run(solver, system));
  EXPECT_EQ(context().allocation_count(), allocations);
  EXPECT_TRUE(system.x.download() == wanted);
}

TEST_P(SolveObject, OutlivesItsPlansAndGrowsForAnotherMethod) {
  System system = system_of(random_matrix(9));
  system.use_jacobi();
  const Solver solver = solver_for(system);
  system.plan.reset();
  system.preconditioner_plans[0].reset();
  system.matrix.reset();
  for (const rocspx_solve_method method : {GetParam(), ROCSPX_FGMRES}) {
    system.options.method = method;
    ASSERT_OK(run(solver, system));
    EXPECT_LE(true_residual(system, 0), 1e-8);
  }
}

// More columns than go together. One is zero, one has NaN, and the rest end at different times.
TEST_P(SolveObject, EachColumnEndsAsItWouldAlone) {
  constexpr int64_t rows = 14;
  constexpr int64_t columns = 18;
  constexpr int64_t room = 60;
  Entries entries;
  for (int64_t row = 0; row < rows; row++)
    entries.push_back({row, row, 4 + static_cast<double>(row)});
  System system = system_of(HostMatrix(rows, rows, entries), {columns, true, 1});
  for (int64_t column = 0; column < columns; column++)
    for (int64_t row = column * 3 % 7; row < rows; row++)
      system.b.set(row, {0, 0}, column);
  system.b.set(0, {NAN, 0}, 4);
  system.options.restart = 4;
  std::vector<double> history(columns * room);
  system.options.history = history.data();
  system.options.history_length = room;
  EXPECT_FAILS(run(solver_for(system), system), ROCSPX_NOT_FINITE, "for column 4 of b");

  System single = system_of(system.host);
  single.options.restart = 4;
  for (const int64_t column : {0, 1, 2, 4, 5, 16, 17}) {
    const rocspx_dense b = system.b.host();
    for (int64_t row = 0; row < rows; row++)
      single.b.set(row, get_element(&b, row, column));
    EXPECT_EQ(reports[column].status, single.solve());
    EXPECT_EQ(reports[column].iterations, single.report.iterations);
    EXPECT_TRUE(downloaded(system.x, column) == downloaded(single.x)) << column;
    if (column != 4) {
      EXPECT_EQ(reports[column].residual, single.report.residual);
      EXPECT_EQ(history[column * room + single.report.iterations], single.report.residual);
    }
  }
}

TEST_P(SolveObject, ColumnsGoThroughTwoNarrowPlansAndThroughScaling) {
  for (const double scale : {1.0, 0x1p200}) {
    System narrow =
        system_of(HostMatrix(20, 20, tridiagonal(20, -1, 4, -1), plain_types(ROCSPX_C32)));
    narrow.use_fsai();
    System system = system_of(
        HostMatrix(20, 20, tridiagonal(20, -scale, 4 * scale, -scale), plain_types(ROCSPX_C64)),
        {3});
    system.preconditioner = narrow.preconditioner;
    ASSERT_OK(run(solver_for(system), system));
    for (int64_t column = 0; column < 3; column++) {
      EXPECT_LE(reports[column].residual, 1e-8);
      EXPECT_NEAR(reports[column].residual, true_residual(system, column), 1e-14);
    }
  }
}

TEST_P(SolveObject, ProgressStopsEveryColumn) {
  System system = system_of(random_matrix(12), {17});
  system.options.wait_interval = 2;
  system.options.progress = [](void *, const rocspx_solve_report *) { return 1; };
  EXPECT_FAILS(run(solver_for(system), system), ROCSPX_STOPPED, "for column 0");
  for (const int64_t column : {0, 15, 16}) {
    EXPECT_EQ(reports[column].status, ROCSPX_STOPPED);
    EXPECT_EQ(reports[column].iterations, column < 16 ? 2 : 0);
    EXPECT_NEAR(reports[column].residual, true_residual(system, column), 1e-14);
  }
}

INSTANTIATE_TEST_SUITE_P(, SolveObject, MethodTest::all(), MethodTest::name);

using SolveObjectArguments = DeviceTest;

TEST_F(SolveObjectArguments, AreChecked) {
  System system(context(), HostMatrix::generated("poisson:2"), ROCSPX_CG, {2});
  rocspx_solver *made = nullptr;
  EXPECT_INVALID(rocspx_solver_create(nullptr, &system.a, nullptr, &made), "context is null");
  EXPECT_INVALID(rocspx_solver_create(context().get(), nullptr, nullptr, &made), "a is null");
  EXPECT_INVALID(rocspx_solver_create(context().get(), &system.a, nullptr, nullptr), "solver is");
  EXPECT_INVALID(rocspx_solver_describe(nullptr, nullptr), "solver is null");
  rocspx_solver_destroy(made);

  const Solver solver = solver_of(context(), system.a);
  rocspx_dense b = system.b.device();
  rocspx_dense x = system.x.device();
  EXPECT_INVALID(rocspx_solver_run(nullptr, b, x, nullptr, nullptr), "solver is null");
  b.cols = 0;
  EXPECT_INVALID(rocspx_solver_run(solver.get(), b, x, nullptr, nullptr), "x is 8 x 2");
  x.cols = 0;
  EXPECT_OK(rocspx_solver_run(solver.get(), b, x, nullptr, nullptr));
}

TEST_F(SolveObjectArguments, ASolverCannotRunWithinItself) {
  System system(context(), HostMatrix::generated("poisson:2"), ROCSPX_CG, {2});
  rocspx_solver *itself = nullptr;
  auto a = sized<rocspx_operator>();
  a.apply_data = static_cast<void *>(&itself);
  a.apply = [](void *solver, rocspx_dense x, rocspx_dense y) {
    return rocspx_solver_run(*static_cast<rocspx_solver **>(solver), x, y, nullptr, nullptr);
  };
  const Solver solver = solver_of(context(), a);
  itself = solver.get();
  system.b.upload();
  rocspx_solve_report reports[2] = {sized<rocspx_solve_report>()};
  EXPECT_INVALID(rocspx_solver_run(itself, system.b.device(), system.x.device(), nullptr, reports),
                 "running already");
  EXPECT_TRUE(std::isnan(reports[1].residual));
}

// The struct of release 0.1.0 ended with the residual.
TEST_F(SolveObjectArguments, ReportsMayBeShorterThanTheLibrarys) {
  struct ShortReport {
    size_t struct_size;
    int64_t iterations;
    double residual;
  } reports[3] = {{sizeof(ShortReport), 0, 0}, {}, {7, 7, 7}};
  System system(context(), HostMatrix::generated("poisson:2"), ROCSPX_CG, {2});
  system.b.upload();
  ASSERT_OK(rocspx_solver_run(solver_of(context(), system.a).get(), system.b.device(),
                              system.x.device(), nullptr,
                              reinterpret_cast<rocspx_solve_report *>(reports)));
  EXPECT_GT(reports[1].iterations, 0);
  EXPECT_EQ(reports[2].struct_size, 7U);
}

} // namespace
