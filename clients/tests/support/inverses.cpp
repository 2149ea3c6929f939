#include "support/inverses.hpp"

#include <algorithm>

extern "C" {
#include "common/least_squares.h"
}

namespace {

using Vector = std::vector<WideComplex>;

WideComplex dot(const Vector &first, const Vector &second) {
  WideComplex sum = 0;
  for (size_t row = 0; row < first.size(); row++)
    sum += std::conj(first[row]) * second[row];
  return sum;
}

long double squares(const Vector &vector) {
  return dot(vector, vector).real();
}

void project_out(const Vector &direction, Vector &vector) {
  const WideComplex weight = dot(direction, vector) / squares(direction);
  for (size_t row = 0; row < vector.size(); row++)
    vector[row] -= weight * direction[row];
}

struct DenseColumn {
  std::vector<Vector> basis;
  Vector residual;

  void add(Vector column) {
    const long double before = squares(column);
    for (int pass = 0; pass < 2; pass++)
      for (const Vector &direction : basis)
        project_out(direction, column);
    if (squares(column) <= 1e-30L * before)
      return;
    project_out(column, residual);
    basis.push_back(column);
  }
};

// The candidates that would leave no more than the mean, the best first.
std::vector<int64_t> rank_candidates(const std::vector<Vector> &columns, const ColumnSets &rows,
                                     const std::set<int64_t> &pattern, const Vector &residual) {
  std::vector<std::pair<long double, int64_t>> left;
  long double total = 0;
  for (int64_t column = 0; column < static_cast<int64_t>(columns.size()); column++) {
    const bool touches = std::any_of(rows[column].begin(), rows[column].end(),
                                     [&](int64_t row) { return std::abs(residual[row]) > 1e-10L; });
    if (!touches || pattern.count(column) != 0)
      continue;
    const long double gain = std::norm(dot(columns[column], residual)) / squares(columns[column]);
    total += left.emplace_back(squares(residual) - gain, column).first;
  }
  std::sort(left.begin(), left.end());
  std::vector<int64_t> ranked;
  for (const auto &[rest, column] : left)
    if (rest <= total / static_cast<long double>(left.size()) + 1e-15L)
      ranked.push_back(column);
  return ranked;
}

} // namespace

rocspx_spai_options static_options(rocspx_side side) {
  auto options = sized<rocspx_spai_options>();
  options.side = side;
  return options;
}

rocspx_spai_options adaptive_options(double eps, rocspx_side side) {
  rocspx_spai_options options = static_options(side);
  options.adaptive = 1;
  options.eps = eps;
  return options;
}

Inverse invert_unchecked(TestContext &context, const HostMatrix &matrix,
                         const rocspx_spai_options &options) {
  const DeviceCsr arrays(context, matrix, true);
  auto report = sized<rocspx_spai_report>();
  rocspx_matrix *made = nullptr;
  must(rocspx_spai(arrays.wrap(context).get(), &options, &made, &report));
  const Matrix owner(made);
  must(rocspx_matrix_validate(made));
  return {HostMatrix::download(context, made), report};
}

Inverse invert(TestContext &context, const HostMatrix &matrix, const rocspx_spai_options &options) {
  Inverse inverse = invert_unchecked(context, matrix, options);
  EXPECT_EQ(describe(types_of(&inverse.matrix.desc())), describe(types_of(&matrix.desc())));
  const Entries entries = inverse.matrix.entries();
  const auto is_out_of_order = [](const Entry &a, const Entry &b) {
    return a.row == b.row && a.column >= b.column;
  };
  EXPECT_TRUE(std::adjacent_find(entries.begin(), entries.end(), is_out_of_order) == entries.end());
  const mismatch wrong = check_inverse(&matrix.desc(), &inverse.matrix.desc(), options.side,
                                       options.eps > 0 ? options.eps : 0.4, &inverse.report);
  EXPECT_FALSE(wrong.found) << wrong.text << ", " << describe(types_of(&matrix.desc()));
  return inverse;
}

ColumnSets column_sets(const HostMatrix &matrix) {
  ColumnSets sets(matrix->cols);
  for (const Entry &entry : matrix.entries())
    sets[entry.column].insert(entry.row);
  return sets;
}

DenseInverse invert_densely(const HostMatrix &matrix, ColumnSets start,
                            const rocspx_spai_options &options) {
  const int64_t size = matrix->rows;
  const ColumnSets rows = column_sets(matrix);
  std::vector<Vector> columns(size, Vector(size));
  for (const Entry &entry : matrix.entries())
    columns[entry.column][entry.row] += entry.value;

  DenseInverse inverse{std::move(start), 0, {}};
  for (int64_t k = 0; k < size; k++) {
    std::set<int64_t> &pattern = inverse.pattern[k];
    DenseColumn problem{{}, Vector(size)};
    problem.residual[k] = 1;
    for (const int64_t column : pattern)
      problem.add(columns[column]);
    for (int64_t step = 0;
         step < options.max_steps && squares(problem.residual) > options.eps * options.eps;
         step++) {
      std::vector<int64_t> best = rank_candidates(columns, rows, pattern, problem.residual);
      best.resize(std::min<size_t>(best.size(), options.max_additions));
      for (const int64_t column : best)
        if (options.max_entries == 0 ||
            static_cast<int64_t>(pattern.size()) < options.max_entries) {
          pattern.insert(column);
          problem.add(columns[column]);
        }
    }
    inverse.residual_norm = std::hypot(inverse.residual_norm,
                                       static_cast<double>(std::sqrt(squares(problem.residual))));
    if (problem.basis.size() < pattern.size())
      inverse.deficient.push_back(k);
  }
  return inverse;
}
