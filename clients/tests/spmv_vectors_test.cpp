// The algorithms that take a group of vectors share it out among lanes in a way that depends on the
// count, so these tests try each one.
#include "support/product.hpp"
#include "support/shapes.hpp"

namespace {

class SpmvVectors : public ProductTest {
protected:
  // Tiles of many rows, of a few, and inside one.
  Product product_with(const Layout &layout) {
    std::vector<int64_t> lengths(150, 2);
    lengths.insert(lengths.end(), {0, 2100, 40, 7, 300, 1});
    return product_of(rows_of_lengths(lengths, 200), layout);
  }
};

TEST_P(SpmvVectors, TakesEachCountInAGroup) {
  for (int64_t vectors = 2; vectors <= 16; vectors++)
    for (const bool row_major : {false, true})
      EXPECT_TRUE(product_with({vectors, row_major}).is_right(scalar(-1, 2), scalar(0.5, 1)))
          << vectors << (row_major ? " by rows" : " by columns");
}

TEST_P(SpmvVectors, TakesTheLargerGroupThatItIsTunedFor) {
  for (const auto &[vectors, tuned_for] : {std::pair<int64_t, int64_t>{17, 17},
                                           {25, 32},
                                           {26, 21},
                                           {34, 34},
                                           {47, 47},
                                           {66, INT64_MAX}}) {
    Layout layout = {vectors, true};
    layout.tuned_for = tuned_for;
    EXPECT_TRUE(product_with(layout).is_right(scalar(-1, 2), scalar(0.5, 1)))
        << vectors << " tuned for " << tuned_for;
  }
}

const Method forward = {"csr"};
const Method scattered = {"csr_adjoint", ROCSPX_CSR, ROCSPX_ADJOINT};
const Method compensated = {"packed_compensated", ROCSPX_CSR, ROCSPX_ADJOINT,
                            ROCSPX_PACKED,        "pages",    Method::compensated};

INSTANTIATE_TEST_SUITE_P(, SpmvVectors,
                         testing::Combine(testing::Values(forward, scattered, compensated),
                                          testing::Values(ROCSPX_C32, ROCSPX_C64)),
                         ProductTest::name);

} // namespace
