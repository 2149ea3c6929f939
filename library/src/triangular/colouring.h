#pragma once

#include "triangular/working.h"

/* The rows of a valid matrix, colour by colour. The colouring is the greedy one, in the rows' own
 * order, of the selection's pattern and its transpose together. Waits. */
rocspx_status order_by_colour(arena *memory, entry_selection selection, int32_t **order);
