/* The fields of a line of a table, as programs and spreadsheets separate and quote them. */
#pragma once

#include <stdbool.h>

#include <rocspx/edges.h>

/* As a separator, this stands for any run of blanks and tabs. */
enum { BLANKS = ' ' };

typedef struct line_fields {
  int count; /* up to the last field that is not empty */
  int width; /* with the empty fields at the end */
  char separator;
  const char *comment;                  /* what followed a #, or null */
  char *text[ROCSPX_EDGES_MAX_COLUMNS]; /* without the blanks and quotes round them */
} line_fields;

/* The separator that a line seems to use. It starts with no blank. */
char find_separator(const char *line);

/* The same where the vertices are names, which may start with a digit or hold commas. */
char find_separator_of_names(const char *line);

/* Cuts the line in place. A separator inside quotes or a Python dict is text. So is a # there, or
 * before the field first_with_comment; any other starts a comment. */
void split_line(char *line, char separator, int first_with_comment, line_fields *fields);

/* Whether the last field has a quote that the line does not close. */
bool ends_inside_quotes(const char *line, char separator, int first_with_comment);

/* Empty where the line has no such field. */
static inline const char *field_at(const line_fields *fields, int column) {
  return column < fields->count && column < ROCSPX_EDGES_MAX_COLUMNS ? fields->text[column] : "";
}

/* Whether the text starts unlike a number. */
bool is_name(const char *text);

/* One with a decimal comma is a number too. */
bool is_number(const char *text);

/* The fields before the first, from that position on, that is empty or holds text. */
int count_leading_numbers(const line_fields *fields, int first_unchecked);
