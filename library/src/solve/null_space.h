/* With P the projection that removes the null space, a solve is one of P * A * x = P * b with the
 * preconditioner P * M. Where A is not Hermitian, that still solves A * x = b if anything does.
 * Each function waits, unless there is no null space. */
#pragma once

#include "solve/solver.h"

/* Fills null_basis from the caller's vectors, and sets null_count. One that depends on those before
 * it is left out. */
rocspx_status orthonormalise_null_space(column_solver *solve);

/* Replaces the work's b and b_norm, once that is set, with those of P * b. */
rocspx_status project_b(column_solver *solve);

/* Writes b less the product, with no part in the null space. The norm is that of the whole on
 * entry, and then that of what is left, or zero if that is only rounding. */
rocspx_status project_residual(const column_solver *solve, void *projected, vector_norm *norm);
