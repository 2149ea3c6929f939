#include "io/edges_header.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/types.h"
#include "io/heading.h"
#include "io/mtx_header.h"

enum { MOST_TITLE_LINES = 16 };

rocspx_status check_comment(const line_reader *reader, char mark, const char *text) {
  /* These would silently drop an edge or its weight. */
  static const char *const errors[] = {"N/A",  "DIV/0!", "VALUE!", "REF!", "NAME?",
                                       "NUM!", "NULL!",  "SPILL!", "CALC!"};
  for (size_t error = 0; mark == '#' && error < sizeof errors / sizeof *errors; error++)
    REQUIRE_IN_FILE(reader, strncmp(text, errors[error], strlen(errors[error])) != 0,
                    "#%s is a spreadsheet's error, not a number", errors[error]);
  /* Its size line would pass for an edge. */
  REQUIRE_IN_FILE(reader, mark != '%' || mtx_banner_length(text) == 0,
                  "this is a Matrix Market file, not an edge list");
  return ROCSPX_OK;
}

static int count_inner_tabs(const char *line) {
  int tabs = 0;
  int inner = 0;
  for (; *line != '\0'; line++)
    if (is_blank(*line))
      tabs += *line == '\t';
    else
      inner = tabs;
  return inner;
}

char edges_separator(const edges_header *header, char **line) {
  if (header->separator == '\t') {
    const int tabs = count_inner_tabs(*line);
    /* More tabs than the headings have may only line up the fields, if the vertices come first. */
    const bool starts_with_vertex = header->columns.source == 0 || header->columns.target == 0;
    if (tabs > 0 &&
        (tabs < header->headings.width || header->headings.count == 0 || !starts_with_vertex))
      return '\t';
  }
  *line = skip_blanks(*line);
  if (header->separator > BLANKS && strchr(*line, header->separator) != NULL)
    return header->separator;
  return find_separator(*line);
}

static char *keep_line(kept_line *kept, int64_t number, const char *text) {
  kept->number = number;
  snprintf(kept->text, sizeof kept->text, "%s", text);
  return kept->text;
}

/* A # that is not between blanks belongs to a heading, as in "Edge #". Tabs before a number are
 * indentation; before a heading they end empty fields. */
static void split_headings(char *line, char declared_separator, line_fields *headings) {
  char *comment = strstr(line, " # ");
  if (comment != NULL)
    *comment = '\0';
  char separator = declared_separator;
  if (separator == '\0' || strchr(line, separator) == NULL)
    separator = find_separator(skip_blanks(line));
  split_line(is_name(skip_blanks(line)) ? line : skip_blanks(line), separator, INT_MAX, headings);
}

/* The fields of a copy of the line, which last until the next such call. */
static void preview(edges_header *header, const char *line, line_fields *fields) {
  split_headings(keep_line(&header->scratch, 0, line), header->separator, fields);
}

static bool is_recognised(const rocspx_edges_options *options, const line_fields *fields) {
  return has_named_headings(options, fields) || is_plainly_headings(fields);
}

/* SNAP and NumPy's savetxt put the headings in a comment, at times after a label and a colon. */
static void note_comment(const line_reader *reader, const rocspx_edges_options *options,
                         edges_header *header, const char *comment) {
  const char *text = comment + strspn(comment, reader->comment_marks);
  text += strspn(text, " ");
  const size_t first_word = strcspn(text, " \t,;");
  if (first_word > 0 && text[first_word - 1] == ':')
    text += first_word + strspn(text + first_word, " \t");
  line_fields fields;
  preview(header, text, &fields);
  if (is_recognised(options, &fields))
    keep_line(&header->comment, reader->line_number, text);
}

static bool take_sep_line(edges_header *header, const char *line) {
  static const char start[] = "sep=";
  line += *line == '"';
  if (strncasecmp(line, start, strlen(start)) != 0)
    return false;
  const char separator = line[strlen(start)];
  if (separator != '"' && separator != ' ')
    header->separator = separator;
  return true;
}

/* pandas numbers the columns that have no names: ",0,1" with its index, or "0,1,weight". */
static bool has_numbered_headings(const line_fields *fields) {
  const int first = *field_at(fields, 0) == '\0';
  return strcmp(field_at(fields, first), "0") == 0 &&
         strcmp(field_at(fields, first + 1), "1") == 0 &&
         (first > 0 || strcasecmp(field_at(fields, 2), "weight") == 0);
}

/* Counts the fields that pass the test, in the two columns where vertices are expected. */
static int count_at_vertices(const rocspx_edges_options *options, const line_fields *fields,
                             bool (*test)(const char *)) {
  const char *const names[] = {options->source_column, options->target_column};
  int count = 0;
  for (int end = 0; end < 2; end++) {
    const int named = names[end] != NULL ? column_of_number(names[end]) : NO_COLUMN;
    count += test(field_at(fields, named != NO_COLUMN ? named : end));
  }
  return count;
}

static int count_numbers(const line_fields *fields) {
  int count = 0;
  for (int column = 0; column < fields->count; column++)
    count += is_number(field_at(fields, column));
  return count;
}

