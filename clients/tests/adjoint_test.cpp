// What reconstruction asks of the adjoint: the identity, the same bits, and accurate sums.
#include <cmath>

#include "support/product.hpp"

namespace {

using Adjoint = DeviceTest;
WideComplex number_of(wide_value value) {
  return {value.real, value.imag};
}

WideComplex inner_product(const std::vector<char> &a, const std::vector<char> &b) {
  WideComplex sum = 0;
  for (int64_t row = 0; row < static_cast<int64_t>(a.size()) / 16; row++)
    sum += std::conj(number_of(get_value(a.data(), ROCSPX_C64, row))) *
           number_of(get_value(b.data(), ROCSPX_C64, row));
  return sum;
}

TEST_F(Adjoint, ConjugatesAndTheTransposeDoesNot) {
  const Matrix matrix =
      HostMatrix(1, 1, {{0, 0, {0, 1}}}, plain_types(ROCSPX_C64)).upload(context());
  const DeviceArray x(context(), std::vector<double>{1, 0});
  const DeviceArray y(context(), std::vector<double>{7, 7});
  for (const rocspx_plan_kind kind : {ROCSPX_IN_PLACE, ROCSPX_PACKED})
    for (const auto &[operation, imag] :
         {std::pair{ROCSPX_TRANSPOSE, 1.0}, {ROCSPX_ADJOINT, -1.0}}) {
      auto options = sized<rocspx_plan_options>();
      options.kind = kind;
      rocspx_plan *plan = nullptr;
      ASSERT_OK(rocspx_plan_create(matrix.get(), operation, &options, &plan));
      EXPECT_OK(rocspx_spmv(Plan(plan).get(), rocspx_real(1),
                            rocspx_vector(ROCSPX_C64, 1, x.data()), rocspx_real(0),
                            rocspx_vector(ROCSPX_C64, 1, y.data())));
      EXPECT_EQ(y.download<double>(), (std::vector<double>{0, imag}));
    }
}

TEST_F(Adjoint, IsTheAdjointOfTheForwardProduct) {
  const HostMatrix gridding = HostMatrix::generated("nufft2d:24", plain_types(ROCSPX_C64));
  Product forward(context(), {"forward"}, gridding);
  forward.enqueue(rocspx_real(1), rocspx_real(0));
  for (const rocspx_plan_kind kind : {ROCSPX_IN_PLACE, ROCSPX_PACKED}) {
    Product adjoint(context(), {"adjoint", ROCSPX_CSR, ROCSPX_ADJOINT, kind},
                    gridding.transposed(true));
    adjoint.enqueue(rocspx_real(1), rocspx_real(0));
    const WideComplex left = inner_product(forward.y.download(), adjoint.x.bytes());
    const WideComplex right = inner_product(forward.x.bytes(), adjoint.y.download());
    EXPECT_GT(std::abs(left), 1);
    EXPECT_LT(std::abs(left - right), 1e-15L * static_cast<long double>(gridding->nnz));
  }
}

TEST_F(Adjoint, ManySamplesOnTheSameCellsGiveTheSameBits) {
  // The emulator is slow, and has no races to show.
  const int64_t samples = context().is_slow() ? 3000 : 100000;
  const int runs = context().is_slow() ? 5 : 200;
  Pattern cells = {samples, std::vector<std::vector<int64_t>>(36)};
  for (std::vector<int64_t> &cell : cells.rows)
    for (int64_t sample = 0; sample < samples; sample++)
      cell.push_back(sample);
  Product product(context(),
                  {"", ROCSPX_CSR, ROCSPX_ADJOINT, ROCSPX_PACKED, nullptr, Method::reproducible},
                  HostMatrix(cells, plain_types(ROCSPX_C32)));
  ASSERT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0)));
  const std::vector<char> first = product.y.download();
  for (int run = 1; run < runs; run++) {
    product.enqueue(rocspx_real(1), rocspx_real(0));
    ASSERT_EQ(product.y.download(), first) << "run " << run;
  }
}

TEST_F(Adjoint, AnInPlacePlanSaysWhichPlanCanGiveMore) {
  const Matrix matrix = HostMatrix::generated("stencil5:3").upload(context());
  rocspx_plan *plan = nullptr;
  auto options = sized<rocspx_plan_options>();
  options.reproducible = 1;
  EXPECT_FAILS(rocspx_plan_create(matrix.get(), ROCSPX_ADJOINT, &options, &plan),
               ROCSPX_NOT_SUPPORTED, "cannot give reproducible sums; a ROCSPX_PACKED plan can");
  options.compensated = 1;
  EXPECT_FAILS(rocspx_plan_create(matrix.get(), ROCSPX_ADJOINT, &options, &plan),
               ROCSPX_NOT_SUPPORTED, "cannot give compensated sums; a ROCSPX_PACKED plan can");
}

// A million terms over six orders of magnitude, whose second half nearly cancels the first.
HostMatrix cancelling_row(rocspx_type type) {
  constexpr int64_t half = 500000;
  Entries entries;
  random_stream random = random_at(5, 0);
  for (int64_t term = 0; term < half; term++)
    entries.push_back(
        {0, term % 1000, std::pow(1e6, random_unit(&random)) * std::complex{1.0, -0.7}});
  for (int64_t term = 0; term < half; term++)
    entries.push_back({0, term % 1000, -entries[term].value * (1 + 1e-3 * random_unit(&random))});
  return {1, 1000, entries, plain_types(type)};
}

TEST_F(Adjoint, ACompensatedFloatRowIsWithinAFewUlps) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_C32}) {
    const HostMatrix row = cancelling_row(type);
    const auto ulps_off = [&](const Method &method) {
      Product product(context(), method, row);
      product.enqueue(rocspx_real(1), rocspx_real(0));
      expected_product exact = reference_product(&row.desc(), rocspx_real(1), product.x.host(),
                                                 rocspx_real(0), product.y.host());
      const WideComplex expected = number_of(exact.entries[0].value);
      expected_product_release(&exact);
      const WideComplex actual = number_of(get_value(product.y.download().data(), type, 0));
      return std::abs(actual - expected) / std::abs(expected) / 0x1p-23L;
    };
    EXPECT_GT(ulps_off({"plain"}), 8) << "the row is too easy to tell the two apart";
    EXPECT_LE(
        ulps_off({"", ROCSPX_CSR, ROCSPX_FORWARD, ROCSPX_IN_PLACE, nullptr, Method::compensated}),
        1);
    EXPECT_LE(
        ulps_off({"", ROCSPX_CSR, ROCSPX_ADJOINT, ROCSPX_PACKED, nullptr, Method::compensated}), 1);
  }
}

} // namespace
