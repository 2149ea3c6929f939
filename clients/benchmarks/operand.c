#include "operand.h"

#include <inttypes.h>
#include <string.h>

#include "common/fatal.h"

static rocspx_dense read_operand(rocspx_dense shape, const char *path) {
  rocspx_dense array;
  require_ok(rocspx_mtx_read_dense(path, shape.type, &array));
  /* A vector that was saved as a row is the same vector. */
  if (shape.cols == 1 && array.rows == 1)
    array = rocspx_vector(array.type, array.cols, array.data);
  if (array.rows != shape.rows || array.cols != shape.cols)
    fatal("%s is %" PRId64 " x %" PRId64 ", but %" PRId64 " x %" PRId64 " is needed", path,
          array.rows, array.cols, shape.rows, shape.cols);
  return array;
}

operand operand_create(const bench_session *session, rocspx_dense shape, const char *path,
                       uint64_t seed) {
  operand dense = {.host = shape};
  if (path != NULL) {
    dense.host = read_operand(shape, path);
  } else {
    dense.host.data = allocate(shape.rows, shape.cols * rocspx_type_size(shape.type));
    fill_random(dense.host.data, shape.type, shape.rows * shape.cols, seed);
  }
  dense.device = dense.host;
  dense.device.data = session_upload(session, dense.host.data, operand_bytes(&dense));
  return dense;
}

const char *rhs_file(const bench_case *which) {
  return which->rhs_path != NULL && strcmp(which->rhs_path, "ones") != 0 ? which->rhs_path : NULL;
}

operand operand_create_rhs(const bench_session *session, const bench_case *which,
                           rocspx_dense shape, uint64_t seed) {
  const operand b = operand_create(session, shape, rhs_file(which), seed);
  if (which->rhs_path != NULL && rhs_file(which) == NULL) {
    fill_with_ones(b.host);
    operand_upload(session, &b);
  }
  return b;
}

void fill_with_ones(rocspx_dense dense) {
  for (int64_t element = 0; element < dense.rows * dense.cols; element++)
    set_value(dense.data, dense.type, element, (wide_value){1, 0});
}

void operand_upload(const bench_session *session, const operand *dense) {
  require_ok(
      rocspx_copy(session->context, dense->device.data, dense->host.data, operand_bytes(dense)));
}

void operand_release(const bench_session *session, operand *dense) {
  session_free(session, dense->device.data);
  rocspx_mtx_release_dense(&dense->host);
}

int64_t operand_bytes(const operand *dense) {
  return dense->host.rows * dense->host.cols * rocspx_type_size(dense->host.type);
}

rocspx_dense operand_download(const bench_session *session, const operand *dense) {
  rocspx_dense copy = dense->host;
  copy.data = allocate(operand_bytes(dense), 1);
  require_ok(rocspx_copy(session->context, copy.data, dense->device.data, operand_bytes(dense)));
  return copy;
}
