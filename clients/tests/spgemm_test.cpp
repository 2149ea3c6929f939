// The product of two sparse matrices, and the powers of SPAI and FSAI that use it.
#include <cmath>
#include <numeric>

#include "support/algebra.hpp"
#include "support/files.hpp"

namespace {

std::vector<int64_t> spaced_columns(int64_t count, int64_t first = 0, int64_t step = 1) {
  std::vector<int64_t> columns(count);
  for (int64_t place = 0; place < count; place++)
    columns[place] = first + place * step;
  return columns;
}

// The first row and column are full, and so is the square.
HostMatrix arrow_of(int64_t rows) {
  Pattern arrow = {rows, {spaced_columns(rows)}};
  for (int64_t row = 1; row < rows; row++)
    arrow.rows.push_back({0, row});
  return {arrow, plain_types(ROCSPX_F32)};
}

class Spgemm : public DeviceTest {
protected:
  static Matrix multiply(const Matrix &a, const Matrix &b,
                         rocspx_operation operation = ROCSPX_FORWARD,
                         const rocspx_algebra_options *options = nullptr) {
    return made_by([&](auto c) { return rocspx_spgemm(operation, a.get(), b.get(), options, c); });
  }

  static rocspx_status attempt(const Matrix &a, const Matrix &b,
                               rocspx_operation operation = ROCSPX_FORWARD,
                               const rocspx_algebra_options *options = nullptr) {
    return outcome_of(
        [&](auto c) { return rocspx_spgemm(operation, a.get(), b.get(), options, c); });
  }

  HostMatrix on_host(const Matrix &matrix) { return HostMatrix::download(context(), matrix.get()); }

  testing::AssertionResult is_product(const HostMatrix &a, const HostMatrix &b, const Matrix &c) {
    must(rocspx_matrix_validate(c.get()));
    return has_no(find_spgemm_mismatch(&a.desc(), &b.desc(), &on_host(c).desc()));
  }

  testing::AssertionResult multiplies(const HostMatrix &a, const HostMatrix &b) {
    const DeviceCsr left(context(), a, true);
    const DeviceCsr right(context(), b, true);
    return is_product(a, b, multiply(left.wrap(context()), right.wrap(context())));
  }

