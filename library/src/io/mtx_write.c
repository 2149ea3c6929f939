#include <errno.h>
#include <float.h>
#include <string.h>

#include <zlib.h>

#include <rocspx/io.h>

#include "core/call.h"
#include "core/dense.h"
#include "core/description.h"
#include "core/types.h"
#include "io/mtx_header.h"
#include "io/numbers.h"

static const char *field_name(rocspx_type type) {
  if (type_is_complex(type))
    return "complex";
  if (type == ROCSPX_NO_TYPE)
    return "pattern";
  return type_is_floating(type) ? "real" : "integer";
}

static int64_t load_integer(const void *values, rocspx_type type, int64_t position) {
  if (type == ROCSPX_BOOL)
    return ((const uint8_t *)values)[position];
  return type == ROCSPX_U32 ? ((const uint32_t *)values)[position]
                            : load_index(values, type, position);
}

/* Ends the line. A float gets a double's digits: the nine that bring it back as a float would be
 * another number to a program that reads doubles. */
static void write_value(gzFile file, const void *values, rocspx_type type, int64_t position) {
  if (type == ROCSPX_NO_TYPE) {
    gzputc(file, '\n');
    return;
  }
  if (!type_is_floating(type)) {
    gzprintf(file, "%" PRId64 "\n", load_integer(values, type, position));
    return;
  }
  const int parts = type_is_complex(type) ? 2 : 1;
  for (int part = 0; part < parts; part++) {
    const int64_t index = position * parts + part;
    const double number =
        type_is_single(type) ? ((const float *)values)[index] : ((const double *)values)[index];
    gzprintf(file, "%.*g%c", DBL_DECIMAL_DIG, number, part + 1 < parts ? ' ' : '\n');
  }
}

static bool has_failed(gzFile file) {
  int code = Z_OK;
  (void)gzerror(file, &code);
  return code != Z_OK;
}

static int64_t row_begin(const rocspx_matrix_desc *csr, int64_t row) {
  return csr->offsets == NULL ? 0 : load_index(csr->offsets, csr->offset_type, row) - csr->base;
}

static void write_coordinates(gzFile file, const void *matrix) {
  const rocspx_matrix_desc *csr = matrix;
  gzprintf(file, "%%%%MatrixMarket matrix coordinate %s general\n", field_name(csr->value_type));
  gzprintf(file, "%" PRId64 " %" PRId64 " %" PRId64 "\n", csr->rows, csr->cols, csr->nnz);
  for (int64_t row = 0; row < csr->rows && !has_failed(file); row++)
    for (int64_t entry = row_begin(csr, row); entry < row_begin(csr, row + 1); entry++) {
      const int64_t column = load_index(csr->columns, csr->index_type, entry) - csr->base;
      gzprintf(file, "%" PRId64 " %" PRId64 " ", row + 1, column + 1);
      write_value(file, csr->values, csr->value_type, entry);
    }
}

static void write_array(gzFile file, const void *view) {
  const rocspx_dense *array = view;
  gzprintf(file, "%%%%MatrixMarket matrix array %s general\n", field_name(array->type));
  gzprintf(file, "%" PRId64 " %" PRId64 "\n", array->rows, array->cols);
  for (int64_t column = 0; array->rows > 0 && column < array->cols; column++)
    for (int64_t row = 0; row < array->rows && !has_failed(file); row++)
      write_value(file, array->data, array->type,
                  row * array->row_stride + column * array->col_stride);
}

static rocspx_status write_file(const char *path, void (*write)(gzFile, const void *),
                                const void *contents) {
  REQUIRE_POINTER(path);
  USE_C_LOCALE();
  const char *extension = strrchr(path, '.');
  const bool compress = extension != NULL && strcmp(extension, ".gz") == 0;
  gzFile file = gzopen(path, compress ? "wbe" : "wbeT");
  REQUIRE(file != NULL, ROCSPX_IO_ERROR, "%s: %s", path, strerror(errno));
  write(file, contents);
  const bool wrote_all = !has_failed(file);
  REQUIRE(gzclose(file) == Z_OK && wrote_all, ROCSPX_IO_ERROR, "%s: the write failed: %s", path,
          strerror(errno));
  return ROCSPX_OK;
}

static rocspx_status check_limits(int64_t rows, int64_t cols) {
  REQUIRE(rows <= ROCSPX_FILE_MAX_ROWS && cols <= most_file_columns(rows), ROCSPX_TOO_LARGE,
          "%" PRId64 " x %" PRId64 " is past a file's limit of %" PRId64 " x %" PRId64, rows, cols,
          min_int64(rows, ROCSPX_FILE_MAX_ROWS), most_file_columns(rows));
  return ROCSPX_OK;
}

/* A file that cannot be read back must not replace one that can. */
static rocspx_status check_host_pattern(const rocspx_matrix_desc *csr) {
  int64_t entry = 0;
  for (int64_t row = 0; csr->offsets != NULL && row < csr->rows; row++) {
    const int64_t begin = load_index(csr->offsets, csr->offset_type, row);
    const int64_t end = load_index(csr->offsets, csr->offset_type, row + 1);
    const int64_t last = csr->nnz + csr->base;
    REQUIRE(begin == entry + csr->base && end >= begin &&
                (row + 1 < csr->rows ? end <= last : end == last),
            ROCSPX_INVALID_MATRIX,
            "row %" PRId64 " has offsets %" PRId64 " and %" PRId64 ", with nnz %" PRId64
            " and base %" PRId64,
            row, begin, end, csr->nnz, csr->base);
    for (; entry < end - csr->base; entry++) {
      const int64_t column = load_index(csr->columns, csr->index_type, entry);
      REQUIRE(column >= csr->base && column < csr->cols + csr->base, ROCSPX_INVALID_MATRIX,
              "row %" PRId64 " has column %" PRId64 ", outside %" PRId64 " to %" PRId64, row,
              column, csr->base, csr->cols - 1 + csr->base);
    }
  }
  return ROCSPX_OK;
}

rocspx_status rocspx_mtx_write(const char *path, const rocspx_matrix_desc *matrix) {
  API_CALL();
  rocspx_matrix_desc csr;
  TRY(read_description(matrix, "matrix", &csr));
  REQUIRE(csr.format == ROCSPX_CSR, ROCSPX_NOT_SUPPORTED, "matrix is not CSR");
  TRY(check_limits(csr.rows, csr.cols));
  TRY(check_host_pattern(&csr));
  return write_file(path, write_coordinates, &csr);
}

rocspx_status rocspx_mtx_write_dense(const char *path, rocspx_dense array) {
  API_CALL();
  TRY(check_dense(&array, "array"));
  TRY(check_limits(array.rows, array.cols));
  return write_file(path, write_array, &array);
}
