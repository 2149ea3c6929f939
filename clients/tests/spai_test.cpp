// SPAI on ordinary matrices. invert() itself checks that each M is the best of its pattern.
#include <numeric>

#include "support/files.hpp"
#include "support/inverses.hpp"
#include "support/shapes.hpp"

namespace {

using Spai = DeviceTest;

// Unsorted rows with repeats, and the diagonal.
HostMatrix random_with_diagonal(int64_t size, int64_t longest, matrix_types types, uint64_t seed) {
  random_stream random = random_at(seed, 0);
  std::vector<int64_t> lengths(size);
  for (int64_t &length : lengths)
    length = 1 + random_below(&random, longest);
  Pattern pattern = rows_of_lengths(lengths, size, seed);
  for (int64_t row = 0; row < size; row++)
    pattern.rows[row].push_back(row);
  return {pattern, types};
}

ColumnSets diagonal_sets(int64_t size) {
  ColumnSets sets;
  for (int64_t column = 0; column < size; column++)
    sets.push_back({column});
  return sets;
}

TEST_F(Spai, KeepsThePatternOfAInEveryTypeOnBothSides) {
  uint64_t seed = 0;
  for (const rocspx_type type : value_types)
    for (const matrix_types types : all_index_types(type)) {
      const HostMatrix matrix = random_with_diagonal(30, 6, types, seed);
      const rocspx_side side = seed++ % 4 < 2 ? ROCSPX_RIGHT : ROCSPX_LEFT;
      EXPECT_EQ(column_sets(invert(context(), matrix, static_options(side)).matrix),
                column_sets(matrix));
    }
}

TEST_F(Spai, TakesThePatternOfAPower) {
  const HostMatrix matrix = random_with_diagonal(40, 2, plain_types(), 1);
  const ColumnSets first = column_sets(matrix);
  ColumnSets expected = diagonal_sets(40);
  for (const int64_t power : {1, 2, 3}) {
    for (std::set<int64_t> &rows : expected)
      for (const int64_t middle : std::set<int64_t>(rows))
        rows.insert(first[middle].begin(), first[middle].end());
    for (const rocspx_side side : {ROCSPX_RIGHT, ROCSPX_LEFT}) {
      rocspx_spai_options options = static_options(side);
      options.power = power;
      EXPECT_EQ(column_sets(invert(context(), matrix, options).matrix), expected);
    }
  }
}

TEST_F(Spai, ReusesThePatternOfAnEarlierInverseForNewValues) {
  for (const rocspx_side side : {ROCSPX_RIGHT, ROCSPX_LEFT}) {
    const HostMatrix earlier =
        invert(context(), HostMatrix::generated("convdiff:3"), adaptive_options(0.2, side)).matrix;
    const Matrix pattern =
        earlier.retyped({ROCSPX_C32, ROCSPX_I64, ROCSPX_I64, 1}).upload(context());
    rocspx_spai_options options = static_options(side);
    options.pattern = pattern.get();
    EXPECT_EQ(column_sets(invert(context(), HostMatrix::generated("stencil7:3"), options).matrix),
              column_sets(earlier));
  }
}

TEST_F(Spai, IsTheInverseOnAFullPattern) {
  const int64_t size = 12;
  Pattern full{size, {size, std::vector<int64_t>(size)}};
  for (std::vector<int64_t> &row : full.rows)
    std::iota(row.begin(), row.end(), 0);
  const Matrix pattern = HostMatrix(full, plain_types()).upload(context());
  for (const rocspx_type type : value_types)
    for (const rocspx_side side : {ROCSPX_RIGHT, ROCSPX_LEFT}) {
      rocspx_spai_options options = static_options(side);
      options.pattern = pattern.get();
      const Inverse inverse =
          invert(context(), random_with_diagonal(size, 8, plain_types(type), 2), options);
      EXPECT_LT(inverse.report.residual_norm, is_single_type(type) ? 1e-3 : 1e-12);
      EXPECT_EQ(inverse.report.missed, 0);
      EXPECT_EQ(inverse.report.first_deficient, -1);
    }
}

TEST_F(Spai, GrowsAsADenseReferenceDoes) {
  for (uint64_t seed = 0; seed < 12; seed++) {
    random_stream random = random_at(seed, 1);
    const rocspx_type type = seed % 2 == 0 ? ROCSPX_F64 : ROCSPX_C64;
    const HostMatrix matrix = random_with_diagonal(36, 7, all_index_types(type)[seed / 2], seed);
    rocspx_spai_options options = adaptive_options(0.2 + 0.5 * random_unit(&random));
    options.max_steps = 1 + random_below(&random, 5);
    options.max_additions = 1 + random_below(&random, 7);
    options.max_entries = seed % 3 == 0 ? 8 : 0;
    options.power = seed % 5 == 0 ? 1 : 0;
    const DenseInverse expected = invert_densely(
        matrix, options.power == 1 ? column_sets(matrix) : diagonal_sets(matrix->rows), options);
    const Inverse right = invert(context(), matrix, options);
    EXPECT_EQ(column_sets(right.matrix), expected.pattern) << seed;
    EXPECT_NEAR(right.report.residual_norm, expected.residual_norm, 1e-9) << seed;

    options.side = ROCSPX_LEFT;
    EXPECT_EQ(invert(context(), matrix.transposed(), options).matrix.transposed().entries(),
              right.matrix.entries());
  }
}

TEST_F(Spai, ReachesEpsInSinglePrecision) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_C32}) {
    const HostMatrix matrix = HostMatrix::generated("convdiff:4", plain_types(type));
    const Inverse inverse = invert(context(), matrix, adaptive_options(0.2));
    EXPECT_EQ(inverse.report.missed, 0);
    const Inverse precise = invert(context(), matrix.retyped(plain_types()), adaptive_options(0.2));
    EXPECT_EQ(column_sets(inverse.matrix), column_sets(precise.matrix));
  }
}

