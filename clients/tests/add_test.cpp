// The sum of two sparse matrices.
#include <cmath>

#include "support/algebra.hpp"
#include "support/product.hpp"

namespace {

class Add : public DeviceTest {
protected:
  static Matrix sum(rocspx_scalar alpha, const Matrix &a, rocspx_scalar beta, const Matrix &b,
                    const rocspx_algebra_options *options = nullptr) {
    return made_by([&](auto c) { return rocspx_add(alpha, a.get(), beta, b.get(), options, c); });
  }

  HostMatrix on_host(const Matrix &matrix) { return HostMatrix::download(context(), matrix.get()); }

  testing::AssertionResult is_sum(rocspx_scalar alpha, const HostMatrix &a, rocspx_scalar beta,
                                  const HostMatrix &b, const Matrix &c) {
    must(rocspx_matrix_validate(c.get()));
    return has_no(find_sum_mismatch(alpha, &a.desc(), beta, &b.desc(), &on_host(c).desc()));
  }
};

TEST_F(Add, AddsEachEdgeShapeInEachType) {
  size_t turn = 0;
  for (const Shape &shape : edge_shapes()) {
    const rocspx_type type = value_types[turn++ % 4];
    Pattern rotated = shape.pattern;
    if (!rotated.rows.empty())
      std::rotate(rotated.rows.begin(), rotated.rows.begin() + 1, rotated.rows.end());
    const HostMatrix a(shape.pattern, all_index_types(type)[turn % 6]);
    const HostMatrix b(turn % 3 == 0 ? rotated : sorted_pattern(rotated),
                       all_index_types(type)[turn / 2 % 6]);
    if (a->nnz > 20000 && context().is_slow())
      continue;
    const rocspx_scalar alpha = rocspx_complex(0.3, is_complex_type(type) ? -2 : 0);
    const rocspx_scalar beta = rocspx_real(turn % 2 == 0 ? 1 : -1.7);
    const DeviceCsr first(context(), a, true);
    const DeviceCsr second(context(), b, true);
    EXPECT_TRUE(
        is_sum(alpha, a, beta, b, sum(alpha, first.wrap(context()), beta, second.wrap(context()))))
        << shape.name;
  }
}

TEST_F(Add, KeepsZerosAndReadsNoValueUnderAZeroScalar) {
  const Matrix a = HostMatrix(1, 3, {{0, 2, 4}, {0, 0, 1}}).upload(context());
  const Matrix b = HostMatrix(1, 3, {{0, 1, NAN}, {0, 2, INFINITY}}).upload(context());
  EXPECT_EQ(on_host(sum(rocspx_real(1), a, rocspx_real(-1), a)).entries(),
            (Entries{{0, 0, 0}, {0, 2, 0}}));
  EXPECT_EQ(on_host(sum(rocspx_real(2), a, rocspx_real(0), b)).entries(),
            (Entries{{0, 0, 2}, {0, 1, 0}, {0, 2, 8}}));
}

TEST_F(Add, UnitesPatterns) {
  const auto pattern = [&](const HostMatrix &valued) {
    rocspx_matrix_desc desc = valued.desc();
    desc.value_type = ROCSPX_NO_TYPE;
    desc.values = nullptr;
    return made_by([&](auto made) { return rocspx_matrix_upload(context().get(), &desc, made); });
  };
  const Matrix a = pattern({rows_of_lengths({0, 5, 300}, 400), plain_types()});
  const Matrix b = pattern({rows_of_lengths({9, 0, 30}, 400, 1), plain_types()});
  const rocspx_scalar one = rocspx_real(1);
  const Matrix c = sum(one, a, one, b, refreshable_result());
  must(rocspx_matrix_refresh(c.get()));
  EXPECT_TRUE(is_sum(one, on_host(a), one, on_host(b), c));
}

TEST_F(Add, NeedsAnIndexForEachEntryOfBAndNoMore) {
  const HostMatrix host = HostMatrix::generated("stencil7:12");
  const Matrix a = host.upload(context());
  const rocspx_scalar one = rocspx_real(1);
  context().reset_peak();
  const Matrix c = sum(one, a, one, a);
  EXPECT_LT(context().peak_bytes() - context().live_bytes(), 5 * host->nnz);
  EXPECT_TRUE(is_sum(one, host, one, host, c));
}

TEST_F(Add, RefreshesInAGraphWithNewValuesAndDeviceScalars) {
  const HostMatrix a(rows_of_lengths({0, 5, 70}, 40), plain_types());
  const HostMatrix b(sorted_pattern(rows_of_lengths({9, 0, 30}, 40, 1)), plain_types());
  const DeviceCsr first(context(), a);
  const DeviceCsr second(context(), b);
  const DeviceScalar step(context(), ROCSPX_F64, rocspx_real(0));
  const rocspx_scalar one = rocspx_real(1);
  const Matrix c =
      sum(one, first.wrap(context()), step.get(), second.wrap(context()), refreshable_result());
  change_values(a, first, 5);
  change_values(b, second, 6);
  step.set(rocspx_real(0.25));
  refresh_by_graph(context(), c.get());
  EXPECT_TRUE(is_sum(one, a, rocspx_real(0.25), b, c));
}

TEST_F(Add, RefusesBadInputAndSurvivesEachFailedAllocation) {
  const Matrix a = HostMatrix(2, 3, {{0, 2, 1}, {0, 1, 1}}).upload(context());
  const auto attempt = [&](rocspx_scalar beta, const Matrix &b) {
    return outcome_of([&](auto c) {
      return rocspx_add(rocspx_real(1), a.get(), beta, b.get(), refreshable_result(), c);
    });
  };
  EXPECT_INVALID(attempt(rocspx_real(1), HostMatrix(3, 2, {}).upload(context())), "b is 3 x 2");
  EXPECT_INVALID(attempt(rocspx_complex(0, 1), a), "beta");
  const DeviceCsr bad(context(), HostMatrix(2, 3, {{1, 3, 1}}));
  EXPECT_FAILS(attempt(rocspx_real(1), bad.wrap(context())), ROCSPX_INVALID_MATRIX, "row 1");
  EXPECT_GT(context().fail_each_allocation([&] { return attempt(rocspx_real(1), a); }), 5);
}

} // namespace
