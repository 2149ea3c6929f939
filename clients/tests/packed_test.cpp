// What is particular to packed plans: the choice of layout, and the limits of each.
#include "support/product.hpp"

namespace {

class Packed : public DeviceTest {
protected:
  static Method method(const char *algorithm = nullptr, unsigned flags = 0) {
    return {"packed", ROCSPX_CSR, ROCSPX_FORWARD, ROCSPX_PACKED, algorithm, flags};
  }

  // The algorithm of a plan whose product is right.
  std::string choice(const HostMatrix &matrix, const Method &asked = method()) {
    Product product(context(), asked, matrix);
    EXPECT_TRUE(product.is_right(rocspx_real(-2), rocspx_real(3)));
    if (asked.algorithm == nullptr && matrix->nnz > 10000) {
      EXPECT_LE(product.info().bytes, 16 * csr_bytes(&matrix.desc()) / 10);
    }
    return product.info().algorithm;
  }

  // A matrix that is large for the device.
  HostMatrix generated(const char *emulated, const char *real) {
    return HostMatrix::generated(context().is_emulated() ? emulated : real,
                                 plain_types(ROCSPX_F32));
  }
};

TEST_F(Packed, TheLayoutSuitsTheMatrix) {
  EXPECT_EQ(choice(generated("stencil7:20", "stencil7:100")), "stencil");
  EXPECT_EQ(choice(generated("circuit:100000", "circuit:2000000")), "pages");
  Pattern nodes =
      rows_of_lengths(std::vector<int64_t>(context().is_emulated() ? 6000 : 200000, 30), 3000);
  for (size_t row = 0; row < nodes.rows.size(); row++)
    nodes.rows[row] = nodes.rows[row - row % 6];
  EXPECT_EQ(choice(HostMatrix(nodes, plain_types())), "dictionary");
  const HostMatrix scattered = generated("wide:48", "wide:2000");
  EXPECT_EQ(choice(scattered), "panels");
  EXPECT_EQ(choice(scattered, method(nullptr, Method::reproducible)), "csr_copy");
}

TEST_F(Packed, AnUnknownAlgorithmIsPassedOver) {
  const HostMatrix matrix = HostMatrix::generated("stencil5:3");
  EXPECT_EQ(algorithm_for(context(), method("from a later release"), matrix), choice(matrix));
}

TEST_F(Packed, AStencilHoldsUpTo256Shapes) {
  for (const int64_t shapes : {256, 257, 3000}) {
    Pattern pattern = {10000, {}};
    for (int64_t row = 0; row < 4000; row++)
      pattern.rows.push_back({row, row + row % shapes});
    EXPECT_EQ(algorithm_for(context(), method("stencil"), HostMatrix(pattern, plain_types())) ==
                  "stencil",
              shapes == 256);
    if (shapes == 256)
      choice(HostMatrix(pattern, plain_types()), method("stencil"));
  }
}

// More rows than one wave of panels has slots for, and all the entries in a few of them.
TEST_F(Packed, PanelsTakeManyAndUnevenRows) {
  const rocspx_context_info device = context().info();
  std::vector<int64_t> lengths(device.multiprocessors * device.shared_bytes / 16, 0);
  for (size_t row = 0; row < lengths.size(); row += 7)
    lengths[row] = row < 70 ? 9000 : 1;
  const HostMatrix matrix(rows_of_lengths(lengths, 140000), plain_types(ROCSPX_C64));
  EXPECT_EQ(choice(matrix, method("panels")), "panels");
}

TEST_F(Packed, WideIndicesAreNarrowedInEveryLayout) {
  for (const char *algorithm : {"stencil", "dictionary", "pages", "panels", "csr_copy"}) {
    const auto product_in = [&](matrix_types types) {
      return Product(context(), method(algorithm), HostMatrix::generated("stencil7:6", types));
    };
    Product wide = product_in({ROCSPX_F64, ROCSPX_I64, ROCSPX_I64, 1});
    EXPECT_TRUE(wide.is_right(rocspx_real(1), rocspx_real(0))) << algorithm;
    EXPECT_EQ(wide.info().bytes, product_in(plain_types()).info().bytes) << algorithm;
  }
}

TEST_F(Packed, APlanDoesNotReadTheMatrixAgain) {
  for (const char *algorithm : {"stencil", "dictionary", "pages", "panels", "csr_copy"}) {
    Product product(context(), method(algorithm), HostMatrix::generated("stencil7:6"));
    product.stored.spoil(context());
    EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0))) << algorithm;
  }
}

} // namespace