  // Row i of the product has lengths[i] columns. Each of its rows of B overlaps the next by half.
  static std::pair<Pattern, Pattern> factors_for(const std::vector<int64_t> &lengths, int64_t parts,
                                                 int64_t step) {
    Pattern a;
    Pattern b;
    for (const int64_t length : lengths) {
      a.rows.push_back(spaced_columns(parts, a.cols));
      a.cols += parts;
      b.cols = std::max(b.cols, length * step);
      for (int64_t part = 0; part < parts; part++) {
        const int64_t first = length * part / parts;
        const int64_t end = std::min(length, length * (part + 2) / parts);
        b.rows.push_back(spaced_columns(end - first, first * step, step));
      }
    }
    return {a, b};
  }
};

TEST_F(Spgemm, MultipliesEachEdgeShapeInEachType) {
  size_t turn = 0;
  for (const Shape &shape : edge_shapes()) {
    const rocspx_type type = value_types[turn % 4];
    const HostMatrix a(shape.pattern, all_index_types(type)[turn % 6]);
    turn++;
    if (a->nnz > 6000 && context().is_slow())
      continue;
    std::vector<int64_t> lengths(a->cols);
    for (size_t row = 0; row < lengths.size(); row++)
      lengths[row] = row < 3000 ? static_cast<int64_t>((row + 1) % 4) : 0;
    const HostMatrix b(rows_of_lengths(lengths, 400, turn), all_index_types(type)[turn / 2 % 6]);
    EXPECT_TRUE(multiplies(a, b)) << shape.name;
  }
}

TEST_F(Spgemm, TakesRowsAtTheLimitOfEachTier) {
  const std::vector<int64_t> lengths = {0,  1,  7,   8,   9,   51,  52,   53,  63,
                                        64, 65, 255, 256, 257, 513, 2048, 2049};
  size_t turn = 0;
  for (const int64_t parts : {1, 8, 9})
    for (const int64_t step : {1, 401}) { // the second spans more columns than a bitmap
      const auto [a, b] = factors_for(lengths, parts, step);
      const matrix_types types = all_index_types(value_types[turn % 4])[turn];
      turn++;
      EXPECT_TRUE(multiplies({a, types}, {b, types})) << parts << " parts, step " << step;
    }
}

// The spans at which a sum's index, of 8 lanes or of a warp, and then a warp's bitmap, are full.
TEST_F(Spgemm, TakesRowsAtTheLimitOfEachSpan) {
  for (const int64_t length : {40, 200}) {
    Pattern a = {0, {}};
    Pattern b = {40000, {}};
    for (const int64_t span : {1728, 1729, 6336, 6337, 32768, 32769}) {
      a.rows.push_back(spaced_columns(9, a.cols));
      a.cols += 9;
      for (int64_t part = 0; part < 9; part++) {
        b.rows.push_back(spaced_columns(length / 4, 5 + part * length / 4, 3));
        b.rows.back().push_back(5 + span - 1);
      }
    }
    EXPECT_TRUE(multiplies({a, plain_types()}, {b, plain_types()})) << length;
  }
}

// Long rows on average send every row to a warp, however short it is.
TEST_F(Spgemm, TakesShortRowsAmongLongOnes) {
  const HostMatrix a(rows_of_lengths({0, 1, 90, 3, 0, 150, 33, 0}, 60), plain_types(ROCSPX_C64));
  std::vector<int64_t> lengths(60);
  for (size_t row = 0; row < lengths.size(); row++)
    lengths[row] = row < 30 ? static_cast<int64_t>(row % 3) : static_cast<int64_t>(row);
  for (const int64_t cols : {100, 5000, 500000})
    EXPECT_TRUE(multiplies(a, {rows_of_lengths(lengths, cols, 1), plain_types(ROCSPX_C64)}))
        << cols;
}

// Lists with room for every row would take 16 bytes a row, and the counts and tiers take 5.
TEST_F(Spgemm, KeepsNoListsForMillionsOfShortRows) {
  if (context().is_slow())
    GTEST_SKIP() << "needs millions of rows";
  const int64_t rows = 2000000;
  Pattern picks = {2, {rows, {0}}};
  picks.rows[rows / 2] = {1};
  const HostMatrix a(picks, plain_types(ROCSPX_F32));
  const HostMatrix b({400000, {{7}, spaced_columns(300)}}, plain_types(ROCSPX_F32));
  const Matrix left = a.upload(context());
  const Matrix right = b.upload(context());
  context().reset_peak();
  const Matrix c = multiply(left, right);
  EXPECT_LT(context().peak_bytes() - context().live_bytes(), 6 * rows);
  EXPECT_TRUE(is_product(a, b, c));
}

TEST_F(Spgemm, TakesAVeryLongRowOfEitherFactor) {
  const int64_t length = context().is_slow() ? 5000 : 100000;
  const auto [a, b] = factors_for({3, length}, 3, 5);
  EXPECT_TRUE(multiplies({a, plain_types()}, {b, plain_types()}));
  const Pattern wide = rows_of_lengths({2, 4 * length}, length);
  const Pattern tall = rows_of_lengths(std::vector<int64_t>(length, 1), 9);
  EXPECT_TRUE(multiplies({wide, plain_types()}, {tall, plain_types()}));
}

TEST_F(Spgemm, SquaresGeneratedMatricesWithinTheScratchLimit) {
  const std::vector<const char *> small = {"stencil7:6", "stencil27:4", "rmat:6"};
  const std::vector<const char *> large = {"stencil7:40", "stencil27:20", "rmat:12", "mesh:20"};
  for (const char *name : context().is_slow() ? small : large) {
    const HostMatrix host = HostMatrix::generated(name);
    const Matrix a = host.upload(context());
    context().reset_peak();
    const Matrix c = multiply(a, a);
    EXPECT_LT(context().peak_bytes() - context().live_bytes(), csr_bytes(&host.desc()) + (1 << 16));
    EXPECT_TRUE(is_product(host, host, c)) << name;
  }
}

TEST_F(Spgemm, SquaresARealMatrix) {
  SKIP_WITHOUT_DATA("matrices/sherman5.mtx.gz");
  const HostMatrix host = HostMatrix::read(data_path("matrices/sherman5.mtx.gz"));
  EXPECT_TRUE(multiplies(host, host));
}

TEST_F(Spgemm, KeepsZerosAndSpreadsInfNoFurther) {
  const HostMatrix a(2, 2, {{0, 0, 1}, {0, 1, -1}, {1, 1, 0}});
  const HostMatrix b(2, 3, {{0, 2, 5}, {0, 0, INFINITY}, {1, 2, 2}, {1, 2, 3}});
  EXPECT_EQ(on_host(multiply(a.upload(context()), b.upload(context()))).entries(),
            (Entries{{0, 0, INFINITY}, {0, 2, 0}, {1, 2, 0}}));
}

TEST_F(Spgemm, MultipliesPatterns) {
  const auto [a, b] = factors_for({5, 60, 200, 700}, 4, 3);
  const matrix_types types = {ROCSPX_NO_TYPE, ROCSPX_I64, ROCSPX_I32, 1};
  const auto pattern = [&](const Pattern &given) {
    const HostMatrix valued(given, {ROCSPX_F32, types.offset, types.index, types.base});
    rocspx_matrix_desc desc = valued.desc();
    desc.value_type = ROCSPX_NO_TYPE;
    desc.values = nullptr;
    return HostMatrix::download(context(), made_by([&](auto made) {
                                             return rocspx_matrix_upload(context().get(), &desc,
                                                                         made);
                                           }).get());
  };
  EXPECT_TRUE(multiplies(pattern(a), pattern(b)));
}

TEST_F(Spgemm, RefreshesInAGraphToTheBitsOfANewProduct) {
  const matrix_types types = plain_types(ROCSPX_C32);
  const HostMatrix left(rows_of_lengths({0, 2, 12, 40, 300, 3}, 150), types);
  const Pattern unsorted = rows_of_lengths(std::vector<int64_t>(150, 4), 900, 1);
  for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_TRANSPOSE, ROCSPX_ADJOINT}) {
    const bool is_forward = operation == ROCSPX_FORWARD;
    const HostMatrix a = is_forward ? left : left.transposed();
    const HostMatrix b(is_forward ? sorted_pattern(unsorted) : unsorted, types);
    const DeviceCsr first(context(), a);
    const DeviceCsr second(context(), b);
    const auto form = [&](const rocspx_algebra_options *options) {
      return multiply(first.wrap(context()), second.wrap(context()), operation, options);
    };
    const Matrix c = form(refreshable_result());
    change_values(a, first, 7 + operation);
    change_values(b, second, 17);
    refresh_by_graph(context(), c.get());
    EXPECT_TRUE(is_product(is_forward ? a : a.transposed(operation == ROCSPX_ADJOINT), b, c));
    EXPECT_TRUE(on_host(c).entries() == on_host(form(nullptr)).entries());
  }
}

