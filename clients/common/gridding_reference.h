/* Gridding on the host, straight from its definition in rocspx/gridding.h. */
#pragma once

#include <rocspx/gridding.h>

#include "common/reference.h"

/* alpha * op(G) * x + beta * y, for every_nth_row(y, row_step). All arrays are on the host, and the
 * description gives its width. */
expected_product reference_gridding(const rocspx_gridding_desc *gridding,
                                    rocspx_operation operation, rocspx_scalar alpha, rocspx_dense x,
                                    rocspx_scalar beta, rocspx_dense y, int64_t row_step);

/* Rows 0, step, 2 * step and so on. */
rocspx_dense every_nth_row(rocspx_dense dense, int64_t step);
