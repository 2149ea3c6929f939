// ILU(0) and IC(0).
#include <cmath>

#include "support/files.hpp"
#include "support/triangles.hpp"

namespace {

class Ilu : public DeviceTest {
protected:
  rocspx_status create(const Matrix &matrix, rocspx_operation operation = ROCSPX_FORWARD) {
    rocspx_plan *made = nullptr;
    const rocspx_status status = (is_cholesky ? rocspx_plan_create_ic : rocspx_plan_create_ilu)(
        matrix.get(), operation, &options, &made);
    EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
    plan.reset(made);
    return status;
  }

  rocspx_status create(int64_t rows, const Entries &entries) {
    return create(HostMatrix(rows, rows, entries).upload(context()));
  }

  // Returns the order.
  std::vector<int32_t> expect_factors_of(const HostMatrix &host, const Layout &layout = {}) {
    Solved solved(context(), plan, layout);
    solved.run();
    host_factors factors = host_factors_download(context().get(), plan.get());
    for (const mismatch &wrong :
         {find_factor_mismatch(&host.desc(), &factors),
          find_factored_solve_mismatch(&factors, solved.x.host(), solved.b.host())})
      EXPECT_FALSE(wrong.found) << wrong.text;
    std::vector<int32_t> order(factors.order, factors.order + host->rows);
    host_factors_release(&factors);
    return order;
  }

  std::vector<int32_t> check(const HostMatrix &host, rocspx_operation operation = ROCSPX_FORWARD,
                             const Layout &layout = {}) {
    const DeviceCsr arrays(context(), host, true);
    must(create(arrays.wrap(context()), operation));
    return expect_factors_of(
        operation == ROCSPX_FORWARD ? host : host.transposed(operation == ROCSPX_ADJOINT), layout);
  }

  int64_t iterations_on(const HostMatrix &host, rocspx_solve_method method) {
    System system(context(), host, method);
    system.make_ones_the_solution();
    must(create(system.matrix));
    system.preconditioner = operator_of(plan);
    EXPECT_TRUE(system.converges());
    return system.report.iterations;
  }

  void TearDown() override { plan.reset(); }

  bool is_cholesky = false;
  rocspx_ilu_options options = sized<rocspx_ilu_options>();
  Plan plan;
};

TEST_F(Ilu, EveryShapeInBothOrders) {
  for (const Shape &shape : triangular_shapes())
    for (const rocspx_ordering ordering : {ROCSPX_NATURAL, ROCSPX_MULTICOLOUR}) {
      SCOPED_TRACE(shape.name);
      options.ordering = ordering;
      check(dominant_matrix(shape.pattern, plain_types(), false));
    }
}

TEST_F(Ilu, EveryTypeAndOperationOfBothKinds) {
  unsigned turn = 0;
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      SCOPED_TRACE(describe(types));
      is_cholesky = turn % 2 == 1;
      options.ordering = static_cast<rocspx_ordering>(turn / 2 % 2);
      check(dominant_matrix(random_square(20, turn), types, is_cholesky),
            static_cast<rocspx_operation>(turn % 3));
      turn++;
    }
}

TEST_F(Ilu, SeveralVectorsOnAGrid) {
  options.vectors = 2;
  check(HostMatrix::generated(context().is_slow() ? "diffusion27:5" : "diffusion27:30"),
        ROCSPX_FORWARD, {3, true});
}

