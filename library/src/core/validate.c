/* Validation. A kernel finds the first fault; the host reads the few elements that explain it. */
#include "core/launch.h"
#include "core/matrix.h"
#include "core/types.h"

static rocspx_status read_offset(const rocspx_matrix *matrix, int64_t row, int64_t *offset) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  return context_read_index(matrix->context, desc->offsets, desc->offset_type, row, offset);
}

static rocspx_status explain_offsets(const rocspx_matrix *matrix, int64_t row) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  int64_t begin = 0;
  int64_t end = 0;
  TRY(read_offset(matrix, row, &begin));
  REQUIRE(row > 0 || begin == desc->base, ROCSPX_INVALID_MATRIX,
          "row 0 starts at offset %" PRId64 ", but the base is %" PRId64, begin, desc->base);
  TRY(read_offset(matrix, row + 1, &end));
  REQUIRE(end >= begin, ROCSPX_INVALID_MATRIX,
          "row %" PRId64 " ends at offset %" PRId64 ", before its start at %" PRId64, row, end,
          begin);
  return FAILURE(ROCSPX_INVALID_MATRIX,
                 "row %" PRId64 " ends at offset %" PRId64 ", but nnz is %" PRId64
                 " and the base is %" PRId64,
                 row, end, desc->nnz, desc->base);
}

/* The first of the rows below sound_rows that ends after the entry, or sound_rows if none does. */
static rocspx_status find_row(const rocspx_matrix *matrix, int64_t sound_rows, int64_t entry,
                              int64_t *row) {
  int64_t low = 0;
  int64_t high = sound_rows;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    int64_t end = 0;
    TRY(read_offset(matrix, middle + 1, &end));
    if (end - matrix->desc.base > entry)
      high = middle;
    else
      low = middle + 1;
  }
  *row = low;
  return ROCSPX_OK;
}

static rocspx_status explain_column(const rocspx_matrix *matrix, int64_t row, int64_t entry) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  int64_t column = 0;
  TRY(context_read_index(matrix->context, desc->columns, desc->index_type, entry, &column));
  return FAILURE(ROCSPX_INVALID_MATRIX,
                 "row %" PRId64 " has column %" PRId64 " at columns[%" PRId64 "], outside %" PRId64
                 " to %" PRId64,
                 row, column, entry, desc->base, desc->cols - 1 + desc->base);
}

static rocspx_status explain_coo(const rocspx_matrix *matrix, int64_t entry) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  int64_t row = 0;
  TRY(context_read_index(matrix->context, desc->row_indices, desc->index_type, entry, &row));
  REQUIRE(row >= desc->base && row < desc->rows + desc->base, ROCSPX_INVALID_MATRIX,
          "row_indices[%" PRId64 "] is %" PRId64 ", outside %" PRId64 " to %" PRId64, entry, row,
          desc->base, desc->rows - 1 + desc->base);
  return explain_column(matrix, row - desc->base, entry);
}

static rocspx_status explain(const rocspx_matrix *matrix, const pattern_findings *findings) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  const int64_t entry = findings->first_bad_entry;
  if (entry != NO_POSITION && desc->format == ROCSPX_COO)
    return explain_coo(matrix, entry);
  if (entry != NO_POSITION && desc->format == ROCSPX_ELL)
    return explain_column(matrix, entry / desc->width,
                          entry % desc->width * desc->stride + entry / desc->width);
  if (entry != NO_POSITION) {
    const int64_t sound_rows = min_int64(findings->first_bad_row, desc->rows);
    int64_t row = 0;
    TRY(find_row(matrix, sound_rows, entry, &row));
    if (row < sound_rows)
      return explain_column(matrix, row, entry);
  }
  if (findings->first_bad_row != NO_POSITION)
    return explain_offsets(matrix, findings->first_bad_row);
  return ROCSPX_OK;
}

static rocspx_status inspect(const rocspx_matrix *matrix, int64_t length_limit, bool with_indices,
                             pattern_findings *findings) {
  rocspx_context *context = matrix->context;
  const rocspx_matrix_desc *desc = &matrix->desc;
  static const pattern_findings none = {NO_POSITION, NO_POSITION, NO_POSITION, 0};
  const inspect_pattern_args args = {*desc, length_limit, context->mailbox};
  TRY_DEVICE(runtime_copy(context->stream, args.findings, &none, sizeof none));
  if (desc->offsets != NULL)
    TRY_DEVICE(launch_inspect_offsets(context->stream, &args));
  if (with_indices && desc->columns != NULL)
    TRY_DEVICE(launch_inspect_indices(context->stream, &args));
  return context_copy(context, findings, args.findings, sizeof *findings);
}

rocspx_status matrix_validate(const rocspx_matrix *matrix, pattern_summary *summary) {
  pattern_findings findings;
  TRY(inspect(matrix, INT64_MAX, true, &findings));
  TRY(explain(matrix, &findings));
  if (summary != NULL)
    *summary = (pattern_summary){.longest_row = findings.longest_row};
  return ROCSPX_OK;
}

rocspx_status matrix_validate_offsets(const rocspx_matrix *matrix, int64_t length_limit,
                                      pattern_summary *summary) {
  pattern_findings findings;
  TRY(inspect(matrix, length_limit, false, &findings));
  if (findings.first_bad_row != NO_POSITION)
    return matrix_validate(matrix, NULL); /* an earlier row may have a bad column */
  REQUIRE_ARGUMENT(findings.first_long_row == NO_POSITION,
                   "row %" PRId64 " has more entries than the width of %" PRId64
                   "; the longest row has %" PRId64,
                   findings.first_long_row, length_limit, findings.longest_row);
  *summary = (pattern_summary){.longest_row = findings.longest_row};
  return ROCSPX_OK;
}

rocspx_status rocspx_matrix_validate(const rocspx_matrix *matrix) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  TRY(context_enter(matrix->context));
  return matrix_validate(matrix, NULL);
}
