/* What comes before an edge list's first edge: comments, Excel's sep= line, a title and headings.
 */
#pragma once

#include "io/edge_columns.h"

typedef struct kept_line {
  int64_t number; /* in the file, or 0 if no line is kept */
  char text[ROCSPX_FILE_MAX_LINE + 1];
} kept_line;

/* Large, so it belongs on the heap. It starts zeroed. */
typedef struct edges_header {
  char separator;       /* of the sep= line or the headings, or 0 */
  line_fields headings; /* one for each column of the edges; none if its count is 0 */
  edge_columns columns;

  kept_line heading_line; /* which the headings point into */
  kept_line comment;      /* the last that may be headings */
  kept_line stray;        /* the first line that is neither headings nor an edge */
  kept_line scratch;
  char *second_edge; /* read ahead of the first, and uncut; or null */
} edges_header;

/* Reads up to the headings or the first edge. If it has read that edge, it gives the line uncut,
 * with its indentation, and otherwise null. */
rocspx_status edges_read_header(line_reader *reader, const rocspx_edges_options *options,
                                edges_header *header, char **first_edge);

/* Sets the header's columns, given the whole text of the first edge. */
rocspx_status edges_choose_columns(const line_reader *reader, const rocspx_edges_options *options,
                                   edges_header *header, const char *first_edge);

/* The separator of one line of edges. Moves *line past its indentation, unless that is made of tabs
 * that end empty fields. */
char edges_separator(const edges_header *header, char **line);

/* Refuses a comment that shows the file to be misread. The text follows its mark, # or %. */
rocspx_status check_comment(const line_reader *reader, char mark, const char *text);
