#include <algorithm>
#include <cmath>

#include "support/files.hpp"
#include "support/graph_reference.hpp"

extern "C" {
#include "common/paths.h"
}

namespace {

// Vertex 0 leads to all but the last, and they to the last. Only the last of them leads to the one
// before, whose other edges come from where no search arrives, so that a pull must look far.
Pattern hubs(int64_t vertices) {
  Pattern pattern{vertices, std::vector<std::vector<int64_t>>(vertices)};
  for (int64_t vertex = 1; vertex < vertices - 2; vertex++)
    if (vertex < 500) {
      pattern.rows[vertex] = {vertices - 2};
    } else {
      pattern.rows[0].push_back(vertex);
      pattern.rows[vertex] = {vertices - 1};
    }
  pattern.rows[vertices - 3].push_back(vertices - 2);
  return pattern;
}

std::vector<Shape> search_shapes() {
  std::vector<Shape> shapes = {{"one vertex", {1, {{}}}},
                               {"one loop", {1, {{0}}}},
                               {"no edges", {40, std::vector<std::vector<int64_t>>(40)}},
                               {"repeats", {3, {{2, 0, 2}, {0}, {}}}},
                               {"hubs", hubs(40000)},
                               {"rmat", generated("rmat:10")},
                               {"road", generated("road:36")},
                               {"mesh", generated("mesh:9")}};
  for (uint64_t seed = 0; seed < 8; seed++)
    shapes.push_back({"random " + std::to_string(seed), random_digraph(seed)});
  return shapes;
}

int64_t first_with_edges(const HostGraph &host) {
  for (int64_t vertex = 0; vertex < host.row_count(); vertex++)
    if (host.rows[vertex].size() > 2)
      return vertex;
  return 0;
}

void expect_tree(const HostGraph &host, int64_t source, const Traversal &found) {
  ASSERT_EQ(found.levels, reference_levels(host, source));
  std::vector<bool> has_parent(host.cols);
  for (int64_t from = 0; from < host.row_count(); from++)
    for (const Term &edge : host.rows[from])
      if (found.parents[edge.index] == from && found.levels[edge.index] == found.levels[from] + 1)
        has_parent[edge.index] = true;
  for (int64_t vertex = 0; vertex < host.cols; vertex++)
    if (found.levels[vertex] > 0)
      ASSERT_TRUE(has_parent[vertex]) << vertex;
    else
      ASSERT_EQ(found.parents[vertex], vertex == source ? source : -1) << vertex;
}

using GraphSearch = DeviceTest;

TEST_F(GraphSearch, FindsLevelsAndParentsInEveryDirection) {
  size_t turn = 0;
  for (const Shape &shape : search_shapes()) {
    const HostGraph host(shape.pattern, all_index_types(ROCSPX_NO_TYPE)[turn++ % 6]);
    const Graph graph = host.upload(context());
    const int64_t source = first_with_edges(host);
    for (const rocspx_direction direction : directions) {
      SCOPED_TRACE(shape.name + ", direction " + std::to_string(direction));
      expect_tree(host, source, run_bfs(context(), graph.get(), host, source, direction));
    }
  }
}

TEST_F(GraphSearch, FindsTheSameWithoutATransposedCopy) {
  for (const bool symmetric : {false, true}) {
    auto options = sized<rocspx_graph_options>();
    options.symmetric = symmetric ? 1 : 0;
    options.push_only = symmetric ? 0 : 1;
    const HostGraph host(symmetric ? generated("stencil27:7") : random_digraph(1), plain_types());
    const Graph graph = host.upload(context(), &options);
    expect_tree(host, 0, run_bfs(context(), graph.get(), host, 0));
    if (symmetric)
      expect_tree(host, 0, run_bfs(context(), graph.get(), host, 0, ROCSPX_PULL));
    EXPECT_EQ(run_sssp(context(), graph.get(), host, 0, ROCSPX_F64),
              reference_distances(host, 0, ROCSPX_F64));
  }
}

TEST_F(GraphSearch, FindsKaratesLevelsWithAndWithoutACopy) {
  SKIP_WITHOUT_DATA("matrices/karate.mtx.gz");
  const HostGraph host(HostMatrix::read(data_path("matrices/karate.mtx.gz")));
  for (int saving = 0; saving < 3; saving++) {
    auto options = sized<rocspx_graph_options>();
    options.symmetric = saving == 1;
    options.push_only = saving == 2;
    const DeviceNumbers levels(context(), ROCSPX_I32, Numbers(34));
    ASSERT_OK(rocspx_bfs(host.upload(context(), &options).get(), 30, nullptr, levels.view()));
    EXPECT_EQ(levels.download(), (Numbers{2, 1, 2, 2, 3, 3, 3, 2, 1, 2, 3, 3, 3, 2, 2, 2, 4,
                                          2, 2, 2, 2, 2, 2, 2, 3, 3, 2, 2, 2, 2, 0, 2, 1, 1}));
  }
}

TEST_F(GraphSearch, FindsDijkstrasDistancesBitForBit) {
  size_t turn = 0;
  for (const Shape &shape : search_shapes()) {
    const rocspx_type type = graph_types[1 + turn % 5];
    const Numbers weights =
        is_floating(type) ? Numbers{0, 0.1F, 0.3F, 0.7F, 1e-9F, 5} : Numbers{0, 1, 2, 7, 90};
    const HostGraph host(shape.pattern, all_index_types(type)[turn++ % 6], weights);
    const int64_t source = first_with_edges(host);
    EXPECT_EQ(run_sssp(context(), host.upload(context()).get(), host, source, type),
              reference_distances(host, source, type))
        << shape.name;
  }
}

TEST_F(GraphSearch, FindsTheSameDistancesWithAnyWindow) {
  for (const rocspx_type type : {ROCSPX_U32, ROCSPX_F64}) {
    const HostGraph host(generated("mesh:7"), plain_types(type), {0, 1, 2, 3, 9});
    const Graph graph = host.upload(context());
    for (const double window : {1e-300, 2.0, 1e30, HUGE_VAL})
      EXPECT_EQ(run_sssp(context(), graph.get(), host, 5, type, window),
                reference_distances(host, 5, type))
          << window;
  }
}

TEST_F(GraphSearch, KeepsZeroWeightsAndSaturates) {
  for (const rocspx_type type : {ROCSPX_I32, ROCSPX_U32, ROCSPX_I64, ROCSPX_F32}) {
    const Number huge = is_floating(type) ? 0x1p127 : highest(type) - 1;
    HostGraph host(Pattern{5, {}}, plain_types(type));
    host.rows = {{{1, -0.0}}, {{0, 0}, {2, huge}, {4, highest(type)}}, {{3, huge}}, {}, {}};
    EXPECT_EQ(run_sssp(context(), host.upload(context()).get(), host, 0, type),
              (Numbers{0, 0, huge, highest(type), highest(type)}));
  }
}

TEST_F(GraphSearch, WeighsEachEdgeOfAPatternAsOne) {
  const HostGraph host(Pattern{4, {{1}, {2}, {}, {0}}}, plain_types(ROCSPX_NO_TYPE));
  const Graph graph = host.upload(context());
  for (const rocspx_type type : {ROCSPX_I64, ROCSPX_F32})
    EXPECT_EQ(run_sssp(context(), graph.get(), host, 0, type), (Numbers{0, 1, 2, highest(type)}));
}

TEST_F(GraphSearch, SharesOneGraphsScratchWithProducts) {
  HostGraph host(generated("rmat:8"), plain_types(ROCSPX_I32), {2});
  auto symmetric = sized<rocspx_graph_options>();
  symmetric.symmetric = 1;
  const Graph graph = host.upload(context(), &symmetric);
  for (const rocspx_direction direction : directions) {
    const int64_t source = first_with_edges(host) + direction;
    auto options = sized<rocspx_vxm_options>();
    options.direction = direction;
    const Terms u = random_vector(host.cols, 0.3, {1, 2}, direction);
    expect_tree(host, source, run_bfs(context(), graph.get(), host, source, direction));
    EXPECT_EQ(
        run_product(context(), rocspx_vxm, graph.get(), host.types, u, options, host.cols),
        reference_reduce(ROCSPX_I32, reference_collect(host, ROCSPX_I32, u, options), ROCSPX_PLUS));
    EXPECT_EQ(run_sssp(context(), graph.get(), host, source, ROCSPX_I32),
              reference_distances(host, source, ROCSPX_I32));
  }
}

TEST(GraphPathsCheck, AcceptsOnlyTheRightDistances) {
  const HostMatrix matrix(5, 5, {{0, 3, 2}, {3, 2, 0}, {2, 1, 0}, {1, 3, 0}, {4, 0, 1}});
  const auto is_wrong = [&](std::vector<double> distances) {
    return find_wrong_distance(&matrix.desc(), 0, rocspx_vector(ROCSPX_F64, 5, distances.data()))
        .found;
  };
  EXPECT_FALSE(is_wrong({0, 2, 2, 2, INFINITY}));
  EXPECT_TRUE(is_wrong({0, 1, 1, 1, INFINITY})) << "a cycle of zeros vouched for itself";
  EXPECT_TRUE(is_wrong({0, 3, 2, 2, INFINITY}));
  EXPECT_TRUE(is_wrong({0, INFINITY, 2, 2, INFINITY}));
  EXPECT_TRUE(is_wrong({0, 2, 2, 2, 7}));
  EXPECT_TRUE(is_wrong({0, 2, 2, 2, NAN}));
  EXPECT_TRUE(is_wrong({1, 3, 3, 3, INFINITY}));
  EXPECT_TRUE(is_wrong(std::vector<double>(5, INFINITY)));
}

} // namespace
