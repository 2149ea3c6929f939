// What a product computes, for every method and value type.
#include <cmath>

#include "support/files.hpp"
#include "support/product.hpp"
#include "support/shapes.hpp"

namespace {

using SpmvNumbers = ProductTest;

constexpr wide_value not_a_number = {NAN, NAN};

TEST_P(SpmvNumbers, MatchesTheReferenceOnEveryEdgeShape) {
  const std::vector<matrix_types> pairings = all_index_types(type());
  size_t turn = 0;
  for (const Shape &shape : shapes()) {
    // Each pairing meets each shape, with the bases taking turns.
    for (size_t pairing = 0; pairing < 3; pairing++) {
      const matrix_types types = pairings[pairing + 3 * (turn++ % 2)];
      SCOPED_TRACE(shape.name + ", " + describe(types));
      Product product(context(), method(), matrix_of(shape.pattern, types));
      EXPECT_TRUE(product.is_right(scalar(-1.5, 0.25), scalar(0.75, -2),
                                   pairing == 1 ? Scalars::on_device : Scalars::on_host));
    }
  }
}

// A small matrix gets shorter tiles, unless it fills one for each multiprocessor. The rows are
// short, then the longest that are not cut, and then one that is.
TEST_P(SpmvNumbers, MatchesTheReferenceOnFullTiles) {
  const rocspx_context_info device = context().info();
  const int64_t bytes = rocspx_type_size(vector_type());
  const int64_t capacity = bytes == 4 ? 2016 : (bytes == 8 ? 1504 : 736);
  for (const int64_t length : {int64_t{30}, capacity / 2, device.multiprocessors * capacity - 1}) {
    const int64_t slack = length > capacity / 2 ? 0 : length;
    const int64_t rows = device.multiprocessors * (capacity - slack) / (length + 1);
    const Pattern pattern = storable(rows_of_lengths(std::vector<int64_t>(rows, length), 900));
    for (const int64_t vectors : {1, 2, 8})
      EXPECT_TRUE(product_of(pattern, {vectors, true}).is_right(scalar(2, 1), scalar(-1, 3)))
          << " with rows of " << length << " and " << vectors << " vectors";
  }
}

TEST_P(SpmvNumbers, MatchesTheReferenceOnRandomPatterns) {
  const std::vector<matrix_types> pairings = all_index_types(type());
  for (uint64_t seed = 0; seed < 12; seed++) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Pattern pattern =
        (method().needs_a_band() ? random_band : random_pattern)(100 * type() + seed);
    const HostMatrix matrix = matrix_of(pattern, pairings[seed % pairings.size()]);
    if (!method().can_store(matrix))
      continue;
    Product product(context(), method(), matrix);
    EXPECT_TRUE(product.is_right(scalar(2, 1), scalar(static_cast<double>(seed % 2), 0)));
  }
}

TEST_P(SpmvNumbers, MatchesTheReferenceOnRealMatrices) {
  SKIP_WITHOUT_DATA("matrices");
  unsigned file = 0;
  for (const std::string &path : data_files("matrices")) {
    SCOPED_TRACE(path);
    static std::map<std::string, HostMatrix> read;
    if (read.count(path) == 0)
      read.emplace(path, HostMatrix::read(path));
    if (wants_small_sizes() && read.at(path)->nnz > 10000)
      continue;
    // The two precisions take turns.
    if (file++ % 2 != type() % 2 || !method().can_store(read.at(path)))
      continue;
    Product product(context(), method(), read.at(path).retyped(plain_types(type())));
    EXPECT_TRUE(product.is_right(scalar(1, 0), scalar(0, 0)));
  }
}

TEST_P(SpmvNumbers, GivesAKnownResultExactly) {
  const HostMatrix repeats(2, 3, {{0, 2, 1}, {0, 0, 2}, {0, 2, 4}, {1, 1, -3}},
                           plain_types(type()));
  const HostMatrix summed(2, 3, {{0, 2, 5}, {0, 0, 2}, {1, 1, -3}}, plain_types(type()));
  Product product(context(), method(), method().can_store(repeats) ? repeats : summed);
  for (int row = 0; row < 3; row++)
    product.x.set(row, {static_cast<long double>(row + 1), 0});
  product.y.fill({10, 0});
  product.enqueue(rocspx_real(2), rocspx_real(0.5));
  const std::vector<char> y = product.y.download();
  EXPECT_EQ(get_value(y.data(), vector_type(), 0).real, 2 * (3 + 2 + 12) + 5);
  EXPECT_EQ(get_value(y.data(), vector_type(), 1).real, 2 * -6 + 5);
}

TEST_P(SpmvNumbers, ZeroBetaDoesNotReadY) {
  for (const Shape &shape : shapes()) {
    SCOPED_TRACE(shape.name);
    Product product = product_of(shape.pattern);
    product.y.fill(not_a_number);
    EXPECT_TRUE(product.is_right(scalar(1, 1), scalar(0, 0)));
    EXPECT_TRUE(product.is_right(scalar(1, 1), scalar(-0.0, 0), Scalars::on_device));
  }
}

TEST_P(SpmvNumbers, ZeroAlphaReadsNeitherANorX) {
  for (const Shape &shape : shapes()) {
    SCOPED_TRACE(shape.name);
    Product product = product_of(shape.pattern);
    product.x.fill(not_a_number);
    product.stored.spoil_values(context());
    ASSERT_OK(rocspx_plan_refresh(product.plan.get()));
    product.stored.spoil(context());
    EXPECT_TRUE(product.is_right(scalar(0, 0), scalar(3, -1)));
    EXPECT_TRUE(product.is_right(scalar(0, 0), scalar(3, -1), Scalars::on_device));
    product.y.fill(not_a_number);
    EXPECT_TRUE(product.is_right(scalar(0, 0), scalar(0, 0), Scalars::on_device));
  }
}

