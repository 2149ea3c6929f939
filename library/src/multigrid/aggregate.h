#pragma once

#include "multigrid/level.h"

/* Gives the finest level the caller's near-null vectors, or those of its block size. May wait. */
rocspx_status take_near_null(const rocspx_amg_options *options, amg_level *finest);

/* Finds the aggregates of a level that has been studied, and their count. The links have room for
 * each entry. Waits. */
rocspx_status find_aggregates(amg_level *level, double strength, int32_t *links, int64_t *count);

/* Turns the level's near-null vectors into T's values, and gives the next level its own. */
rocspx_status split_near_null(amg_level *level, int64_t aggregates, amg_level *next);
