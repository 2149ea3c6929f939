// The values are chosen so that no sum rounds, and so every comparison is exact.
#include <algorithm>
#include <cmath>

#include "support/graph_reference.hpp"

namespace {

Numbers small_numbers(rocspx_type type) {
  if (type == ROCSPX_BOOL)
    return {0, 1};
  return type == ROCSPX_U32 ? Numbers{0, 1, 2, 4} : Numbers{0, 1, 2, -1, -2};
}

Numbers hard_numbers(rocspx_type type) {
  Numbers numbers = small_numbers(type);
  numbers.insert(numbers.end(), {lowest(type), highest(type)});
  if (is_floating(type))
    numbers.insert(numbers.end(), {0.5, 1, -4, NAN});
  return numbers;
}

// Columns with up to three terms, and some with none.
Pattern few_terms_a_column() {
  Pattern pattern{300, std::vector<std::vector<int64_t>>(90)};
  random_stream random = random_at(5, 0);
  for (int64_t column = 0; column < pattern.cols; column++)
    for (int64_t term = 0; term < column % 4; term++)
      pattern.rows[random_below(&random, 90)].push_back(column);
  return pattern;
}

class GraphVxm : public DeviceTest {
protected:
  Terms run(ProductCall call, const Graph &graph, const matrix_types &types, const Terms &u,
            const rocspx_vxm_options &options, size_t capacity) {
    return run_product(context(), call, graph.get(), types, u, options,
                       static_cast<int64_t>(capacity));
  }

  // All three calls and every direction, with no room to spare.
  void check(const HostGraph &host, const Graph &graph, const Terms &u, rocspx_vxm_options options,
             rocspx_type mask_type = ROCSPX_NO_TYPE, const Numbers &mask = {}) {
    const DeviceNumbers device_mask(context(), mask_type, mask);
    options.mask = device_mask.view();
    const Terms terms = reference_collect(host, host.types.value, u, options, mask);
    const Terms sums = reference_reduce(host.types.value, terms, options.add);
    rocspx_sparse counted{};
    ASSERT_OK(rocspx_vxm_count(graph.get(), DeviceSparse(context(), host.types, u).view, &options,
                               &counted));
    EXPECT_EQ(counted.count, static_cast<int64_t>(terms.size()));
    EXPECT_EQ(run(rocspx_vxm_collect, graph, host.types, u, options, terms.size()), terms);
    for (const rocspx_direction direction : directions) {
      options.direction = direction;
      EXPECT_EQ(run(rocspx_vxm, graph, host.types, u, options, sums.size()), sums)
          << "direction " << direction;
    }
  }

