#include "core/matrix.h"
#include "core/types.h"
#include "core/versioned.h"

/* So that arrays which were sized for another matrix are not overrun. */
static rocspx_status require_same_description(const rocspx_matrix_desc *host,
                                              const rocspx_matrix_desc *own) {
#define REQUIRE_SAME(field)                                                                        \
  REQUIRE_ARGUMENT(host->field == own->field,                                                      \
                   "host->%s is %" PRId64 ", but the matrix has %" PRId64                          \
                   "; start from rocspx_matrix_describe",                                          \
                   #field, (int64_t)host->field, (int64_t)own->field)
  REQUIRE_SAME(format);
  REQUIRE_SAME(value_type);
  REQUIRE_SAME(offset_type);
  REQUIRE_SAME(index_type);
  REQUIRE_SAME(base);
  REQUIRE_SAME(rows);
  REQUIRE_SAME(cols);
  REQUIRE_SAME(nnz);
  REQUIRE_SAME(width);
  REQUIRE_SAME(stride);
#undef REQUIRE_SAME
  return ROCSPX_OK;
}

rocspx_status rocspx_matrix_download(const rocspx_matrix *matrix, const rocspx_matrix_desc *host) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  rocspx_matrix_desc source = matrix->desc;
  rocspx_matrix_desc target;
  TRY(check_versioned(host, "host"));
  TRY(read_versioned(&target, sizeof target, host, "host"));
  TRY(require_same_description(&target, &source));
  const matrix_arrays from = list_arrays(&source);
  const matrix_arrays to = list_arrays(&target);
  for (int array = 0; array < from.count; array++)
    REQUIRE_ARGUMENT(
        from.array[array].count == 0 || *to.array[array].data != *from.array[array].data,
        "host->%s is the matrix's own array; replace it, or make it null", to.array[array].name);

  TRY(context_enter(matrix->context));
  for (int array = 0; array < from.count; array++)
    if (*to.array[array].data != NULL)
      TRY_DEVICE(runtime_copy(matrix->context->stream, (void *)*to.array[array].data,
                              *from.array[array].data,
                              from.array[array].count * rocspx_type_size(from.array[array].type)));
  /* A matrix with no entries may have no offsets of its own. */
  if (source.format == ROCSPX_CSR && source.offsets == NULL && target.offsets != NULL)
    for (int64_t row = 0; row <= source.rows; row++)
      store_index((void *)target.offsets, source.offset_type, row, source.base);
  return context_wait(matrix->context);
}