typedef enum line_kind { EDGE, PLAIN_HEADINGS, POSSIBLE_HEADINGS, OTHER_TEXT } line_kind;

/* Headings with no telling words can only be the first line. */
static line_kind classify(const rocspx_edges_options *options, const line_fields *fields,
                          bool is_first) {
  if (is_first && has_numbered_headings(fields))
    return PLAIN_HEADINGS;
  if (count_at_vertices(options, fields, is_number) == 2)
    return EDGE;
  if (is_recognised(options, fields))
    return PLAIN_HEADINGS;
  if (is_first && fields->count >= 2 && count_at_vertices(options, fields, is_name) == 2)
    return POSSIBLE_HEADINGS;
  return count_numbers(fields) >= 2 ? EDGE : OTHER_TEXT;
}

/* Gives the next line that has fields, with its indentation, or null. */
static rocspx_status next_filled_line(line_reader *reader, const rocspx_edges_options *options,
                                      edges_header *header, char **line, line_fields *fields) {
  for (fields->count = 0; fields->count == 0;) {
    TRY(line_reader_next(reader, line));
    if (*line == NULL)
      return ROCSPX_OK;
    if (is_comment(reader, *line)) {
      TRY(check_comment(reader, **line, *line + 1));
      note_comment(reader, options, header, *line);
    } else if (!take_sep_line(header, *line)) {
      *line = reader->line_start;
      preview(header, *line, fields);
    }
  }
  return ROCSPX_OK;
}

static rocspx_status take_headings(const line_reader *reader, edges_header *header) {
  line_fields *headings = &header->headings;
  split_headings(header->heading_line.text, header->separator, headings);
  REQUIRE_AT_LINE(reader, headings->count <= ROCSPX_EDGES_MAX_COLUMNS, ROCSPX_TOO_LARGE,
                  "%d headings are past the limit of %d", headings->count,
                  ROCSPX_EDGES_MAX_COLUMNS);
  header->separator = headings->separator;
  return ROCSPX_OK;
}

/* Whether a line has numbers where one with none above it must then be headings. */
static bool has_telling_numbers(const rocspx_edges_options *options, const line_fields *fields) {
  const int at_vertices = count_at_vertices(options, fields, is_number);
  return at_vertices == 2 || count_numbers(fields) > at_vertices;
}

/* Such as source and target, which are headings wherever they stand. */
static bool has_explicit_pair(const line_fields *fields) {
  for (int column = 0; column + 1 < fields->count; column++)
    if (is_explicit_pair(field_at(fields, column), field_at(fields, column + 1)))
      return true;
  return false;
}

/* Where vertices are names, any text may be an edge. So the first line is headings only by its
 * words or by numbers under it, and a title only if the second has the plainest of headings. */
static rocspx_status read_header_of_names(line_reader *reader, const rocspx_edges_options *options,
                                          edges_header *header, char **first_edge) {
  line_fields fields;
  TRY(next_filled_line(reader, options, header, first_edge, &fields));
  if (*first_edge == NULL)
    return ROCSPX_OK;
  const line_kind kind = classify(options, &fields, true);
  const bool is_sure = has_numbered_headings(&fields) || has_named_headings(options, &fields);
  const bool may_be_headings = count_numbers(&fields) == 0 && strchr(*first_edge, '{') == NULL;
  const bool has_kinds = count_at_vertices(options, &fields, is_kind_of_vertex) == 2;
  *first_edge = keep_line(&header->stray, reader->line_number, *first_edge);
  bool is_headings = is_sure || (may_be_headings && kind == PLAIN_HEADINGS);
  if (!is_headings && kind != EDGE)
    TRY(next_filled_line(reader, options, header, &header->second_edge, &fields));
  if (header->second_edge != NULL && count_numbers(&fields) == 0 && has_explicit_pair(&fields)) {
    keep_line(&header->heading_line, reader->line_number, header->second_edge);
    *first_edge = header->second_edge = NULL;
    return take_headings(reader, header);
  }
  if (header->second_edge != NULL)
    is_headings = may_be_headings && (has_kinds || has_telling_numbers(options, &fields));
  if (is_headings) {
    keep_line(&header->heading_line, header->stray.number, *first_edge);
    *first_edge = header->second_edge;
    header->second_edge = NULL;
    return take_headings(reader, header);
  }
  const char separator = find_separator_of_names(skip_blanks(*first_edge));
  if (kind != EDGE && header->separator == '\0' && separator != BLANKS)
    header->separator = separator;
  return ROCSPX_OK;
}

/* Other text is a title if plain headings follow it. If not, it is handed on as the first edge,
 * whose refusal names the cause. */
