#pragma once

#include "solve/work.h"

/* Solves for each column of the model's b, and fills the checked reports, if any, as
 * rocspx_solver_run says. Waits. */
rocspx_status solve_columns(column_solver *model, work_memory *memory,
                            rocspx_solve_report *reports);
