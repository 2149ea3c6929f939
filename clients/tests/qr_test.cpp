#include <cfloat>

#include "support/batches.hpp"

namespace {

using Qr = DeviceTest;
using Sizes = std::vector<std::pair<int64_t, int64_t>>;

// Both sides of each class and of a panel, empty and wide blocks, and shared and global memory.
const Sizes edge_sizes = {{0, 0},   {0, 3},    {4, 0},   {1, 1},   {13, 5},   {3, 7},   {16, 16},
                          {17, 8},  {25, 7},   {32, 9},  {33, 1},  {64, 17},  {65, 4},  {20, 27},
                          {128, 9}, {129, 10}, {256, 5}, {257, 6}, {700, 19}, {3100, 4}};
const Sizes one_of_each_kind = {{9, 6}, {200, 6}, {300, 6}, {2100, 6}};

double tolerance(rocspx_type type, int64_t rows) {
  return 8 * (is_single_type(type) ? FLT_EPSILON : DBL_EPSILON) * static_cast<double>(rows + 2);
}

Blocks random_blocks(rocspx_type type, const Sizes &sizes, uint64_t seed = 0) {
  Blocks blocks;
  for (const auto &[rows, cols] : sizes)
    blocks.push_back(Block::random(type, rows, cols, seed * 1000 + blocks.size()));
  return blocks;
}

// Problems with none, one or two right sides each.
struct LeastSquares {
  LeastSquares(TestContext &context, rocspx_type type, const Blocks &matrices)
      : given_a(matrices), given_b(random_blocks(type, sides(&Block::rows), 7)),
        qr(context, type, matrices), b(context, type, given_b),
        x(context, type, random_blocks(type, sides(&Block::cols), 8)) {}

  Sizes sides(int64_t (Block::*length)() const) const {
    Sizes sizes;
    for (const Block &block : given_a)
      sizes.emplace_back((block.*length)(), sizes.size() == 8 ? 0 : 1 + sizes.size() % 2);
    return sizes;
  }

  rocspx_status factor_solve(TestContext &context) const {
    return rocspx_qr_factor_solve(context.get(), &qr.desc, b.view(), x.view());
  }

  void expect_solved() const {
    const Blocks solutions = x.download();
    for (size_t problem = 0; problem < given_a.size(); problem++)
      EXPECT_TRUE(solves_least_squares(given_a[problem].view(), given_b[problem].view(),
                                       solutions[problem].view()))
          << precision_letter(qr.desc.a.type) << ' ' << given_a[problem].rows() << " x "
          << given_a[problem].cols();
  }

