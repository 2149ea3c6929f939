/* CSR to DIA. */
#include "convert/convert.h"
#include "convert/launch.h"
#include "core/primitives.h"
#include "core/types.h"

static rocspx_status find_diagonals(const rocspx_matrix *csr, arena *scratch, csr_to_dia_args *args,
                                    dia_findings *findings) {
  rocspx_context *context = csr->context;
  args->words = divide_up_int64(csr->desc.rows + csr->desc.cols, DIAGONALS_PER_WORD);
  TRY(arena_allocate(scratch, args->words, DIAGONALS_PER_WORD, &args->marks));
  TRY(arena_allocate(scratch, args->words, sizeof *args->bitmap, &args->bitmap));
  /* The last rank is the width. The findings start there, so that one copy fetches them all. */
  const int64_t finding_words = sizeof *findings / sizeof *args->ranks;
  TRY(arena_allocate(scratch, args->words + finding_words, sizeof *args->ranks, &args->ranks));
  args->findings = (dia_findings *)(args->ranks + args->words);
  TRY_DEVICE(runtime_fill(context->stream, args->findings, 0, sizeof *findings));
  TRY_DEVICE(runtime_fill(context->stream, args->marks, 0, args->words * DIAGONALS_PER_WORD));
  TRY_DEVICE(launch_find_diagonals(context->stream, args));
  TRY(exclusive_scan(scratch, args->ranks, ROCSPX_I64, args->words + 1, 0));
  TRY(context_copy(context, findings, args->findings, sizeof *findings));
  return findings->bad_column ? matrix_validate(csr, NULL) : ROCSPX_OK;
}

static rocspx_status fill_values(void *stream, const csr_to_dia_args *args, bool is_sorted) {
  const rocspx_matrix_desc *dia = &args->result;
  if (is_sorted && dia->format == ROCSPX_DIA) {
    TRY_DEVICE(launch_copy_to_dia(stream, args));
    return ROCSPX_OK;
  }
  TRY_DEVICE(runtime_fill(stream, (void *)dia->values, 0,
                          count_values(dia) * rocspx_type_size(dia->value_type)));
  TRY_DEVICE(launch_add_to_dia(stream, args));
  return ROCSPX_OK;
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
  dia_findings findings;
  TRY(find_diagonals(csr, &scratch, &args, &findings));
  TRY(create_within_fill(csr, format, findings.width, options, &dia));
  args.result = dia->desc;
  TRY_DEVICE(launch_list_diagonals(context->stream, &args));
  TRY(fill_values(context->stream, &args, !findings.unsorted));
  *result = matrix_retain(dia);
  return ROCSPX_OK;
}
