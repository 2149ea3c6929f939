// Several sources, cutoffs, reversed edges, predecessors, and vxm's accumulator.
#include <cmath>

#include "support/graph_reference.hpp"

namespace {

using GraphOptions = DeviceTest;

HostGraph reversed(const HostGraph &host) {
  HostGraph turned = host;
  turned.cols = host.row_count();
  turned.rows.assign(host.cols, {});
  for (int64_t from = 0; from < host.row_count(); from++)
    for (const Term &edge : host.rows[from])
      turned.rows[edge.index].push_back({from, edge.value});
  return turned;
}

// From the nearest source, with the given mark where that is past the cutoff.
Numbers nearest_distances(const HostGraph &host, const Numbers &sources, rocspx_type type,
                          Number cutoff, Number mark) {
  Numbers nearest(host.cols, highest(type));
  for (const Number source : sources) {
    const Numbers distances = reference_distances(host, static_cast<int64_t>(source), type);
    for (int64_t vertex = 0; vertex < host.cols; vertex++)
      nearest[vertex] = std::min(nearest[vertex], distances[vertex]);
  }
  for (Number &distance : nearest)
    distance = distance > cutoff || distance == highest(type) ? mark : distance;
  return nearest;
}

// The parents lead from each reached vertex to a source, along edges that give its distance. The
// weights are such that sums are exact.
void expect_forest(const HostGraph &host, const Numbers &sources, const Numbers &distances,
                   Number mark, const Numbers &parents) {
  for (int64_t vertex = 0; vertex < host.cols; vertex++) {
    ASSERT_EQ(parents[vertex] == -1, distances[vertex] == mark) << vertex;
    int64_t steps = 0;
    for (int64_t at = vertex; parents[vertex] != -1; steps++) {
      const int64_t parent = static_cast<int64_t>(parents[at]) - host.types.base;
      ASSERT_EQ(parent == at, std::count(sources.begin(), sources.end(), at) > 0) << at;
      if (parent == at)
        break;
      ASSERT_LT(steps, host.cols) << "the parents of " << vertex << " form a cycle";
      const Terms &row = host.rows[parent];
      ASSERT_TRUE(at != vertex || std::count(row.begin(), row.end(),
                                             Term{at, distances[at] - distances[parent]}) > 0)
          << at;
      at = parent;
    }
  }
}

Numbers with_base(Numbers vertices, int base) {
  for (Number &vertex : vertices)
    vertex += base;
  return vertices;
}

TEST_F(GraphOptions, SearchesFromSeveralSourcesWithinACutoffEitherWay) {
  const Pattern patterns[] = {generated("road:24"), random_digraph(1)};
  for (int turn = 0; turn < 8; turn++) {
    SCOPED_TRACE(turn);
    const Numbers sources = turn == 7 ? Numbers{} : Numbers{0, 30, 7, 30};
    const Number cutoff = Numbers{INFINITY, 5, 0, 3}[turn / 2];
    const rocspx_type type = graph_types[1 + turn % 5];
    const matrix_types types = all_index_types(type)[turn % 6];
    const HostGraph host(patterns[turn % 2], types, {0, 0, 1, 2});
    const Graph graph = host.upload(context());
    const DeviceNumbers list(context(), types.index, with_base(sources, types.base));
    const DeviceNumbers parents(context(), types.offset, Numbers(host.cols, -5));
    const auto fill = [&](auto options) {
      options.parents = parents.view();
      options.sources = list.view();
      options.reverse = turn % 3 != 2;
      options.has_cutoff = std::isfinite(cutoff);
      return options;
    };

    auto sssp = fill(sized<rocspx_sssp_options>());
    sssp.cutoff = sssp.has_cutoff != 0 ? static_cast<double>(cutoff) : 0;
    HostGraph followed = sssp.reverse != 0 ? reversed(host) : host;
    const DeviceNumbers distances(context(), type, Numbers(host.cols, 9));
    ASSERT_OK(rocspx_sssp(graph.get(), -1, &sssp, distances.view()));
    ASSERT_EQ(distances.download(),
              nearest_distances(followed, sources, type, cutoff, highest(type)));
    expect_forest(followed, sources, distances.download(), highest(type), parents.download());

    for (Terms &row : followed.rows)
      for (Term &edge : row)
        edge.value = 1;
    auto bfs = fill(sized<rocspx_bfs_options>());
    bfs.cutoff = static_cast<int64_t>(sssp.cutoff);
    for (const rocspx_direction direction : {ROCSPX_EITHER_DIRECTION, ROCSPX_PULL}) {
      bfs.direction = direction;
      const DeviceNumbers levels(context(), ROCSPX_I32, Numbers(host.cols, 9));
      ASSERT_OK(rocspx_bfs(graph.get(), -1, &bfs, levels.view()));
      ASSERT_EQ(levels.download(), nearest_distances(followed, sources, type, cutoff, -1));
      expect_forest(followed, sources, levels.download(), -1, parents.download());
    }
  }
}

// One warp's vertices multiply by 16 at each level, past its lanes and then past its staging
// buffer.
TEST_F(GraphOptions, SearchesOnWhenThinLevelsGrowWide) {
  Pattern tree{6000, std::vector<std::vector<int64_t>>(6000)};
  tree.rows[0] = {1};
  tree.rows[1] = {2, 3};
  for (int64_t vertex = 4; vertex < tree.cols; vertex++)
    tree.rows[2 + (vertex - 4) / 16].push_back(vertex);
  const HostGraph host(tree, plain_types());
  EXPECT_EQ(run_bfs(context(), host.upload(context()).get(), host, 0).levels,
            reference_levels(host, 0));
}

TEST_F(GraphOptions, KeepsACutoffThatFloatsCannotHold) {
  const HostGraph host(Pattern{2, {{1}, {}}}, plain_types(ROCSPX_F32), {0.1F});
  const DeviceNumbers distances(context(), ROCSPX_F32, {9, 9});
  auto options = sized<rocspx_sssp_options>();
  options.has_cutoff = 1;
  options.cutoff = 0.1; // just below 0.1F
  ASSERT_OK(rocspx_sssp(host.upload(context()).get(), 0, &options, distances.view()));
  EXPECT_EQ(distances.download(), (Numbers{0, INFINITY}));
}

TEST_F(GraphOptions, NamesWhatIsWrongWithASearch) {
  auto push_only = sized<rocspx_graph_options>();
  push_only.push_only = 1;
  const Graph graph = HostGraph(Pattern{2, {{1}, {}}}, plain_types()).upload(context(), &push_only);
  const DeviceNumbers levels(context(), ROCSPX_I32, {9, 9});
  const DeviceNumbers sources(context(), ROCSPX_I64, {1, 2});
  auto options = sized<rocspx_bfs_options>();
  const auto search = [&] { return rocspx_bfs(graph.get(), 0, &options, levels.view()); };
  options.sources = sources.view();
  ASSERT_OK(search());
  EXPECT_INVALID(rocspx_context_synchronize(context().get()), "sources[1] is 2, outside 0 to 1");
  EXPECT_EQ(levels.download(), (Numbers{-1, 0}));
  options.sources = levels.view();
  EXPECT_INVALID(search(), "overlaps options->sources");
  options.reverse = 1;
  EXPECT_FAILS(search(), ROCSPX_NOT_SUPPORTED, "push_only");
  options.cutoff = 2;
  EXPECT_INVALID(search(), "has_cutoff is not set");
  options.cutoff = -1;
  EXPECT_INVALID(search(), "cutoff is -1");
}

TEST_F(GraphOptions, MultipliesByTheTransposeOfARectangle) {
  for (const auto &[rows, cols] : {std::pair{1500, 40}, std::pair{40, 1500}}) {
    const HostGraph host(rows_of_lengths(std::vector<int64_t>(rows, 5), cols, 1),
                         plain_types(ROCSPX_I32), {1, 2, 3});
    const Graph graph = host.upload(context());
    const Terms u = random_vector(cols, 0.5, {1, 2}, 2);
    auto options = sized<rocspx_vxm_options>();
    options.reverse = 1;
    const Terms terms = reference_collect(reversed(host), ROCSPX_I32, u, options);
    EXPECT_EQ(run_product(context(), rocspx_vxm_collect, graph.get(), host.types, u, options,
                          5 * int64_t{rows}),
              terms);
    for (const rocspx_direction direction : directions) {
      options.direction = direction;
      EXPECT_EQ(run_product(context(), rocspx_vxm, graph.get(), host.types, u, options, rows),
                reference_reduce(ROCSPX_I32, terms, ROCSPX_PLUS));
    }
  }
}

TEST_F(GraphOptions, AccumulatesAndKeepsOnlyTheChanges) {
  for (int turn = 0; turn < 6; turn++) {
    const rocspx_type type = graph_types[1 + turn % 5];
    const HostGraph host(random_digraph(turn), all_index_types(type)[turn], {0, 1, 2});
    const Graph graph = host.upload(context());
    Numbers expected = draw({0, 1, 3}, host.cols, turn);
    const DeviceNumbers accumulator(context(), type, expected);
    const Terms u = random_vector(host.cols, 0.4, {0, 1}, turn);
    auto options = sized<rocspx_vxm_options>();
    options.direction = directions[turn % 3];
    options.add = ROCSPX_MIN;
    options.accumulate = turn % 2 == 0 ? ROCSPX_DEFAULT_OP : ROCSPX_PLUS;
    options.accumulator = options.mask = accumulator.view();
    Terms changes;
    for (const Term &sum :
         reference_reduce(type, reference_collect(host, type, u, options, expected), ROCSPX_MIN)) {
      Number &element = expected[sum.index];
      const Number next = turn % 2 == 0 ? std::min(element, sum.value) : element + sum.value;
      if (next != element)
        changes.push_back({sum.index, element = next});
    }
    ASSERT_GT(changes.size(), 1U);

    const DeviceSparse input(context(), host.types, u);
    DeviceSparse small(context(), host.types, {}, 1);
    EXPECT_FAILS(rocspx_vxm(graph.get(), input.view, &options, &small.view), ROCSPX_TOO_LARGE,
                 std::to_string(changes.size()));
    EXPECT_FAILS(rocspx_vxm_count(graph.get(), input.view, &options, &small.view),
                 ROCSPX_NOT_SUPPORTED, "only for rocspx_vxm");
    EXPECT_EQ(run_product(context(), rocspx_vxm, graph.get(), host.types, u, options, host.cols),
              changes);
    EXPECT_EQ(accumulator.download(), expected);
  }
}

} // namespace
