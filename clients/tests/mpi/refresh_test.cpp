// New values for a distributed matrix, and the refresh of its plans.
#include <cmath>

#include "mpi/spread_product.hpp"

namespace {

constexpr rocspx_plan_kind plan_kinds[] = {ROCSPX_IN_PLACE, ROCSPX_PACKED, ROCSPX_COMPRESSED};

// Each entry gets a value of its own, so one that lands in another's place shows.
HostMatrix with_new_values(const HostMatrix &matrix, double first = 1) {
  Entries entries = matrix.entries();
  for (Entry &entry : entries) {
    entry.value = {first, is_complex_type(matrix->value_type) ? 1 - first : 0};
    first += 0.125;
  }
  return {matrix->rows, matrix->cols, entries, types_of(&matrix.desc())};
}

class MpiRefresh : public DeviceTest {
protected:
  static Request request_for(rocspx_plan_kind kind, rocspx_operation operation = ROCSPX_FORWARD) {
    Request request;
    request.operation = operation;
    request.options.kind = kind;
    return request;
  }

  const HostMatrix whole = scattered(ROCSPX_F64);
  const HostMatrix next = with_new_values(whole);
};

TEST_F(MpiRefresh, APlanInPlaceFollowsAtOnceAndAnyOtherAtItsRefresh) {
  size_t turn = 0;
  for (const rocspx_plan_kind kind : plan_kinds)
    for (const rocspx_operation operation : operations) {
      SCOPED_TRACE("case " + std::to_string(++turn));
      const rocspx_type type = value_types[turn % 4];
      const HostMatrix first =
          with_repeated_values(scattered(type)).retyped(all_index_types(type)[turn % 6]);
      const HostMatrix second = with_new_values(first);
      Request request = request_for(kind, operation);
      request.rows = deals[turn / 2 % 2];
      SpreadProduct product(context(), first, request);
      ASSERT_OK(set_values(product.matrix, second, request.rows));
      product.matrix.reset();
      product.expect(kind == ROCSPX_IN_PLACE ? second : first);
      EXPECT_TRUE(product.is_right());
      ASSERT_OK(rocspx_mpi_plan_refresh(product.plan.get()));
      product.expect(second);
      EXPECT_TRUE(product.is_right());
    }
}

TEST_F(MpiRefresh, TakesValuesFromDeviceMemoryAgainAndAgain) {
  SpreadProduct product(context(), whole, {});
  for (const double first : {-7, 3}) {
    const HostMatrix latest = with_new_values(whole, first);
    const DeviceCsr own(context(), product.y_share.of(latest), true);
    ASSERT_OK(rocspx_mpi_matrix_set_values(
        product.matrix.get(), rocspx_vector(ROCSPX_F64, own.desc.nnz, own.desc.values)));
    product.expect(latest);
    EXPECT_TRUE(product.is_right());
  }
}

TEST_F(MpiRefresh, TakesValuesForEachSmallEdgeShape) {
  for (const Shape &shape : edge_shapes()) {
    const HostMatrix first(shape.pattern, plain_types());
    if (first->nnz > 1000 || first->rows > 1000 || first->cols > 1000)
      continue;
    Request request = request_for(ROCSPX_PACKED);
    request.cols = Deal::to_the_last_rank; // so the others' diagonal blocks are empty
    SpreadProduct product(context(), first, request);
    ASSERT_OK(set_values(product.matrix, with_new_values(first))) << shape.name;
    ASSERT_OK(rocspx_mpi_plan_refresh(product.plan.get())) << shape.name;
    product.expect(with_new_values(first));
    EXPECT_TRUE(product.is_right()) << shape.name;
  }
}

// Enough entries for a layout that codes the positions.
TEST_F(MpiRefresh, TheDiagonalBlockGetsExactlyTheValuesThatANewMatrixWould) {
  const HostMatrix first = HostMatrix::generated("stencil7:10", plain_types(ROCSPX_C64));
  Entries entries = with_new_values(first, 0.1).entries();
  entries.front().value = {INFINITY, 1};
  entries.back().value = {5e-324, -INFINITY};
  const HostMatrix second(first->rows, first->cols, entries, plain_types(ROCSPX_C64));
  const MpiMatrix matrix = spread(context(), first);
  ASSERT_OK(set_values(matrix, second));
  const auto block_of = [&](const MpiMatrix &source) {
    return HostMatrix::download(context(), diagonal_block_of(source)).entries();
  };
  EXPECT_EQ(block_of(matrix), block_of(spread(context(), second)));
}

TEST_F(MpiRefresh, BadValuesOnOneRankLeaveTheOldOnesOnAll) {
  const SpreadProduct product(context(), whole, {});
  const HostMatrix own = product.y_share.of(next);
  const rocspx_dense sound = rocspx_vector(ROCSPX_F64, own->nnz, own->values);
  const std::pair<rocspx_dense, const char *> spoiled[] = {
      {rocspx_vector(ROCSPX_F32, own->nnz, own->values), "values.type is 1"},
      {rocspx_vector(ROCSPX_F64, 3, own->values), "values is 3 x 1"},
      {rocspx_column_major(ROCSPX_F64, own->nnz, 2, own->values), " x 2, but"},
      {rocspx_strided(ROCSPX_F64, own->nnz, 1, 2, 1, own->values), "values.row_stride is 2"},
      {rocspx_vector(ROCSPX_F64, own->nnz, nullptr), "values.data is null"}};
  for (const auto &[values, text] : spoiled)
    EXPECT_TRUE(last_rank_failed(
        rocspx_mpi_matrix_set_values(product.matrix.get(), on_last_rank(values, sound)),
        ROCSPX_INVALID_ARGUMENT, text));
  EXPECT_INVALID(rocspx_mpi_matrix_set_values(nullptr, sound), "matrix is null");
  EXPECT_INVALID(rocspx_mpi_plan_refresh(nullptr), "plan is null");
  EXPECT_TRUE(product.is_right());
}

TEST_F(MpiRefresh, NoRefreshOnOneRankRefusesOnAllAndChangesNothing) {
  Request request = request_for(ROCSPX_PACKED);
  request.options.no_refresh = is_last_rank();
  const SpreadProduct product(context(), whole, request);
  ASSERT_OK(set_values(product.matrix, next));
  EXPECT_TRUE(last_rank_failed(rocspx_mpi_plan_refresh(product.plan.get()), ROCSPX_NOT_SUPPORTED,
                               "no_refresh"));
  EXPECT_TRUE(product.is_right());
}

TEST_F(MpiRefresh, NoRefreshFreesBothPartsWithTheMatrix) {
  const int64_t own_nnz = Share(whole->rows, Deal::evenly).of(whole)->nnz;
  for (const rocspx_plan_kind kind : {ROCSPX_PACKED, ROCSPX_COMPRESSED})
    for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_ADJOINT}) {
      Request request = request_for(kind, operation);
      request.options.no_refresh = 1;
      SpreadProduct product(context(), whole, request);
      const int64_t before = context().live_bytes();
      product.matrix.reset();
      EXPECT_GE(before - context().live_bytes(), own_nnz * 12);
      EXPECT_TRUE(product.is_right());
    }
}

