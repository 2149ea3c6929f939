/* The working matrix: the copy that triangular solves and factorisations are set up from. It is
 * op(A), perhaps reordered, as canonical CSR with every diagonal entry present. It remembers where
 * its values come from, so that taking new ones only enqueues. */
#pragma once

#include "core/matrix.h"
#include "triangular/launch.h"

/* Checks the arguments that all these plans take, and fills in the defaults of the last two. Then
 * makes the matrix's device current and validates it. Waits. */
rocspx_status enter_triangular_plan(const rocspx_matrix *matrix, rocspx_operation operation,
                                    rocspx_type *vector_type, int64_t *vectors);

/* Makes all but its values, for a valid matrix that has rows. The order may be null, and must
 * outlive it. With ROCSPX_NO_TYPE it is a pattern. Waits. */
rocspx_status working_create(arena *memory, entry_selection selection, const int32_t *order,
                             rocspx_type type, working_matrix *working);

/* Looks for the fault, as launch_check_pivots does. Either waits and returns it, or leaves it for
 * the next call that waits. */
rocspx_status check_pivots(rocspx_context *context, const working_matrix *working,
                           const void *values, fault_kind kind, bool waits);

rocspx_status allocate_waiting_room(arena *memory, int64_t count, rocspx_type type,
                                    waiting_room *room);
