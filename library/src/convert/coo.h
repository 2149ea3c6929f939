/* To and from COO. Each call takes a valid source, and may leave work queued. */
#pragma once

#include "convert/result.h"

rocspx_status csr_to_coo(const rocspx_matrix *csr, const rocspx_convert_options *options,
                         rocspx_matrix **result);

/* Sorts the rows and adds repeats. */
rocspx_status entries_to_csr(const rocspx_matrix *csr_or_coo, const rocspx_convert_options *options,
                             rocspx_matrix **result);

/* The same, with each of the source's values put where that entry of the pattern places lies. */
rocspx_status rearrange_to_csr(const rocspx_matrix *source, const rocspx_matrix_desc *places,
                               const rocspx_convert_options *options, rocspx_matrix **result);