  Blocks given_a;
  Blocks given_b;
  DeviceQr qr;
  DeviceBatch b;
  DeviceBatch x;
};

Blocks upper_triangles(Blocks blocks) {
  for (Block &block : blocks)
    for (int64_t column = 0; column < block.cols(); column++)
      for (int64_t row = column + 1; row < block.rows(); row++)
        block.set(row, column, 0);
  return blocks;
}

void expect_near(const Blocks &actual, const Blocks &expected) {
  for (size_t problem = 0; problem < expected.size(); problem++) {
    const Block &block = expected[problem];
    EXPECT_LE(actual[problem].distance(block), tolerance(block.view().type, block.rows()))
        << precision_letter(block.view().type) << ' ' << block.rows() << " x " << block.cols();
  }
}

TEST_F(Qr, StoresItsFactorsAsLapackDoes) {
  Block column(ROCSPX_F64, 2, 1);
  column.set(0, 0, 3);
  column.set(1, 0, 4);
  const DeviceQr qr(context(), ROCSPX_F64, {column});
  ASSERT_OK(rocspx_qr_factor(context().get(), &qr.desc));
  EXPECT_EQ(qr.a.download()[0].at(0, 0), -5.0);
  EXPECT_EQ(qr.a.download()[0].at(1, 0), 0.5);
  EXPECT_EQ(qr.tau.download<double>()[0], 1.6);
}

TEST_F(Qr, QTimesRIsAAndQAdjointTimesAIsR) {
  for (const rocspx_type type : value_types) {
    const Blocks given = random_blocks(type, edge_sizes);
    const DeviceQr qr(context(), type, given);
    ASSERT_OK(rocspx_qr_factor(context().get(), &qr.desc));
    const std::vector<int64_t> ranks = qr.ranks.download<int64_t>();
    for (size_t problem = 0; problem < given.size(); problem++)
      EXPECT_EQ(ranks[problem], std::min(given[problem].rows(), given[problem].cols()));

    const Blocks upper = upper_triangles(qr.a.download());
    const DeviceBatch r(context(), type, upper);
    ASSERT_OK(rocspx_qr_apply(context().get(), &qr.desc, ROCSPX_FORWARD, r.view()));
    expect_near(r.download(), given);
    const DeviceBatch a(context(), type, given);
    ASSERT_OK(rocspx_qr_apply(context().get(), &qr.desc, ROCSPX_ADJOINT, a.view()));
    expect_near(a.download(), upper);
  }
}

TEST_F(Qr, SolvesInOneCallOrTwo) {
  for (const rocspx_type type : value_types) {
    const LeastSquares fused(context(), type, random_blocks(type, edge_sizes));
    ASSERT_OK(fused.factor_solve(context()));
    fused.expect_solved();
    const LeastSquares apart(context(), type, fused.given_a);
    ASSERT_OK(rocspx_qr_factor(context().get(), &apart.qr.desc));
    ASSERT_OK(rocspx_qr_solve(context().get(), &apart.qr.desc, apart.b.view(), apart.x.view()));
    apart.expect_solved();
    EXPECT_TRUE(apart.qr.a.download() == fused.qr.a.download());
  }
}

TEST_F(Qr, LeavesTheResidualsNormBelowTheRank) {
  const LeastSquares problems(context(), ROCSPX_C64, random_blocks(ROCSPX_C64, one_of_each_kind));
  ASSERT_OK(problems.factor_solve(context()));
  const Blocks b = problems.b.download();
  const Blocks x = problems.x.download();
  for (size_t problem = 0; problem < b.size(); problem++) {
    const Block &a = problems.given_a[problem];
    double expected = 0;
    double actual = 0;
    for (int64_t row = 0; row < a.rows(); row++) {
      std::complex<double> residual = problems.given_b[problem].at(row, 0);
      for (int64_t column = 0; column < a.cols(); column++)
        residual -= a.at(row, column) * x[problem].at(column, 0);
      expected += std::norm(residual);
      actual += row < a.cols() ? 0 : std::norm(b[problem].at(row, 0));
    }
    EXPECT_NEAR(actual, expected, 1e-12 * expected);
  }
}

TEST_F(Qr, SolvesRandomMixesWhateverTheirOrder) {
  for (uint64_t seed = 0; seed < 8; seed++) {
    random_stream random = random_at(seed, 0);
    const rocspx_type type = value_types[seed % 4];
    Sizes sizes(40);
    for (auto &size : sizes)
      size = {random_below(&random, 4 << random_below(&random, 8)), random_below(&random, 12)};
    const LeastSquares problems(context(), type, random_blocks(type, sizes, seed));
    ASSERT_OK(problems.factor_solve(context()));
    problems.expect_solved();

    const DeviceQr reversed(context(), type, {problems.given_a.rbegin(), problems.given_a.rend()});
    ASSERT_OK(rocspx_qr_factor(context().get(), &reversed.desc));
    const Blocks factors = reversed.a.download();
    EXPECT_TRUE(Blocks(factors.rbegin(), factors.rend()) == problems.qr.a.download()) << seed;
  }
}

TEST_F(Qr, GivesZeroForEachDependentColumnAndSolvesTheRest) {
  for (const rocspx_type type : value_types) {
    Blocks given = random_blocks(type, one_of_each_kind);
    for (Block &block : given)
      for (int64_t row = 0; row < block.rows(); row++) {
        block.set(row, 0, 0);
        block.set(row, 2, block.at(row, 1));
        block.set(row, 4, 3.0 * block.at(row, 1) - block.at(row, 3));
      }
    given.push_back(Block::random(type, 9, 6, 5));
    const LeastSquares problems(context(), type, given);
    ASSERT_OK(problems.factor_solve(context()));
    problems.expect_solved();
    EXPECT_EQ(problems.qr.ranks.download<int64_t>(), (std::vector<int64_t>{3, 3, 3, 3, 6}));
    const Blocks x = problems.x.download();
    for (size_t problem = 0; problem < one_of_each_kind.size(); problem++)
      for (const int64_t column : {0, 2, 4})
        EXPECT_EQ(x[problem].at(column, 0), 0.0);
  }
}

TEST_F(Qr, TheToleranceDecidesANearlyDependentColumn) {
  Blocks given = random_blocks(ROCSPX_F64, one_of_each_kind);
  for (Block &block : given)
    for (int64_t row = 0; row < block.rows(); row++)
      block.set(row, 3, block.at(row, 0) + 1e-10 * block.at(row, 3));
  for (const auto &[share, rank] : {std::pair{0.0, 6}, {1e-8, 5}}) {
    DeviceQr qr(context(), ROCSPX_F64, given);
    qr.desc.tolerance = share;
    ASSERT_OK(rocspx_qr_factor(context().get(), &qr.desc));
    EXPECT_EQ(qr.ranks.download<int64_t>(), std::vector<int64_t>(4, rank));
  }
}

TEST_F(Qr, LeavesOutAColumnThatIsNotFinite) {
  for (const double bad : {double{NAN}, double{INFINITY}}) {
    Blocks given = random_blocks(ROCSPX_F32, one_of_each_kind);
    for (Block &block : given)
      block.set(5, 2, bad);
    LeastSquares problems(context(), ROCSPX_F32, given);
    ASSERT_OK(problems.factor_solve(context()));
    EXPECT_EQ(problems.qr.ranks.download<int64_t>(), std::vector<int64_t>(4, 5));
    for (Block &block : problems.given_a)
      for (int64_t row = 0; row < block.rows(); row++)
        block.set(row, 2, 0);
    problems.expect_solved();
  }
}

TEST_F(Qr, TakesColumnsWhoseSquaresOverflowOrUnderflow) {
  for (const rocspx_type type : value_types) {
    const double far = is_single_type(type) ? 1e30 : 1e290;
    const double scales[] = {1 / far, far, 1, std::pow(far, -0.7), std::pow(far, 0.7), 1 / far};
    Blocks given = random_blocks(type, one_of_each_kind);
    for (Block &block : given)
      for (int64_t column = 0; column < block.cols(); column++)
        for (int64_t row = 0; row < block.rows(); row++)
          block.set(row, column, scales[column] * block.at(row, column));
    const LeastSquares problems(context(), type, given);
    ASSERT_OK(problems.factor_solve(context()));
    EXPECT_EQ(problems.qr.ranks.download<int64_t>(), std::vector<int64_t>(4, 6));
    problems.expect_solved();
  }
}

// Sets the part of each block that lies below its corner.
Blocks with_below_corners(Blocks blocks, const Sizes &corners, double value) {
  for (size_t problem = 0; problem < blocks.size(); problem++)
    for (int64_t column = 0; column < corners[problem].second; column++)
      for (int64_t row = corners[problem].first; row < blocks[problem].rows(); row++)
        blocks[problem].set(row, column, value);
  return blocks;
}

TEST_F(Qr, AppendsRowsAndColumns) {
  // A square corner, a wide one, none, nothing new, and growth from one class into another.
  const Sizes corners = {{3, 3}, {2, 4}, {0, 0}, {9, 4}, {12, 5}, {12, 5}, {100, 9}, {600, 11}};
  const Sizes sizes = {{6, 5}, {7, 6}, {5, 3}, {9, 4}, {12, 8}, {70, 19}, {300, 12}, {900, 15}};
  for (const rocspx_type type : value_types) {
    const Blocks given = with_below_corners(random_blocks(type, sizes), corners, 0);
    LeastSquares grown(context(), type, with_below_corners(given, corners, NAN));
    grown.given_a = given;
    std::vector<rocspx_block> list = grown.qr.a.list();
    for (size_t problem = 0; problem < list.size(); problem++)
      std::tie(list[problem].rows, list[problem].cols) = corners[problem];
    const DeviceArray device_list(context(), list);
    rocspx_qr_desc old = grown.qr.desc;
    old.a.list = static_cast<const rocspx_block *>(device_list.data());

    ASSERT_OK(rocspx_qr_factor(context().get(), &old));
    ASSERT_OK(rocspx_qr_append(context().get(), &grown.qr.desc, old.a));
    const DeviceQr at_once(context(), type, given);
    ASSERT_OK(rocspx_qr_factor(context().get(), &at_once.desc));
    expect_near(grown.qr.a.download(), at_once.a.download());
    EXPECT_EQ(grown.qr.ranks.download<int64_t>(), at_once.ranks.download<int64_t>());
    ASSERT_OK(rocspx_qr_solve(context().get(), &grown.qr.desc, grown.b.view(), grown.x.view()));
    grown.expect_solved();
  }
}

TEST_F(Qr, RunsFromAGraphAndAllocatesNothing) {
  struct Call {
    TestContext &context;
    LeastSquares problems;
  } call{context(), {context(), ROCSPX_F64, random_blocks(ROCSPX_F64, one_of_each_kind)}};
  const int64_t allocations = context().allocation_count();
  void *graph = gpu_graph_capture(
      context().stream(),
      [](void *data) {
        Call &captured = *static_cast<Call *>(data);
        EXPECT_OK(captured.problems.factor_solve(captured.context));
      },
      &call);
  ASSERT_NE(graph, nullptr);
  EXPECT_EQ(context().allocation_count(), allocations);
  gpu_graph_launch(graph, context().stream());
  call.problems.expect_solved();
  gpu_graph_destroy(graph);
}

} // namespace
