/* Checks the result of a search against the definition of shortest paths. That takes a few parallel
 * passes over the edges, where a second search on the host would take seconds. */
#pragma once

#include "common/reference.h"

/* The distances are floats or doubles, added in their own precision. For a matrix with no values
 * they are levels instead: integers, with -1 where a vertex is not reached. */
mismatch find_wrong_distance(const rocspx_matrix_desc *csr, int64_t source, rocspx_dense distances);
