// Conversions among CSR, COO, ELL and DIA.
#include <algorithm>

#include "support/files.hpp"
#include "support/product.hpp"

namespace {

using Integers = std::vector<int32_t>;
using Doubles = std::vector<double>;

// Sorted, with repeats added in their order and in the matrix's own precision.
Entries merged(const HostMatrix &matrix) {
  Entries entries = matrix.entries();
  std::stable_sort(entries.begin(), entries.end(), [](const Entry &a, const Entry &b) {
    return std::tie(a.row, a.column) < std::tie(b.row, b.column);
  });
  Entries sums;
  for (const Entry &entry : entries)
    if (sums.empty() || sums.back().row != entry.row || sums.back().column != entry.column)
      sums.push_back(entry);
    else if (is_single_type(matrix->value_type))
      sums.back().value = std::complex<float>(sums.back().value) + std::complex<float>(entry.value);
    else
      sums.back().value += entry.value;
  return sums;
}

Entries without_zeros(Entries entries) {
  entries.erase(std::remove_if(entries.begin(), entries.end(),
                               [](Entry entry) { return entry.value == 0.0; }),
                entries.end());
  return entries;
}

class Convert : public DeviceTest {
protected:
  static Matrix converted(const Matrix &source, rocspx_format format, int base = 0,
                          double max_fill = 1e9) {
    const rocspx_convert_options options = {sizeof options, base, ROCSPX_NO_TYPE, max_fill, 0, 0};
    rocspx_matrix *result = nullptr;
    must(rocspx_matrix_convert(source.get(), format, &options, &result));
    must(rocspx_matrix_validate(result));
    return Matrix(result);
  }

  Entries entries_of(const Matrix &source) {
    return HostMatrix::download(context(), converted(source, ROCSPX_CSR, 1).get()).entries();
  }

  template <typename Element>
  std::vector<Element> download(const void *array, int64_t count) {
    std::vector<Element> host(count);
    must(rocspx_copy(context().get(), host.data(), array, count * int64_t{sizeof(Element)}));
    return host;
  }

  // Each edge shape that the format can hold, with the types taking turns.
  void for_each_matrix(rocspx_format format, const std::function<void(const HostMatrix &)> &check) {
    size_t turn = 0;
    for (const Shape &shape : edge_shapes())
      for (const rocspx_type type : value_types) {
        const HostMatrix host(shape.pattern, all_index_types(type)[turn++ % 6]);
        SCOPED_TRACE(shape.name + ", " + describe(types_of(&host.desc())));
        if (count_slots(host, format) <= (wants_small_sizes() ? 50000 : 500000))
          check(host);
      }
  }

