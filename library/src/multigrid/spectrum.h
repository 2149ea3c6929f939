#pragma once

#include "multigrid/level.h"

/* For a level that has its matrix, and its scales unless it is the finest. Finds the inverse
 * diagonal, the survey and the radius, and refuses values that multigrid cannot take. Waits. */
rocspx_status study_level(const amg_plan *plan, amg_level *level);

/* For a level that has been studied, and has from 1 to MOST_INVERTED_ROWS rows. */
rocspx_status invert_last_level(const amg_plan *plan, amg_level *level);
