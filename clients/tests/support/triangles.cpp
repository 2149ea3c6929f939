#include "support/triangles.hpp"

#include <cmath>
#include <numeric>

namespace {

Pattern unconnected(int64_t rows) {
  return {rows, std::vector<std::vector<int64_t>>(rows)};
}

void join(Pattern &pattern, int64_t first, int64_t second) {
  pattern.rows[first].push_back(second);
  pattern.rows[second].push_back(first);
}

Pattern banded_square(int64_t rows, int64_t reach) {
  Pattern pattern = unconnected(rows);
  for (int64_t row = 0; row < rows; row++)
    for (int64_t column = std::max<int64_t>(row - reach, 0); column < row; column++)
      join(pattern, row, column);
  return pattern;
}

Pattern two_arrows(int64_t rows) {
  Pattern pattern = unconnected(rows);
  for (int64_t row = 1; row + 1 < rows; row++) {
    join(pattern, 0, row);
    join(pattern, rows - 1, row);
  }
  return pattern;
}

Pattern rows_around_group_sizes() {
  constexpr int64_t longest = 257;
  std::vector<int64_t> lengths;
  for (int64_t size = 4; size < longest; size *= 2)
    lengths.insert(lengths.end(), {size - 1, size, size + 1});
  Pattern pattern = unconnected(longest + static_cast<int64_t>(lengths.size()));
  int64_t row = longest;
  for (const int64_t length : lengths) {
    pattern.rows[row].resize(length);
    std::iota(pattern.rows[row].begin(), pattern.rows[row].end(), row - length);
    row++;
  }
  return pattern;
}

rocspx_plan_info info_of_plan(const Plan &plan) {
  auto info = sized<rocspx_plan_info>();
  must(rocspx_plan_describe(plan.get(), &info));
  return info;
}

} // namespace

std::vector<Shape> triangular_shapes() {
  return {{"empty", unconnected(0)},         {"one row", unconnected(1)},
          {"diagonal", unconnected(600)},    {"chain", banded_square(300, 1)},
          {"dense", banded_square(67, 67)},  {"arrows", two_arrows(300)},
          {"random", random_square(300, 3)}, {"group sizes", rows_around_group_sizes()}};
}

Solved::Solved(TestContext &context, const Plan &solver, const Layout &layout)
    : plan(solver.get()), info(info_of_plan(solver)),
      b(context, info.vector_type, info.cols, layout, 1),
      x(context, info.vector_type, info.rows, layout, 2) {}

void Solved::enqueue() const {
  must(rocspx_spmv(plan, rocspx_real(1), b.device(), rocspx_real(0), x.device()));
}

void Solved::run() {
  x.fill({NAN, NAN});
  x.upload();
  b.upload();
  enqueue();
  x.fetch();
}

void expect_scalars_and_graphs_work(TestContext &context, const Plan &plan, bool with_refresh) {
  Solved plain(context, plan);
  plain.run();
  struct Captured {
    Solved solved;
    DeviceScalar alpha;
    bool refreshes;
  } captured = {{context, plan}, {context, plain.info.vector_type, rocspx_real(0)}, with_refresh};
  Solved &scaled = captured.solved;
  const auto refresh_and_solve = [](void *data) {
    const auto &[solved, alpha, refreshes] = *static_cast<Captured *>(data);
    if (refreshes)
      must(rocspx_plan_refresh(solved.plan));
    must(rocspx_spmv(solved.plan, alpha.get(), solved.b.device(), rocspx_real(2),
                     solved.x.device()));
  };
  const int64_t allocations = context.allocation_count();
  void *graph = gpu_graph_capture(context.stream(), refresh_and_solve, &captured);
  ASSERT_NE(graph, nullptr);
  EXPECT_EQ(context.allocation_count(), allocations);

  // Powers of two leave one rounding, however the sum is contracted.
  for (const double alpha : {4.0, -0.5, 0.0}) {
    if (alpha == 0)
      scaled.b.fill({NAN, NAN});
    scaled.x.fill({3, 0});
    scaled.b.upload();
    scaled.x.upload();
    captured.alpha.set(rocspx_real(alpha));
    gpu_graph_launch(graph, context.stream());
    scaled.x.fetch();
    const rocspx_dense solution = plain.x.host();
    const rocspx_dense result = scaled.x.host();
    for (int64_t row = 0; row < result.rows; row++)
      ASSERT_EQ(get_element(&result, row, 0).real,
                alpha * static_cast<double>(get_element(&solution, row, 0).real) + 6);
  }
  gpu_graph_destroy(graph);
}
