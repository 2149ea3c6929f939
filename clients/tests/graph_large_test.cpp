#include "support/graphs.hpp"

namespace {

using GraphLarge = DeviceTest;

// Vertex 0 has 2^31 loops. Its last edge, to 1, and 1's only edge, to 2, lie behind them.
TEST_F(GraphLarge, FollowsEdgesPast32BitPositions) {
  constexpr int64_t loops = int64_t{1} << 31;
  constexpr int32_t last_columns[] = {1, 2};
  constexpr int64_t loop_bytes = loops * sizeof(int32_t);
  if (context().is_emulated() || context().info().memory_bytes < 2 * loop_bytes)
    GTEST_SKIP() << "this needs a GPU with 16 GiB";
  const DeviceArray offsets(context(), std::vector<int64_t>{0, loops + 1, loops + 2, loops + 2});
  const DeviceArray columns(context(), nullptr, loop_bytes + sizeof last_columns);
  gpu_fill(context().stream(), columns.data(), 0, loop_bytes);
  ASSERT_OK(rocspx_copy(context().get(), static_cast<int32_t *>(columns.data()) + loops,
                        last_columns, sizeof last_columns));
  auto desc = sized<rocspx_matrix_desc>();
  desc.offset_type = ROCSPX_I64;
  desc.rows = desc.cols = 3;
  desc.nnz = loops + 2;
  desc.offsets = offsets.data();
  desc.columns = columns.data();
  auto push_only = sized<rocspx_graph_options>();
  push_only.push_only = 1;
  rocspx_matrix *matrix = nullptr;
  rocspx_graph *graph = nullptr;
  ASSERT_OK(rocspx_matrix_wrap(context().get(), &desc, &matrix));
  ASSERT_OK(rocspx_graph_create(Matrix(matrix).get(), &push_only, &graph));
  const Graph owner(graph);

  const HostGraph shape(Pattern{3, {}}, plain_types(ROCSPX_I32));
  EXPECT_EQ(run_bfs(context(), graph, shape, 0).levels, (Numbers{0, 1, 2}));
  EXPECT_EQ(run_sssp(context(), graph, shape, 0, ROCSPX_F32), (Numbers{0, 1, 2}));

  const Terms u = {{0, 5}, {1, 7}};
  rocspx_sparse counted{};
  ASSERT_OK(
      rocspx_vxm_count(graph, DeviceSparse(context(), shape.types, u).view, nullptr, &counted));
  EXPECT_EQ(counted.count, loops + 2);
  const DeviceNumbers mask(context(), ROCSPX_BOOL, {0, 1, 1});
  auto options = sized<rocspx_vxm_options>();
  options.mask = mask.view();
  for (const ProductCall call : {rocspx_vxm, rocspx_vxm_collect})
    EXPECT_EQ(run_product(context(), call, graph, shape.types, u, options, 2),
              (Terms{{1, 5}, {2, 7}}));
}

} // namespace
