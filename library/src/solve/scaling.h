/* Norms, and the scaling that keeps a solve within its type's range. Every factor is a power of
 * two, so scaling rounds nothing. Each function waits. */
#pragma once

#include <math.h>

#include "solve/solver.h"

/* The norm of b - product. */
rocspx_status measure_residual(const column_solver *solve, vector_norm *norm);

rocspx_status measure_vector(const column_solver *solve, const void *vector, vector_norm *norm);

/* Scales a work vector to a norm from 1/2 to 1, and gives the norm that it had. */
rocspx_status normalize(const column_solver *solve, void *vector, vector_norm *norm);

static inline bool is_usable(vector_norm norm) {
  return isfinite(norm.fraction) && norm.fraction != 0;
}

static inline double ratio_of(vector_norm norm, vector_norm divisor) {
  return ldexp(norm.fraction / divisor.fraction, norm.exponent - divisor.exponent);
}

/* Whether a work vector has overflowed, or is far larger than safe gains could make it. */
rocspx_status check_for_overflow(const column_solver *solve, const void *vector, bool *is_huge);

/* Sets b_norm and the work's exponents. The product and the direction are still zero. */
rocspx_status scale_system(column_solver *solve);

/* Measures the gains of A and M and, if they are unsafe, sets their exponents and the solver's
 * residual_exponent. Overwrites the method's vectors. */
rocspx_status scale_operators(column_solver *solve, bool *has_scaled);
