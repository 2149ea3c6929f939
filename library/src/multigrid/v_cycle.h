#pragma once

#include "multigrid/level.h"

/* y = alpha * M * x + beta * y for one vector, where M is the cycle. Only enqueues. */
rocspx_status run_v_cycle(const amg_plan *plan, const spmv_operands *operands);
