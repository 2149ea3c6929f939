#include "io/line_fields.h"

#include <stdlib.h>
#include <string.h>

#include "io/line_reader.h"
#include "io/python_dict.h"

bool is_name(const char *text) {
  return *text == '\0' || strchr("0123456789+-.", *text) == NULL;
}

bool is_number(const char *text) {
  char *stop = NULL;
  (void)strtod(text, &stop);
  return stop != text && (*stop == '\0' || *stop == ',');
}

/* What follows the first number separates all fields. So unless that is a comma, a decimal comma
 * stays in its number and is reported, instead of making a field of the decimals. Tabs that line up
 * the vertices, or that are mixed with blanks there, count as blanks. */
static char separator_after_number(const char *line) {
  const char *after = line + strcspn(line, " \t,;|");
  const char next = after[strspn(after, " \t")];
  if (next == ',' || next == ';' || next == '|')
    return next;
  if (*after != '\t' || is_blank(after[1]))
    return BLANKS;
  return after[1 + strcspn(after + 1, " \t")] == ' ' ? BLANKS : '\t';
}

/* Text may hold blanks and other marks, so the commonest mark outside quotes is the separator. */
static char separator_among_text(const char *line) {
  static const char marks[] = ";|,\t";
  int counts[sizeof marks] = {0};
  bool is_quoted = false;
  for (const char *at = line; *at != '\0' && (is_quoted || *at != '{'); at++) {
    is_quoted = is_quoted != (*at == '"');
    const char *mark = strchr(marks, *at);
    if (mark != NULL && !is_quoted)
      counts[mark - marks]++;
  }
  int best = 0;
  for (int mark = 1; marks[mark] != '\0'; mark++)
    best = counts[mark] > counts[best] ? mark : best;
  if (counts[best] == 0 || (marks[best] == '\t' && is_blank(strchr(line, '\t')[1])))
    return BLANKS;
  return marks[best];
}

char find_separator_of_names(const char *line) {
  return strchr(line, '\t') != NULL ? '\t' : separator_among_text(line);
}

char find_separator(const char *line) {
  if (is_name(line))
    return separator_among_text(line);
  return separator_after_number(line);
}

static bool separates(char character, char separator) {
  return character == separator || (separator == BLANKS && character == '\t');
}

/* Null if the line has none. Inside quotes, CSV doubles a quote and R puts a backslash before it.
 */
static const char *find_closing_quote(const char *opening, char separator) {
  for (const char *at = strchr(opening + 1, '"'); at != NULL; at = strchr(at + 1, '"'))
    if (at[1] == '"')
      at++;
    else if (at[-1] != '\\' || at[1] == '\0' || at[1] == separator)
      return at;
  return NULL;
}

static size_t count_padding(const char *field, char separator) {
  size_t length = 0;
  while (field[length] == ' ' || (field[length] == '\t' && separator != '\t'))
    length++;
  return length;
}

/* An unclosed quote or brace takes the rest of the line. */
static size_t field_length(const char *field, char separator, bool may_have_comment) {
  const char *end = field;
  if (*field == '"')
    end = find_closing_quote(field, separator);
  else if (*field == '{')
    end = find_closing_brace(field);
  if (end == NULL)
    return strlen(field);
  while (*end != '\0' && !separates(*end, separator) && (*end != '#' || !may_have_comment))
    end++;
  return (size_t)(end - field);
}

bool ends_inside_quotes(const char *line, char separator, int first_with_comment) {
  for (int column = 0;; column++) {
    line += count_padding(line, separator);
    if (*line == '"' && find_closing_quote(line, separator) == NULL)
      return true;
    line += field_length(line, separator, column >= first_with_comment);
    if (!separates(*line++, separator))
      return false;
  }
}

static void undouble_quotes(char *text) {
  char *kept = text;
  for (; *text != '\0'; text += text[0] == '"' && text[1] == '"' ? 2 : 1)
    *kept++ = *text;
  *kept = '\0';
}

static char *trim_field(char *field, char *end) {
  while (end > field && is_blank(end[-1]))
    end--;
  *end = '\0';
  if (*field != '"' || end - field < 2 || end[-1] != '"')
    return field;
  for (end--; is_blank(end[-1]);)
    end--;
  *end = '\0';
  undouble_quotes(field + 1);
  return skip_blanks(field + 1);
}

void split_line(char *line, char separator, int first_with_comment, line_fields *fields) {
  fields->count = fields->width = 0;
  fields->separator = separator;
  for (;;) {
    line += count_padding(line, separator);
    char *end = line + field_length(line, separator, fields->width >= first_with_comment);
    const char stop = *end;
    char *text = trim_field(line, end);
    if (fields->width < ROCSPX_EDGES_MAX_COLUMNS)
      fields->text[fields->width] = text;
    fields->width++;
    if (*text != '\0')
      fields->count = fields->width;
    line = end + 1;
    if (!separates(stop, separator)) {
      fields->comment = stop == '#' ? line : NULL;
      return;
    }
  }
}

int count_leading_numbers(const line_fields *fields, int first_unchecked) {
  for (int column = first_unchecked; column < fields->count; column++)
    if (!is_number(field_at(fields, column)))
      return column;
  return fields->count;
}
