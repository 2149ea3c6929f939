/* The product of a matrix with no entries. */
#include "spmv/plan.h"

static rocspx_status multiply(const matrix_plan *plan, const spmv_operands *operands) {
  TRY_DEVICE(launch_scale(plan_stream(plan), operands));
  return ROCSPX_OK;
}

const spmv_algorithm scale_algorithm = {.name = "scale",
                                        .reproducible = true,
                                        .can_compensate = true,
                                        .multiply = multiply,
                                        .multiply_several = multiply};