TEST_F(Spgemm, RefusesAResultThatIsTooLargeBeforeItIsAllocated) {
  const int64_t rows = context().is_slow() ? 512 : 200000;
  const int64_t cols = context().is_slow() ? (1 << 22) + 1 : 1000000;
  const Matrix a =
      HostMatrix({1, {static_cast<size_t>(rows), {0}}}, plain_types()).upload(context());
  const HostMatrix row(host_matrix_allocate(1, cols, cols, plain_types()));
  set_index(const_cast<void *>(row->offsets), ROCSPX_I32, 1, cols);
  auto *columns = static_cast<int32_t *>(const_cast<void *>(row->columns));
  std::iota(columns, columns + cols, 0);
  const Matrix b = row.upload(context());
  context().reset_peak();
  const std::string size = std::to_string(rows * cols) + " entries";
  EXPECT_FAILS(attempt(a, b), ROCSPX_TOO_LARGE, size);
  auto options = sized<rocspx_algebra_options>();
  options.offset_type = ROCSPX_I64;
  if (rows * cols * 12 > context().info().memory_bytes) {
    EXPECT_FAILS(attempt(a, b, ROCSPX_FORWARD, &options), ROCSPX_OUT_OF_MEMORY, size);
  }
  EXPECT_LT(context().peak_bytes() - context().live_bytes(), 32 * rows + (1 << 16));
}

TEST_F(Spgemm, RefusesBadInput) {
  const HostMatrix host(2, 3, {{0, 1, 1}});
  const Matrix wide = host.upload(context());
  const Matrix square = HostMatrix(3, 3, {{0, 1, 1}}).upload(context());
  EXPECT_INVALID(attempt(wide, wide), "op(a) has 3 columns, but b has 2 rows");
  EXPECT_INVALID(attempt(wide, nullptr), "b is null");
  EXPECT_INVALID(attempt(wide, square, static_cast<rocspx_operation>(3)), "operation is 3");
  EXPECT_INVALID(attempt(host.retyped(plain_types(ROCSPX_F32)).upload(context()), square),
                 "give both one type");
  EXPECT_INVALID(rocspx_spgemm(ROCSPX_FORWARD, wide.get(), square.get(), nullptr, nullptr),
                 "c is null");
  TestContext other;
  EXPECT_INVALID(attempt(host.upload(other), square), "another context");
  const DeviceCsr bad(context(), HostMatrix(3, 3, {{1, 3, 1}}));
  EXPECT_FAILS(attempt(wide, bad.wrap(context())), ROCSPX_INVALID_MATRIX, ", in b");
  EXPECT_FAILS(rocspx_matrix_refresh(multiply(wide, square).get()), ROCSPX_NOT_SUPPORTED,
               "not refreshable");
}

TEST_F(Spgemm, SurvivesEachFailedAllocation) {
  const Matrix a = HostMatrix(rows_of_lengths({3, 400}, 2), plain_types()).upload(context());
  const Matrix b = HostMatrix(rows_of_lengths({3, 400}, 900), plain_types()).upload(context());
  EXPECT_GT(context().fail_each_allocation(
                [&] { return attempt(a, b, ROCSPX_ADJOINT, refreshable_result()); }),
            5);
}

TEST_F(Spgemm, PowersRefuseALongRowFromItsCount) {
  const Matrix a = arrow_of(context().is_slow() ? 4200 : 30000).upload(context());
  const int64_t bytes = context().live_bytes();
  context().reset_peak();
  auto fsai = sized<rocspx_fsai_options>();
  fsai.power = 2;
  EXPECT_FAILS(outcome_of([&](auto g) { return rocspx_fsai(a.get(), &fsai, g); }), ROCSPX_TOO_LARGE,
               "row 1024 ");
  auto spai = sized<rocspx_spai_options>();
  spai.power = 2;
  EXPECT_FAILS(outcome_of([&](auto m) { return rocspx_spai(a.get(), &spai, m, nullptr); }),
               ROCSPX_TOO_LARGE, "column 0 ");
  EXPECT_LT(context().peak_bytes(), 20 * bytes + (1 << 20));
}

} // namespace
