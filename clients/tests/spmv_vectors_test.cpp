// Several vectors are shared out among threads in a way that depends on their count, order and
// alignment, and each layout is decoded for them by code of its own.
#include "support/product.hpp"
#include "support/shapes.hpp"

namespace {

class SpmvVectors : public ProductTest {
protected:
  // Tiles of many rows, of a few, and inside one. The rows of 64 and 65 are either side of being
  // cut into pieces.
  Product product_with(const Layout &layout) {
    std::vector<int64_t> lengths(150, 2);
    lengths.insert(lengths.end(), {0, 2100, 40, 64, 65, 97, 7, 300, 1});
    return product_of(storable(rows_of_lengths(lengths, 200)), layout);
  }

  testing::AssertionResult is_right_with(const Layout &layout) {
    return product_with(layout).is_right(scalar(-1, 2), scalar(0.5, 1))
           << " with " << layout.vectors << (layout.row_major ? " by rows" : " by columns")
           << ", tuned for " << layout.tuned_for;
  }
};

class SpmvVectorCounts : public SpmvVectors {};

TEST_P(SpmvVectorCounts, TakesEachSmallCount) {
  for (int64_t vectors = 2; vectors <= 16; vectors++)
    for (const bool row_major : {false, true})
      EXPECT_TRUE(is_right_with({vectors, row_major}));
}

TEST_P(SpmvVectorCounts, TakesSeveralSlabsAndLaunches) {
  for (const auto &[vectors, tuned_for] : {std::pair<int64_t, int64_t>{17, 17},
                                           {33, 0},
                                           {44, 41},
                                           {76, 76},
                                           {81, 81},
                                           {132, INT64_MAX}}) {
    Layout layout = {vectors, true};
    layout.tuned_for = tuned_for;
    EXPECT_TRUE(is_right_with(layout));
  }
}

class SpmvUnalignedRows : public SpmvVectors {};

// Each kind of share at both ends of its counts. 385 has a last slab that is a load shorter.
TEST_P(SpmvUnalignedRows, TakesEachKindOfShare) {
  for (const int64_t vectors : {9, 37, 47, 49, 79, 81, 95, 97, 127, 129, 159, 161, 385}) {
    Layout layout = {vectors, true};
    layout.tuned_for = vectors;
    EXPECT_TRUE(is_right_with(layout));
  }
}

TEST_P(SpmvVectors, APlanForOneVectorTakesMany) {
  EXPECT_TRUE(is_right_with({20, true}));
  EXPECT_TRUE(is_right_with({5, true, 2}));
}

TEST_P(SpmvVectors, InfinityReachesOnlyItsOwnVectorAndRows) {
  Product product = product_with({4, true});
  product.x.set(0, {INFINITY, 0}, 1);
  product.x.set(product.host->cols - 1, {NAN, 0}, 2);
  product.y.fill({NAN, NAN});
  EXPECT_TRUE(product.is_right(scalar(1, 0), scalar(0, 0)));
}

TEST_P(SpmvVectors, AlignmentChangesNoBitOfAReproducibleResult) {
  Product aligned = product_with({8, true});
  Product shifted = product_with({8, true, 0, true});
  for (Product *product : {&aligned, &shifted})
    EXPECT_TRUE(product->is_right(scalar(-1, 2), scalar(0.3, 1)));
  EXPECT_TRUE(aligned.info().reproducible == 0 || aligned.y.download() == shifted.y.download());
}

INSTANTIATE_TEST_SUITE_P(, SpmvVectors, ProductTest::all(), ProductTest::name);

const Method forward = {"csr"};
const Method scattered = {"csr_adjoint", ROCSPX_CSR, ROCSPX_ADJOINT};
const Method compensated = {"packed_compensated", ROCSPX_CSR, ROCSPX_ADJOINT,
                            ROCSPX_PACKED,        "pages",    Method::compensated};
const Method panels = {"panels", ROCSPX_CSR, ROCSPX_FORWARD, ROCSPX_PACKED, "panels"};

INSTANTIATE_TEST_SUITE_P(
    , SpmvVectorCounts,
    testing::Values(std::tuple{forward, ROCSPX_F32}, std::tuple{forward, ROCSPX_C32},
                    std::tuple{forward, ROCSPX_C64}, std::tuple{scattered, ROCSPX_C64},
                    std::tuple{compensated, ROCSPX_F32}, std::tuple{panels, ROCSPX_F64}),
    ProductTest::name);

INSTANTIATE_TEST_SUITE_P(, SpmvUnalignedRows,
                         testing::Values(std::tuple{forward, ROCSPX_F32},
                                         std::tuple{forward, ROCSPX_F64}),
                         ProductTest::name);

} // namespace
