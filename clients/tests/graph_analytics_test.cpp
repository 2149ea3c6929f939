#include <cmath>
#include <numeric>
#include <set>

#include "support/graph_reference.hpp"

extern "C" {
#include "common/vertex_checks.h"
}

namespace {

using GraphAnalytics = DeviceTest;

// The default, symmetric and push_only, in turn. A graph that is not symmetric skips the second.
std::vector<rocspx_graph_options> ways_to_store(bool is_symmetric) {
  std::vector<rocspx_graph_options> ways(is_symmetric ? 3 : 2, sized<rocspx_graph_options>());
  ways[1].push_only = 1;
  ways.back().symmetric = is_symmetric ? 1 : 0;
  return ways;
}

std::vector<Shape> analytics_shapes() {
  std::vector<Shape> shapes = {{"no vertices", {0, {}}},
                               {"one loop", {1, {{0}}}},
                               {"no edges", {40, std::vector<std::vector<int64_t>>(40)}},
                               {"repeats", {4, {{2, 0, 2, 1}, {0, 2}, {2}, {}}}},
                               {"symmetric rmat", generated("rmat:9")},
                               {"symmetric road", generated("road:50")}};
  for (uint64_t seed = 0; seed < 3; seed++)
    shapes.push_back({"random " + std::to_string(seed), random_digraph(seed)});
  return shapes;
}

// Every third vertex is dangling, and the others have so many parallel edges to one hub.
Pattern with_hub(int64_t vertices, size_t repeats) {
  Pattern pattern{vertices, std::vector<std::vector<int64_t>>(vertices)};
  for (int64_t vertex = 0; vertex < vertices; vertex++) {
    if (vertex % 3 == 2)
      continue;
    pattern.rows[vertex].assign(repeats, vertices / 2);
    pattern.rows[vertex].push_back(vertex * 7 % vertices);
  }
  return pattern;
}

// What rounding may add to the ranks' distance. It grows with the terms of a hub's sum.
double rank_rounding(const Pattern &pattern, rocspx_type type) {
  std::vector<int64_t> terms(pattern.rows.size() + 1);
  for (const auto &row : pattern.rows)
    for (const int64_t column : row)
      terms[column]++;
  const auto most = static_cast<double>(*std::max_element(terms.begin(), terms.end()));
  return (type == ROCSPX_F32 ? 1e-6 : 1e-14) * (1 + most / 1000);
}

std::vector<std::set<int64_t>> neighbours_of(const HostGraph &host) {
  std::vector<std::set<int64_t>> neighbours(host.cols);
  for (int64_t from = 0; from < host.cols; from++)
    for (const Term &edge : host.rows[from])
      if (edge.index != from) {
        neighbours[from].insert(edge.index);
        neighbours[edge.index].insert(from);
      }
  return neighbours;
}

Numbers labels_by_flooding(const HostGraph &host) {
  const auto neighbours = neighbours_of(host);
  Numbers labels(host.cols, -1);
  for (int64_t least = 0; least < host.cols; least++)
    for (std::vector<int64_t> open = {least}; !open.empty();) {
      const int64_t vertex = open.back();
      open.pop_back();
      if (labels[vertex] >= 0)
        continue;
      labels[vertex] = static_cast<Number>(least + host.types.base);
      open.insert(open.end(), neighbours[vertex].begin(), neighbours[vertex].end());
    }
  return labels;
}

Numbers triangles_by_definition(const HostGraph &host) {
  const auto neighbours = neighbours_of(host);
  Numbers counts(host.cols);
  for (int64_t vertex = 0; vertex < host.cols; vertex++)
    for (const int64_t second : neighbours[vertex])
      for (const int64_t third : neighbours[second])
        counts[vertex] += third > second && neighbours[vertex].count(third) != 0 ? 1 : 0;
  return counts;
}

Numbers normalised(Numbers weights) {
  const Number sum = std::accumulate(weights.begin(), weights.end(), Number{0});
  for (Number &weight : weights)
    weight /= sum;
  return weights;
}

Numbers power_method(const HostGraph &host, Number damping, const Numbers &jumps,
                     const Numbers &dangling, Numbers ranks, int64_t iterations) {
  for (; iterations > 0; iterations--) {
    Numbers next(ranks.size());
    Number stuck = 0;
    for (int64_t from = 0; from < host.cols; from++) {
      Number sum = 0;
      for (const Term &edge : host.rows[from])
        sum += edge.value;
      stuck += sum == 0 ? ranks[from] : 0;
      for (const Term &edge : host.rows[from])
        next[edge.index] += sum == 0 ? 0 : ranks[from] * edge.value / sum;
    }
    for (int64_t vertex = 0; vertex < host.cols; vertex++)
      ranks[vertex] =
          damping * (next[vertex] + stuck * dangling[vertex]) + (1 - damping) * jumps[vertex];
  }
  return ranks;
}

Number distance_between(const Numbers &one, const Numbers &other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), Number{0}, std::plus<>(),
                            [](Number a, Number b) { return std::fabs(a - b); });
}