  void check_any(const HostGraph &host, const Graph &graph, const Terms &u,
                 rocspx_vxm_options options) {
    const Terms terms = reference_collect(host, host.types.value, u, options);
    options.direction = ROCSPX_PUSH;
    const Terms pushed = run(rocspx_vxm, graph, host.types, u, options, host.cols);
    EXPECT_EQ(pushed.size(), reference_reduce(host.types.value, terms, ROCSPX_ANY).size());
    for (const Term &term : pushed)
      EXPECT_NE(std::find(terms.begin(), terms.end(), term), terms.end()) << term;
    options.direction = ROCSPX_PULL;
    EXPECT_EQ(run(rocspx_vxm, graph, host.types, u, options, host.cols), pushed);
  }
};

TEST_F(GraphVxm, MatchesTheReferenceForEveryOperatorAndType) {
  for (const rocspx_type type : graph_types) {
    const HostGraph host(few_terms_a_column(), plain_types(type), hard_numbers(type));
    const Graph graph = host.upload(context());
    for (unsigned add = ROCSPX_PLUS; add <= ROCSPX_ANY; add++)
      for (unsigned multiply = ROCSPX_PLUS; multiply <= ROCSPX_ONE; multiply++) {
        SCOPED_TRACE(testing::Message()
                     << "type " << type << ", add " << add << ", multiply " << multiply);
        auto options = sized<rocspx_vxm_options>();
        options.add = static_cast<rocspx_binary_op>(add);
        options.multiply = static_cast<rocspx_binary_op>(multiply);
        const Terms u =
            random_vector(host.row_count(), 0.8, hard_numbers(type), 16 * add + multiply);
        if (multiply != ROCSPX_ANY && add == ROCSPX_ANY)
          check_any(host, graph, u, options);
        else if (multiply != ROCSPX_ANY)
          check(host, graph, u, options);
      }
  }
}

TEST_F(GraphVxm, MatchesTheReferenceForEverySelectAndMaskType) {
  const HostGraph host(few_terms_a_column(), plain_types(ROCSPX_I32), {1, 2, 3});
  const Graph graph = host.upload(context());
  for (const rocspx_type type : graph_types)
    for (unsigned select = ROCSPX_DEFAULT_SELECT; select <= ROCSPX_NEVER; select++) {
      SCOPED_TRACE(testing::Message() << "type " << type << ", select " << select);
      Numbers elements = hard_numbers(type);
      if (is_floating(type))
        elements.insert(elements.end(), {-0.0, 0x1p-140, -NAN});
      if (type == ROCSPX_I64)
        elements.insert(elements.end(), {0x1p31, 0x1p32, -0x1p32});
      auto options = sized<rocspx_vxm_options>();
      options.select = static_cast<rocspx_select>(select);
      check(host, graph, random_vector(host.row_count(), 0.8, {1, 5}, select), options, type,
            draw(elements, host.cols, select));
    }
}

TEST_F(GraphVxm, MatchesTheReferenceOnEveryEdgeShape) {
  size_t turn = 0;
  for (const Shape &shape : edge_shapes()) {
    const rocspx_type type = graph_types[turn % 6];
    const HostGraph host(shape.pattern, all_index_types(type)[turn / 2 % 6], small_numbers(type));
    SCOPED_TRACE(shape.name);
    const Graph graph = host.upload(context());
    auto options = sized<rocspx_vxm_options>();
    options.reproducible = turn++ % 12 < 6;
    check(host, graph, {}, options);
    check(host, graph, random_vector(host.row_count(), 1, small_numbers(type), turn), options,
          ROCSPX_BOOL, draw({0, 1, 1}, host.cols, turn));
  }
}

TEST_F(GraphVxm, MatchesTheReferenceOnRandomProblems) {
  constexpr rocspx_binary_op adds[] = {ROCSPX_PLUS, ROCSPX_MIN, ROCSPX_MAX, ROCSPX_OR, ROCSPX_AND};
  for (uint64_t seed = 0; seed < 12; seed++) {
    SCOPED_TRACE(seed);
    const rocspx_type type = graph_types[seed % 6];
    const HostGraph host(random_pattern(seed), all_index_types(type)[seed / 2], small_numbers(type),
                         seed);
    auto options = sized<rocspx_vxm_options>();
    options.add = adds[seed % 5];
    options.select = ROCSPX_IF_POSITIVE;
    check(host, host.upload(context()),
          random_vector(host.row_count(), seed % 2 == 0 ? 0.05 : 0.6, small_numbers(type), seed),
          options, ROCSPX_F32, draw({-1, 1, static_cast<Number>(seed % 3) - 1}, host.cols, seed));
  }
}

TEST_F(GraphVxm, SharesAColumnOfManyTermsAmongWarps) {
  Pattern pattern{3, std::vector<std::vector<int64_t>>(20000, {1})};
  pattern.rows[7] = {2, 0, 2};
  const HostGraph host(pattern, plain_types(ROCSPX_I64), {1, 3, -5});
  const Graph graph = host.upload(context());
  for (const rocspx_binary_op add : {ROCSPX_PLUS, ROCSPX_TIMES}) {
    auto options = sized<rocspx_vxm_options>();
    options.add = add;
    check(host, graph, random_vector(host.row_count(), add == ROCSPX_PLUS ? 1 : 0.1, {1, 7}, 1),
          options);
  }
}

// A push with no more edges than the bitmap of columns has words flags only the groups it reaches.
TEST_F(GraphVxm, ListsAResultOnBothSidesOfFlaggingEveryGroup) {
  constexpr int64_t words = 200;
  const HostGraph host(rows_of_lengths(std::vector<int64_t>(words + 1, 1), 32 * words),
                       plain_types(ROCSPX_I32), {1, 3});
  const Graph graph = host.upload(context());
  for (const int64_t edges : {words + 1, int64_t{2}, words}) {
    Terms u = random_vector(host.row_count(), 1, {1, 7}, 1);
    u.resize(edges);
    check(host, graph, u, sized<rocspx_vxm_options>());
  }
}

TEST_F(GraphVxm, KeepsAZeroAndSaturatesMinPlus) {
  HostGraph host(Pattern{2, {{0, 1}, {0}}}, plain_types(ROCSPX_I32), {3});
  const Graph graph = host.upload(context());
  auto options = sized<rocspx_vxm_options>();
  EXPECT_EQ(run(rocspx_vxm, graph, host.types, {{1, -2}, {0, 2}}, options, 2),
            (Terms{{0, 0}, {1, 6}}));
  options.add = ROCSPX_MIN;
  options.multiply = ROCSPX_PLUS;
  EXPECT_EQ(run(rocspx_vxm, graph, host.types, {{0, INT32_MAX - 1}, {1, 4}}, options, 2),
            (Terms{{0, 7}, {1, INT32_MAX}}));
}

TEST_F(GraphVxm, TakesMissingValuesAsOnes) {
  const HostGraph host(Pattern{3, {{2, 0, 2}, {2}}}, plain_types(ROCSPX_NO_TYPE));
  const Graph graph = host.upload(context());
  for (const rocspx_direction direction : directions) {
    auto options = sized<rocspx_vxm_options>();
    options.direction = direction;
    EXPECT_EQ(run(rocspx_vxm, graph, plain_types(ROCSPX_F32), {{0, 4}, {1, 0.5}}, options, 2),
              (Terms{{0, 4}, {2, 8.5}}));
    EXPECT_EQ(run(rocspx_vxm, graph, host.types, {{0, 1}}, options, 2), (Terms{{0, 1}, {2, 1}}));
    DeviceSparse degrees(context(), {ROCSPX_U32, ROCSPX_I64, ROCSPX_I64, 0}, {}, 2);
    ASSERT_OK(rocspx_vxm(graph.get(), DeviceSparse(context(), host.types, {{0, 1}, {1, 1}}).view,
                         &options, &degrees.view));
    EXPECT_EQ(degrees.download(), (Terms{{0, 1}, {2, 3}}));
  }
}

TEST_F(GraphVxm, GivesTheSameBitsWhenAskedWhateverTheOrderOfU) {
  const HostGraph host(HostMatrix::generated("rmat:10", plain_types(ROCSPX_F32)));
  const Graph graph = host.upload(context());
  Terms u = random_vector(host.row_count(), 0.5, {0.1F, -0.7F, 1e4F / 3}, 1);
  auto options = sized<rocspx_vxm_options>();
  options.reproducible = 1;
  const Terms exact =
      reference_reduce(ROCSPX_F64, reference_collect(host, ROCSPX_F64, u, options), ROCSPX_PLUS);
  for (const rocspx_direction direction : directions) {
    options.direction = direction;
    const Terms first = run(rocspx_vxm, graph, host.types, u, options, exact.size());
    ASSERT_EQ(first.size(), exact.size());
    for (size_t position = 0; position < exact.size(); position++)
      ASSERT_LE(std::abs(first[position].value - exact[position].value), 0.05);
    std::reverse(u.begin(), u.end());
    EXPECT_EQ(run(rocspx_vxm, graph, host.types, u, options, exact.size()), first);
  }
}

TEST_F(GraphVxm, ChainsCallsInACapturedGraphWithNoWaitOrAllocation) {
  const HostGraph host(pattern_of(HostMatrix::generated("road:40")), plain_types(ROCSPX_I64),
                       {1, 2});
  const Graph graph = host.upload(context());
  Terms expected = {{820, 1}, {5, 1}};
  DeviceSparse u(context(), host.types, expected, host.cols);
  DeviceSparse w(context(), host.types, {}, host.cols);
  u.keep_count_on_device();
  w.keep_count_on_device();
  rocspx_status status = ROCSPX_OK;
  std::function<void()> there_and_back = [&] {
    status = rocspx_vxm(graph.get(), u.view, nullptr, &w.view);
    EXPECT_EQ(rocspx_vxm(graph.get(), w.view, nullptr, &u.view), status);
  };
  const int64_t allocations = context().allocation_count();
  void *captured = gpu_graph_capture(
      context().stream(), [](void *work) { (*static_cast<std::function<void()> *>(work))(); },
      &there_and_back);
  ASSERT_NE(captured, nullptr);
  if (status == ROCSPX_NOT_SUPPORTED && std::string(context().info().platform) == "amd")
    GTEST_SKIP() << rocspx_last_error();
  ASSERT_OK(status);
  EXPECT_EQ(context().allocation_count(), allocations);
  for (int replay = 0; replay < 3; replay++)
    gpu_graph_launch(captured, context().stream());
  for (int step = 0; step < 6; step++)
    expected = reference_reduce(
        ROCSPX_I64, reference_collect(host, ROCSPX_I64, expected, sized<rocspx_vxm_options>()),
        ROCSPX_PLUS);
  EXPECT_GT(expected.size(), 10U);
  EXPECT_EQ(u.download(), expected);
  gpu_graph_destroy(captured);
}

TEST_F(GraphVxm, HoldsScratchForTheVerticesAndNotForTheEdges) {
  constexpr int64_t vertices = 2000;
  auto options = sized<rocspx_graph_options>();
  options.push_only = 1;
  for (const int64_t degree : {1, 100}) {
    const Matrix matrix =
        HostGraph(rows_of_lengths(std::vector<int64_t>(vertices, degree), vertices), plain_types())
            .upload_matrix(context());
    const int64_t before = context().live_bytes();
    context().reset_peak();
    rocspx_graph *graph = nullptr;
    ASSERT_OK(rocspx_graph_create(matrix.get(), &options, &graph));
    rocspx_graph_destroy(graph);
    EXPECT_LE(context().peak_bytes() - before, 58 * vertices) << degree;
  }
}

} // namespace
