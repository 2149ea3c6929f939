// What is particular to compressed plans: what they find, and that they lose nothing.
#include <cmath>
#include <cstring>

#include "support/product.hpp"

namespace {

const char *const compressed_layouts[] = {"diagonals", "dictionary", "stencil",
                                          "pages",     "panels",     "csr_copy"};

using ValueAt = std::function<std::complex<double>(const Entry &)>;

HostMatrix revalued(const HostMatrix &matrix, const ValueAt &value_at,
                    rocspx_type type = ROCSPX_F64) {
  Entries entries = matrix.entries();
  for (Entry &entry : entries)
    entry.value = value_at(entry);
  return {matrix->rows, matrix->cols, entries, plain_types(type)};
}

// It needs all of a double's bits.
double scrambled(int64_t key) {
  random_stream random = random_at(7, key);
  return 0.1 + random_unit(&random);
}

class Compressed : public DeviceTest {
protected:
  static Method method(const char *algorithm = nullptr, unsigned flags = 0) {
    return {"compressed", ROCSPX_CSR, ROCSPX_FORWARD, ROCSPX_COMPRESSED, algorithm, flags};
  }

  // For each entry, of a plan whose product is right.
  double bytes_per_entry(const HostMatrix &matrix, const char *algorithm) {
    Product product(context(), method(algorithm), matrix);
    EXPECT_TRUE(product.is_right(rocspx_real(-2), rocspx_real(3)));
    return static_cast<double>(product.info().bytes) / static_cast<double>(matrix->nnz);
  }

