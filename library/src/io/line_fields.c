#include "io/line_fields.h"

#include <stdlib.h>
#include <string.h>

#include "io/line_reader.h"

/* As a separator, this stands for any run of blanks and tabs. */
enum { BLANKS = ' ' };

bool is_name(const char *text) {
  return *text == '\0' || strchr("0123456789+-.", *text) == NULL;
}

/* Between single tabs a cell may be empty or hold blanks. Tabs that line up the vertices, or that
 * are mixed with blanks there, are just blanks. */
static bool starts_tabbed_cells(const char *after_first, bool is_heading) {
  if (*after_first != '\t' || is_blank(after_first[1]))
    return false;
  const char *second = after_first + 1;
  return is_heading || second[strcspn(second, " \t")] != ' ';
}

/* What follows the first field separates them all. So unless that is a comma, a decimal comma stays
 * in its number and is reported, instead of making a field of the decimals. */
static char find_separator(const char *line) {
  const bool is_heading = is_name(line);
  const char *after_first = line + strcspn(line, is_heading ? "\t,;" : " \t,;");
  const char next = after_first[strspn(after_first, " \t")];
  if (next == ',' || next == ';')
    return next;
  return starts_tabbed_cells(after_first, is_heading) ? '\t' : BLANKS;
}

/* A separator in quotes is text. */
static char *find_cell_end(char *cell, char separator) {
  bool is_quoted = false;
  for (; *cell != '\0' && (is_quoted || *cell != separator); cell++)
    is_quoted = is_quoted != (*cell == '"');
  return cell;
}

/* Null after the last. */
static char *take_field(char **rest, char separator) {
  char *field = separator == BLANKS ? take_word(rest) : *rest;
  if (field == NULL)
    return NULL;
  char *end = find_cell_end(field, separator);
  if (separator != BLANKS)
    *rest = *end == '\0' ? NULL : end + 1;
  while (end > field && strchr(" \t\"", end[-1]) != NULL)
    end--;
  *end = '\0';
  return field + strspn(field, " \t\"");
}

line_fields split_line(char *line) {
  line[strcspn(line, "#")] = '\0';
  const char separator = find_separator(line);
  line_fields fields = {.keeps_positions = separator != BLANKS};
  char *field = NULL;
  for (int position = 0; (field = take_field(&line, separator)) != NULL; position++) {
    if (position < KEPT_FIELDS)
      fields.text[position] = field;
    if (*field != '\0')
      fields.count = position + 1;
  }
  return fields;
}

/* One with a decimal comma is a number too. */
static bool is_number(const char *field) {
  char *stop = NULL;
  (void)strtod(field, &stop);
  return stop != field && (*stop == '\0' || *stop == ',');
}

int count_leading_numbers(const line_fields *fields, int first_unchecked) {
  for (int position = first_unchecked; position < fields->count && position < KEPT_FIELDS;
       position++)
    if (!is_number(fields->text[position]))
      return position;
  return fields->count;
}
