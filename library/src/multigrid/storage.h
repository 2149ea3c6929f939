/* The form in which a cycle reads the levels: their precision, their plans and their vectors. */
#pragma once

#include "multigrid/level.h"

/* Gives the finest level the matrix's present values, in double precision. */
rocspx_status take_finest_values(amg_plan *plan);

/* For levels that all have their numbers. Waits. */
rocspx_status store_levels(amg_plan *plan);

void release_numbers(amg_level *level);

int64_t level_bytes(const amg_level *level);
