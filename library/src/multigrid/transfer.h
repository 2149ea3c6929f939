/* From a level with aggregates to the next: the prolongator P, the restriction R = P^H, and the
 * Galerkin product R * (A * P). The next level gets its matrix and its scales. */
#pragma once

#include "multigrid/level.h"

/* Makes the patterns and the numbers. Waits. */
rocspx_status build_transfer(amg_level *level, const int32_t *links, int64_t aggregates,
                             amg_level *next);

/* Makes the numbers again. */
rocspx_status refresh_transfer(amg_level *level, amg_level *next);

/* Frees the patterns. */
void release_transfer(level_transfer *transfer);
