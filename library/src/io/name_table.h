/* The distinct names of an edge list's vertices, numbered as they first occur. */
#pragma once

#include <rocspx/edges.h>

#include "io/entry_list.h"

enum { NO_NAME = -1 };

/* Starts zeroed. */
typedef struct name_table {
  int64_t count;
  char *text; /* the names one after another, each with its terminator */
  size_t length;
  size_t capacity;
  struct name_slot *slots; /* a hash table with linear probing, at most half full */
  int64_t slot_count;
} name_table;

/* Its number, or NO_NAME. */
int64_t name_table_find(const name_table *table, const char *name);

/* Gives its number, which is the next one if the name is new. */
rocspx_status name_table_add(name_table *table, const char *name, int64_t *number);

/* Lists the names in the order that rocspx/edges.h states, and numbers the edges' ends by it. */
rocspx_status name_table_sort(const name_table *table, const char *path, entry_list *edges,
                              rocspx_vertex_names *sorted);

void name_table_release(name_table *table);
