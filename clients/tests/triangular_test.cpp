// Triangular solves.
#include <cmath>
#include <cstring>

#include "support/triangles.hpp"

namespace {

class Triangular : public DeviceTest {
protected:
  rocspx_status create(const Matrix &matrix, rocspx_triangle triangle = ROCSPX_LOWER,
                       rocspx_operation operation = ROCSPX_FORWARD) {
    rocspx_plan *made = nullptr;
    const rocspx_status status =
        rocspx_plan_create_triangular(matrix.get(), triangle, operation, &options, &made);
    EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
    plan.reset(made);
    return status;
  }

  // The host's matrix and triangle are those after the operation.
  void expect_solves(const HostMatrix &host, rocspx_triangle triangle, const Layout &layout = {}) {
    Solved solved(context(), plan, layout);
    solved.run();
    const mismatch wrong = find_triangular_mismatch(
        &host.desc(), triangle, options.unit_diagonal != 0, solved.x.host(), solved.b.host());
    EXPECT_FALSE(wrong.found) << wrong.text;
  }

  void check(const HostMatrix &host, rocspx_triangle triangle,
             rocspx_operation operation = ROCSPX_FORWARD, const Layout &layout = {}) {
    const DeviceCsr arrays(context(), host, true);
    ASSERT_OK(create(arrays.wrap(context()), triangle, operation));
    if (operation == ROCSPX_FORWARD)
      expect_solves(host, triangle, layout);
    else
      expect_solves(host.transposed(operation == ROCSPX_ADJOINT),
                    triangle == ROCSPX_LOWER ? ROCSPX_UPPER : ROCSPX_LOWER, layout);
  }

  void TearDown() override { plan.reset(); }

  rocspx_triangular_options options = sized<rocspx_triangular_options>();
  Plan plan;
};

HostMatrix random_triangles(int64_t rows, matrix_types types = plain_types()) {
  return dominant_matrix(random_square(rows, 7), types, false);
}

TEST_F(Triangular, EveryShape) {
  for (const Shape &shape : triangular_shapes()) {
    SCOPED_TRACE(shape.name);
    const HostMatrix host = dominant_matrix(shape.pattern, plain_types(), false);
    check(host, ROCSPX_LOWER);
    check(host.transposed(), ROCSPX_UPPER);
  }
}

TEST_F(Triangular, EveryTypeOperationAndDiagonal) {
  unsigned turn = 0;
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      SCOPED_TRACE(describe(types));
      options.unit_diagonal = static_cast<int32_t>(turn / 2 % 2);
      check(random_triangles(20, types), static_cast<rocspx_triangle>(turn % 2),
            static_cast<rocspx_operation>(turn % 3));
      turn++;
    }
}

TEST_F(Triangular, SortedRowsOfEveryIndexType) {
  for (const matrix_types &types : all_index_types(ROCSPX_F64))
    check(HostMatrix(40, 40, tridiagonal(40, -1, 3, 1), types), ROCSPX_UPPER);
}

TEST_F(Triangular, ManyBlocksAndAVeryLongRow) {
  const int64_t rows = context().is_slow() ? 1500 : 100001;
  Pattern pattern = random_square(rows, 1);
  for (int64_t column = 0; column < rows; column++)
    pattern.rows.back().push_back(column);
  check(dominant_matrix(pattern, plain_types(), false), ROCSPX_LOWER);
  check(HostMatrix::generated(context().is_slow() ? "diffusion27:9" : "diffusion27:40"),
        ROCSPX_UPPER);
}

TEST_F(Triangular, SeveralVectorsOfAWiderType) {
  options.vector_type = ROCSPX_C64;
  options.vectors = 2;
  for (const bool row_major : {false, true})
    check(random_triangles(60, plain_types(ROCSPX_F32)), ROCSPX_LOWER, ROCSPX_FORWARD,
          {5, row_major, 1, true});
}

