/* A file's entries in order of position. */
#pragma once

#include "io/entry_list.h"

/* Sorts by row, then column. Repeats stay apart, in the order read. */
rocspx_status entry_list_sort(entry_list *list);

/* Whether a sorted list holds that position. */
bool entry_list_holds(const entry_list *list, int64_t row, int64_t column);