TEST_F(MpiRefresh, RoundsBothPartsToTheStoredType) {
  for (const rocspx_plan_kind kind : {ROCSPX_PACKED, ROCSPX_COMPRESSED}) {
    Request request = request_for(kind, kind == ROCSPX_PACKED ? ROCSPX_FORWARD : ROCSPX_TRANSPOSE);
    request.options.stored_type = ROCSPX_F32;
    SpreadProduct product(context(), whole, request);
    const HostMatrix inexact = with_new_values(whole, 0.1);
    ASSERT_OK(set_values(product.matrix, inexact));
    ASSERT_OK(rocspx_mpi_plan_refresh(product.plan.get()));
    host_matrix_round_to_single(&inexact.desc());
    product.expect(inexact);
    EXPECT_TRUE(product.is_right());
  }
}

TEST_F(MpiRefresh, AnOverflowOnOneRankStopsThePlanOnAllUntilARefreshSucceeds) {
  const int64_t last = rank_count() - 1;
  for (const rocspx_plan_kind kind : {ROCSPX_PACKED, ROCSPX_COMPRESSED})
    for (const int64_t column : {int64_t{0}, last}) {
      const auto holding = [&](double value) {
        return HostMatrix(last + 1, last + 1, {{last, column, value}});
      };
      Request request = request_for(kind);
      request.options.stored_type = ROCSPX_F32;
      SpreadProduct product(context(), holding(1), request);
      ASSERT_OK(set_values(product.matrix, holding(1e300)));
      EXPECT_TRUE(last_rank_failed(rocspx_mpi_plan_refresh(product.plan.get()), ROCSPX_NOT_FINITE,
                                   column < last ? "outside the diagonal block" : "row 0"));
      EXPECT_INVALID(rocspx_mpi_apply(product.plan.get(), product.x_share.of(product.x.device()),
                                      product.y_share.of(product.y.device())),
                     "last refresh failed");
      ASSERT_OK(set_values(product.matrix, holding(2)));
      ASSERT_OK(rocspx_mpi_plan_refresh(product.plan.get()));
      product.expect(holding(2));
      EXPECT_TRUE(product.is_right());
    }
}

} // namespace
