/* The steps of rocspx_matrix_convert. Each takes checked options, and may leave work queued. */
#pragma once

#include <rocspx/convert.h>

#include "core/matrix.h"

/* These validate their CSR source as they go. */
rocspx_status csr_to_ell(const rocspx_matrix *csr, const rocspx_convert_options *options,
                         rocspx_matrix **result);
rocspx_status csr_to_dia(const rocspx_matrix *csr, rocspx_format format,
                         const rocspx_convert_options *options, rocspx_matrix **result);

/* These take a valid source. */
rocspx_status csr_to_coo(const rocspx_matrix *csr, const rocspx_convert_options *options,
                         rocspx_matrix **result);
rocspx_status entries_to_csr(const rocspx_matrix *csr_or_coo, const rocspx_convert_options *options,
                             rocspx_matrix **result);

/* A description of the source's shape and types in another format, with no arrays or counts. */
rocspx_matrix_desc converted_shape(const rocspx_matrix *source, rocspx_format format,
                                   const rocspx_convert_options *options);

/* Makes an ELL or DIA matrix of that width for the source, unless it is past the fill limit. */
rocspx_status create_within_fill(const rocspx_matrix *source, rocspx_format format, int64_t width,
                                 const rocspx_convert_options *options, rocspx_matrix **result);
