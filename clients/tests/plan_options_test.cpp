// The options that serve any layout: narrower values, timing, and giving up the source.
#include <cmath>

#include "support/product.hpp"

namespace {

constexpr rocspx_plan_kind copying_kinds[] = {ROCSPX_PACKED, ROCSPX_COMPRESSED};

class PlanOptions : public DeviceTest {
protected:
  static Method method(rocspx_plan_kind kind, unsigned flags) {
    return {"", ROCSPX_CSR, ROCSPX_FORWARD, kind, nullptr, flags};
  }

  static Pattern pattern_for(const Method &method) {
    return method.needs_a_band() ? random_band(3) : rows_of_lengths({3, 0, 2500, 40, 7, 7, 1}, 300);
  }
};

// The reference's bound is that of the vectors' type, which sums in float would miss by far.
TEST_F(PlanOptions, AFloatMatrixTakesDoubleVectors) {
  for (Method each : methods())
    for (const rocspx_type type : {ROCSPX_F32, ROCSPX_C32})
      for (const int64_t vectors : {1, 3}) {
        SCOPED_TRACE(each.name + std::string(" ") + precision_letter(type));
        each.flags |= Method::double_vectors;
        Product product(context(), each, HostMatrix(pattern_for(each), plain_types(type)),
                        {vectors, true});
        EXPECT_FALSE(is_single_type(product.info().vector_type));
        EXPECT_TRUE(product.is_right(rocspx_real(0.1), rocspx_real(-0.7)));
      }
}

TEST_F(PlanOptions, StoredValuesAreRoundedAndTheirSumsAreNot) {
  for (Method each : methods())
    for (const rocspx_type type : {ROCSPX_F64, ROCSPX_C64}) {
      if (each.kind == ROCSPX_IN_PLACE)
        continue;
      SCOPED_TRACE(each.name + std::string(" ") + precision_letter(type));
      const HostMatrix matrix(pattern_for(each), plain_types(type));
      const int64_t full_bytes = Product(context(), each, matrix).info().bytes;
      each.flags |= Method::stored_single;
      Product product(context(), each, matrix);
      each.flags &= ~Method::stored_single;
      EXPECT_LT(product.info().bytes, full_bytes);

      product.stored.double_values();
      ASSERT_OK(rocspx_plan_refresh(product.plan.get()));
      product.host = each.apply(product.stored.meaning()).retyped(plain_types(type));
      EXPECT_FALSE(product.is_right(rocspx_real(1), rocspx_real(0)));
      host_matrix_round_to_single(&product.host.desc());
      EXPECT_TRUE(product.is_right(rocspx_real(0.1), rocspx_real(-0.7)));
    }
}

TEST_F(PlanOptions, AValueThatOverflowsFloatIsRefusedWithItsRow) {
  const HostMatrix matrix(4, 4, {{0, 0, INFINITY}, {1, 1, 3e38}, {2, 3, {1, -4e38}}, {3, 0, NAN}},
                          {ROCSPX_C64, ROCSPX_I64, ROCSPX_I32, 1});
  auto options = sized<rocspx_plan_options>();
  options.stored_type = ROCSPX_C32;
  for (const rocspx_format format : {ROCSPX_CSR, ROCSPX_ELL, ROCSPX_DIA, ROCSPX_DIA_BY_COLUMN})
    for (const rocspx_plan_kind kind : copying_kinds)
      for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_ADJOINT}) {
        const StoredMatrix stored(context(), matrix, format);
        rocspx_plan *plan = nullptr;
        options.kind = kind;
        EXPECT_FAILS(rocspx_plan_create(stored.wrap(context()).get(), operation, &options, &plan),
                     ROCSPX_NOT_FINITE, "rocspx_plan_create: row 2 of the matrix");
        EXPECT_EQ(plan, nullptr);
        EXPECT_OK(rocspx_context_synchronize(context().get()));
      }
}