TEST_F(Ilu, ColoursAreGreedyAndSeeEntriesOnEitherSide) {
  options.ordering = ROCSPX_MULTICOLOUR;
  EXPECT_EQ(check(HostMatrix(5, 5, tridiagonal(5, -1, 3, -1))), (std::vector{0, 2, 4, 1, 3}));
  EXPECT_EQ(check(HostMatrix(3, 3, {{0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {2, 2, 1}})),
            (std::vector{0, 2, 1}));
}

TEST_F(Ilu, CholeskyReadsOnlyTheLowerTriangle) {
  is_cholesky = true;
  ASSERT_OK(create(9, tridiagonal(9, -1, 3, NAN)));
  expect_factors_of(HostMatrix(9, 9, tridiagonal(9, -1, 3, -1)));
}

TEST_F(Ilu, AMissingDiagonalEntryIsFilled) {
  check(HostMatrix(2, 2, {{0, 0, 2}, {0, 1, 1}, {1, 0, 4}}));
}

TEST_F(Ilu, AFailureNamesItsFirstRowInTheMatrixsNumbering) {
  EXPECT_FAILS(create(5, tridiagonal(5, 1, 1, 1)), ROCSPX_BREAKDOWN,
               "row 1, counted from 0, has a zero pivot");
  EXPECT_FAILS(create(3, {{0, 0, 1}, {1, 1, 1}, {1, 2, INFINITY}, {2, 2, 0}}), ROCSPX_NOT_FINITE,
               "row 1 of the factors");
  EXPECT_FAILS(create(2, {}), ROCSPX_BREAKDOWN, "row 0,");
  is_cholesky = true;
  options.ordering = ROCSPX_MULTICOLOUR;
  EXPECT_FAILS(create(5, tridiagonal(5, 1, 1, 1)), ROCSPX_BREAKDOWN,
               "row 1, counted from 0, has a pivot that is not positive");
}

TEST_F(Ilu, ShiftsMoveTheDiagonal) {
  options.shift = 2;
  options.relative_shift = 0.5;
  ASSERT_OK(create(5, tridiagonal(5, 1, 1, 1)));
  expect_factors_of(HostMatrix(5, 5, tridiagonal(5, 1, 3.5, 1)));
}

TEST_F(Ilu, RefreshFactorisesAgainAndKeepsAFaultForTheNextWait) {
  const DeviceCsr arrays(context(), HostMatrix(9, 9, tridiagonal(9, -1, 3, 1)));
  options.ordering = ROCSPX_MULTICOLOUR;
  ASSERT_OK(create(arrays.wrap(context())));
  arrays.values.upload(HostMatrix(9, 9, tridiagonal(9, 1, 2, 2))->values);
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
  EXPECT_FAILS(rocspx_context_synchronize(context().get()), ROCSPX_BREAKDOWN, "earlier: row 1,");
  const HostMatrix changed(9, 9, tridiagonal(9, 2, -5, 1));
  arrays.values.upload(changed->values);
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
  expect_factors_of(changed);
}

TEST_F(Ilu, ScalarsAndGraphs) {
  ASSERT_OK(create(dominant_matrix(random_square(60, 1), plain_types(), false).upload(context())));
  expect_scalars_and_graphs_work(context(), plan);
}

TEST_F(Ilu, RefusesBadArguments) {
  EXPECT_INVALID(create(Matrix()), "matrix is null");
  options.shift = NAN;
  EXPECT_INVALID(create(1, {{0, 0, 1}}), "options->shift is nan");
  options.ordering = static_cast<rocspx_ordering>(2);
  EXPECT_INVALID(create(1, {{0, 0, 1}}), "options->ordering is 2");
  rocspx_matrix *factors = nullptr;
  const Plan product = plan_of(HostMatrix(1, 1, {{0, 0, 1}}).upload(context()));
  EXPECT_INVALID(rocspx_plan_factors(product.get(), &factors, nullptr), "only those of ILU and IC");
}

TEST_F(Ilu, SurvivesEachFailedAllocation) {
  const Matrix matrix = HostMatrix(5, 5, tridiagonal(5, -1, 3, -1)).upload(context());
  options.ordering = ROCSPX_MULTICOLOUR;
  EXPECT_GT(context().fail_each_allocation([&] { return create(matrix); }), 5);
  std::vector<int32_t> order(5);
  rocspx_matrix *factors = nullptr;
  const auto copy = [&] { return rocspx_plan_factors(plan.get(), &factors, order.data()); };
  EXPECT_GT(context().fail_each_allocation(copy), 2);
  rocspx_matrix_destroy(factors);
}

TEST_F(Ilu, IsExactWhereNothingFills) {
  is_cholesky = true;
  EXPECT_EQ(iterations_on(HostMatrix(50, 50, tridiagonal(50, -1, 2, -1)), ROCSPX_CG), 1);
}

TEST_F(Ilu, SolvesTheShermanReservoirs) {
  SKIP_WITHOUT_DATA("matrices/sherman2.mtx.gz");
  EXPECT_LE(iterations_on(HostMatrix::read(data_path("matrices/sherman2.mtx.gz")), ROCSPX_GMRES),
            15);
  EXPECT_LE(iterations_on(HostMatrix::read(data_path("matrices/sherman5.mtx.gz")), ROCSPX_GMRES),
            40);
}

} // namespace