  // A matrix that is large for the device.
  HostMatrix generated(const std::string &name, int emulated, int real) {
    return HostMatrix::generated(name + ":" +
                                 std::to_string(context().is_emulated() ? emulated : real));
  }
};

TEST_F(Compressed, GridEquationsAreStoredByDiagonals) {
  for (const char *name : {"poisson", "hpcg", "diffusion", "diffusion27"})
    EXPECT_EQ(algorithm_for(context(), method(), generated(name, 32, 100)), "diagonals") << name;
}

TEST_F(Compressed, AConstantStencilTakesAboutAByteARow) {
  EXPECT_LT(bytes_per_entry(HostMatrix::generated("convdiff:24"), "diagonals"), 0.35);
}

TEST_F(Compressed, AByteTellsApartAtMost256KindsOfRow) {
  for (const int64_t kinds : {256, 257}) {
    Entries entries;
    for (int64_t row = 0; row < 2000; row++)
      entries.push_back({row, row, scrambled(row % kinds)});
    EXPECT_EQ(bytes_per_entry(HostMatrix(2000, 2000, entries), "diagonals") < 4, kinds == 256);
  }
}

TEST_F(Compressed, AtMost64DiagonalsAreStoredAsSuch) {
  const auto band = [](int64_t diagonals) {
    Entries entries;
    for (int64_t row = 0; row < 130; row++)
      entries.push_back({row, row + row % diagonals, scrambled(row)});
    return HostMatrix(130, 200, entries);
  };
  EXPECT_GT(bytes_per_entry(band(64), "diagonals"), 0);
  EXPECT_NE(algorithm_for(context(), method("diagonals"), band(65)), "diagonals");
}

TEST_F(Compressed, ADictionarysColumnsMaySpanMoreThan16Bits) {
  for (const int64_t span : {65535, 65536})
    for (const int64_t slope : {0, 1}) {
      Entries entries;
      for (int64_t row = 0; row < 40; row++)
        for (const int64_t column : {5 + slope * row, 5 + slope * row + span})
          entries.push_back({row, column, scrambled(row + column)});
      EXPECT_GT(bytes_per_entry(HostMatrix(40, 66000, entries), "dictionary"), 0);
    }
}

TEST_F(Compressed, AMirroredDiagonalIsStoredOnce) {
  const HostMatrix symmetric = HostMatrix::generated("diffusion:16");
  const HostMatrix general = HostMatrix::generated("stencil7:16");
  EXPECT_LT(bytes_per_entry(symmetric, "diagonals"), 0.6 * bytes_per_entry(general, "diagonals"));

  const auto hermitian_value = [](const Entry &entry) {
    const double imag = scrambled(entry.row * entry.column);
    return std::complex<double>(scrambled(entry.row + entry.column), entry.row == entry.column ? 0
                                                                     : entry.row < entry.column
                                                                         ? imag
                                                                         : -imag);
  };
  EXPECT_LT(bytes_per_entry(revalued(general, hermitian_value, ROCSPX_C64), "diagonals"),
            0.65 * 16);
}

TEST_F(Compressed, OneValueThatBreaksSymmetryIsKept) {
  const HostMatrix symmetric = HostMatrix::generated("diffusion:8");
  for (const int64_t row : {0, 1, 200, 511})
    for (const int64_t offset : {-64, -1, 8}) {
      const HostMatrix matrix = revalued(symmetric, [&](const Entry &entry) {
        return entry.row == row && entry.column == row + offset ? 100 : entry.value;
      });
      EXPECT_GT(bytes_per_entry(matrix, "diagonals"), 0);
    }
}

TEST_F(Compressed, ARectangularMatrixMayMirrorItsSquarePart) {
  for (const int64_t cols : {590, 600, 610}) {
    Entries entries;
    for (int64_t row = 0; row < 600; row++)
      for (const int64_t column : {row - 40, row - 1, row, row + 1, row + 40})
        if (column >= 0 && column < cols)
          entries.push_back({row, column, scrambled(row + column)});
    EXPECT_EQ(bytes_per_entry(HostMatrix(600, cols, entries), "diagonals") < 6, cols >= 600);
  }
}

TEST_F(Compressed, EachKindOfRepeatShrinksADictionary) {
  const HostMatrix mesh = HostMatrix::generated("mesh:10");
  const auto bytes_with = [&](const ValueAt &value_at) {
    return bytes_per_entry(revalued(mesh, value_at), "dictionary");
  };
  EXPECT_GT(bytes_per_entry(mesh, "dictionary"), 10);
  EXPECT_LT(bytes_with([](const Entry &entry) { return float(entry.value.real()); }), 7);
  EXPECT_LT(bytes_with([](const Entry &entry) { return scrambled(entry.column % 9); }), 5);
  EXPECT_LT(bytes_with([](const Entry &entry) { return scrambled(entry.row / 500); }), 3);
  EXPECT_LT(bytes_per_entry(HostMatrix::generated("hpcg:12"), "dictionary"), 1.5);
}

TEST_F(Compressed, RowsShareTheirColumnsOrTheirOffsets) {
  Pattern nodes = rows_of_lengths(std::vector<int64_t>(600, 30), 200000);
  for (size_t row = 0; row < nodes.rows.size(); row++)
    nodes.rows[row] = nodes.rows[row - row % 6];
  EXPECT_LT(bytes_per_entry(HostMatrix(nodes, plain_types()), "dictionary"), 8 + 1.5);
  EXPECT_LT(bytes_per_entry(HostMatrix::generated("stencil27:12"), "dictionary"), 8 + 0.8);
}

TEST_F(Compressed, OneValueThroughoutIsNotStoredForEachEntry) {
  const HostMatrix random = generated("uniform", 3000, 60000);
  const HostMatrix ones = revalued(random, [](const Entry &) { return 1; });
  const HostMatrix tenths = revalued(random, [](const Entry &) { return 0.1; });
  for (const char *layout : {"dictionary", "pages", "csr_copy"})
    EXPECT_LT(bytes_per_entry(ones, layout), 6) << layout;
  EXPECT_LT(bytes_per_entry(tenths, "dictionary"), 6);
  // Panels hold each entry's place too.
  for (const HostMatrix *matrix : {&ones, &tenths})
    EXPECT_LT(bytes_per_entry(*matrix, "panels"), 6 + 4);
  EXPECT_GT(bytes_per_entry(tenths, "pages"), 8);
}

TEST_F(Compressed, PanelsOfOneValueLieAmongOthers) {
  const HostMatrix random = generated("uniform", 3000, 60000);
  const HostMatrix partly = revalued(random, [&](const Entry &entry) {
    const int64_t tenth = 10 * entry.row / random->rows;
    return tenth == 3 ? entry.value : scrambled(tenth < 3 ? 0 : 1);
  });
  EXPECT_LT(bytes_per_entry(partly, "panels"), bytes_per_entry(random, "panels") - 3);
  EXPECT_TRUE(Product(context(), method("panels"), partly, {8, true})
                  .is_right(rocspx_real(-2), rocspx_real(3)));
}

// With a diagonal matrix and x of ones, y shows each stored value. A sum hides only the sign of a
// zero and the payload of a NaN.
TEST_F(Compressed, ValuesThatNearlyRepeatStayApart) {
  const double values[] = {1,         std::nextafter(1.0, 2.0),
                           0x1p-1074, 0x1p-149,
                           0x1p-150,  1e300,
                           0.375,     INFINITY,
                           -INFINITY, 0,
                           NAN};
  for (const int64_t kinds : {2, 3, 5, 11}) {
    Entries entries;
    for (int64_t row = 0; row < 700; row++)
      entries.push_back({row, row, values[row == 699 ? kinds - 1 : row % (kinds - 1)]});
    for (const char *layout : compressed_layouts) {
      Product product(context(), method(layout), HostMatrix(700, 700, entries));
      product.x.fill({1, 0});
      product.enqueue(rocspx_real(1), rocspx_real(0));
      const std::vector<char> y = product.y.download();
      for (const Entry &entry : entries) {
        const auto found = static_cast<double>(get_value(y.data(), ROCSPX_F64, entry.row).real);
        ASSERT_TRUE(found == entry.value.real() ||
                    (std::isnan(found) && std::isnan(entry.value.real())))
            << layout << ", row " << entry.row << ": " << found;
      }
    }
  }
}

TEST_F(Compressed, NegativeZeroIsAValueOfItsOwn) {
  const HostMatrix mesh = HostMatrix::generated("mesh:8");
  const auto zeros = [&](double odd) {
    return revalued(mesh, [=](const Entry &entry) { return entry.column % 2 == 0 ? 0.0 : odd; });
  };
  for (const char *layout : {"dictionary", "csr_copy"})
    EXPECT_GT(bytes_per_entry(zeros(-0.0), layout), bytes_per_entry(zeros(0.0), layout) + 1);
}

TEST_F(Compressed, TheNanThatMarksPaddingStillCountsAsAValue) {
  double all_ones = 0;
  std::memset(&all_ones, 0xff, sizeof all_ones);
  const HostMatrix matrix = revalued(generated("poisson", 16, 40), [&](const Entry &entry) {
    return entry.row == 9 && entry.column == 10 ? all_ones : entry.value;
  });
  EXPECT_NE(algorithm_for(context(), method("diagonals"), matrix), "diagonals");
  EXPECT_GT(bytes_per_entry(matrix, nullptr), 0);
}

TEST_F(Compressed, WithNothingToGainItIsAPackedPlan) {
  Method packed = method();
  packed.kind = ROCSPX_PACKED;
  for (const HostMatrix &matrix : {generated("mesh", 14, 60), generated("wide", 48, 1000)})
    EXPECT_EQ(algorithm_for(context(), method(), matrix), algorithm_for(context(), packed, matrix));
}

TEST_F(Compressed, ARefreshCodesTheNewValuesAndAFailedOneKeepsTheOld) {
  const HostMatrix constant = HostMatrix::generated("poisson:12");
  const HostMatrix random = HostMatrix::generated("stencil7:12");
  Product product(context(), method("dictionary"), constant);
  const int64_t bytes_before = product.info().bytes;
  must(rocspx_copy(context().get(), const_cast<void *>(product.stored.desc().values),
                   random->values, random->nnz * 8));
  const int failures = context().fail_each_allocation([&] {
    EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0)));
    return rocspx_plan_refresh(product.plan.get());
  });
  EXPECT_GT(failures, 0);
  product.host = random;
  EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0)));
  EXPECT_GT(product.info().bytes, 3 * bytes_before);
  EXPECT_STREQ(product.info().algorithm, "dictionary");
}

