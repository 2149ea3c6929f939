// Jacobi and FSAI.
#include <cmath>
#include <numeric>
#include <set>

#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/system.hpp"

namespace {

class Precondition : public DeviceTest {
protected:
  rocspx_status jacobi(const HostMatrix &host) {
    const DeviceCsr arrays(context(), host, true);
    return keep([&](auto made) { return rocspx_jacobi(arrays.wrap(context()).get(), made); });
  }

  rocspx_status fsai(const HostMatrix &host, int64_t power = 0) {
    const DeviceCsr arrays(context(), host, true);
    auto options = sized<rocspx_fsai_options>();
    options.power = power;
    return keep(
        [&](auto made) { return rocspx_fsai(arrays.wrap(context()).get(), &options, made); });
  }

  rocspx_status keep(const std::function<rocspx_status(rocspx_matrix **)> &make) {
    rocspx_matrix *made = nullptr;
    const rocspx_status status = make(&made);
    EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
    result_.reset(made);
    return status;
  }

  HostMatrix result() { return HostMatrix::download(context(), result_.get()); }

  void expect_right_factor(const HostMatrix &host, int64_t power = 1);

  void TearDown() override { result_.reset(); }

private:
  Matrix result_;
};

std::vector<std::vector<int64_t>> lower_pattern_of_power(const Pattern &pattern, int64_t power) {
  std::vector<std::vector<int64_t>> rows;
  for (int64_t row = 0; row < pattern.cols; row++) {
    std::set<int64_t> reached = {row};
    for (int64_t step = 0; step < power; step++)
      for (const int64_t from : std::set<int64_t>(reached))
        reached.insert(pattern.rows[from].begin(), pattern.rows[from].end());
    rows.emplace_back(reached.begin(), reached.upper_bound(row));
  }
  return rows;
}

void Precondition::expect_right_factor(const HostMatrix &host, int64_t power) {
  SCOPED_TRACE(describe(types_of(&host.desc())) + ", " + std::to_string(host->rows) + " rows");
  ASSERT_OK(fsai(host, power));
  const HostMatrix factor = result();
  EXPECT_EQ(describe(types_of(&factor.desc())), describe(types_of(&host.desc())));
  EXPECT_TRUE(pattern_of(factor).rows == lower_pattern_of_power(pattern_of(host), power));
  const mismatch wrong = find_fsai_mismatch(&host.desc(), &factor.desc());
  EXPECT_FALSE(wrong.found) << wrong.text;
}

// Short rows, but for one that has every column up to its own.
Pattern with_full_row(int64_t length, int64_t rows) {
  Pattern pattern = random_square(rows, 1);
  pattern.rows[length - 1].resize(length);
  std::iota(pattern.rows[length - 1].begin(), pattern.rows[length - 1].end(), 0);
  return pattern;
}

TEST_F(Precondition, JacobiInvertsTheSumOfRepeats) {
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      const std::complex<double> last(is_complex_type(type) ? 0 : 2, is_complex_type(type) ? 2 : 0);
      ASSERT_OK(jacobi(
          {3, 3, {{0, 2, NAN}, {0, 0, 1}, {0, 0, 3}, {1, 1, -8}, {2, 2, last}, {2, 0, 5}}, types}));
      EXPECT_EQ(result().entries(), (Entries{{0, 0, 0.25}, {1, 1, -0.125}, {2, 2, 1.0 / last}}));
    }
}

TEST_F(Precondition, JacobiNamesTheFirstRowThatItCannotInvert) {
  EXPECT_FAILS(jacobi({3, 3, {{0, 0, 1}, {1, 0, 1}, {2, 2, NAN}}}), ROCSPX_BREAKDOWN, "row 1 has");
  EXPECT_FAILS(jacobi({3, 3, {{0, 0, 1}, {1, 1, INFINITY}}}), ROCSPX_NOT_FINITE, "row 1 has");
  EXPECT_FAILS(jacobi({1, 1, {{0, 0, 1e-42}}, plain_types(ROCSPX_F32)}), ROCSPX_NOT_FINITE,
               "row 0");
}

TEST_F(Precondition, FsaiMeetsItsEquationsInEveryType) {
  uint64_t seed = 0;
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      constexpr int64_t sizes[] = {1, 2, 63, 65, 130};
      const HostMatrix host = dominant_matrix(random_square(sizes[seed % 5], seed), types, true);
      expect_right_factor(host, seed++ % 4 == 3 ? 2 : 1);
    }
}

// Around a warp, what shared memory holds of either kind of number, and a block of threads.
TEST_F(Precondition, FsaiTakesRowsOfAnyLength) {
  for (const int64_t length : {33, 63, 64, 90, 91, 257}) {
    const rocspx_type type = length < 90 ? ROCSPX_C64 : ROCSPX_F32;
    expect_right_factor(
        dominant_matrix(with_full_row(length, length + 3), plain_types(type), true));
  }
}