  // 3 x 4: an unsorted row with a repeat, an empty row, and a stored zero.
  const HostMatrix example{3, 4, {{0, 2, 1}, {0, 0, 2}, {0, 2, 4}, {2, 3, 0}}};
};

TEST_F(Convert, EllAndBackKeepsEveryEntryInItsPlace) {
  for_each_matrix(ROCSPX_ELL, [&](const HostMatrix &host) {
    const DeviceCsr shifted(context(), host, true);
    const Matrix ell = converted(shifted.wrap(context()), ROCSPX_ELL, host->nnz % 2 == 0 ? 0 : 1);
    EXPECT_TRUE(entries_of(ell) == host.entries());
    EXPECT_TRUE(entries_of(StoredMatrix(context(), host, ROCSPX_ELL).wrap(context())) ==
                host.entries());
  });
}

TEST_F(Convert, DiaAndBackAddsRepeatsAndOnlyZeros) {
  for (const rocspx_format format : {ROCSPX_DIA, ROCSPX_DIA_BY_COLUMN})
    for_each_matrix(format, [&](const HostMatrix &host) {
      EXPECT_TRUE(without_zeros(entries_of(converted(host.upload(context()), format))) ==
                  without_zeros(merged(host)));
      const StoredMatrix stored(context(), host, format);
      EXPECT_TRUE(entries_of(stored.wrap(context())) == stored.meaning().entries());
    });
}

TEST_F(Convert, SortedBandsWithGapsKeepTheirPlacesInEllAndDia) {
  for (const int64_t width : {1, 2, 62, 63, 64, 127, 200}) {
    Pattern band = {330, std::vector<std::vector<int64_t>>(300)};
    for (int64_t row = 0; row < 300; row++)
      for (int64_t column = std::max<int64_t>(row - width / 2, 0);
           column < std::min<int64_t>(row + (width + 1) / 2, 330); column++)
        if (row % 3 != 0 || (row + column) % 7 != 0)
          band.rows[row].push_back(column);
    const HostMatrix host(band, all_index_types(ROCSPX_F32)[width % 6]);
    const Matrix csr = host.upload(context());
    EXPECT_TRUE(entries_of(converted(csr, ROCSPX_ELL)) == host.entries()) << width;
    EXPECT_TRUE(without_zeros(entries_of(converted(csr, ROCSPX_DIA))) == host.entries()) << width;
  }
}

// Row 1,000 of 3,000 is not among those from which the diagonals are guessed.
TEST_F(Convert, OneIrregularRowOfALargeBandStillReachesDia) {
  using Row = std::vector<int64_t>;
  for (const Row &odd_row : {Row{999, 1000, 2500}, Row{1001, 1000, 999}, Row{1000, 1000}, Row{}}) {
    Pattern band = {3002, {}};
    for (int64_t row = 0; row < 3000; row++)
      band.rows.push_back(row == 1000 ? odd_row
                          : row == 0  ? Row{0, 1}
                                      : Row{row - 1, row, row + 1});
    const HostMatrix host(band, plain_types());
    EXPECT_TRUE(without_zeros(entries_of(converted(host.upload(context()), ROCSPX_DIA))) ==
                merged(host));
  }
}

TEST_F(Convert, AColumnOutsideTheMatrixIsRefusedEvenOnOneOfItsDiagonals) {
  const HostMatrix host(3, 3, {{0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {1, 2, 1}, {2, 2, 1}, {2, 3, 1}});
  const DeviceCsr csr(context(), host);
  rocspx_matrix *dia = nullptr;
  EXPECT_FAILS(rocspx_matrix_convert(csr.wrap(context()).get(), ROCSPX_DIA, nullptr, &dia),
               ROCSPX_INVALID_MATRIX, "row 2 has column 3");
}

TEST_F(Convert, Csr2ellPadsAMatrixWithNoEntries) {
  const Matrix csr = HostMatrix(2, 3, {}).upload(context());
  const DeviceArray columns(context(), Integers(6, 9));
  const DeviceArray values(context(), Doubles(6, 9));
  rocspx_matrix_desc ell = describe(csr.get());
  ell.format = ROCSPX_ELL;
  ell.columns = columns.data();
  ell.values = values.data();
  ell.stride = 3;
  ell.width = 2;
  ASSERT_OK(rocspx_csr2ell(csr.get(), &ell));
  EXPECT_EQ(columns.download<int32_t>(), (Integers{-1, -1, 9, -1, -1, 9}));
  EXPECT_EQ(values.download<double>(), (Doubles{0, 0, 9, 0, 0, 9}));
}

TEST_F(Convert, CooAndCsrGiveSortedCsrWithRepeatsAdded) {
  for_each_matrix(ROCSPX_COO, [&](const HostMatrix &host) {
    const Matrix csr = host.upload(context());
    EXPECT_TRUE(entries_of(csr) == merged(host));
    EXPECT_TRUE(entries_of(converted(csr, ROCSPX_COO, 1)) == merged(host));
  });
}

TEST_F(Convert, CooMayComeInAnyOrderAndIsValidated) {
  Integers rows = {3, 1, 3, 1};
  const Integers columns = {1, 2, 1, 1};
  const Doubles values = {1, 2, -1, 4};
  auto desc = sized<rocspx_matrix_desc>();
  desc.format = ROCSPX_COO;
  desc.value_type = ROCSPX_F64;
  desc.base = 1;
  desc.rows = desc.cols = desc.nnz = 4;
  desc.row_indices = rows.data();
  desc.columns = columns.data();
  desc.values = values.data();
  rocspx_matrix *coo = nullptr;
  ASSERT_OK(rocspx_matrix_upload(context().get(), &desc, &coo));
  const Matrix owner(coo);
  EXPECT_EQ(entries_of(owner), (Entries{{0, 0, 4}, {0, 1, 2}, {2, 0, 0}}));
  EXPECT_EQ(entries_of(converted(owner, ROCSPX_ELL)), entries_of(owner));
  rocspx_plan *plan = nullptr;
  EXPECT_FAILS(rocspx_plan_create(coo, ROCSPX_FORWARD, nullptr, &plan), ROCSPX_NOT_SUPPORTED,
               "COO");
  rows[2] = 0;
  EXPECT_FAILS(rocspx_matrix_upload(context().get(), &desc, &coo), ROCSPX_INVALID_MATRIX,
               "row_indices[2] is 0, outside 1 to 4");
}

// Up to 2^55 columns, the row and the column of these 128 rows fit one sort key.
TEST_F(Convert, CooOfAnyWidthIsSortedInOneAllocationOfScratch) {
  for (const int bits : {40, 55, 56}) {
    const int64_t last = (int64_t{1} << bits) - 1;
    const std::vector<int64_t> rows = {127, 0, 127, 127, 0, 7};
    const std::vector<int64_t> columns = {last, last, 3, last, 0, last - 1};
    const Doubles values = {1, 2, 3, 4, 5, 6};
    auto desc = sized<rocspx_matrix_desc>();
    desc.format = ROCSPX_COO;
    desc.value_type = ROCSPX_F64;
    desc.offset_type = desc.index_type = ROCSPX_I64;
    desc.rows = 128;
    desc.cols = last + 1;
    desc.nnz = 6;
    desc.row_indices = rows.data();
    desc.columns = columns.data();
    desc.values = values.data();
    rocspx_matrix *coo = nullptr;
    ASSERT_OK(rocspx_matrix_upload(context().get(), &desc, &coo));
    const Matrix owner(coo);
    const int64_t before = context().allocation_count();
    const Matrix csr = converted(owner, ROCSPX_CSR);
    EXPECT_EQ(context().allocation_count() - before, 1 + 3);
    EXPECT_EQ(entries_of(owner),
              (Entries{{0, 0, 5}, {0, last, 2}, {7, last - 1, 6}, {127, 3, 3}, {127, last, 5}}));
  }
}

TEST_F(Convert, AnEdgeListWithIntegerWeightsOrNoneBecomesCsr) {
  const Integers rows = {1, 0, 1};
  const Integers columns = {0, 1, 0};
  const Integers weights = {7, -2, 5};
  auto desc = sized<rocspx_matrix_desc>();
  desc.format = ROCSPX_COO;
  desc.rows = desc.cols = 2;
  desc.nnz = 3;
  desc.row_indices = rows.data();
  desc.columns = columns.data();
  for (const rocspx_type type : {ROCSPX_NO_TYPE, ROCSPX_I32}) {
    desc.value_type = type;
    desc.values = type == ROCSPX_I32 ? weights.data() : nullptr;
    rocspx_matrix *coo = nullptr;
    ASSERT_OK(rocspx_matrix_upload(context().get(), &desc, &coo));
    const Matrix csr = converted(Matrix(coo), ROCSPX_CSR);
    const rocspx_matrix_desc made = describe(csr.get());
    EXPECT_EQ(download<int32_t>(made.columns, made.nnz), (Integers{1, 0}));
    EXPECT_EQ(describe(converted(csr, ROCSPX_COO).get()).nnz, 2);
    if (type == ROCSPX_I32) {
      EXPECT_EQ(download<int32_t>(made.values, made.nnz), (Integers{-2, 12}));
    }
  }
}

TEST_F(Convert, OnlyCsrHeedsTheOffsetType) {
  const int64_t column = 0;
  const double value = 1;
  auto desc = sized<rocspx_matrix_desc>();
  desc.format = ROCSPX_ELL;
  desc.value_type = ROCSPX_F64;
  desc.offset_type = ROCSPX_I32;
  desc.index_type = ROCSPX_I64;
  desc.rows = desc.cols = desc.width = 1;
  desc.columns = &column;
  desc.values = &value;
  rocspx_matrix *ell = nullptr;
  ASSERT_OK(rocspx_matrix_upload(context().get(), &desc, &ell));
  EXPECT_EQ(entries_of(Matrix(ell)), (Entries{{0, 0, 1}}));
}

TEST_F(Convert, TheLayoutsAreThoseOfRocsparseRocalutionAndScipy) {
  const Matrix csr = example.upload(context());
  const Matrix ell = converted(csr, ROCSPX_ELL, 1);
  EXPECT_EQ(download<int32_t>(describe(ell.get()).columns, 9),
            (Integers{3, -1, 4, 1, -1, -1, 3, -1, -1}));
  EXPECT_EQ(download<double>(describe(ell.get()).values, 9), (Doubles{1, 0, 0, 2, 0, 0, 4, 0, 0}));
  const Matrix by_row = converted(csr, ROCSPX_DIA);
  EXPECT_EQ(download<int32_t>(describe(by_row.get()).diagonals, 3), (Integers{0, 1, 2}));
  EXPECT_EQ(download<double>(describe(by_row.get()).values, 9),
            (Doubles{2, 0, 0, 0, 0, 0, 5, 0, 0}));
  const Matrix by_column = converted(csr, ROCSPX_DIA_BY_COLUMN);
  EXPECT_EQ(download<double>(describe(by_column.get()).values, 12),
            (Doubles{2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0}));
}

TEST_F(Convert, ScipysDiagonalsMayStopShortOfTheLastColumn) {
  const Integers diagonals = {0, -1};
  const Doubles values = {1, 2, 3, 4};
  auto desc = sized<rocspx_matrix_desc>();
  desc.format = ROCSPX_DIA_BY_COLUMN;
  desc.value_type = ROCSPX_F64;
  desc.rows = desc.cols = 4;
  desc.width = desc.stride = 2;
  desc.diagonals = diagonals.data();
  desc.values = values.data();
  rocspx_matrix *dia = nullptr;
  ASSERT_OK(rocspx_matrix_upload(context().get(), &desc, &dia));
  EXPECT_EQ(entries_of(Matrix(dia)), (Entries{{0, 0, 1}, {1, 1, 2}, {1, 0, 3}, {2, 1, 4}}));
  desc.format = ROCSPX_DIA;
  EXPECT_INVALID(rocspx_matrix_upload(context().get(), &desc, &dia),
                 "stride is 2, less than the 4 rows");
}

TEST_F(Convert, TheWidthIsTheLongestRowOnTheHostOrTheDevice) {
  const DeviceArray on_device(context(), nullptr, sizeof(int64_t));
  for_each_matrix(ROCSPX_CSR, [&](const HostMatrix &host) {
    const Matrix csr = host.upload(context());
    int64_t width = -1;
    ASSERT_OK(rocspx_ell_width(csr.get(), &width, nullptr));
    EXPECT_EQ(width, host_matrix_longest_row(&host.desc()));
    ASSERT_OK(rocspx_ell_width(csr.get(), nullptr, static_cast<int64_t *>(on_device.data())));
    EXPECT_EQ(on_device.download<int64_t>()[0], width);
  });
  EXPECT_INVALID(rocspx_ell_width(example.upload(context()).get(), nullptr, nullptr), "both null");
}

TEST_F(Convert, Csr2ellFillsTheCallersArraysOrNamesTheRowThatIsTooLong) {
  const Matrix csr = HostMatrix(2, 3, {{0, 1, 5}, {1, 2, 6}, {1, 0, 7}}).upload(context());
  const DeviceArray columns(context(), Integers(9, 9));
  const DeviceArray values(context(), Doubles(9, 9));
  rocspx_matrix_desc ell = describe(csr.get());
  ell.columns = columns.data();
  ell.values = values.data();
  EXPECT_INVALID(rocspx_csr2ell(csr.get(), &ell), "not ROCSPX_ELL");
  ell.format = ROCSPX_ELL;
  ell.stride = 3;
  ell.width = 1;
  EXPECT_INVALID(rocspx_csr2ell(csr.get(), &ell), "row 1 has more entries than the width of 1");
  EXPECT_EQ(columns.download<int32_t>(), Integers(9, 9));
  ell.width = 3;
  ASSERT_OK(rocspx_csr2ell(csr.get(), &ell));
  EXPECT_EQ(columns.download<int32_t>(), (Integers{1, 2, 9, -1, 0, 9, -1, -1, 9}));
  EXPECT_EQ(values.download<double>(), (Doubles{5, 6, 9, 0, 7, 9, 0, 0, 9}));

  ell.cols = 4;
  EXPECT_INVALID(rocspx_csr2ell(csr.get(), &ell), "ell is 2 x 4, but csr is 2 x 3");
  ell.cols = 3;
  ell.value_type = ROCSPX_F32;
  EXPECT_INVALID(rocspx_csr2ell(csr.get(), &ell), "values of ROCSPX_F32");
  ell.value_type = ROCSPX_F64;
  ell.columns = describe(csr.get()).columns;
  EXPECT_INVALID(rocspx_csr2ell(csr.get(), &ell), "ell->columns overlaps");
}

TEST_F(Convert, StopsAtTheFillLimitBeforeAllocatingTheResult) {
  Pattern pattern = {65536, std::vector<std::vector<int64_t>>(65536)};
  for (int64_t column = 0; column < 32769; column++)
    pattern.rows[77].push_back(column);
  const Matrix csr = HostMatrix(pattern, plain_types()).upload(context());
  rocspx_matrix *result = nullptr;
  context().reset_peak();
  EXPECT_FAILS(rocspx_matrix_convert(csr.get(), ROCSPX_ELL, nullptr, &result), ROCSPX_TOO_LARGE,
               "fill of 65536, past the limit of 5: 2147549184 slots for 32769 entries, in "
               "25770590208 bytes");
  EXPECT_FAILS(rocspx_matrix_convert(csr.get(), ROCSPX_DIA, nullptr, &result), ROCSPX_TOO_LARGE,
               "in 17180393472 bytes");
  EXPECT_LT(context().peak_bytes(), 2000000);

  const Matrix small = example.upload(context());
  EXPECT_EQ(describe(converted(small, ROCSPX_ELL, 0, 2.25).get()).width, 3);
  EXPECT_THROW(converted(small, ROCSPX_ELL, 0, 2.24), std::runtime_error);
}

TEST_F(Convert, EveryConversionValidatesAndSurvivesEachFailedAllocation) {
  const DeviceCsr bad(context(), HostMatrix(2, 2, {{0, 0, 1}, {1, -7, 1}}));
  const Matrix csr = HostMatrix::generated("stencil5:4").upload(context());
  for (const rocspx_format format :
       {ROCSPX_CSR, ROCSPX_COO, ROCSPX_ELL, ROCSPX_DIA, ROCSPX_DIA_BY_COLUMN}) {
    rocspx_matrix *there = nullptr;
    rocspx_matrix *further = nullptr;
    EXPECT_FAILS(rocspx_matrix_convert(bad.wrap(context()).get(), format, nullptr, &there),
                 ROCSPX_INVALID_MATRIX, "row 1 has column -7");
    EXPECT_GT(context().fail_each_allocation(
                  [&] { return rocspx_matrix_convert(csr.get(), format, nullptr, &there); }),
              1);
    EXPECT_GT(context().fail_each_allocation(
                  [&] { return rocspx_matrix_convert(there, ROCSPX_ELL, nullptr, &further); }),
              1);
    rocspx_matrix_destroy(there);
    rocspx_matrix_destroy(further);
  }
}

TEST_F(Convert, EachSpoiledArgumentIsNamed) {
  const Matrix csr = example.upload(context());
  rocspx_matrix *result = nullptr;
  const auto with = [&](rocspx_convert_options options) {
    return rocspx_matrix_convert(csr.get(), ROCSPX_ELL, &options, &result);
  };
  constexpr size_t size = sizeof(rocspx_convert_options);
  EXPECT_INVALID(with({size, 2, ROCSPX_NO_TYPE, 0, 0, 0}), "base is 2");
  EXPECT_INVALID(with({size, 0, ROCSPX_F32, 0, 0, 0}), "offset_type is ROCSPX_F32");
  EXPECT_INVALID(with({size, 0, ROCSPX_NO_TYPE, -1, 0, 0}), "max_fill is -1");
  EXPECT_INVALID(rocspx_matrix_convert(csr.get(), static_cast<rocspx_format>(9), nullptr, &result),
                 "format is 9");
  EXPECT_INVALID(rocspx_matrix_convert(nullptr, ROCSPX_ELL, nullptr, &result), "matrix is null");
  EXPECT_INVALID(rocspx_matrix_convert(csr.get(), ROCSPX_ELL, nullptr, nullptr), "result is null");
  int64_t width = 0;
  EXPECT_FAILS(rocspx_ell_width(converted(csr, ROCSPX_ELL).get(), &width, nullptr),
               ROCSPX_NOT_SUPPORTED, "csr is not CSR");
}

TEST_F(Convert, EllValidationNamesTheFirstBadRow) {
  // In base 1, column 0 is neither padding nor a column.
  const HostMatrix host(3, 3, {{1, 0, 1}, {1, -1, 1}, {2, 5, 1}},
                        {ROCSPX_F32, ROCSPX_I32, ROCSPX_I32, 1});
  const StoredMatrix ell(context(), host, ROCSPX_ELL);
  EXPECT_FAILS(rocspx_matrix_validate(ell.wrap(context()).get()), ROCSPX_INVALID_MATRIX,
               "row 1 has column 0");
}

class ConvertWithDefaultFill : public Convert {
protected:
  // Returns whether the matrix is within the limit.
  bool expect_ell_if_it_fits(const HostMatrix &host) {
    rocspx_matrix *ell = nullptr;
    const rocspx_status status =
        rocspx_matrix_convert(host.upload(context()).get(), ROCSPX_ELL, nullptr, &ell);
    const bool fits = count_slots(host, ROCSPX_ELL) <= 5 * host->nnz;
    EXPECT_EQ(status, fits ? ROCSPX_OK : ROCSPX_TOO_LARGE);
    EXPECT_TRUE(ell == nullptr || entries_of(Matrix(ell)) == host.entries());
    return fits;
  }
};

TEST_F(ConvertWithDefaultFill, MeshesGoToEllAndBackExactlyButGraphsWithHubsAreRefused) {
  for (const char *name : {"mesh:8", "fem:4", "road:30"})
    EXPECT_TRUE(expect_ell_if_it_fits(HostMatrix::generated(name))) << name;
  EXPECT_FALSE(expect_ell_if_it_fits(HostMatrix::generated("rmat:10")));
}

TEST_F(ConvertWithDefaultFill, RealMatricesThatFitGoToEllAndBackExactly) {
  SKIP_WITHOUT_DATA("matrices");
  int fitting = 0;
  for (const std::string &path : data_files("matrices")) {
    SCOPED_TRACE(path);
    fitting += expect_ell_if_it_fits(HostMatrix::read(path)) ? 1 : 0;
  }
  EXPECT_GT(fitting, 10);
}

} // namespace