TEST_F(Spai, BreaksTiesByIndex) {
  // Column 4 of a ring's inverse gains as much from either neighbour.
  Entries ring;
  for (int64_t row = 0; row < 9; row++)
    for (const int64_t step : {8, 0, 1})
      ring.push_back({row, (row + step) % 9, step == 0 ? 2.1 : -1.0});
  rocspx_spai_options options = adaptive_options(0.01);
  options.max_steps = options.max_additions = 1;
  const ColumnSets sets = column_sets(invert(context(), HostMatrix(9, 9, ring), options).matrix);
  EXPECT_EQ(sets[4], (std::set<int64_t>{3, 4}));
  EXPECT_EQ(sets[8], (std::set<int64_t>{0, 8}));
}

TEST_F(Spai, GivesTheSameBitsEachTime) {
  // On a GPU, enough columns that blocks finish in a different order on each run.
  const HostMatrix matrix =
      HostMatrix::generated(context().is_slow() ? "convdiff:4" : "convdiff:44");
  const Inverse first = invert(context(), matrix, adaptive_options(0.2));
  const Inverse second = invert_unchecked(context(), matrix, adaptive_options(0.2));
  EXPECT_TRUE(first.matrix.entries() == second.matrix.entries());
  EXPECT_EQ(first.report.residual_norm, second.report.residual_norm);
}

TEST_F(Spai, MatchesGroteAndHucklesTableForOrsirr2) {
  SKIP_WITHOUT_DATA("matrices/orsirr_2.mtx.gz");
  const HostMatrix matrix = HostMatrix::read(data_path("matrices/orsirr_2.mtx.gz"));
  const struct {
    double eps; // 0 for static
    double norm;
    double fill;
  } table[] = {{0, 13.261, 1},      {0.6, 14.263, 0.320}, {0.5, 11.295, 0.607},
               {0.4, 8.977, 0.891}, {0.3, 7.125, 1.531},  {0.2, 4.807, 3.408}};
  for (const auto &[eps, norm, fill] : table) {
    // The default eps stands in for 0.4.
    const Inverse inverse = invert(
        context(), matrix, eps == 0 ? static_options() : adaptive_options(eps == 0.4 ? 0 : eps));
    EXPECT_NEAR(inverse.report.residual_norm, norm, 0.005 * norm) << eps;
    EXPECT_NEAR(static_cast<double>(inverse.matrix->nnz) / static_cast<double>(matrix->nnz), fill,
                0.02 * fill)
        << eps;
  }
}

