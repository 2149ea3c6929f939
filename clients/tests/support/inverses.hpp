// Sparse approximate inverses for tests: the library's, checked, and a dense one to compare with.
#pragma once

#include <set>

#include "support/matrices.hpp"

struct Inverse {
  HostMatrix matrix;
  rocspx_spai_report report;
};

rocspx_spai_options static_options(rocspx_side side = ROCSPX_RIGHT);
rocspx_spai_options adaptive_options(double eps, rocspx_side side = ROCSPX_RIGHT);

Inverse invert_unchecked(TestContext &context, const HostMatrix &matrix,
                         const rocspx_spai_options &options);

// Fails the test unless M is valid, sorted and the best of its pattern, and the report is true.
Inverse invert(TestContext &context, const HostMatrix &matrix, const rocspx_spai_options &options);

// The rows of each column's entries.
using ColumnSets = std::vector<std::set<int64_t>>;
ColumnSets column_sets(const HostMatrix &matrix);

struct DenseInverse {
  ColumnSets pattern;
  double residual_norm = 0;
  std::vector<int64_t> deficient;
};

// The right inverse by Gram-Schmidt on whole dense columns, in long double, from this first
// pattern. An adaptive one needs every option but max_entries to be set.
DenseInverse invert_densely(const HostMatrix &matrix, ColumnSets start,
                            const rocspx_spai_options &options);
