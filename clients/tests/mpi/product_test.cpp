// Distributed products, against the whole matrix's product on the host and on one device.
#include <cmath>

#include "mpi/spread_product.hpp"

namespace {

class MpiProduct : public DeviceTest {};

TEST_F(MpiProduct, IsRightForEachTypeOperationAndDeal) {
  size_t turn = 0;
  for (const rocspx_type type : value_types)
    for (const rocspx_operation operation : operations)
      for (const Deal rows : deals) {
        const HostMatrix whole = scattered(type).retyped(all_index_types(type)[turn % 6]);
        Request request;
        request.operation = operation;
        request.rows = rows;
        request.cols = deals[turn / 2 % 3];
        request.options.kind = turn++ % 2 == 0 ? ROCSPX_IN_PLACE : ROCSPX_PACKED;
        const rocspx_scalar alpha = rocspx_complex(0.5, is_complex_type(type) ? -2 : 0);
        EXPECT_TRUE(SpreadProduct(context(), whole, request).is_right(alpha)) << "case " << turn;
      }
}

TEST_F(MpiProduct, IsRightForEachSmallEdgeShape) {
  for (const Shape &shape : edge_shapes()) {
    const HostMatrix whole(shape.pattern, plain_types());
    if (whole->nnz > 6000 || whole->cols > 6000)
      continue;
    for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_ADJOINT}) {
      Request request;
      request.operation = operation;
      EXPECT_TRUE(SpreadProduct(context(), whole, request).is_right()) << shape.name;
    }
  }
}

// Sums of small integers are exact in any order.
TEST_F(MpiProduct, EqualsTheProductOnOneDevice) {
  const HostMatrix whole = HostMatrix::generated("poisson:7");
  SpreadProduct product(context(), whole, {});
  for (int64_t row = 0; row < whole->cols; row++)
    product.x.set(row, {static_cast<long double>(row * row % 101), 0});
  const std::vector<char> spread_y = product.run(rocspx_real(1), rocspx_real(0));
  must(rocspx_spmv(plan_of(whole.upload(context())).get(), rocspx_real(1), product.x.device(),
                   rocspx_real(0), product.y.device()));
  const std::vector<char> single_y = product.y.download();
  const rocspx_dense spread_part = product.y_share.of(product.y.view_of(spread_y.data()));
  const rocspx_dense single_part = product.y_share.of(product.y.view_of(single_y.data()));
  for (int64_t row = 0; row < single_part.rows; row++)
    EXPECT_EQ(get_element(&spread_part, row, 0).real, get_element(&single_part, row, 0).real);
}

TEST_F(MpiProduct, TakesAnyCountOfComplexVectorsWithARealMatrix) {
  for (const rocspx_operation operation : {ROCSPX_FORWARD, ROCSPX_ADJOINT})
    for (const int64_t vectors : {0, 3, 4, 9}) {
      Request request;
      request.operation = operation;
      request.options.vector_type = ROCSPX_C32;
      request.options.vectors = 4;
      request.layout = {vectors, vectors % 2 == 1, 2};
      EXPECT_TRUE(SpreadProduct(context(), scattered(ROCSPX_F32), request).is_right()) << vectors;
    }
}

TEST_F(MpiProduct, ATunedCompressedPlanOfFloatsTakesDoubleVectors) {
  for (const rocspx_operation operation : operations) {
    Request request;
    request.operation = operation;
    request.options.kind = ROCSPX_COMPRESSED;
    request.options.tune = request.options.no_refresh = 1;
    request.options.vector_type = ROCSPX_F64;
    EXPECT_TRUE(SpreadProduct(context(), scattered(ROCSPX_F32), request).is_right());
  }
}

TEST_F(MpiProduct, AStoredTypeRoundsTheRemoteEntriesToo) {
  for (const rocspx_type type : {ROCSPX_F64, ROCSPX_C64})
    for (const rocspx_operation operation : operations) {
      Request request;
      request.operation = operation;
      request.options.kind = ROCSPX_PACKED;
      request.options.stored_type = single_type_of(type);
      SpreadProduct product(context(), scattered(type), request);
      host_matrix_round_to_single(&product.op_a.desc());
      EXPECT_TRUE(product.is_right());
    }
}

TEST_F(MpiProduct, AValueThatOverflowsTheStoredTypeFailsOnAllRanks) {
  const int64_t last = rank_count() - 1;
  const MpiMatrix matrix = spread(context(), HostMatrix(last + 1, last + 1, {{last, 0, 1e300}}));
  auto product = sized<rocspx_plan_options>();
  product.kind = ROCSPX_PACKED;
  product.stored_type = ROCSPX_F32;
  auto options = sized<rocspx_mpi_plan_options>();
  options.product = &product;
  rocspx_mpi_plan *plan = nullptr;
  EXPECT_TRUE(
      last_rank_failed(rocspx_mpi_plan_create(matrix.get(), ROCSPX_FORWARD, &options, &plan),
                       ROCSPX_NOT_FINITE, last > 0 ? "outside the diagonal block" : "row 0"));
}

