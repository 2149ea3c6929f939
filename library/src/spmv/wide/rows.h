#pragma once

#include "spmv/plan.h"
#include "spmv/wide/launch.h"

/* The plan's matrix as the wide kernels read it. It has no tiles if they cannot. */
row_layout describe_rows(const matrix_plan *plan);
