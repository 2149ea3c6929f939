/* Sorting samples into bins, and sharing the bins out as tasks. */
#pragma once

#include "gridding/gridding_desc.h"

typedef enum gridding_method { INTERPOLATE, SCATTER_SAMPLES, GATHER_SAMPLES } gridding_method;

/* Makes the layout that this method's kernel takes, with its arrays in the arena. Waits. */
rocspx_status build_gridding_layout(arena *memory, const rocspx_gridding_desc *gridding,
                                    gridding_method method, gridding_layout *layout);
