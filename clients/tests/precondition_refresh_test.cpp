// New values for FSAI and SPAI, on the patterns that they have.
#include <cmath>
#include <numeric>

#include "support/algebra.hpp"
#include "support/inverses.hpp"
#include "support/system.hpp"

namespace {

// The same stored entries with other values. A Hermitian positive definite matrix stays so.
HostMatrix at_later_step(const HostMatrix &host) {
  Entries entries = host.entries();
  for (Entry &entry : entries)
    entry.value *= static_cast<double>((1 + entry.row % 3) * (1 + entry.column % 3) *
                                       (entry.row == entry.column ? 5 : 2));
  return {host->rows, host->cols, entries, types_of(&host.desc())};
}

class PreconditionRefresh : public DeviceTest {
protected:
  static Matrix fsai_of(const rocspx_matrix *a, int64_t power = 1, int32_t refreshable = 1) {
    const rocspx_fsai_options options = {sizeof options, power, refreshable, 0};
    return made_by([&](auto made) { return rocspx_fsai(a, &options, made); });
  }

  static Matrix spai_of(const rocspx_matrix *a, rocspx_spai_options options = static_options(),
                        int32_t refreshable = 1) {
    options.refreshable = refreshable;
    return made_by([&](auto made) { return rocspx_spai(a, &options, made, nullptr); });
  }

  Entries entries_of(const Matrix &matrix) {
    return HostMatrix::download(context(), matrix.get()).entries();
  }

  void expect_fresh_factor(const HostMatrix &first, int64_t power) {
    SCOPED_TRACE(describe(types_of(&first.desc())));
    const HostMatrix later = at_later_step(first);
    const DeviceCsr arrays(context(), first, true);
    const Matrix factor = fsai_of(arrays.wrap(context()).get(), power);
    const Entries before = entries_of(factor);
    arrays.values.upload(later->values);
    ASSERT_OK(rocspx_matrix_refresh(factor.get()));
    const HostMatrix after = HostMatrix::download(context(), factor.get());
    EXPECT_NE(after.entries(), before);
    EXPECT_EQ(after.entries(), entries_of(fsai_of(later.upload(context()).get(), power, 0)));
    EXPECT_TRUE(has_no(find_fsai_mismatch(&later.desc(), &after.desc())));
  }

  // Returns the inverse as it was made.
  Matrix expect_fresh_inverse(const HostMatrix &first, const rocspx_spai_options &options) {
    SCOPED_TRACE(describe(types_of(&first.desc())));
    const HostMatrix later = at_later_step(first);
    const DeviceCsr arrays(context(), first, true);
    const Matrix inverse = spai_of(arrays.wrap(context()).get(), options);
    Matrix before = HostMatrix::download(context(), inverse.get()).upload(context());
    arrays.values.upload(later->values);
    EXPECT_OK(rocspx_matrix_refresh(inverse.get()));
    rocspx_spai_options on_its_pattern = static_options(options.side);
    on_its_pattern.pattern = before.get();
    EXPECT_NE(entries_of(inverse), entries_of(before));
    EXPECT_EQ(entries_of(inverse), invert(context(), later, on_its_pattern).matrix.entries());
    return before;
  }

  // Unsorted, with repeats.
  static HostMatrix definite(matrix_types types = plain_types(), uint64_t seed = 0) {
    return dominant_matrix(random_square(14, seed), types, true);
  }
};

TEST_F(PreconditionRefresh, FsaiGivesTheBitsOfAFreshFactorInEveryType) {
  uint64_t seed = 0;
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      seed++;
      expect_fresh_factor(definite(types, seed), seed % 3 == 0 ? 2 : 1);
    }
}

TEST_F(PreconditionRefresh, SpaiGivesTheBitsOfAStaticInverseOnItsPatternInEveryType) {
  const Matrix given = HostMatrix(random_square(14, 99), plain_types()).upload(context());
  uint64_t seed = 0;
  for (const rocspx_type type : value_types)
    for (int start = 0; start < 4; start++, seed++) {
      const rocspx_side side = (start + seed / 4) % 2 == 0 ? ROCSPX_RIGHT : ROCSPX_LEFT;
      rocspx_spai_options options = start == 1 ? adaptive_options(0.2, side) : static_options(side);
      options.power = start == 2 ? 2 : 0;
      options.pattern = start == 3 ? given.get() : nullptr;
      const matrix_types types = all_index_types(type)[seed % 6];
      expect_fresh_inverse(dominant_matrix(random_square(14, seed), types, false), options);
    }
}

