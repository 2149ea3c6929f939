/* The fields of a line of a table, as programs and spreadsheets separate them. */
#pragma once

#include <stdbool.h>

/* An edge uses three. Further ones matter only for the checks. */
enum { KEPT_FIELDS = 8 };

typedef struct line_fields {
  char *text[KEPT_FIELDS]; /* without the blanks and quotes round them */
  int count;               /* up to the last that is not empty, kept or not */
  bool keeps_positions;    /* an empty field does not shift the rest, as it does among blanks */
} line_fields;

/* Cuts the line in place, up to any comment. */
line_fields split_line(char *line);

/* Whether the text starts unlike a number. */
bool is_name(const char *text);

/* The fields before the first, from that position on, that is empty or holds text. */
int count_leading_numbers(const line_fields *fields, int first_unchecked);
