#include "core/description.h"

#include "core/error.h"
#include "core/types.h"
#include "core/versioned.h"

matrix_arrays list_arrays(rocspx_matrix_desc *desc) {
  const int64_t offset_count = desc->nnz == 0 && desc->offsets == NULL ? 0 : desc->rows + 1;
  const int64_t value_count = desc->value_type == ROCSPX_NO_TYPE ? 0 : desc->nnz;
  return (matrix_arrays){3,
                         {{"offsets", &desc->offsets, desc->offset_type, offset_count},
                          {"columns", &desc->columns, desc->index_type, desc->nnz},
                          {"values", &desc->values, desc->value_type, value_count}}};
}

rocspx_status check_index_types(const rocspx_matrix_desc *desc) {
  REQUIRE_ARGUMENT(desc->base == 0 || desc->base == 1, "base is %" PRId64 "; use 0 or 1",
                   desc->base);
  REQUIRE_ARGUMENT(type_is_index(desc->index_type),
                   "index_type is %s; use ROCSPX_I32 or ROCSPX_I64",
                   type_name(desc->index_type).text);
  REQUIRE_ARGUMENT(type_is_index(desc->offset_type),
                   "offset_type is %s; use ROCSPX_I32 or ROCSPX_I64",
                   type_name(desc->offset_type).text);
  REQUIRE_ARGUMENT(desc->offset_type == ROCSPX_I64 || desc->index_type == ROCSPX_I32,
                   "offset_type is ROCSPX_I32, which is narrower than index_type ROCSPX_I64");
  return ROCSPX_OK;
}

static rocspx_status check_fits(const char *name, int64_t size, int64_t limit, rocspx_type type) {
  REQUIRE(size <= limit, ROCSPX_TOO_LARGE, "%s is %" PRId64 ", and %s allows %" PRId64, name, size,
          type_name(type).text, limit);
  return ROCSPX_OK;
}

rocspx_status check_index_range(const rocspx_matrix_desc *desc) {
  const int64_t largest_index = index_type_max(desc->index_type);
  TRY(check_fits("rows", desc->rows, largest_index, desc->index_type));
  TRY(check_fits("cols", desc->cols, largest_index, desc->index_type));
  return check_fits("nnz", desc->nnz, index_type_max(desc->offset_type) - desc->base,
                    desc->offset_type);
}

static rocspx_status check_shape(const rocspx_matrix_desc *desc) {
  REQUIRE_SIZE(desc->rows);
  REQUIRE_SIZE(desc->cols);
  REQUIRE_SIZE(desc->nnz);
  REQUIRE_ARGUMENT(desc->nnz == 0 || (desc->rows > 0 && desc->cols > 0),
                   "nnz is %" PRId64 ", but the matrix is %" PRId64 " x %" PRId64, desc->nnz,
                   desc->rows, desc->cols);
  return check_index_range(desc);
}

rocspx_status read_description(const rocspx_matrix_desc *given, const char *name,
                               rocspx_matrix_desc *desc) {
  TRY(check_versioned(given, name));
  TRY(read_versioned(desc, sizeof *desc, given, name));
  if (desc->index_type == ROCSPX_NO_TYPE)
    desc->index_type = ROCSPX_I32;
  if (desc->offset_type == ROCSPX_NO_TYPE)
    desc->offset_type = desc->index_type;

  REQUIRE_ARGUMENT(desc->format == ROCSPX_CSR, "format is %d, which is not a format",
                   (int)desc->format);
  REQUIRE_ARGUMENT(desc->value_type == ROCSPX_NO_TYPE || rocspx_type_size(desc->value_type) > 0,
                   "value_type is %s", type_name(desc->value_type).text);
  REQUIRE_ARGUMENT(desc->value_type != ROCSPX_NO_TYPE || desc->values == NULL,
                   "values is set, but value_type is not");
  TRY(check_index_types(desc));
  TRY(check_shape(desc));

  const matrix_arrays arrays = list_arrays(desc);
  for (const matrix_array *array = arrays.array; array < arrays.array + arrays.count; array++)
    REQUIRE_ARGUMENT(array->count == 0 || *array->data != NULL, "%s->%s is null", name,
                     array->name);
  return ROCSPX_OK;
}
