/* Packed plans: a copy of op(A) in a layout of the library's own. launch.h describes the layouts.
 */
#pragma once

#include "spmv/plan.h"

/* Chooses and builds the layout, and takes the values into it. The source is A, validated. */
rocspx_status pack(rocspx_plan *plan, plan_source source);

extern const spmv_algorithm stencil_algorithm;
extern const spmv_algorithm pages_algorithm;
extern const spmv_algorithm panels_algorithm;
extern const spmv_algorithm csr_copy_algorithm;

/* For a layout whose values are not in CSR order: room for count sources in plan->packed. */
rocspx_status allocate_sources(rocspx_plan *plan, const plan_source *source, int64_t count);

/* Whether a product is over in about the time of a launch, whatever the layout. */
bool is_too_small_to_gain(const rocspx_plan *plan, const plan_source *source);
