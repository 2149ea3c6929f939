#pragma once

#include <rocspx/spmv.h>

/* Copies the caller's options, which may be null, checks them against the type of the matrix's
 * values, and fills in the defaults. For a pattern, stored_type stays ROCSPX_NO_TYPE. */
rocspx_status read_plan_options(const rocspx_plan_options *given, rocspx_type value_type,
                                rocspx_plan_options *options);

/* The vectors can hold each of the matrix's values exactly. */
rocspx_status check_vector_type(rocspx_type vector_type, rocspx_type value_type);
