#pragma once

#include "solve/solver.h"

/* Checks a solve's arguments against the maps in the model, and fills in its options, its method
 * and the b and x of its work. */
rocspx_status read_arguments(column_solver *model, rocspx_dense b, rocspx_dense x,
                             const rocspx_solve_options *options);
