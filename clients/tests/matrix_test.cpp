// Wrapping, uploading, describing and validating.
#include "support/product.hpp"
#include "support/shapes.hpp"

namespace {

using MatrixTest = DeviceTest;

struct MatrixSpoiler {
  const char *named;
  void (*spoil)(rocspx_matrix_desc &);
  rocspx_status status = ROCSPX_INVALID_ARGUMENT;
};

using Desc = rocspx_matrix_desc;

const MatrixSpoiler matrix_spoilers[] = {
    {"desc->struct_size is 0", [](Desc &desc) { desc.struct_size = 0; }},
    {"format is 42", [](Desc &desc) { desc.format = static_cast<rocspx_format>(42); }},
    {"value_type is 42", [](Desc &desc) { desc.value_type = static_cast<rocspx_type>(42); }},
    {"offset_type is ROCSPX_F32", [](Desc &desc) { desc.offset_type = ROCSPX_F32; }},
    {"index_type is ROCSPX_C64", [](Desc &desc) { desc.index_type = ROCSPX_C64; }},
    {"narrower", [](Desc &desc) { desc.index_type = ROCSPX_I64; }},
    {"base is 2", [](Desc &desc) { desc.base = 2; }},
    {"rows is -1", [](Desc &desc) { desc.rows = -1; }},
    {"cols is -2", [](Desc &desc) { desc.cols = -2; }},
    {"nnz is -3", [](Desc &desc) { desc.nnz = -3; }},
    {"the matrix is 9 x 0", [](Desc &desc) { desc.cols = 0; }},
    {"offsets is null", [](Desc &desc) { desc.offsets = nullptr; }},
    {"columns is null", [](Desc &desc) { desc.columns = nullptr; }},
    {"values is null", [](Desc &desc) { desc.values = nullptr; }},
    {"rows is 2147483648", [](Desc &desc) { desc.rows = INT64_C(1) << 31; }, ROCSPX_TOO_LARGE},
    {"cols is 2147483648", [](Desc &desc) { desc.cols = INT64_C(1) << 31; }, ROCSPX_TOO_LARGE},
    {"nnz is 2147483648", [](Desc &desc) { desc.nnz = INT64_C(1) << 31; }, ROCSPX_TOO_LARGE},
};

TEST_F(MatrixTest, EachSpoiledFieldIsNamed) {
  const DeviceCsr arrays(context(), HostMatrix::generated("stencil5:3"));
  rocspx_matrix *matrix = nullptr;
  for (const auto make : {rocspx_matrix_wrap, rocspx_matrix_upload}) {
    for (const MatrixSpoiler &spoiler : matrix_spoilers) {
      Desc desc = arrays.desc;
      spoiler.spoil(desc);
      EXPECT_FAILS(make(context().get(), &desc, &matrix), spoiler.status, spoiler.named);
    }
    EXPECT_INVALID(make(nullptr, &arrays.desc, &matrix), "context is null");
    EXPECT_INVALID(make(context().get(), nullptr, &matrix), "desc is null");
    EXPECT_INVALID(make(context().get(), &arrays.desc, nullptr), "matrix is null");
  }
  EXPECT_EQ(matrix, nullptr);
  EXPECT_INVALID(rocspx_matrix_validate(nullptr), "matrix is null");
  EXPECT_INVALID(rocspx_matrix_describe(arrays.wrap(context()).get(), nullptr), "desc is null");
}

TEST_F(MatrixTest, AComplexArrayMustBeAlignedToItsWholeElement) {
  DeviceCsr arrays(context(), HostMatrix::generated("stencil5:3", plain_types(ROCSPX_C64)));
  arrays.desc.values = static_cast<const double *>(arrays.desc.values) + 1;
  rocspx_matrix *matrix = nullptr;
  EXPECT_INVALID(rocspx_matrix_wrap(context().get(), &arrays.desc, &matrix),
                 "not aligned to the 16 bytes");
}

TEST_F(MatrixTest, WrapRefusesHostArraysUnlessTheDeviceCanReadThem) {
  const HostMatrix host = HostMatrix::generated("stencil5:3");
  rocspx_matrix *matrix = nullptr;
  const rocspx_status status = rocspx_matrix_wrap(context().get(), &host.desc(), &matrix);
  if (status == ROCSPX_OK && !context().is_emulated())
    EXPECT_OK(rocspx_matrix_validate(Matrix(matrix).get()));
  else
    EXPECT_INVALID(status, "rocspx_matrix_upload takes host arrays");
}

TEST_F(MatrixTest, WrapKeepsTheArraysAndFillsInDefaults) {
  DeviceCsr arrays(context(), HostMatrix::generated("stencil5:3"));
  arrays.desc.offset_type = arrays.desc.index_type = ROCSPX_NO_TYPE;
  const int64_t allocations = context().allocation_count();
  const Desc desc = describe(arrays.wrap(context()).get());
  EXPECT_EQ(context().allocation_count(), allocations);
  EXPECT_EQ(desc.values, arrays.values.data());
  EXPECT_EQ(desc.offset_type, ROCSPX_I32);
  EXPECT_EQ(desc.index_type, ROCSPX_I32);
  EXPECT_EQ(desc.nnz, 33);
}

TEST_F(MatrixTest, UploadCopiesEveryShape) {
  for (const Shape &shape : edge_shapes())
    for (const matrix_types &types : all_index_types(ROCSPX_C32)) {
      const HostMatrix host(shape.pattern, types);
      EXPECT_TRUE(HostMatrix::download(context(), host.upload(context()).get()).entries() ==
                  host.entries())
          << shape.name << ", " << describe(types);
    }
}

TEST_F(MatrixTest, UploadSurvivesEachFailedAllocation) {
  const HostMatrix host = HostMatrix::generated("stencil5:3");
  rocspx_matrix *matrix = nullptr;
  EXPECT_EQ(context().fail_each_allocation(
                [&] { return rocspx_matrix_upload(context().get(), &host.desc(), &matrix); }),
            3);
  EXPECT_EQ(HostMatrix::download(context(), Matrix(matrix).get()).entries(), host.entries());
}

TEST_F(MatrixTest, AMatrixTooLargeForTheDeviceIsRefusedBeforeAnyAllocation) {
  const HostMatrix host = HostMatrix::generated("stencil5:3");
  Desc desc = host.desc();
  desc.offset_type = ROCSPX_I64;
  desc.nnz = 1000000000000;
  const int64_t allocations = context().allocation_count();
  rocspx_matrix *matrix = nullptr;
  EXPECT_FAILS(rocspx_matrix_upload(context().get(), &desc, &matrix), ROCSPX_OUT_OF_MEMORY,
               "12000000000080 bytes");
  EXPECT_EQ(context().allocation_count(), allocations);
}

TEST_F(MatrixTest, NoEntriesNeedNoArrays) {
  for (const auto make : {rocspx_matrix_wrap, rocspx_matrix_upload})
    for (const Method &method : methods()) {
      Product product(context(), method, HostMatrix(3, 3, {}));
      Desc desc = product.stored.desc();
      desc.offsets = desc.columns = desc.diagonals = desc.values = nullptr;
      desc.width = 0;
      rocspx_matrix *matrix = nullptr;
      ASSERT_OK(make(context().get(), &desc, &matrix));
      product.matrix.reset(matrix);
      ASSERT_OK(product.create_plan());
      EXPECT_TRUE(product.is_right(rocspx_real(1), rocspx_real(2)));
    }
}

// 3,000 rows of 4 entries, to be damaged.
class Validation : public DeviceTest {
protected:
  static HostMatrix sound(const matrix_types &types) {
    return {rows_of_lengths(std::vector<int64_t>(3000, 4), 50), types};
  }