TEST_F(GraphAnalytics, LabelsEachComponentByItsLeastVertex) {
  size_t turn = 0;
  for (const Shape &shape : analytics_shapes()) {
    const HostGraph host(shape.pattern, all_index_types(ROCSPX_NO_TYPE)[turn++ % 6]);
    const Numbers expected = labels_by_flooding(host);
    for (const rocspx_graph_options &way : ways_to_store(shape.name.rfind("symmetric", 0) == 0)) {
      const DeviceNumbers labels(context(), host.types.offset, Numbers(host.cols, -5));
      ASSERT_OK(rocspx_connected_components(host.upload(context(), &way).get(), labels.view()));
      EXPECT_EQ(labels.download(), expected) << shape.name;
    }
  }
}

// Vertex 1's edge to 200 is none of its first, middle and last, so only 200 can find it.
TEST_F(GraphAnalytics, JoinsAVertexThatOnlyTheGiantComponentPointsTo) {
  Pattern star{201, std::vector<std::vector<int64_t>>(201, {0})};
  star.rows[1] = {0, 200, 0, 0, 0};
  star.rows[200] = {};
  for (const rocspx_graph_options &way : ways_to_store(false)) {
    const DeviceNumbers labels(context(), ROCSPX_I32, Numbers(201, -5));
    const Graph graph = HostGraph(star, plain_types()).upload(context(), &way);
    ASSERT_OK(rocspx_connected_components(graph.get(), labels.view()));
    EXPECT_EQ(labels.download(), Numbers(201, 0));
  }
}

TEST_F(GraphAnalytics, CountsTheTrianglesOfTheSimpleUndirectedGraph) {
  std::vector<Shape> shapes = analytics_shapes();
  shapes.push_back({"dense", rows_of_lengths(std::vector<int64_t>(90, 50), 90, 1)});
  size_t turn = 0;
  for (const Shape &shape : shapes) {
    const HostGraph host(shape.pattern, all_index_types(ROCSPX_NO_TYPE)[turn++ % 6]);
    const DeviceNumbers counts(context(), ROCSPX_I64, Numbers(host.cols, -5));
    ASSERT_OK(rocspx_triangles(host.upload(context()).get(), counts.view()));
    EXPECT_EQ(counts.download(), triangles_by_definition(host)) << shape.name;
  }
}

TEST_F(GraphAnalytics, CountsTrianglesInRowsLongerThanTheHashTable) {
  if (context().is_slow())
    GTEST_SKIP() << "such a row needs a graph of half a million edges";
  constexpr int64_t vertices = 1100;
  constexpr int64_t pairs_of_others = (vertices - 1) * (vertices - 2) / 2;
  Pattern clique{vertices, std::vector<std::vector<int64_t>>(vertices)};
  for (int64_t from = 0; from < vertices; from++)
    for (int64_t to = 0; to < from; to++)
      clique.rows[from].push_back(to);
  const DeviceNumbers counts(context(), ROCSPX_I64, Numbers(vertices));
  const Graph graph = HostGraph(clique, plain_types()).upload(context());
  ASSERT_OK(rocspx_triangles(graph.get(), counts.view()));
  EXPECT_EQ(counts.download(), Numbers(vertices, pairs_of_others));
}