rocspx_status edges_read_header(line_reader *reader, const rocspx_edges_options *options,
                                edges_header *header, char **first_edge) {
  if (options->names != NULL)
    return read_header_of_names(reader, options, header, first_edge);
  line_fields fields;
  for (int text_lines = 0; text_lines <= MOST_TITLE_LINES; text_lines++) {
    TRY(next_filled_line(reader, options, header, first_edge, &fields));
    const line_kind kind = *first_edge == NULL ? EDGE : classify(options, &fields, text_lines == 0);
    if (kind == EDGE)
      break;
    if (kind != OTHER_TEXT)
      keep_line(&header->heading_line, reader->line_number, *first_edge);
    else if (header->stray.number == 0)
      keep_line(&header->stray, reader->line_number, *first_edge);
    if (kind == PLAIN_HEADINGS) {
      *first_edge = NULL;
      return take_headings(reader, header);
    }
  }
  if (header->stray.number > 0) {
    reader->line_number = header->stray.number;
    *first_edge = header->stray.text;
  }
  return header->heading_line.number > 0 ? take_headings(reader, header) : ROCSPX_OK;
}

/* Makes room at the front for a column with no heading, or with -1 drops the first heading. */
static void shift_headings(line_fields *headings, int shift) {
  static char no_heading[] = "";
  const size_t moved = (size_t)(headings->count - (shift < 0)) * sizeof *headings->text;
  memmove(headings->text + (shift > 0), headings->text + (shift < 0), moved);
  if (shift > 0)
    headings->text[0] = no_heading;
  headings->count += shift;
  headings->width += shift;
}

/* R's write.table starts each line with its quoted number, and gives that column no heading. */
static bool starts_with_r_row_name(const char *line) {
  static const char first_row[] = "\"1\"";
  const size_t length = strlen(first_row);
  return strncmp(line, first_row, length) == 0 && line[length] != '\0' && line[length + 1] != '"';
}

static void align_headings(line_fields *headings, const line_fields *edge, const char *line) {
  if (headings->separator == '\t' && *headings->text[0] == '\0' &&
      edge->width == headings->width - 1)
    shift_headings(headings, -1); /* the tab was indentation */
  else if (edge->count == headings->count + 1 && edge->count <= ROCSPX_EDGES_MAX_COLUMNS &&
           starts_with_r_row_name(line))
    shift_headings(headings, 1);
}

static void preview_edge(edges_header *header, const char *line, int first_with_comment,
                         line_fields *edge) {
  char *copy = keep_line(&header->scratch, 0, line);
  const char separator = edges_separator(header, &copy);
  split_line(copy, separator, separator == BLANKS ? 0 : first_with_comment, edge);
}

/* Whether headings show that the vertices do not come first. Words between blanks may be prose, and
 * show it only if the first is one such as "id". */
static bool puts_vertices_later(const line_fields *headings) {
  const heading first = understand_heading(field_at(headings, 0));
  const heading second = understand_heading(field_at(headings, 1));
  return rank_pair(&first, &second) == NO_PAIR &&
         (headings->separator != BLANKS || first.role == ROLE_ROW_NUMBER ||
          first.role == ROLE_IDENTIFIER);
}

/* A comment is taken for the headings if it has one for each column. With too few it is passed
 * over, unless the first columns would then be misread. */
static void try_comment_as_headings(edges_header *header, const char *first_edge) {
  line_fields *headings = &header->headings;
  line_fields edge;
  preview_edge(header, first_edge, 0, &edge);
  split_headings(header->comment.text, header->separator, headings);
  align_headings(headings, &edge, first_edge);
  const bool is_alike = headings->separator == edge.separator;
  const bool has_enough =
      headings->count >= edge.count || (is_alike && puts_vertices_later(headings));
  if (!has_enough || headings->count > min_int64(edge.width, ROCSPX_EDGES_MAX_COLUMNS))
    headings->count = headings->width = 0;
  else if (is_alike)
    header->separator = edge.separator;
}

static rocspx_status find_columns(const line_reader *reader, const rocspx_edges_options *options,
                                  const line_fields *headings, const line_fields *edge,
                                  edge_columns *columns) {
  *columns = (edge_columns){.weight = NO_COLUMN, .text = NO_COLUMN};
  if (options->source_column != NULL)
    TRY(find_named_vertices(reader, options, headings, columns));
  else
    TRY(infer_vertices(reader, headings, edge, columns));
  if (options->weight_column != NULL)
    return find_named_weight(reader, options, headings, edge, columns);
  if (options->source_column != NULL || options->pattern)
    return ROCSPX_OK;
  return infer_weight(reader, headings, edge, columns);
}

rocspx_status edges_choose_columns(const line_reader *reader, const rocspx_edges_options *options,
                                   edges_header *header, const char *first_edge) {
  const bool has_heading_line = header->heading_line.number > 0;
  if (!has_heading_line && header->comment.number > 0)
    try_comment_as_headings(header, first_edge);
  line_fields edge;
  preview_edge(header, first_edge, header->headings.count > 0 ? header->headings.count - 1 : 0,
               &edge);
  if (has_heading_line)
    align_headings(&header->headings, &edge, first_edge);

  /* A message about the headings gives their line. */
  line_reader at_headings = *reader;
  if (header->headings.count > 0)
    at_headings.line_number = (has_heading_line ? &header->heading_line : &header->comment)->number;
  return find_columns(&at_headings, options, &header->headings, &edge, &header->columns);
}