TEST_F(PreconditionRefresh, AdaptiveSpaiKeepsAPatternThatANewSearchWouldNotFind) {
  const rocspx_spai_options options = adaptive_options(0.1);
  const Matrix kept = expect_fresh_inverse(definite(), options);
  EXPECT_NE(column_sets(HostMatrix::download(context(), kept.get())),
            column_sets(invert(context(), at_later_step(definite()), options).matrix));
}

TEST_F(PreconditionRefresh, PlansTakeTheNewValues) {
  const HostMatrix first(2, 2, {{0, 0, 1}, {1, 1, 1}}), later(2, 2, {{0, 0, 4}, {1, 1, 16}});
  for (const bool is_fsai : {true, false})
    for (const rocspx_plan_kind kind : {ROCSPX_IN_PLACE, ROCSPX_PACKED, ROCSPX_COMPRESSED}) {
      const DeviceCsr arrays(context(), first);
      const Matrix a = arrays.wrap(context());
      const Matrix m = is_fsai ? fsai_of(a.get()) : spai_of(a.get(), adaptive_options(0.1));
      auto options = sized<rocspx_plan_options>();
      options.kind = kind;
      rocspx_plan *made = nullptr;
      ASSERT_OK(rocspx_plan_create(m.get(), ROCSPX_FORWARD, &options, &made));
      const Plan plan(made);
      arrays.values.upload(later->values);
      ASSERT_OK(rocspx_matrix_refresh(m.get()));
      ASSERT_OK(rocspx_plan_refresh(plan.get()));
      const std::vector<double> ones = {1, 1};
      const DeviceArray x(context(), ones), y(context(), ones);
      ASSERT_OK(rocspx_spmv(plan.get(), rocspx_real(1), rocspx_vector(ROCSPX_F64, 2, x.data()),
                            rocspx_real(0), rocspx_vector(ROCSPX_F64, 2, y.data())));
      EXPECT_EQ(y.download<double>(),
                (is_fsai ? std::vector{0.5, 0.25} : std::vector{0.25, 0.0625}));
    }
}

TEST_F(PreconditionRefresh, FsaiNamesABadRowAndRecovers) {
  const auto with_corner = [](double beside, double last) {
    return HostMatrix(3, 3, {{0, 0, 1}, {1, 1, 4}, {2, 1, beside}, {2, 2, last}});
  };
  const DeviceCsr arrays(context(), with_corner(1, 3));
  const Matrix factor = fsai_of(arrays.wrap(context()).get());
  const auto refresh = [&](double beside, double last) {
    arrays.values.upload(with_corner(beside, last)->values);
    return rocspx_matrix_refresh(factor.get());
  };
  EXPECT_FAILS(refresh(2, 1), ROCSPX_BREAKDOWN, "row 2 has a block that is not positive definite");
  EXPECT_FAILS(refresh(NAN, 2), ROCSPX_NOT_FINITE, "row 2 has NaN");
  EXPECT_OK(rocspx_matrix_validate(factor.get()));
  ASSERT_OK(refresh(2, 2));
  EXPECT_EQ(entries_of(factor), (Entries{{0, 0, 1}, {1, 1, 0.5}, {2, 1, -0.5}, {2, 2, 1}}));
}

TEST_F(PreconditionRefresh, SpaiKeepsItsEntriesThroughASingularMatrix) {
  const auto with_last = [](double last) { return HostMatrix(2, 2, {{0, 0, 2}, {1, 1, last}}); };
  const DeviceCsr arrays(context(), with_last(1));
  const Matrix inverse = spai_of(arrays.wrap(context()).get(), adaptive_options(0.1));
  for (const double last : {0.0, double{NAN}, 4.0}) {
    arrays.values.upload(with_last(last)->values);
    ASSERT_OK(rocspx_matrix_refresh(inverse.get()));
    EXPECT_EQ(entries_of(inverse), (Entries{{0, 0, 0.5}, {1, 1, last == 4 ? 0.25 : 0}}));
  }
}