// Padding tends to point at the first column, the last, or the row's own.
TEST_P(SpmvNumbers, InfAndNanReachOnlyTheRowsThatStoreTheirColumn) {
  for (const Shape &shape : shapes()) {
    SCOPED_TRACE(shape.name);
    Product product = product_of(shape.pattern);
    const int64_t cols = shape.pattern.cols;
    if (cols == 0)
      continue;
    product.x.set(0, not_a_number);
    product.x.set(cols / 2, {INFINITY, 0});
    product.x.set(cols - 1, {-INFINITY, 0});
    EXPECT_TRUE(product.is_right(scalar(1, 0), scalar(0, 0)));
  }
}

TEST_P(SpmvNumbers, AStoredZeroIsAnEntry) {
  Product product(context(), method(),
                  HostMatrix(2, 2, {{0, 0, 0}, {1, 1, 1}}, plain_types(type())));
  product.x.set(0, {INFINITY, 0});
  product.enqueue(rocspx_real(1), rocspx_real(0));
  const std::vector<char> y = product.y.download();
  EXPECT_TRUE(std::isnan(get_value(y.data(), vector_type(), 0).real));
  EXPECT_TRUE(std::isfinite(get_value(y.data(), vector_type(), 1).real));
}

TEST_P(SpmvNumbers, NeedsNoAlignmentBeyondTheElement) {
  Layout shifted;
  shifted.shifted = true;
  for (const Shape &shape : shapes()) {
    SCOPED_TRACE(shape.name);
    EXPECT_TRUE(product_of(shape.pattern, shifted).is_right(scalar(1, 2), scalar(3, 4)));
  }
}

TEST_P(SpmvNumbers, TakesAnyCountOfVectorsInEitherOrder) {
  const Pattern pattern = storable(rows_of_lengths({3, 0, 2500, 40, 7, 7, 1}, 300));
  for (const int64_t vectors : {0, 1, 2, 3, 8, 9, 17})
    for (const bool row_major : {false, true})
      for (const int64_t padding : {0, 3}) {
        SCOPED_TRACE(std::to_string(vectors) + (row_major ? " by rows + " : " by columns + ") +
                     std::to_string(padding));
        EXPECT_TRUE(product_of(pattern, {vectors, row_major, padding})
                        .is_right(scalar(-1, 2), scalar(0.5, 1)));
      }
}

TEST_P(SpmvNumbers, InterleavedVectorsNeedOnlyAnElementsAlignment) {
  const Pattern pattern = storable(rows_of_lengths({3, 0, 200, 40, 7, 7, 1}, 300));
  for (const int64_t padding : {0, 2})
    for (const bool shifted : {false, true})
      EXPECT_TRUE(
          product_of(pattern, {6, true, padding, shifted}).is_right(scalar(-1, 2), scalar(0.5, 1)))
          << "padding " << padding << (shifted ? ", shifted" : "");
}

TEST_P(SpmvNumbers, AReproduciblePlanRepeatsBitForBit) {
  const Pattern pattern =
      storable(method().format == ROCSPX_CSR ? pattern_of(HostMatrix::generated("circuit:20000"))
                                             : rows_of_lengths({900, 5, 300}, 200));
  Product product = product_of(pattern);
  if (product.info().reproducible == 0) {
    EXPECT_FALSE(method().has(Method::reproducible));
    return;
  }
  product.enqueue(scalar(1, 1), scalar(1, -1));
  const std::vector<char> first = product.y.download();
  Layout shifted;
  shifted.shifted = true;
  Product other = product_of(pattern, shifted);
  for (int run = 0; run < 3; run++) {
    other.enqueue(scalar(1, 1), scalar(1, -1));
    EXPECT_EQ(other.y.download(), first);
  }
}

TEST_P(SpmvNumbers, NewValuesCountAtOnceInPlaceAndAfterARefreshWhenPacked) {
  Product product = product_of(pattern_of(HostMatrix::generated("stencil27:6")));
  product.host = product.host.retyped(plain_types(type()));
  product.stored.double_values();
  if (method().kind != ROCSPX_IN_PLACE) {
    EXPECT_TRUE(product.is_right(scalar(1, 0), scalar(0, 0)));
    ASSERT_OK(rocspx_plan_refresh(product.plan.get()));
  }
  product.host = method().apply(product.stored.meaning());
  EXPECT_TRUE(product.is_right(scalar(1, 0), scalar(0, 0)));
}

INSTANTIATE_TEST_SUITE_P(, SpmvNumbers, ProductTest::all(), ProductTest::name);

// The tests above are only as good as this check.
TEST(Reference, NoticesASmallErrorAndANan) {
  const HostMatrix matrix(1, 2, {{0, 0, 1}, {0, 1, 1}});
  const double x[] = {1, 2};
  const auto vector = [](int64_t length, const double *data) {
    return rocspx_vector(ROCSPX_F64, length, data);
  };
  expected_product expected =
      reference_product(&matrix.desc(), rocspx_real(1), vector(2, x), rocspx_real(0), vector(1, x));
  for (const double right : {3.0, std::nextafter(3.0, 4.0)})
    EXPECT_FALSE(find_mismatch(&expected, vector(1, &right)).found);
  for (const double wrong : {3 + 1e-14, double{NAN}, double{INFINITY}})
    EXPECT_TRUE(find_mismatch(&expected, vector(1, &wrong)).found);
  expected_product_release(&expected);
}

} // namespace
