// What is written reads back exactly.
#include <cfloat>
#include <clocale>
#include <cmath>
#include <cstring>

#include "support/files.hpp"
#include "support/shapes.hpp"

namespace {

class MtxWrite : public testing::Test {
protected:
  TemporaryFolder folder;
  std::string path = folder.path("out.mtx");
};

TEST_F(MtxWrite, AMatrixReadsBackExactly) {
  for (const rocspx_type type : value_types)
    for (const matrix_types &types : all_index_types(type)) {
      const std::string name = folder.path(types.base == 0 ? "out.mtx" : "out.mtx.gz");
      const HostMatrix matrix = HostMatrix::generated("rmat:5", types);
      ASSERT_OK(rocspx_mtx_write(name.c_str(), &matrix.desc()));
      EXPECT_EQ(read_bytes(name)[0], types.base == 0 ? '%' : '\x1f');
      EXPECT_EQ(HostMatrix::read(name, type).entries(), matrix.entries()) << describe(types);
      EXPECT_EQ(HostMatrix::read(name).entries(), matrix.entries()) << describe(types);
    }
}

TEST_F(MtxWrite, EmptyMatricesKeepTheirShape) {
  for (const auto &[rows, cols] : {std::pair{0, 0}, {3, 0}, {0, 3}, {2, 5}}) {
    ASSERT_OK(rocspx_mtx_write(path.c_str(), &HostMatrix(rows, cols, {}).desc()));
    const HostMatrix matrix = HostMatrix::read(path);
    EXPECT_EQ(std::tuple(matrix->rows, matrix->cols, matrix->nnz), std::tuple(rows, cols, 0));
  }
}

TEST_F(MtxWrite, AnArrayReadsBackBitForBit) {
  const double by_rows[] = {0.1, -0.0, DBL_MAX, DBL_TRUE_MIN, 0, -INFINITY};
  const double by_columns[] = {0.1, DBL_MAX, 0, -0.0, DBL_TRUE_MIN, -INFINITY};
  ASSERT_OK(rocspx_mtx_write_dense(path.c_str(), rocspx_row_major(ROCSPX_F64, 3, 2, by_rows)));
  rocspx_dense array;
  ASSERT_OK(rocspx_mtx_read_dense(path.c_str(), ROCSPX_NO_TYPE, &array));
  EXPECT_EQ(std::tuple(array.type, array.rows, array.cols), std::tuple(ROCSPX_F64, 3, 2));
  EXPECT_EQ(std::memcmp(array.data, static_cast<const void *>(by_columns), sizeof by_columns), 0);
  rocspx_mtx_release_dense(&array);
  EXPECT_EQ(array.data, nullptr);
}

TEST_F(MtxWrite, IntegersAreWrittenAsIntegers) {
  const int64_t levels[] = {-1, INT64_MAX};
  ASSERT_OK(rocspx_mtx_write_dense(path.c_str(), rocspx_vector(ROCSPX_I64, 2, levels)));
  EXPECT_EQ(read_bytes(path),
            "%%MatrixMarket matrix array integer general\n2 1\n-1\n9223372036854775807\n");
}

TEST_F(MtxWrite, TheLocaleChangesNothingAndIsLeftAsItWas) {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr)
    GTEST_SKIP() << "the de_DE.UTF-8 locale is not installed";
  const HostMatrix matrix(1, 1, {{0, 0, 1234.5}});
  EXPECT_OK(rocspx_mtx_write(path.c_str(), &matrix.desc()));
  EXPECT_NE(read_bytes(path).find("1 1 1234.5\n"), std::string::npos);
  EXPECT_EQ(HostMatrix::read(path).entries(), matrix.entries());
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  EXPECT_NE(std::setlocale(LC_ALL, "C"), nullptr);
}

TEST_F(MtxWrite, AFailedWriteIsReported) {
  for (const char *specification : {"stencil5:1", "stencil5:60"})
    EXPECT_FAILS(rocspx_mtx_write("/dev/full", &HostMatrix::generated(specification).desc()),
                 ROCSPX_IO_ERROR, "/dev/full: the write failed: No space left");
  const float value = 1;
  EXPECT_FAILS(rocspx_mtx_write_dense(folder.path("absent/x.mtx").c_str(),
                                      rocspx_vector(ROCSPX_F32, 1, &value)),
               ROCSPX_IO_ERROR, "absent/x.mtx: No such file");
}

TEST_F(MtxWrite, BadInputLeavesTheFileAlone) {
  folder.write("precious", "out.mtx");
  const HostMatrix matrix(2, 2, {{0, 0, 1}, {1, 5, 1}});
  EXPECT_FAILS(rocspx_mtx_write(path.c_str(), &matrix.desc()), ROCSPX_INVALID_MATRIX,
               "row 1 has column 5");
  set_index(const_cast<void *>(matrix->offsets), ROCSPX_I32, 1, 9);
  EXPECT_FAILS(rocspx_mtx_write(path.c_str(), &matrix.desc()), ROCSPX_INVALID_MATRIX,
               "row 0 has offsets 0 and 9");
  const HostMatrix vast(32768, ROCSPX_FILE_MAX_COLS, {}, {ROCSPX_F64, ROCSPX_I64, ROCSPX_I64, 0});
  EXPECT_FAILS(rocspx_mtx_write(path.c_str(), &vast.desc()), ROCSPX_TOO_LARGE,
               "limit of 32768 x 281474976710655");
  EXPECT_INVALID(rocspx_mtx_write(path.c_str(), nullptr), "matrix is null");
  EXPECT_INVALID(rocspx_mtx_write_dense(path.c_str(), rocspx_vector(ROCSPX_F32, 1, nullptr)),
                 "array.data is null");
  EXPECT_INVALID(rocspx_mtx_write_dense(nullptr, rocspx_vector(ROCSPX_F32, 0, nullptr)),
                 "path is null");
  EXPECT_EQ(read_bytes(path), "precious");
}

} // namespace
