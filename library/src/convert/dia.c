/* CSR to DIA. */
#include "convert/convert.h"
#include "convert/launch.h"
#include "core/primitives.h"
#include "core/types.h"

static rocspx_status find_diagonals(const rocspx_matrix *csr, arena *scratch, csr_to_dia_args *args,
                                    int64_t *width) {
  rocspx_context *context = csr->context;
  args->words = divide_up_int64(csr->desc.rows + csr->desc.cols, 32);
  /* The flag follows the bitmap, so that one fill clears both. */
  TRY(arena_allocate(scratch, args->words + 1, sizeof *args->bitmap, &args->bitmap));
  TRY(arena_allocate(scratch, args->words + 1, sizeof *args->ranks, &args->ranks));
  args->found_bad_column = (int32_t *)args->bitmap + args->words;
  TRY_DEVICE(runtime_fill(context->stream, args->bitmap, 0,
                          (args->words + 1) * (int64_t)sizeof *args->bitmap));
  TRY_DEVICE(launch_find_diagonals(context->stream, args));
  TRY(exclusive_scan(scratch, args->ranks, ROCSPX_I64, args->words + 1, 0));
  TRY(require_good_columns(csr, args->found_bad_column));
  return context_read_index(context, args->ranks, ROCSPX_I64, args->words, width);
}

rocspx_status csr_to_dia(const rocspx_matrix *csr, rocspx_format format,
                         const rocspx_convert_options *options, rocspx_matrix **result) {
  rocspx_context *context = csr->context;
  pattern_summary pattern;
  TRY(matrix_validate_offsets(csr, INT64_MAX, &pattern));
  if (csr->desc.nnz == 0)
    return create_within_fill(csr, format, 0, options, result);

  SCRATCH_ARENA(scratch, context);
  SCOPED_MATRIX(dia);
  csr_to_dia_args args = {.matrix = csr->desc};
  int64_t width = 0;
  TRY(find_diagonals(csr, &scratch, &args, &width));
  TRY(create_within_fill(csr, format, width, options, &dia));
  args.result = dia->desc;
  if (format == ROCSPX_DIA_BY_COLUMN)
    TRY_DEVICE(runtime_fill(context->stream, (void *)dia->desc.values, 0,
                            count_values(&dia->desc) * rocspx_type_size(dia->desc.value_type)));
  TRY_DEVICE(launch_csr_to_dia(context->stream, &args));
  *result = matrix_retain(dia);
  return ROCSPX_OK;
}