TEST_F(Precondition, FsaiOfAHighPowerIsTheInverse) {
  System system(context(), HostMatrix::generated("poisson:3"), ROCSPX_CG);
  expect_right_factor(system.host, 3);
  system.use_fsai(6);
  EXPECT_TRUE(system.converges());
  EXPECT_EQ(system.report.iterations, 1);
}

TEST_F(Precondition, FsaiMeetsItsEquationsOnRealMatrices) {
  SKIP_WITHOUT_DATA("matrices");
  for (const std::string name : {"nos1", "mhd1280b"})
    expect_right_factor(HostMatrix::read(data_path("matrices/" + name + ".mtx.gz")));
}

TEST_F(Precondition, FsaiReadsNoValueAboveTheDiagonal) {
  ASSERT_OK(fsai({2, 2, {{0, 1, NAN}, {0, 0, 4}, {1, 0, 2}, {1, 1, 2}}}));
  EXPECT_EQ(result().entries(), (Entries{{0, 0, 0.5}, {1, 0, -0.5}, {1, 1, 1}}));
}

TEST_F(Precondition, FsaiNamesTheFirstRowWhoseBlockIsBad) {
  const auto with_corner = [](double beside, double last) {
    return HostMatrix(4, 4, {{0, 0, 1}, {1, 1, 1}, {2, 1, beside}, {2, 2, last}, {3, 3, -1}});
  };
  EXPECT_FAILS(fsai(with_corner(2, 3)), ROCSPX_BREAKDOWN, "row 2 has a block that is not positive");
  EXPECT_FAILS(fsai(with_corner(2, 4)), ROCSPX_BREAKDOWN, "row 2 has");
  EXPECT_FAILS(fsai(with_corner(2, 5)), ROCSPX_BREAKDOWN, "row 3 has");
  EXPECT_FAILS(fsai(with_corner(NAN, 5)), ROCSPX_NOT_FINITE, "row 2 has");
  EXPECT_FAILS(fsai(with_corner(INFINITY, 5)), ROCSPX_NOT_FINITE, "row 2 has");
  EXPECT_FAILS(fsai(with_corner(2, INFINITY)), ROCSPX_NOT_FINITE, "row 2 has");
  EXPECT_FAILS(fsai({2, 2, {{0, 0, 1}}}), ROCSPX_BREAKDOWN, "row 1 has");
}

TEST_F(Precondition, FsaiRefusesARowPastItsLimit) {
  const Pattern arrow = with_full_row(ROCSPX_FSAI_MAX_ROW + 1, ROCSPX_FSAI_MAX_ROW + 2);
  EXPECT_FAILS(fsai(dominant_matrix(arrow, plain_types(), false)), ROCSPX_TOO_LARGE, "row 1024");
}

TEST_F(Precondition, BothRefuseBadInputAndSurviveEachFailedAllocation) {
  using Make = std::function<rocspx_status(const rocspx_matrix *, rocspx_matrix **)>;
  const Make fsai_by_default = [](auto from, auto made) {
    return rocspx_fsai(from, nullptr, made);
  };
  const Matrix sound =
      dominant_matrix(with_full_row(64, 64), plain_types(ROCSPX_C32), true).upload(context());
  const DeviceCsr bad(context(), HostMatrix(2, 2, {{1, 2, 1}}));
  for (const Make &make : {Make(rocspx_jacobi), fsai_by_default}) {
    const auto run = [&](const Matrix &from) {
      return keep([&](auto made) { return make(from.get(), made); });
    };
    const auto without_arrays = [&](int64_t rows, int64_t cols, rocspx_type type = ROCSPX_F64) {
      auto desc = sized<rocspx_matrix_desc>();
      desc.rows = rows;
      desc.cols = cols;
      desc.value_type = type;
      rocspx_matrix *matrix = nullptr;
      must(rocspx_matrix_wrap(context().get(), &desc, &matrix));
      return Matrix(matrix);
    };
    EXPECT_OK(run(without_arrays(0, 0)));
    EXPECT_FAILS(run(without_arrays(2, 2)), ROCSPX_BREAKDOWN, "row 0");
    EXPECT_INVALID(run(without_arrays(2, 3)), "not square");
    EXPECT_INVALID(run(without_arrays(2, 2, ROCSPX_NO_TYPE)), "has values of");
    EXPECT_INVALID(make(sound.get(), nullptr), "is null");
    EXPECT_INVALID(run(nullptr), "matrix is null");
    EXPECT_FAILS(run(bad.wrap(context())), ROCSPX_INVALID_MATRIX, "row 1");
    EXPECT_GE(context().fail_each_allocation([&] { return run(sound); }), 3);
  }
  EXPECT_INVALID(fsai({1, 1, {{0, 0, 1}}}, -1), "power is -1");
  EXPECT_INVALID(fsai({1, 1, {{0, 0, 1}}}, 33), "power is 33");
}

} // namespace
