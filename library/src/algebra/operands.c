#include "algebra/operands.h"

#include <stdio.h>

#include "algebra/launch.h"
#include "convert/coo.h"
#include "core/dense.h"
#include "core/types.h"
#include "core/versioned.h"

static rocspx_type wider_index(rocspx_type one, rocspx_type other) {
  return one == ROCSPX_I64 ? one : other;
}

static rocspx_matrix_desc result_types(const rocspx_matrix_desc *a, const rocspx_matrix_desc *b,
                                       rocspx_type offset_type) {
  return (rocspx_matrix_desc){.struct_size = sizeof *a,
                              .value_type = a->value_type,
                              .offset_type = offset_type != ROCSPX_NO_TYPE
                                                 ? offset_type
                                                 : wider_index(a->offset_type, b->offset_type),
                              .index_type = wider_index(a->index_type, b->index_type),
                              .base = a->base};
}

rocspx_status check_operands(const rocspx_matrix *a, const rocspx_matrix *b,
                             const rocspx_algebra_options *given, rocspx_algebra_options *options) {
  REQUIRE_POINTER(a);
  REQUIRE_POINTER(b);
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(a->context == b->context, "b belongs to another context than a");
  TRY(require_csr(a, "a"));
  TRY(require_csr(b, "b"));
  REQUIRE_ARGUMENT(a->desc.value_type == b->desc.value_type,
                   "a has values of %s, and b of %s; give both one type",
                   type_name(a->desc.value_type).text, type_name(b->desc.value_type).text);
  if (a->desc.value_type != ROCSPX_NO_TYPE)
    TRY(require_floating_values(a, "a"));
  const rocspx_matrix_desc types = result_types(&a->desc, &b->desc, options->offset_type);
  return check_index_types(&types);
}

static rocspx_status validate_named(const rocspx_matrix *matrix, const char *name,
                                    int64_t *longest_row) {
  pattern_summary summary = {0};
  const rocspx_status status = matrix_validate(matrix, &summary);
  *longest_row = summary.longest_row;
  if (status == ROCSPX_INVALID_MATRIX) {
    char message[MESSAGE_CAPACITY];
    snprintf(message, sizeof message, "%s, in %s", rocspx_last_error(), name);
    rocspx_set_last_error(message);
  }
  return status;
}

rocspx_status validate_operands(const rocspx_matrix *a, const rocspx_matrix *b,
                                longest_rows *longest) {
  TRY(validate_named(a, "a", &longest->of_a));
  longest->of_b = longest->of_a;
  return b == a ? ROCSPX_OK : validate_named(b, "b", &longest->of_b);
}

rocspx_status create_result(const rocspx_matrix *a, const rocspx_matrix *b,
                            const rocspx_algebra_options *options, int64_t rows, int64_t cols,
                            rocspx_matrix **result) {
  rocspx_matrix_desc shape = result_types(&a->desc, &b->desc, options->offset_type);
  shape.rows = rows;
  shape.cols = cols;
  return matrix_create(a->context, &shape, result);
}

rocspx_status allocate_result(rocspx_matrix *result, int64_t nnz) {
  rocspx_matrix_desc *desc = &result->desc;
  const device_properties *device = &result->context->properties;
  const int64_t entry_bytes =
      rocspx_type_size(desc->index_type) + rocspx_type_size(desc->value_type);
  const double bytes = (double)nnz * (double)entry_bytes +
                       (double)(desc->rows + 1) * (double)rocspx_type_size(desc->offset_type);
  REQUIRE(desc->offset_type == ROCSPX_I64 || nnz <= INT32_MAX - desc->base, ROCSPX_TOO_LARGE,
          "the result has %" PRId64 " entries in %.0f bytes, too many for offsets of ROCSPX_I32; "
          "set options->offset_type to ROCSPX_I64",
          nnz, bytes);
  REQUIRE(bytes <= (double)device->memory_bytes, ROCSPX_OUT_OF_MEMORY,
          "the result has %" PRId64 " entries in %.0f bytes, and %s has %" PRId64, nnz, bytes,
          device->name, device->memory_bytes);
  desc->nnz = nnz;
  return matrix_allocate_arrays(result);
}

rocspx_status sorted_copy(const rocspx_matrix *matrix, bool refreshable, rocspx_matrix **sorted) {
  const rocspx_convert_options options = {.offset_type = matrix->desc.offset_type,
                                          .refreshable = refreshable};
  return entries_to_csr(matrix, &options, sorted);
}

rocspx_status sorted_operand(const rocspx_matrix *matrix, bool refreshable,
                             rocspx_matrix **sorted) {
  rocspx_context *context = matrix->context;
  int64_t disorder = 0;
  TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof disorder));
  TRY_DEVICE(launch_measure_disorder(context->stream, &matrix->desc, context->mailbox));
  TRY(context_copy(context, &disorder, context->mailbox, sizeof disorder));
  if (disorder != 0)
    return sorted_copy(matrix, refreshable, sorted);
  *sorted = matrix_retain((rocspx_matrix *)matrix);
  return ROCSPX_OK;
}

rocspx_status check_vector(const rocspx_dense *view, int64_t length, const char *name) {
  TRY(check_device_input(view, name));
  REQUIRE_ARGUMENT(view->rows == length && view->cols == 1,
                   "%s is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x 1", name, view->rows,
                   view->cols, length);
  return ROCSPX_OK;
}
