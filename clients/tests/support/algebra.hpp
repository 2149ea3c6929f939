// What the tests of sparse products, sums and tools share.
#pragma once

#include "support/shapes.hpp"

// The matrix that the call makes. A failure throws, which fails the test.
inline Matrix made_by(const std::function<rocspx_status(rocspx_matrix **)> &make) {
  rocspx_matrix *made = nullptr;
  must(make(&made));
  return Matrix(made);
}

// The call's status. Its result, which only a success may give, is dropped.
inline rocspx_status outcome_of(const std::function<rocspx_status(rocspx_matrix **)> &make) {
  rocspx_matrix *made = nullptr;
  const rocspx_status status = make(&made);
  EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
  rocspx_matrix_destroy(made);
  return status;
}

inline const rocspx_algebra_options *refreshable_result() {
  static const rocspx_algebra_options options = {sizeof options, ROCSPX_NO_TYPE, 1};
  return &options;
}

inline testing::AssertionResult has_no(const mismatch &wrong) {
  return wrong.found ? testing::AssertionFailure() << wrong.text : testing::AssertionSuccess();
}

// Gives the matrix other random values, on the host and on the device.
inline void change_values(const HostMatrix &host, const DeviceCsr &device, uint64_t seed) {
  fill_random(const_cast<void *>(host->values), host->value_type, host->nnz, seed);
  device.values.upload(host->values);
}

inline Pattern sorted_pattern(Pattern pattern) {
  for (std::vector<int64_t> &row : pattern.rows) {
    std::sort(row.begin(), row.end());
    row.erase(std::unique(row.begin(), row.end()), row.end());
  }
  return pattern;
}

// Refreshes through a graph, whose capture fails if the call allocates or waits.
inline void refresh_by_graph(TestContext &context, rocspx_matrix *matrix) {
  const int64_t allocations = context.allocation_count();
  void *graph = gpu_graph_capture(
      context.stream(),
      [](void *data) { EXPECT_OK(rocspx_matrix_refresh(static_cast<rocspx_matrix *>(data))); },
      matrix);
  ASSERT_NE(graph, nullptr);
  gpu_graph_launch(graph, context.stream());
  gpu_stream_wait(context.stream());
  gpu_graph_destroy(graph);
  EXPECT_EQ(context.allocation_count(), allocations);
}
