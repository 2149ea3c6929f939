/* From an edge list's lines to its entries, in the order read. */
#pragma once

#include "io/entry_list.h"

/* With ROCSPX_NO_TYPE no weight is read. Release the list whether or not this succeeds. */
rocspx_status edges_parse(const char *path, rocspx_type value_type, entry_list *list,
                          int64_t *vertices);