TEST_F(PreconditionRefresh, SpaiWritesNothingIfItsMatrixHasGainedAnEntry) {
  const DeviceCsr arrays(context(), HostMatrix(2, 2, {{0, 0, 1}, {0, 0, 1}, {1, 1, 4}}));
  const Matrix inverse = spai_of(arrays.wrap(context()).get());
  arrays.columns.upload(std::vector<int32_t>{0, 1, 1}.data());
  EXPECT_FAILS(rocspx_matrix_refresh(inverse.get()), ROCSPX_INVALID_MATRIX, "now calls for 3");
  EXPECT_EQ(entries_of(inverse), (Entries{{0, 0, 0.5}, {1, 1, 0.25}}));
}

TEST_F(PreconditionRefresh, OnlyARefreshableResultKeepsItsMatrix) {
  for (const bool is_fsai : {true, false})
    for (const int32_t refreshable : {0, 1}) {
      Matrix a = definite().upload(context()), pattern = definite().upload(context());
      rocspx_spai_options options = static_options();
      options.pattern = pattern.get();
      const Matrix m =
          is_fsai ? fsai_of(a.get(), 1, refreshable) : spai_of(a.get(), options, refreshable);
      pattern.reset();
      const int64_t bytes = context().live_bytes();
      a.reset();
      EXPECT_EQ(context().live_bytes() == bytes, refreshable == 1);
      const Entries before = entries_of(m);
      if (refreshable)
        EXPECT_OK(rocspx_matrix_refresh(m.get()));
      else
        EXPECT_FAILS(rocspx_matrix_refresh(m.get()), ROCSPX_NOT_SUPPORTED, "refreshable");
      EXPECT_EQ(entries_of(m), before);
    }
}

TEST_F(PreconditionRefresh, TakesEmptyMatrices) {
  const Matrix empty = HostMatrix(0, 0, {}).upload(context());
  EXPECT_OK(rocspx_matrix_refresh(fsai_of(empty.get()).get()));
  for (const rocspx_spai_options &options : {static_options(), adaptive_options(0.1)})
    for (const int64_t rows : {0, 3}) {
      const Matrix inverse = spai_of(HostMatrix(rows, rows, {}).upload(context()).get(), options);
      const Entries before = entries_of(inverse);
      EXPECT_OK(rocspx_matrix_refresh(inverse.get()));
      EXPECT_EQ(entries_of(inverse), before);
    }
}

TEST_F(PreconditionRefresh, RefusesAReservedField) {
  const Matrix a = definite().upload(context());
  const rocspx_fsai_options fsai = {sizeof fsai, 1, 1, 1};
  rocspx_spai_options spai = static_options();
  spai.reserved = 1;
  EXPECT_INVALID(outcome_of([&](auto m) { return rocspx_fsai(a.get(), &fsai, m); }), "reserved");
  EXPECT_INVALID(outcome_of([&](auto m) { return rocspx_spai(a.get(), &spai, m, nullptr); }),
                 "reserved");
}

// The last row is too long for shared memory, so that both need scratch for it.
TEST_F(PreconditionRefresh, AFailedAllocationLeavesTheOldValues) {
  constexpr int64_t rows = 64;
  Pattern arrow = {rows, std::vector<std::vector<int64_t>>(rows)};
  arrow.rows.back().resize(rows);
  std::iota(arrow.rows.back().begin(), arrow.rows.back().end(), 0);
  const HostMatrix first = dominant_matrix(arrow, plain_types(ROCSPX_C64), true);
  for (const bool is_fsai : {true, false}) {
    const DeviceCsr arrays(context(), first);
    const Matrix a = arrays.wrap(context());
    const auto make = [&] { return is_fsai ? fsai_of(a.get()) : spai_of(a.get()); };
    const Matrix m = make();
    const Entries before = entries_of(m);
    arrays.values.upload(at_later_step(first)->values);
    const int failures = context().fail_each_allocation([&] {
      EXPECT_EQ(entries_of(m), before);
      return rocspx_matrix_refresh(m.get());
    });
    EXPECT_GE(failures, is_fsai ? 1 : 2);
    EXPECT_EQ(entries_of(m), entries_of(make()));
  }
}

} // namespace
