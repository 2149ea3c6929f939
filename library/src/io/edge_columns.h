/* Which columns of an edge list hold the source, the target and the weight. */
#pragma once

#include "io/line_fields.h"
#include "io/line_reader.h"

enum { NO_COLUMN = -1 };

/* Columns count from 0. */
typedef struct edge_columns {
  int source;
  int target;
  int weight;             /* or NO_COLUMN */
  const char *weight_key; /* the caller's, where that column holds dicts; or null */
  /* Or NO_COLUMN. It would be the weight, but the first edge has text or nothing there. */
  int text;
} edge_columns;

#define WEIGHT_IN_DOUBT "the headings leave doubt about the weight: "

/* The end of each refusal that naming the columns would cure. */
#define NAME_THE_COLUMNS                                                                           \
  "name the columns in options->source_column, target_column and weight_column"

/* The same for vertices that are no row numbers. */
#define RENUMBER "renumber them, with options->names"

/* From the caller's names for them. The headings may be empty. */
rocspx_status find_named_vertices(const line_reader *reader, const rocspx_edges_options *options,
                                  const line_fields *headings, edge_columns *columns);
rocspx_status find_named_weight(const line_reader *reader, const rocspx_edges_options *options,
                                const line_fields *headings, const line_fields *first_edge,
                                edge_columns *columns);

/* The column, from 0, that a name such as "3" gives by number, or NO_COLUMN. */
int column_of_number(const char *name);

/* Whether the caller named the vertices' columns by heading, and the line has those headings. */
bool has_named_headings(const rocspx_edges_options *options, const line_fields *line);

/* From the headings' words. The first edge shows which columns hold text. Doubt is a failure. */
rocspx_status infer_vertices(const line_reader *reader, const line_fields *headings,
                             const line_fields *first_edge, edge_columns *columns);
rocspx_status infer_weight(const line_reader *reader, const line_fields *headings,
                           const line_fields *first_edge, edge_columns *columns);

/* Whether a line names a source and a target so clearly that it is no title or prose. */
bool is_plainly_headings(const line_fields *line);
