// Reassembly, download, the diagonal, scaling, equilibration and permutation.
#include <cmath>

#include "support/algebra.hpp"

namespace {

class MatrixTools : public DeviceTest {
protected:
  Entries entries_in(const Matrix &matrix) {
    return HostMatrix::download(context(), matrix.get()).entries();
  }

  // Small whole numbers, whose sums are exact in any order.
  static Entries whole_entries(const Pattern &pattern, bool is_complex) {
    Entries entries;
    for (size_t row = 0; row < pattern.rows.size(); row++)
      for (const int64_t column : pattern.rows[row]) {
        const auto value = static_cast<double>(entries.size() % 7) - 3;
        entries.push_back({static_cast<int64_t>(row), column, {value, is_complex ? 1 - value : 0}});
      }
    return entries;
  }

  static Entries assembled(const Entries &entries) {
    std::map<std::pair<int64_t, int64_t>, std::complex<double>> sums;
    for (const Entry &entry : entries)
      sums[{entry.row, entry.column}] += entry.value;
    Entries sorted;
    for (const auto &[place, value] : sums)
      sorted.push_back({place.first, place.second, value});
    return sorted;
  }
};

TEST_F(MatrixTools, ReassemblesNewValuesOfCooInAGraph) {
  const Pattern pattern = rows_of_lengths({0, 3, 300, 0, 17}, 11);
  auto options = sized<rocspx_convert_options>();
  options.refreshable = 1;
  for (const rocspx_type type : value_types) {
    Entries entries = whole_entries(pattern, is_complex_type(type));
    std::vector<int32_t> rows; // they descend
    for (const Entry &entry : entries)
      rows.push_back(static_cast<int32_t>(4 - entry.row));
    const DeviceCsr arrays(context(), HostMatrix(5, 11, entries, plain_types(type)));
    const DeviceArray row_indices(context(), rows);
    rocspx_matrix_desc desc = arrays.desc;
    desc.format = ROCSPX_COO;
    desc.offsets = nullptr;
    desc.row_indices = row_indices.data();
    const Matrix coo =
        made_by([&](auto made) { return rocspx_matrix_wrap(context().get(), &desc, made); });
    const auto convert = [&](rocspx_format format) {
      return [&, format](auto made) {
        return rocspx_matrix_convert(coo.get(), format, &options, made);
      };
    };
    const Matrix csr = made_by(convert(ROCSPX_CSR));
    for (Entry &entry : entries)
      entry.value *= entry.value;
    arrays.values.upload(HostMatrix(5, 11, entries, plain_types(type))->values);
    for (Entry &entry : entries)
      entry.row = 4 - entry.row;
    refresh_by_graph(context(), csr.get());
    EXPECT_EQ(entries_in(csr), assembled(entries));
    EXPECT_FAILS(outcome_of(convert(ROCSPX_ELL)), ROCSPX_NOT_SUPPORTED, "refreshable");
    EXPECT_GT(context().fail_each_allocation([&] { return outcome_of(convert(ROCSPX_CSR)); }), 4);
  }
}

TEST_F(MatrixTools, DownloadsTheArraysThatAreAskedFor) {
  const Matrix matrix =
      HostMatrix(2, 3, {{1, 2, 5}, {1, 0, 7}}, {ROCSPX_F32, ROCSPX_I64, ROCSPX_I32, 1})
          .upload(context());
  rocspx_matrix_desc host = describe(matrix.get());
  EXPECT_INVALID(rocspx_matrix_download(matrix.get(), &host), "own array");
  std::vector<int64_t> offsets(3);
  std::vector<float> values(2);
  host.offsets = offsets.data();
  host.columns = nullptr;
  host.values = values.data();
  ASSERT_OK(rocspx_matrix_download(matrix.get(), &host));
  EXPECT_EQ(offsets, (std::vector<int64_t>{1, 1, 3}));
  EXPECT_EQ(values, (std::vector<float>{5, 7}));
  host.nnz = 1;
  EXPECT_INVALID(rocspx_matrix_download(matrix.get(), &host), "host->nnz is 1");
}

TEST_F(MatrixTools, TakesTheDiagonalWithItsRepeatsAdded) {
  size_t turn = 0;
  for (const Pattern &pattern :
       {rows_of_lengths({2, 0, 300, 9, 4, 1}, 4), rows_of_lengths(std::vector<int64_t>(70, 30), 90),
        Pattern{3, {{}, {}}}}) {
    const Entries entries = whole_entries(pattern, true);
    const auto rows = static_cast<int64_t>(pattern.rows.size());
    const int64_t length = std::min(rows, pattern.cols);
    std::vector<std::complex<double>> expected(length);
    const DeviceArray diagonal(context(), std::vector<std::complex<double>>(length, NAN));
    for (const Entry &entry : entries)
      if (entry.row == entry.column)
        expected[entry.row] += entry.value;
    const Matrix matrix =
        HostMatrix(rows, pattern.cols, entries, all_index_types(ROCSPX_C64)[2 * turn++ + 1])
            .upload(context());
    ASSERT_OK(
        rocspx_matrix_diagonal(matrix.get(), rocspx_vector(ROCSPX_C64, length, diagonal.data())));
    EXPECT_EQ(diagonal.download<std::complex<double>>(), expected);
    EXPECT_INVALID(
        rocspx_matrix_diagonal(matrix.get(), rocspx_vector(ROCSPX_F64, length, diagonal.data())),
        "diagonal.type");
    EXPECT_INVALID(
        rocspx_matrix_diagonal(matrix.get(), rocspx_vector(ROCSPX_C64, 1, diagonal.data())),
        "diagonal is 1 x 1");
  }
}

TEST_F(MatrixTools, ScalesByRealAndComplexVectors) {
  const Matrix matrix =
      HostMatrix(3, 2, {{0, 1, {1, 1}}, {0, 0, 2}, {2, 1, 3}}, all_index_types(ROCSPX_C32)[3])
          .upload(context());
  const DeviceArray by_row(context(), std::vector<float>{2, NAN, -1});
  const DeviceArray by_column(context(), std::vector<std::complex<float>>{5, {0, 1}});
  const rocspx_dense rows = rocspx_vector(ROCSPX_F32, 3, by_row.data());
  const rocspx_dense cols = rocspx_vector(ROCSPX_C32, 2, by_column.data());
  const auto scale = [&](const rocspx_dense *left, const rocspx_dense *right) {
    return [&, left, right](auto made) {
      return rocspx_matrix_scale(matrix.get(), left, right, made);
    };
  };
  EXPECT_EQ(entries_in(made_by(scale(&rows, &cols))),
            (Entries{{0, 1, {-2, 2}}, {0, 0, 20}, {2, 1, {0, -3}}}));
  EXPECT_EQ(entries_in(made_by(scale(&rows, nullptr))),
            (Entries{{0, 1, {2, 2}}, {0, 0, 4}, {2, 1, -3}}));
  EXPECT_INVALID(outcome_of(scale(&cols, nullptr)), "row_scales is 2 x 1");
  EXPECT_GT(context().fail_each_allocation([&] { return outcome_of(scale(&rows, &cols)); }), 0);
}

TEST_F(MatrixTools, EquilibratesAcrossTheRangeOfDouble) {
  constexpr int64_t size = 40;
  Entries entries =
      HostMatrix(rows_of_lengths(std::vector<int64_t>(size - 1, 5), size), plain_types()).entries();
  for (Entry &entry : entries)
    entry.value *=
        std::ldexp(1.0, static_cast<int>(entry.row * 37 % 41 - entry.column * 11 % 43) * 12);
  const Matrix matrix = HostMatrix(size, size, entries).upload(context());
  const DeviceArray by_row(context(), std::vector<double>(size));
  const DeviceArray by_column(context(), std::vector<double>(size));
  const rocspx_dense rows = rocspx_vector(ROCSPX_F64, size, by_row.data());
  const rocspx_dense cols = rocspx_vector(ROCSPX_F64, size, by_column.data());
  EXPECT_INVALID(rocspx_matrix_equilibrate(matrix.get(), rows, rows), "overlap");
  EXPECT_GT(context().fail_each_allocation(
                [&] { return rocspx_matrix_equilibrate(matrix.get(), rows, cols); }),
            0);
  std::map<int64_t, double> largest; // the rows, then the columns
  for (const Entry &entry : assembled(entries_in(made_by(
           [&](auto made) { return rocspx_matrix_scale(matrix.get(), &rows, &cols, made); }))))
    for (const int64_t line : {entry.row, size + entry.column})
      largest[line] = std::max(largest[line], std::abs(entry.value));
  EXPECT_GT(largest.size(), size_t{size});
  for (const auto &[line, magnitude] : largest)
    EXPECT_TRUE(magnitude >= 0.5 && magnitude < 2) << "line " << line << " has " << magnitude;
  EXPECT_EQ(by_row.download<double>().back(), 1);
}

TEST_F(MatrixTools, PermutesRowsAndColumnsAlike) {
  constexpr int64_t size = 31;
  const Entries entries =
      whole_entries(rows_of_lengths(std::vector<int64_t>(size, 9), size), false);
  for (const matrix_types types : all_index_types(ROCSPX_F32)) {
    std::vector<int32_t> order(size);
    std::vector<int64_t> places(size);
    for (int64_t place = 0; place < size; place++) {
      places[(place * 7 + 3) % size] = place;
      order[place] = static_cast<int32_t>((place * 7 + 3) % size + types.base);
    }
    const HostMatrix host(size, size, entries, types);
    const DeviceCsr source(context(), host);
    const DeviceArray on_device(context(), order);
    const auto permute = [&](auto made) {
      return rocspx_matrix_permute(source.wrap(context()).get(),
                                   rocspx_vector(ROCSPX_I32, size, on_device.data()),
                                   refreshable_result(), made);
    };
    const Matrix result = made_by(permute);
    Entries moved = entries;
    for (Entry &entry : moved)
      entry = {places[entry.row], places[entry.column], entry.value};
    EXPECT_EQ(entries_in(result), assembled(moved));
    change_values(host, source, 3);
    refresh_by_graph(context(), result.get());
    EXPECT_EQ(entries_in(result), entries_in(made_by(permute)));
    EXPECT_GT(context().fail_each_allocation([&] { return outcome_of(permute); }), 4);

    order[9] = order[2];
    on_device.upload(order.data());
    EXPECT_INVALID(outcome_of(permute), "order[9] repeats");
    order[4] = size + types.base;
    on_device.upload(order.data());
    EXPECT_INVALID(outcome_of(permute), "outside");
  }
}

} // namespace
