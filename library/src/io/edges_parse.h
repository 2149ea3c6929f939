/* From an edge list's lines to its entries, in the order read. */
#pragma once

#include <rocspx/edges.h>

#include "io/name_table.h"

/* Weights are rounded to value_type. With options->names, vertices are numbered by the table.
 * Release it and the list whether or not this succeeds. */
rocspx_status edges_parse(const char *path, const rocspx_edges_options *options,
                          rocspx_type value_type, entry_list *list, name_table *names,
                          int64_t *vertices);
