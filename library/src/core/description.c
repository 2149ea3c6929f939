#include "core/description.h"

#include "core/error.h"
#include "core/types.h"
#include "core/versioned.h"

static bool has_slots(const rocspx_matrix_desc *desc) {
  return desc->format != ROCSPX_CSR && desc->format != ROCSPX_COO;
}

/* How many elements of each slot or diagonal are used. */
static int64_t slot_length(const rocspx_matrix_desc *desc) {
  return desc->format == ROCSPX_DIA_BY_COLUMN ? min_int64(desc->cols, desc->stride) : desc->rows;
}

int64_t count_values(const rocspx_matrix_desc *desc) {
  if (!has_slots(desc))
    return desc->nnz;
  const bool is_empty = desc->width == 0 || slot_length(desc) == 0;
  return is_empty ? 0 : (desc->width - 1) * desc->stride + slot_length(desc);
}

matrix_arrays list_arrays(rocspx_matrix_desc *desc) {
  const int64_t count = count_values(desc);
  const matrix_array columns = {"columns", &desc->columns, desc->index_type, count};
  const matrix_array values = {"values", &desc->values, desc->value_type,
                               desc->value_type == ROCSPX_NO_TYPE ? 0 : count};
  const int64_t offset_count = count == 0 && desc->offsets == NULL ? 0 : desc->rows + 1;
  switch (desc->format) {
  case ROCSPX_CSR:
    return (matrix_arrays){
        3, {{"offsets", &desc->offsets, desc->offset_type, offset_count}, columns, values}};
  case ROCSPX_COO:
    return (matrix_arrays){
        3, {{"row_indices", &desc->row_indices, desc->index_type, count}, columns, values}};
  case ROCSPX_ELL:
    return (matrix_arrays){2, {columns, values}};
  default:
    return (matrix_arrays){
        2, {{"diagonals", &desc->diagonals, desc->index_type, desc->width}, values}};
  }
}

rocspx_status check_format(rocspx_format format) {
  REQUIRE_ARGUMENT(format <= ROCSPX_DIA_BY_COLUMN, "format is %d, which is not a format",
                   (int)format);
  return ROCSPX_OK;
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

static rocspx_status check_slots(rocspx_matrix_desc *desc) {
  const bool by_column = desc->format == ROCSPX_DIA_BY_COLUMN;
  REQUIRE_SIZE(desc->width);
  REQUIRE_SIZE(desc->stride);
  if (desc->stride == 0)
    desc->stride = by_column ? desc->cols : desc->rows;
  REQUIRE_ARGUMENT(by_column || desc->stride >= desc->rows,
                   "stride is %" PRId64 ", less than the %" PRId64 " rows", desc->stride,
                   desc->rows);
  REQUIRE((double)desc->width * (double)max_int64(desc->stride, 1) <= (double)MAX_ELEMENTS,
          ROCSPX_TOO_LARGE, "width %" PRId64 " at stride %" PRId64 " is past any memory",
          desc->width, desc->stride);
  return ROCSPX_OK;
}

static void clear_unused_fields(rocspx_matrix_desc *desc) {
  if (has_slots(desc))
    desc->nnz = 0;
  else
    desc->width = desc->stride = 0;
  if (desc->format != ROCSPX_CSR)
    desc->offsets = NULL;
  if (desc->format != ROCSPX_COO)
    desc->row_indices = NULL;
  if (desc->format == ROCSPX_DIA || desc->format == ROCSPX_DIA_BY_COLUMN)
    desc->columns = NULL;
  else
    desc->diagonals = NULL;
}

/* Only CSR has offsets. In another format their type is just the default for a conversion. */
static void widen_offset_type(rocspx_matrix_desc *desc) {
  if (desc->index_type == ROCSPX_I64 || desc->nnz >= INT32_MAX)
    desc->offset_type = ROCSPX_I64;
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

  TRY(check_format(desc->format));
  clear_unused_fields(desc);
  if (desc->format != ROCSPX_CSR)
    widen_offset_type(desc);
  REQUIRE_ARGUMENT(desc->value_type == ROCSPX_NO_TYPE || rocspx_type_size(desc->value_type) > 0,
                   "value_type is %s", type_name(desc->value_type).text);
  REQUIRE_ARGUMENT(desc->value_type != ROCSPX_NO_TYPE || desc->values == NULL,
                   "values is set, but value_type is not");
  TRY(check_index_types(desc));
  TRY(check_shape(desc));
  if (has_slots(desc))
    TRY(check_slots(desc));

  const matrix_arrays arrays = list_arrays(desc);
  for (const matrix_array *array = arrays.array; array < arrays.array + arrays.count; array++)
    REQUIRE_ARGUMENT(array->count == 0 || *array->data != NULL, "%s->%s is null", name,
                     array->name);
  return ROCSPX_OK;
}