TEST_F(GraphAnalytics, RanksAsThePowerMethodDoesAndStopsAtTheTolerance) {
  size_t turn = 0;
  std::vector<Shape> shapes = analytics_shapes();
  shapes.push_back({"a hub with more than a block's share", with_hub(900, 20)});
  shapes.push_back({"a hub that needs a plan", with_hub(900, 56)});
  shapes.push_back({"more than the emulator's shared memory", with_hub(1500, 80)});
  for (const Shape &shape : shapes) {
    SCOPED_TRACE(shape.name);
    const rocspx_type weight_type = turn % 4 == 3 ? ROCSPX_NO_TYPE : graph_types[turn % 6];
    const rocspx_type type = turn % 2 == 0 ? ROCSPX_F64 : ROCSPX_F32;
    const Numbers weights = weight_type == ROCSPX_BOOL ? Numbers{0, 1} : Numbers{0, 1, 7};
    const HostGraph host(shape.pattern, all_index_types(weight_type)[turn % 6], weights);
    const Graph graph = host.upload(context(), &ways_to_store(false)[turn++ / 4 % 2]);
    const DeviceNumbers ranks(context(), type, Numbers(host.cols, NAN));
    auto options = sized<rocspx_pagerank_options>();
    options.tolerance = 1e-3;
    auto report = sized<rocspx_pagerank_report>();
    ASSERT_OK(rocspx_pagerank(graph.get(), &options, ranks.view(), &report));

    const Numbers even = normalised(Numbers(host.cols, 1));
    const auto after = [&](int64_t count) {
      return power_method(host, 0.85, even, even, even, count);
    };
    const Numbers last = after(report.iterations);
    const Numbers before = after(report.iterations - 1);
    EXPECT_LT(distance_between(ranks.download(), last), rank_rounding(shape.pattern, type));
    EXPECT_NEAR(report.change, static_cast<double>(distance_between(last, before)),
                rank_rounding(shape.pattern, type));
    EXPECT_LT(report.change, options.tolerance);
    if (report.iterations > 1) {
      EXPECT_GE(distance_between(before, after(report.iterations - 2)), options.tolerance);
    }
  }
}

TEST_F(GraphAnalytics, RanksWithPersonalizationDanglingWeightsAndAStart) {
  for (const Pattern &pattern : {random_digraph(2), with_hub(900, 56)}) {
    const HostGraph host(pattern, plain_types(), {1e-300, 1e308, 3});
    const Graph graph = host.upload(context());
    const Numbers jumps = draw({0, 0, 2}, host.cols, 1);
    const Numbers dangling = draw({0, 1, 5}, host.cols, 2);
    const Numbers start = draw({0, 3}, host.cols, 3);
    for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64}) {
      const DeviceNumbers device_jumps(context(), type, jumps);
      const DeviceNumbers device_dangling(context(), type, dangling);
      const DeviceNumbers ranks(context(), type, start);
      auto options = sized<rocspx_pagerank_options>();
      options.damping = 0.9;
      options.max_iterations = 3;
      options.personalization = device_jumps.view();
      options.dangling = device_dangling.view();
      options.start = ranks.view();
      auto report = sized<rocspx_pagerank_report>();
      EXPECT_FAILS(rocspx_pagerank(graph.get(), &options, ranks.view(), &report),
                   ROCSPX_NOT_CONVERGED, "after 3 iterations");
      EXPECT_EQ(report.iterations, 3);
      EXPECT_LT(distance_between(ranks.download(),
                                 power_method(host, 0.9, normalised(jumps), normalised(dangling),
                                              normalised(start), 3)),
                rank_rounding(pattern, type));
    }
  }
}

TEST_F(GraphAnalytics, RanksAStarInFloatsThoughRoundingNeverSettles) {
  constexpr int64_t leaves = 300;
  Pattern star{leaves + 1, std::vector<std::vector<int64_t>>(leaves + 1, {0})};
  star.rows[0].resize(leaves);
  std::iota(star.rows[0].begin(), star.rows[0].end(), 1);
  const Graph graph = HostGraph(star, plain_types(), {1}).upload(context());
  const DeviceNumbers ranks(context(), ROCSPX_F32, Numbers(star.cols));
  ASSERT_OK(rocspx_pagerank(graph.get(), nullptr, ranks.view(), nullptr));
  EXPECT_NEAR(static_cast<double>(ranks.download()[0]), (0.85 + 0.15 / (leaves + 1)) / 1.85, 2e-6);
}