TEST_F(Triangular, ScalarsAndGraphs) {
  ASSERT_OK(create(random_triangles(60).upload(context())));
  expect_scalars_and_graphs_work(context(), plan);
}

// The NaN with all bits set is also the mark of a result that is still to come.
TEST_F(Triangular, NanReachesOnlyTheRowsThatDependOnIt) {
  options.unit_diagonal = 1;
  ASSERT_OK(create(HostMatrix(3, 3, {{1, 1, NAN}, {1, 2, NAN}, {2, 0, 1}}).upload(context())));
  std::vector<double> b = {0, 5, 1};
  std::memset(b.data(), 0xff, sizeof(double));
  const DeviceArray in(context(), b);
  const DeviceArray out(context(), b);
  ASSERT_OK(rocspx_spmv(plan.get(), rocspx_real(1), rocspx_vector(ROCSPX_F64, 3, in.data()),
                        rocspx_real(0), rocspx_vector(ROCSPX_F64, 3, out.data())));
  const std::vector<double> x = out.download<double>();
  EXPECT_TRUE(std::isnan(x[0]) && std::isnan(x[2]));
  EXPECT_EQ(x[1], 5);
}

TEST_F(Triangular, AZeroOnTheDiagonalNamesTheFirstRow) {
  const Entries cancelling = {{0, 0, 1}, {1, 1, 2}, {1, 1, -2}, {2, 0, 1}};
  EXPECT_FAILS(create(HostMatrix(3, 3, cancelling).upload(context()), ROCSPX_UPPER),
               ROCSPX_BREAKDOWN, "row 1, counted from 0, has zero on its diagonal");
  const HostMatrix no_entries(3, 3, {});
  EXPECT_FAILS(create(no_entries.upload(context())), ROCSPX_BREAKDOWN, "row 0,");
  options.unit_diagonal = 1;
  check(no_entries, ROCSPX_LOWER);
}

TEST_F(Triangular, RefreshTakesNewValuesAndKeepsAFaultForTheNextWait) {
  const DeviceCsr arrays(context(), HostMatrix(9, 9, tridiagonal(9, -1, 3, 1)));
  ASSERT_OK(create(arrays.wrap(context())));
  arrays.values.upload(HostMatrix(9, 9, tridiagonal(9, -1, 0, 1))->values);
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
  EXPECT_FAILS(rocspx_context_synchronize(context().get()), ROCSPX_BREAKDOWN,
               "rocspx_plan_refresh failed earlier: row 0");
  const HostMatrix changed(9, 9, tridiagonal(9, 2, -5, 1));
  arrays.values.upload(changed->values);
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
  expect_solves(changed, ROCSPX_LOWER);
}

TEST_F(Triangular, RefusesBadArguments) {
  const Matrix matrix = random_triangles(4).upload(context());
  EXPECT_INVALID(create(Matrix()), "matrix is null");
  EXPECT_INVALID(create(matrix, static_cast<rocspx_triangle>(2)), "triangle is 2");
  EXPECT_INVALID(create(matrix, ROCSPX_LOWER, static_cast<rocspx_operation>(3)), "operation is 3");
  EXPECT_INVALID(create(HostMatrix(2, 3, {}).upload(context())), "not square");
  const DeviceCsr outside(context(), HostMatrix(2, 2, {{0, 0, 1}, {1, 2, 1}}));
  EXPECT_FAILS(create(outside.wrap(context())), ROCSPX_INVALID_MATRIX, "row 1");
  options.vectors = -1;
  EXPECT_INVALID(create(matrix), "options->vectors is -1");
  options.vectors = 0;
  options.vector_type = ROCSPX_F32;
  EXPECT_INVALID(create(matrix), "options->vector_type");
}

TEST_F(Triangular, SurvivesEachFailedAllocation) {
  const Matrix matrix = random_triangles(10).upload(context());
  EXPECT_GT(context().fail_each_allocation([&] { return create(matrix); }), 2);
}

} // namespace