TEST_F(Spai, NamesEachBadArgument) {
  const Matrix matrix = HostMatrix::generated("stencil5:3").upload(context());
  rocspx_matrix *inverse = nullptr;
  rocspx_spai_report report{};
  EXPECT_INVALID(rocspx_spai(nullptr, nullptr, &inverse, nullptr), "matrix is null");
  EXPECT_INVALID(rocspx_spai(matrix.get(), nullptr, nullptr, nullptr), "inverse is null");
  EXPECT_INVALID(rocspx_spai(matrix.get(), nullptr, &inverse, &report), "report->struct_size");
  const Matrix wide = HostMatrix(2, 3, {}).upload(context());
  EXPECT_INVALID(rocspx_spai(wide.get(), nullptr, &inverse, nullptr), "2 x 3, which is not square");
  const Matrix no_values = HostMatrix(2, 2, {}, plain_types(ROCSPX_NO_TYPE)).upload(context());
  EXPECT_INVALID(rocspx_spai(no_values.get(), nullptr, &inverse, nullptr), "has values of");
  const DeviceCsr bad_arrays(context(), HostMatrix(9, 9, {{1, 9, 1}}));
  const Matrix bad = bad_arrays.wrap(context());
  EXPECT_FAILS(rocspx_spai(bad.get(), nullptr, &inverse, nullptr), ROCSPX_INVALID_MATRIX, "row 1");

  const auto with = [&](auto rocspx_spai_options::*field, auto value, int64_t power = 0) {
    rocspx_spai_options options = static_options();
    options.power = power;
    options.*field = value;
    return rocspx_spai(matrix.get(), &options, &inverse, nullptr);
  };
  using Options = rocspx_spai_options;
  EXPECT_INVALID(with(&Options::struct_size, 3), "options->struct_size is 3");
  EXPECT_INVALID(with(&Options::side, static_cast<rocspx_side>(2)), "options->side is 2");
  EXPECT_INVALID(with(&Options::power, -1), "options->power is -1");
  EXPECT_INVALID(with(&Options::power, 33), "options->power is 33");
  EXPECT_INVALID(with(&Options::eps, -0.5), "options->eps is -0.5");
  EXPECT_INVALID(with(&Options::eps, NAN), "options->eps is nan");
  EXPECT_INVALID(with(&Options::max_steps, -1), "options->max_steps is -1");
  EXPECT_INVALID(with(&Options::max_additions, -1), "options->max_additions is -1");
  EXPECT_INVALID(with(&Options::max_entries, -1), "options->max_entries is -1");
  EXPECT_INVALID(with(&Options::pattern, wide.get()), "options->pattern is 2 x 3");
  EXPECT_INVALID(with(&Options::pattern, matrix.get(), 2), "but a pattern is given");
  EXPECT_FAILS(with(&Options::pattern, bad.get()), ROCSPX_INVALID_MATRIX, "row 1");
  TestContext other;
  EXPECT_INVALID(with(&Options::pattern, HostMatrix(9, 9, {}).upload(other).get()),
                 "another context");
  EXPECT_EQ(inverse, nullptr);
}

TEST_F(Spai, MakesOneAllocationBesidesThoseOfTheResult) {
  const Matrix matrix = HostMatrix::generated("convdiff:5").upload(context());
  for (const rocspx_spai_options &options : {static_options(), adaptive_options(0.3)}) {
    const int64_t before = context().allocation_count();
    rocspx_matrix *inverse = nullptr;
    ASSERT_OK(rocspx_spai(matrix.get(), &options, &inverse, nullptr));
    EXPECT_EQ(context().allocation_count() - before, 4);
    rocspx_matrix_destroy(inverse);
  }
}

} // namespace