TEST_F(PlanOptions, AnOverflowInARefreshIsReported) {
  const HostMatrix matrix(2, 2, {{0, 0, 1}, {1, 1, 0x1p127}});
  for (const char *layout :
       {"csr_copy", "panels"}) { // a refresh that gathers, and one that scatters
    Method asked = method(ROCSPX_PACKED, Method::stored_single);
    asked.algorithm = layout;
    Product packed(context(), asked, matrix);
    packed.stored.double_values();
    EXPECT_OK(rocspx_plan_refresh(packed.plan.get()));
    EXPECT_FAILS(rocspx_context_synchronize(context().get()), ROCSPX_NOT_FINITE,
                 "rocspx_plan_refresh failed earlier: row 1 ");
  }

  Product compressed(context(), method(ROCSPX_COMPRESSED, Method::stored_single), matrix);
  compressed.stored.double_values();
  EXPECT_FAILS(rocspx_plan_refresh(compressed.plan.get()), ROCSPX_NOT_FINITE, "row 1 ");
  compressed.host = HostMatrix(2, 2, {{0, 0, 1}, {1, 1, 0x1p127}});
  EXPECT_TRUE(compressed.is_right(rocspx_real(1), rocspx_real(0)));
}

TEST_F(PlanOptions, WithNoRefreshTheSourceIsFreedWithItsHandle) {
  const HostMatrix matrix = HostMatrix::generated("stencil7:10");
  for (const rocspx_plan_kind kind : copying_kinds) {
    Method adjoint = method(kind, 0);
    adjoint.operation = ROCSPX_ADJOINT;
    const int64_t refreshable_bytes = Product(context(), adjoint, matrix).info().bytes;
    adjoint.flags = Method::no_refresh;
    Product product(context(), adjoint, matrix);
    product.plan.reset();
    const int64_t bytes_before = context().live_bytes();
    product.matrix = adjoint.apply(matrix).upload(context());
    ASSERT_OK(product.create_plan());
    product.matrix.reset();
    EXPECT_EQ(context().live_bytes() - bytes_before, product.info().bytes);
    EXPECT_EQ(product.info().bytes < refreshable_bytes, kind == ROCSPX_PACKED);
    EXPECT_FAILS(rocspx_plan_refresh(product.plan.get()), ROCSPX_NOT_SUPPORTED, "no_refresh");
    EXPECT_TRUE(product.is_right(rocspx_real(2), rocspx_real(1)));
  }
}

TEST_F(PlanOptions, ATunedPlanIsRightAndHoldsOnlyTheWinner) {
  for (const rocspx_plan_kind kind : copying_kinds) {
    Product product(context(), method(kind, Method::tuned), HostMatrix::generated("poisson:5"));
    product.plan.reset();
    const int64_t bytes_before = context().live_bytes();
    EXPECT_GT(context().fail_each_allocation([&] { return product.create_plan(); }), 0);
    EXPECT_EQ(context().live_bytes() - bytes_before, product.info().bytes);
    EXPECT_EQ(product.info().reproducible, 0);
    const std::string winner = product.info().algorithm;
    ASSERT_OK(rocspx_plan_refresh(product.plan.get()));
    EXPECT_EQ(product.info().algorithm, winner);
    EXPECT_TRUE(product.is_right(rocspx_real(2), rocspx_real(1)));
  }
}

TEST_F(PlanOptions, TuningLeavesAReproduciblePlansBitsAlone) {
  const HostMatrix matrix = HostMatrix::generated("fem:4");
  for (const rocspx_plan_kind kind : copying_kinds) {
    Product plain(context(), method(kind, Method::reproducible), matrix);
    Product tuned(context(), method(kind, Method::reproducible | Method::tuned), matrix);
    plain.enqueue(rocspx_real(1), rocspx_real(0));
    tuned.enqueue(rocspx_real(1), rocspx_real(0));
    EXPECT_EQ(tuned.y.download(), plain.y.download());
    EXPECT_EQ(tuned.info().reproducible, 1);
  }
}

} // namespace
