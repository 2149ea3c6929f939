/* The schedule of a triangle: its rows in an order in which each depends only on earlier ones, cut
 * into tasks for one warp each. A row's number in that order is its place.
 *
 * A row gets a group of lanes: the smallest power of two that holds its entries in one batch, and
 * at most a warp. Rows are sorted by level and then by that size. A task has rows of one level and
 * one size, so no lane of a warp waits for another.
 *
 *          0 1 2 3 4
 *   row 0  d                 level    0 0 | 1 1 | 2      tasks
 *   row 1  a d               rows     0 2 | 1 4 | 3      by place
 *   row 2  . . d             offsets  0 0   0 1   2   4
 *   row 3  b c . d           columns        0 1   2 0    as places
 *   row 4  . . e . d         values         a e   c b
 */
#pragma once

#include "triangular/working.h"

typedef struct triangle_solver {
  triangle_schedule schedule;
  waiting_room room;
  int64_t vectors; /* that the room holds */
} triangle_solver;

typedef struct triangle_request {
  bool is_upper;
  bool has_unit_diagonal;
  int64_t vectors;
} triangle_request;

/* Makes all but the values, which launch_load_schedule gives it. Waits. */
rocspx_status triangle_create(arena *memory, const working_matrix *working,
                              triangle_request request, triangle_solver *solver);

/* y = alpha * inverse * x + beta * y, for any count of vectors. Only enqueues. */
rocspx_status triangle_solve(const rocspx_context *context, const working_matrix *working,
                             const triangle_solver *solver, const spmv_operands *operands);