TEST_F(GraphAnalytics, NamesWhatIsWrong) {
  const Pattern pair{2, {{1}, {0}}};
  const Graph graph = HostGraph(pair, plain_types()).upload(context());
  const DeviceNumbers ranks(context(), ROCSPX_F64, {7, 7});
  const DeviceNumbers integers(context(), ROCSPX_I32, {7, 7});
  EXPECT_INVALID(rocspx_pagerank(graph.get(), nullptr, integers.view(), nullptr), "ranks.type");
  EXPECT_INVALID(rocspx_triangles(graph.get(), integers.view()), "counts.type");
  EXPECT_INVALID(rocspx_connected_components(graph.get(), ranks.view()), "labels.type");
  EXPECT_INVALID(rocspx_connected_components(nullptr, integers.view()), "graph is null");
  const Graph wide = HostGraph(Pattern{3, {{1}, {2}}}, plain_types()).upload(context());
  EXPECT_INVALID(rocspx_connected_components(wide.get(), integers.view()), "2 x 3");

  auto options = sized<rocspx_pagerank_options>();
  const auto rank = [&] { return rocspx_pagerank(graph.get(), &options, ranks.view(), nullptr); };
  for (const auto &[weights, text] : std::vector<std::pair<Numbers, std::string>>{
           {{0, 0}, "sums to 0"}, {{2, -1}, "negative"}, {{NAN, 1}, "NaN"}, {{1}, "2 x 1"}}) {
    const DeviceNumbers bad(context(), ROCSPX_F64, weights);
    options.personalization = bad.view();
    EXPECT_INVALID(rank(), text);
  }
  options.personalization = ranks.view();
  EXPECT_INVALID(rank(), "overlaps options->personalization");
  options.damping = 1.5;
  EXPECT_INVALID(rank(), "damping is 1.5");
  const Graph negative = HostGraph(pair, plain_types(), {-1}).upload(context());
  EXPECT_FAILS(rocspx_pagerank(negative.get(), nullptr, ranks.view(), nullptr),
               ROCSPX_NOT_SUPPORTED, "negative");
  EXPECT_EQ(ranks.download(), (Numbers{7, 7}));
}

TEST_F(GraphAnalytics, SurvivesEachFailedAllocation) {
  const HostGraph host(generated("rmat:5"), plain_types(), {1, 2});
  const Graph graph = host.upload(context());
  const DeviceNumbers ranks(context(), ROCSPX_F64, Numbers(host.cols));
  const DeviceNumbers counts(context(), ROCSPX_I64, Numbers(host.cols));
  const auto rank = [&] { return rocspx_pagerank(graph.get(), nullptr, ranks.view(), nullptr); };
  EXPECT_GT(context().fail_each_allocation(rank), 2);
  EXPECT_EQ(context().fail_each_allocation(rank), 0) << "the graph keeps its walk";
  EXPECT_EQ(
      context().fail_each_allocation([&] { return rocspx_triangles(graph.get(), counts.view()); }),
      1);
}

TEST_F(GraphAnalytics, SurvivesEachFailedAllocationOfAPlannedWalk) {
  const HostGraph host(with_hub(3, 17000), plain_types(), {1});
  const Graph graph = host.upload(context());
  const DeviceNumbers ranks(context(), ROCSPX_F32, Numbers(host.cols));
  auto options = sized<rocspx_pagerank_options>();
  options.tolerance = 1;
  const auto rank = [&] { return rocspx_pagerank(graph.get(), &options, ranks.view(), nullptr); };
  EXPECT_GT(context().fail_each_allocation(rank), 2);
}

TEST(GraphVertexChecks, AcceptOnlyTheRightResults) {
  const HostMatrix matrix(4, 4, {{0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {3, 3, 1}});
  const rocspx_matrix_desc *csr = &matrix.desc();
  EXPECT_FALSE(find_wrong_label(csr, std::vector<int32_t>{0, 0, 0, 3}.data()).found);
  EXPECT_TRUE(find_wrong_label(csr, std::vector<int32_t>{0, 0, 0, 0}.data()).found);
  EXPECT_FALSE(find_wrong_triangle_count(csr, std::vector<int64_t>{1, 1, 1, 0}.data()).found);
  EXPECT_TRUE(find_wrong_triangle_count(csr, std::vector<int64_t>{1, 1, 1, 1}.data()).found);
  for (const double rank : {0.25, 0.2501, double{NAN}}) {
    const std::vector<double> ranks(4, rank);
    EXPECT_EQ(find_wrong_rank(csr, 0.85, 1e-10, rocspx_vector(ROCSPX_F64, 4, ranks.data())).found,
              rank != 0.25);
  }
}

} // namespace