  static void set_offset(const HostMatrix &host, int64_t row, int64_t offset) {
    set_index(const_cast<void *>(host->offsets), host->offset_type, row, offset);
  }

  static void set_column(const HostMatrix &host, int64_t entry, int64_t column) {
    set_index(const_cast<void *>(host->columns), host->index_type, entry, column);
  }

  void expect_fault(const HostMatrix &host, const std::string &text) {
    const DeviceCsr arrays(context(), host);
    EXPECT_FAILS(rocspx_matrix_validate(arrays.wrap(context()).get()), ROCSPX_INVALID_MATRIX, text);
    rocspx_matrix *matrix = nullptr;
    EXPECT_FAILS(rocspx_matrix_upload(context().get(), &host.desc(), &matrix),
                 ROCSPX_INVALID_MATRIX, text);
  }
};

TEST_F(Validation, NamesTheFirstRowWithABadColumn) {
  for (const matrix_types &types : all_index_types(ROCSPX_F32))
    for (const int64_t column : {types.base - 1, types.base + 50, INT32_MIN, INT32_MAX}) {
      const HostMatrix host = sound(types);
      set_column(host, 11999, column);
      expect_fault(host, "row 2999 has column " + std::to_string(column));
      set_column(host, 4936, column);
      expect_fault(host, "row 1234 has column " + std::to_string(column));
    }
}

TEST_F(Validation, NamesTheFirstRowWithBadOffsets) {
  for (const matrix_types &types : all_index_types(ROCSPX_F32)) {
    const HostMatrix host = sound(types);
    set_offset(host, 3000, 11999 + types.base);
    expect_fault(host, "row 2999 ends at offset");
    set_offset(host, 2000, INT32_MAX);
    expect_fault(host, "row 1999 ends at offset 2147483647, but nnz is 12000");
    set_offset(host, 1000, -5);
    expect_fault(host, "row 999 ends at offset -5, before its start");
    set_offset(host, 0, 1 - types.base);
    expect_fault(host, "row 0 starts at offset");
  }
}

TEST_F(Validation, NamesWhicheverFaultComesFirst) {
  const HostMatrix host = sound(plain_types());
  set_offset(host, 1000, -5);
  set_column(host, 8000, 50);
  expect_fault(host, "row 999 ends");
  set_column(host, 40, 50);
  expect_fault(host, "row 10 has column 50");
}

} // namespace