// At this size the emulator's cost model prefers panels, which are not reproducible, only for the
// single value.
TEST_F(Compressed, ARefreshKeepsAReproduciblePlanReproducible) {
  const HostMatrix random(rows_of_lengths(std::vector<int64_t>(4000, 32), 48000), plain_types());
  const HostMatrix ones = revalued(random, [](const Entry &) { return 1; });
  Product product(context(), method(), random);
  const int32_t before = product.info().reproducible;
  must(rocspx_copy(context().get(), const_cast<void *>(product.stored.desc().values), ones->values,
                   ones->nnz * 8));
  must(rocspx_plan_refresh(product.plan.get()));
  product.host = ones;
  EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0)));
  EXPECT_GE(product.info().reproducible, before);
}

TEST_F(Compressed, EveryFormatAndOperationIsTaken) {
  const HostMatrix matrix =
      with_repeated_values(HostMatrix(random_band(2), plain_types(ROCSPX_C64)));
  for (const rocspx_format format : {ROCSPX_CSR, ROCSPX_ELL, ROCSPX_DIA, ROCSPX_DIA_BY_COLUMN})
    for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_TRANSPOSE, ROCSPX_ADJOINT})
      for (const unsigned flags : {0U, Method::compensated | Method::reproducible}) {
        Product product(context(), {"", format, operation, ROCSPX_COMPRESSED, nullptr, flags},
                        matrix, {3, true, 0, false, flags == 0 ? 1 : 3});
        EXPECT_TRUE(product.is_right(rocspx_complex(1, 2), rocspx_complex(3, -1)))
            << "format " << format << ", operation " << operation;
      }
}

} // namespace
