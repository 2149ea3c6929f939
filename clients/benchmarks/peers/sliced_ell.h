/* cuSPARSE's sliced ELL, built on the host. */
#pragma once

#include "common/host_matrix.h"

enum { SLICE_ROWS = 32 };

/* The slots that the matrix would have. */
int64_t count_sliced_slots(const rocspx_matrix_desc *csr);

/* The result is a host matrix with a row for each slice, whose entries are the slice's slots. */
rocspx_matrix_desc slice_matrix(const rocspx_matrix_desc *csr);
