/* A solver's device memory, which is one allocation:
 *
 *   | null basis | each column's state | column 0's arrays | column 1's arrays | ... */
#pragma once

#include "solve/solver.h"

/* What a solver keeps from one solve to the next. */
typedef struct work_memory {
  arena owner;
  char *data;
} work_memory;

/* Sets the sizes in the model, whose b and x have all the columns, and chooses how many of those go
 * together. Allocates if the memory is too small for that. */
rocspx_status reserve_work(column_solver *model, work_memory *memory, int64_t *width);

/* Makes the solvers of count columns from the first on, and fills their work with zeros. */
rocspx_status deal_work(const column_solver *model, const work_memory *memory, int64_t first,
                        int64_t count, column_solver *columns);
