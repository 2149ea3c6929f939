#pragma once

#include "spmv/plan.h"

/* Multiplies by the wide kernels and sets *served, or leaves that false if the plan's own
 * algorithm is better for these operands. */
rocspx_status multiply_wide(const matrix_plan *plan, const spmv_operands *operands, bool *served);
