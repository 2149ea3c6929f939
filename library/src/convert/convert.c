/* Every conversion goes through CSR. */
#include "convert/coo.h"
#include "convert/dia.h"
#include "convert/ell.h"
#include "convert/positions.h"
#include "core/types.h"
#include "core/versioned.h"

static const double default_max_fill = 5;

static rocspx_status from_csr(const rocspx_matrix *csr, rocspx_format format,
                              const rocspx_convert_options *options, rocspx_matrix **result) {
  if (format == ROCSPX_ELL)
    return csr_to_ell(csr, options, result);
  if (format == ROCSPX_DIA || format == ROCSPX_DIA_BY_COLUMN)
    return csr_to_dia(csr, format, options, result);
  TRY(matrix_validate(csr, NULL));
  return format == ROCSPX_COO ? csr_to_coo(csr, options, result)
                              : entries_to_csr(csr, options, result);
}

static rocspx_status to_csr(const rocspx_matrix *matrix, const rocspx_convert_options *options,
                            rocspx_matrix **result) {
  TRY(matrix_validate(matrix, NULL));
  if (matrix->desc.format == ROCSPX_COO)
    return entries_to_csr(matrix, options, result);
  rocspx_matrix *csr = NULL;
  TRY(positions_of_slots(matrix, options->base, options->offset_type, &csr));
  return matrix_hand_over(take_values(csr, &matrix->desc, false), csr, result);
}

static rocspx_status convert(const rocspx_matrix *matrix, rocspx_format format,
                             const rocspx_convert_options *options, rocspx_matrix **result) {
  if (matrix->desc.format == ROCSPX_CSR)
    return from_csr(matrix, format, options, result);
  if (format == ROCSPX_CSR)
    return to_csr(matrix, options, result);
  const rocspx_convert_options widest = {.offset_type = ROCSPX_I64};
  SCOPED_MATRIX(csr);
  TRY(to_csr(matrix, &widest, &csr));
  return from_csr(csr, format, options, result);
}

static rocspx_status read_options(const rocspx_matrix *matrix, const rocspx_convert_options *given,
                                  rocspx_convert_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_UNUSED(options->reserved);
  if (options->max_fill == 0)
    options->max_fill = default_max_fill;
  if (options->offset_type == ROCSPX_NO_TYPE)
    options->offset_type = matrix->desc.offset_type;
  REQUIRE_ARGUMENT(options->max_fill > 0, "options->max_fill is %g, which is not positive",
                   options->max_fill);
  const rocspx_matrix_desc shape = converted_shape(matrix, ROCSPX_CSR, options);
  return check_index_types(&shape);
}

rocspx_status rocspx_matrix_convert(const rocspx_matrix *matrix, rocspx_format format,
                                    const rocspx_convert_options *options, rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(result);
  TRY(check_format(format));
  if (format > ROCSPX_COO || matrix->desc.format > ROCSPX_COO)
    TRY(require_floating_values(matrix, "matrix"));
  rocspx_convert_options settings;
  TRY(read_options(matrix, options, &settings));
  REQUIRE(!settings.refreshable || (format == ROCSPX_CSR && matrix->desc.format <= ROCSPX_COO),
          ROCSPX_NOT_SUPPORTED, "options->refreshable is set, but only CSR from COO or CSR can be");
  TRY(context_enter(matrix->context));
  rocspx_matrix *created = NULL;
  TRY(convert(matrix, format, &settings, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
