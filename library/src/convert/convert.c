/* Every conversion goes through CSR. */
#include "convert/convert.h"

#include "convert/positions.h"
#include "core/types.h"
#include "core/versioned.h"

static const double default_max_fill = 5;

rocspx_matrix_desc converted_shape(const rocspx_matrix *source, rocspx_format format,
                                   const rocspx_convert_options *options) {
  return (rocspx_matrix_desc){.struct_size = sizeof(rocspx_matrix_desc),
                              .format = format,
                              .value_type = source->desc.value_type,
                              .offset_type = options->offset_type,
                              .index_type = source->desc.index_type,
                              .base = options->base,
                              .rows = source->desc.rows,
                              .cols = source->desc.cols};
}

rocspx_status create_within_fill(const rocspx_matrix *source, rocspx_format format, int64_t width,
                                 const rocspx_convert_options *options, rocspx_matrix **result) {
  rocspx_matrix_desc shape = converted_shape(source, format, options);
  shape.width = width;
  shape.stride = format == ROCSPX_DIA_BY_COLUMN ? shape.cols : shape.rows;
  const bool is_ell = format == ROCSPX_ELL;
  const double slots = (double)width * (double)shape.stride;
  const double bytes = slots * (double)(rocspx_type_size(shape.value_type) +
                                        (is_ell ? rocspx_type_size(shape.index_type) : 0));
  const double fill = width > 0 ? slots / (double)source->desc.nnz : 0;
  REQUIRE(fill <= options->max_fill, ROCSPX_TOO_LARGE,
          "%s would have a fill of %.6g, past the limit of %g: %.0f slots for %" PRId64
          " entries, in %.0f bytes",
          is_ell ? "ELL" : "DIA", fill, options->max_fill, slots, source->desc.nnz, bytes);
  TRY(require_device_room(source->context, bytes));
  return matrix_create_with_arrays(source->context, &shape, result);
}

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
  const rocspx_convert_options roomy = {.offset_type = ROCSPX_I64};
  SCOPED_MATRIX(csr);
  TRY(to_csr(matrix, &roomy, &csr));
  return from_csr(csr, format, options, result);
}

static rocspx_status read_options(const rocspx_matrix *matrix, const rocspx_convert_options *given,
                                  rocspx_convert_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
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
  TRY(context_enter(matrix->context));
  rocspx_matrix *created = NULL;
  TRY(convert(matrix, format, &settings, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