TEST_F(MpiProduct, ZeroScalarsHideNanAndInfReachesOnlyItsRows) {
  for (const rocspx_operation operation : operations) {
    Request request;
    request.operation = operation;
    SpreadProduct product(context(), scattered(ROCSPX_F64), request);
    product.x.set(3, {INFINITY, 0});
    EXPECT_TRUE(product.is_right());
    product.x.fill({NAN, 0});
    const DeviceScalar zero(context(), ROCSPX_F64, rocspx_real(0));
    EXPECT_TRUE(
        product.matches(product.run(zero.get(), rocspx_real(2)), rocspx_real(0), rocspx_real(2)));
    product.x.fill({1, 0});
    product.y.fill({NAN, 0});
    EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(0)));
  }
}

TEST_F(MpiProduct, AReproduciblePlanRepeatsItsBits) {
  Request request;
  request.operation = ROCSPX_ADJOINT;
  request.options.kind = ROCSPX_PACKED;
  request.options.reproducible = 1;
  const HostMatrix whole(rows_of_lengths(std::vector<int64_t>(600, 8), 40),
                         plain_types(ROCSPX_C32));
  const SpreadProduct product(context(), whole, request);
  const std::vector<char> first = product.run(rocspx_real(1), rocspx_real(0));
  for (int run = 0; run < 5; run++)
    EXPECT_EQ(product.run(rocspx_real(1), rocspx_real(0)), first);
}

TEST_F(MpiProduct, DevicePointersGoStraightToMpiOnRequest) {
  if (!context().is_emulated() && std::getenv("ROCSPX_TEST_GPU_AWARE") == nullptr)
    GTEST_SKIP() << "set ROCSPX_TEST_GPU_AWARE=1 if this MPI takes device pointers";
  for (const rocspx_operation operation : operations) {
    Request request;
    request.operation = operation;
    request.gpu_aware = true;
    request.layout.vectors = 3;
    EXPECT_TRUE(SpreadProduct(context(), scattered(ROCSPX_C64), request).is_right());
  }
}

TEST_F(MpiProduct, TakesRowsFromDeviceMemory) {
  const HostMatrix whole = scattered(ROCSPX_F64);
  const Share rows(whole->rows, Deal::evenly);
  const Share cols(whole->cols, Deal::evenly);
  const DeviceCsr own(context(), rows.of(whole));
  rocspx_mpi_matrix *made = nullptr;
  ASSERT_OK(
      rocspx_mpi_matrix_create(context().get(), MPI_COMM_WORLD, &own.desc, cols.count, &made));
  const MpiMatrix matrix(made);
  auto info = sized<rocspx_mpi_matrix_info>();
  ASSERT_OK(rocspx_mpi_matrix_describe(made, &info));
  EXPECT_EQ(std::tie(info.rows, info.cols), std::tie(whole->rows, whole->cols));
  EXPECT_EQ(std::tie(info.first_row, info.first_col), std::tie(rows.first, cols.first));
  Entries block;
  for (const Entry &entry : rows.of(whole).entries())
    if (entry.column >= cols.first && entry.column < cols.first + cols.count)
      block.push_back({entry.row, entry.column - cols.first, entry.value});
  EXPECT_EQ(HostMatrix::download(context(), info.diagonal_block).entries(), block);
}

TEST_F(MpiProduct, ASlabOfAStencilExchangesOnePlaneWithEachNeighbour) {
  const int64_t side = int64_t{2} * rank_count();
  const HostMatrix whole = HostMatrix::generated("stencil7:" + std::to_string(side));
  auto info = sized<rocspx_mpi_plan_info>();
  ASSERT_OK(rocspx_mpi_plan_describe(plan_of(spread(context(), whole)).get(), &info));
  const int64_t neighbours = (own_rank() > 0 ? 1 : 0) + (is_last_rank() ? 0 : 1);
  EXPECT_EQ(info.rows, 2 * side * side);
  EXPECT_EQ(info.sent_messages, neighbours);
  EXPECT_EQ(info.received_messages, neighbours);
  EXPECT_EQ(info.sent_bytes, neighbours * side * side * 8);
  EXPECT_EQ(info.received_bytes, info.sent_bytes);
}

// The last rank owns nearly all of 2^40 columns, and no rank could hold an array that long.
TEST_F(MpiProduct, SetUpHoldsNothingOfGlobalSize) {
  const int64_t cols = int64_t{1} << 40;
  const HostMatrix own(1, cols, {{0, own_rank(), 2}, {0, cols - 1, 3}},
                       {ROCSPX_F64, ROCSPX_I64, ROCSPX_I64, 0});
  rocspx_mpi_matrix *made = nullptr;
  ASSERT_OK(rocspx_mpi_matrix_create(context().get(), MPI_COMM_WORLD, &own.desc(),
                                     is_last_rank() ? cols - own_rank() : 1, &made));
  auto info = sized<rocspx_mpi_plan_info>();
  ASSERT_OK(rocspx_mpi_plan_describe(plan_of(MpiMatrix(made)).get(), &info));
  EXPECT_EQ(info.sent_messages, is_last_rank() ? rank_count() - 1 : 0);
  EXPECT_EQ(info.received_bytes, is_last_rank() ? 0 : 8);
}

} // namespace
