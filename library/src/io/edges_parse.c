#include "io/edges_parse.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/types.h"
#include "io/edges_header.h"
#include "io/heading.h"
#include "io/numbers.h"
#include "io/other_formats.h"
#include "io/python_dict.h"

typedef struct parser {
  line_reader reader;
  const rocspx_edges_options *options;
  rocspx_type value_type;
  entry_list *list;
  name_table *names; /* null unless the vertices are renumbered */
  int64_t vertices;
  bool has_seen_weight_key;

  int last_column;       /* of those that are read */
  bool reads_first_ones; /* so that no field that is passed over can shift them */
  char first_edge_separator;
  int first_edge_count;
  int first_edge_width;
  int first_edge_numbers;

  edges_header header;
  line_fields fields;
  char joined[ROCSPX_FILE_MAX_LINE + 1]; /* an edge that has line breaks inside quotes */
} parser;

static rocspx_status suggest_renumbering(rocspx_status status) {
  if (status == ROCSPX_OK)
    return status;
  char message[MESSAGE_CAPACITY];
  snprintf(message, sizeof message, "%s; if the vertices have names, " RENUMBER,
           rocspx_last_error());
  rocspx_set_last_error(message);
  return status;
}

static rocspx_status take_vertex(parser *state, int column, const char *what, int64_t *vertex) {
  const line_reader *reader = &state->reader;
  REQUIRE_IN_FILE(reader, *field_at(&state->fields, column) != '\0', "the %s is empty (column %d)",
                  what, column + 1);
  char *field = state->fields.text[column];
  if (state->names != NULL) {
    /* Different identifiers would pass for one vertex. */
    REQUIRE_IN_FILE(reader, strstr(field, "E+") == NULL || !is_number(field),
                    "the %s %.40s seems rounded by a spreadsheet; export that column as text", what,
                    field);
    return name_table_add(state->names, field, vertex);
  }
  TRY(suggest_renumbering(take_count(reader, &field, what, vertex)));
  REQUIRE_AT_LINE(reader, *vertex < ROCSPX_FILE_MAX_ROWS, ROCSPX_TOO_LARGE,
                  "the %s is %" PRId64 ", past the limit of %" PRId64
                  "; if the vertices are identifiers, " RENUMBER,
                  what, *vertex, ROCSPX_FILE_MAX_ROWS - 1);
  state->vertices = max_int64(state->vertices, *vertex + 1);
  return require_line_end(reader, field, "a vertex");
}

/* Gives the weight's text, or null if the dict has none: in NetworkX such an edge weighs 1. */
static rocspx_status find_weight_in_dict(parser *state, char *dict, char **weight) {
  const char *named_key = state->header.columns.weight_key;
  const char *key = named_key != NULL ? named_key : "weight";
  const char *rival = NULL;
  *weight = NULL;
  dict_item item;
  char *rest = dict + 1;
  const bool is_closed = find_closing_brace(dict) != NULL;
  while (take_dict_item(&rest, &item))
    if (strcmp(item.key, key) == 0 || (*weight == NULL && strcasecmp(item.key, key) == 0))
      *weight = item.value;
    else if (*weight == NULL && named_key == NULL && is_number(item.value) &&
             understand_heading(item.key).role >= ROLE_MEASURE)
      rival = item.key;
  REQUIRE_IN_FILE(&state->reader, is_closed && *rest == '\0',
                  "the edge's attributes are not a whole dict, such as {'weight': 2.5}");
  REQUIRE_IN_FILE(&state->reader, *weight != NULL || rival == NULL,
                  "the dict leaves doubt about the weight: '%.40s' or none; " NAME_THE_COLUMNS,
                  rival);
  state->has_seen_weight_key |= *weight != NULL;
  return ROCSPX_OK;
}

static rocspx_status take_weight(parser *state, double *weight) {
  const line_reader *reader = &state->reader;
  const int column = state->header.columns.weight;
  char *field = column < state->fields.count ? state->fields.text[column] : NULL;
  if (field != NULL && *field == '{') {
    TRY(find_weight_in_dict(state, field, &field));
    if (field == NULL)
      return ROCSPX_OK;
  }
  REQUIRE_IN_FILE(reader, field != NULL && *field != '\0', "the weight is empty (column %d)",
                  column + 1);
  TRY(take_real(reader, &field, "weight", state->value_type, weight));
  return require_line_end(reader, field, "the weight");
}

static int count_numbers(const parser *state) {
  return count_leading_numbers(&state->fields, state->last_column + 1);
}

/* Columns given by number may be more than the headings, as under pandas' to_string. With commas
 * the extra field could be a weight's decimals. */
static bool may_outnumber_headings(const parser *state) {
  const char *source = state->options->source_column;
  return source != NULL && column_of_number(source) != NO_COLUMN && state->fields.separator != ',';
}

/* Otherwise a cut-off line, a decimal comma or a list of each vertex's neighbours would pass for
 * edges. Labels after the numbers may come and go, and so may any unread field under a heading. */
static rocspx_status check_field_count(const parser *state) {
  const line_fields *fields = &state->fields;
  const line_fields *headings = &state->header.headings;
  const bool is_headed = headings->count > 0 && !may_outnumber_headings(state);
  const bool keeps_positions = fields->separator != BLANKS;
  REQUIRE_IN_FILE(
      &state->reader,
      !is_headed || fields->count == headings->count ||
          (fields->count < headings->count && (keeps_positions || state->reads_first_ones)),
      "the line has %d fields under %d headings; is there a decimal comma, an empty "
      "field among blanks, or a column with no heading?",
      fields->count, headings->count);
  const bool has_no_weight = state->header.columns.weight == NO_COLUMN;
  const bool fits_headings =
      headings->count > 0 && keeps_positions &&
      (fields->width == headings->width || (fields->width < headings->width && has_no_weight));
  const bool is_like_first = keeps_positions && !state->reads_first_ones
                                 ? fields->width <= state->first_edge_width
                                 : fields->count == state->first_edge_count;
  REQUIRE_IN_FILE(
      &state->reader,
      is_like_first || fits_headings ||
          (state->reads_first_ones && count_numbers(state) == state->first_edge_numbers),
      "the line has %d fields, but the first edge has %d",
      state->reads_first_ones ? fields->count : fields->width,
      state->reads_first_ones ? state->first_edge_count : state->first_edge_width);
  return ROCSPX_OK;
}

/* Any words pass for names, so only a line's shape shows that it was cut in the wrong places. */
static rocspx_status check_shape_of_names(const parser *state) {
  const line_fields *fields = &state->fields;
  const edge_columns *columns = &state->header.columns;
  if (state->names == NULL || (is_number(field_at(fields, columns->source)) &&
                               is_number(field_at(fields, columns->target))))
    return ROCSPX_OK;
  const bool is_alike = fields->separator == state->first_edge_separator &&
                        (fields->separator != BLANKS || fields->count == state->first_edge_count);
  REQUIRE_IN_FILE(&state->reader, is_alike,
                  "the line's fields are unlike the first edge's; put a name that has blanks in "
                  "quotes, and a # before a title");
  return ROCSPX_OK;
}

/* Files that were joined have their headings more than once, which would pass for names. */
static rocspx_status refuse_repeated_headings(const parser *state) {
  const edge_columns *columns = &state->header.columns;
  const char *from = field_at(&state->header.headings, columns->source);
  const char *to = field_at(&state->header.headings, columns->target);
  REQUIRE_IN_FILE(
      &state->reader,
      state->names == NULL || strcmp(field_at(&state->fields, columns->source), from) != 0 ||
          strcmp(field_at(&state->fields, columns->target), to) != 0 || !is_explicit_pair(from, to),
      "the line repeats the headings; remove it");
  return ROCSPX_OK;
}

/* Beside its label, a spreadsheet's row of sums may have numbers where the vertices should be. */
static rocspx_status refuse_sums(const parser *state) {
  static const char *const labels[] = {"total", "totals", "grand total", "subtotal", "sum"};
  const char *first = state->fields.text[0];
  for (size_t label = 0; is_name(first) && label < sizeof labels / sizeof *labels; label++)
    REQUIRE_IN_FILE(&state->reader, strcasecmp(first, labels[label]) != 0,
                    "\"%s\" seems to start a row of sums, which is no edge; remove it", first);
  return ROCSPX_OK;
}

/* Before the last column that is read, a # under a heading is text, such as a colour. */
static int first_with_comment(const parser *state) {
  if (state->last_column == 0) /* the columns are not chosen yet */
    return INT_MAX;
  if (state->names != NULL) /* C# is a name */
    return state->last_column + 1;
  return state->reads_first_ones ? 0 : state->last_column;
}

/* Under headings, a quoted field may go on over several lines, as spreadsheets write it. */
static rocspx_status join_quoted_lines(parser *state, char **line) {
  if (state->header.headings.count == 0 || state->header.separator == '\0' ||
      state->header.separator == BLANKS || strchr(*line, '"') == NULL ||
      !ends_inside_quotes(*line, state->header.separator, first_with_comment(state)))
    return ROCSPX_OK;
  const line_reader at_start = state->reader;
  size_t length = 0;
  for (char *part = *line;;) {
    REQUIRE_IN_FILE(&at_start, part != NULL && length + strlen(part) < ROCSPX_FILE_MAX_LINE,
                    "a quote on this line is not closed within %d bytes", ROCSPX_FILE_MAX_LINE);
    length = (size_t)(stpcpy(stpcpy(state->joined + length, part), " ") - state->joined);
    if (strchr(part, '"') != NULL &&
        !ends_inside_quotes(state->joined, state->header.separator, first_with_comment(state)))
      break;
    TRY(line_reader_next(&state->reader, &part));
  }
  *line = state->joined;
  return ROCSPX_OK;
}

/* A spreadsheet's empty row. */
static bool has_no_fields(const char *line) {
  return line[strspn(line, " \t,;|\"")] == '\0';
}

static rocspx_status choose_columns(parser *state, const char *first_edge) {
  const rocspx_status status =
      edges_choose_columns(&state->reader, state->options, &state->header, first_edge);
  TRY(state->names == NULL && is_name(first_edge) ? suggest_renumbering(status) : status);
  const edge_columns *columns = &state->header.columns;
  state->last_column = (int)max_int64(max_int64(columns->source, columns->target), columns->weight);
  state->reads_first_ones = state->last_column == (columns->weight == NO_COLUMN ? 1 : 2);
  return ROCSPX_OK;
}

static rocspx_status take_vertices(parser *state, file_entry *entry) {
  const edge_columns *columns = &state->header.columns;
  TRY(take_vertex(state, columns->source, "first vertex", &entry->row));
  return take_vertex(state, columns->target, "second vertex", &entry->column);
}

/* A first weight such as "unknown" must not make every edge weigh 1. */
static rocspx_status check_text_column(const parser *state) {
  const int column = state->header.columns.text;
  REQUIRE_IN_FILE(
      &state->reader, column == NO_COLUMN || !is_number(field_at(&state->fields, column)),
      WEIGHT_IN_DOUBT "\"%.40s\" has a number here but not for the first edge; " NAME_THE_COLUMNS,
      field_at(&state->header.headings, column));
  return ROCSPX_OK;
}

static rocspx_status take_edge(parser *state) {
  file_entry entry = {.real = 1};
  TRY(check_shape_of_names(state));
  TRY(refuse_repeated_headings(state));
  /* A bad vertex is the better message, unless a shift of the fields may be its cause. */
  if (state->reads_first_ones) {
    TRY(take_vertices(state, &entry));
    TRY(check_field_count(state));
  } else {
    if (state->names == NULL ||
        (state->header.columns.source > 0 && state->header.columns.target > 0))
      TRY(refuse_sums(state));
    TRY(check_field_count(state));
    TRY(take_vertices(state, &entry));
  }
  TRY(check_text_column(state));
  if (state->header.columns.weight != NO_COLUMN)
    TRY(take_weight(state, &entry.real));
  return entry_list_append(state->list, entry);
}

static rocspx_status parse_edge(parser *state, char *line) {
  const line_fields *fields = &state->fields;
  const bool is_first = state->list->count == 0;
  TRY(join_quoted_lines(state, &line));
  if (is_first)
    TRY(choose_columns(state, line));
  const char separator = edges_separator(&state->header, &line);
  split_line(line, separator, first_with_comment(state), &state->fields);
  /* With no headings, the comment may stand where the weight should. */
  if (fields->comment != NULL &&
      (fields->width <= state->last_column + 1 || state->header.headings.count == 0))
    TRY(check_comment(&state->reader, '#', fields->comment));
  if (fields->count == 0)
    return ROCSPX_OK;
  REQUIRE_IN_FILE(&state->reader, fields->count > 1,
                  "found only \"%.40s\"; an edge is two vertices, and a comment starts with #",
                  fields->text[0]);
  if (is_first) {
    state->first_edge_separator = fields->separator;
    state->first_edge_count = fields->count;
    state->first_edge_width = fields->width;
    state->first_edge_numbers = count_numbers(state);
  }
  return take_edge(state);
}

/* Under a first heading that is no vertex, a label such as #12 would make a comment of its edge. */
static bool may_be_labelled_edge(const parser *state) {
  const line_fields *headings = &state->header.headings;
  if (state->header.heading_line.number == 0 || state->fields.width != headings->width)
    return false;
  const heading first = understand_heading(headings->text[0]);
  const edge_columns *columns = &state->header.columns;
  const bool starts_with_vertex = state->list->count > 0
                                      ? columns->source == 0 || columns->target == 0
                                      : first.end != NULL || first.role == ROLE_UNKNOWN;
  int numbers = 0;
  for (int column = 1; column < state->fields.count; column++)
    numbers += is_number(field_at(&state->fields, column));
  return !starts_with_vertex && numbers >= 2;
}

/* So would a name such as a hashtag. */
static bool may_be_named_edge(const parser *state) {
  const line_fields *fields = &state->fields;
  const int width = state->list->count > 0 ? state->first_edge_width : state->header.headings.width;
  return state->names != NULL && fields->count > 1 && fields->width == width &&
         !is_number(fields->text[0] + 1) && !is_plainly_headings(fields);
}

static rocspx_status parse_comment(parser *state, char *line) {
  TRY(check_comment(&state->reader, *line, line + 1));
  const char separator = state->header.separator;
  if (separator == '\0' || separator == BLANKS || is_blank(line[1]))
    return ROCSPX_OK;
  split_line(line, separator, INT_MAX, &state->fields);
  REQUIRE_IN_FILE(&state->reader, !may_be_labelled_edge(state) && !may_be_named_edge(state),
                  "the line may be a comment, or an edge whose first field is \"%.40s\"; put that "
                  "field in quotes, or a blank after the comment's mark",
                  state->fields.text[0]);
  return ROCSPX_OK;
}

/* A first line such as gene1,gene2 is an edge after all if one of its words names a vertex. */
static rocspx_status reconsider_headings(parser *state) {
  const edge_columns *columns = &state->header.columns;
  if (state->header.heading_line.number == 0 || state->options->source_column != NULL)
    return ROCSPX_OK;
  const char *from = field_at(&state->header.headings, columns->source);
  const char *to = field_at(&state->header.headings, columns->target);
  if (is_explicit_pair(from, to) || is_number(from) ||
      (name_table_find(state->names, from) == NO_NAME &&
       name_table_find(state->names, to) == NO_NAME))
    return ROCSPX_OK;
  state->reader.line_number = state->header.heading_line.number;
  REQUIRE_IN_FILE(&state->reader,
                  columns->source == 0 && columns->target == 1 && columns->weight == NO_COLUMN,
                  "the line may be headings or an edge; head the columns source and target");
  file_entry entry = {.real = 1};
  TRY(name_table_add(state->names, from, &entry.row));
  TRY(name_table_add(state->names, to, &entry.column));
  return entry_list_append(state->list, entry);
}

/* The header may have read a second one, to tell whether the first is headings. */
static rocspx_status parse_first_edges(parser *state, char *first) {
  char *second = state->header.second_edge;
  if (second == NULL)
    return parse_edge(state, first);
  const int64_t second_number = state->reader.line_number;
  state->reader.line_number = state->header.stray.number;
  TRY(parse_edge(state, first));
  state->reader.line_number = second_number;
  return parse_edge(state, second);
}

static rocspx_status parse_file(parser *state, const char *path) {
  line_reader *reader = &state->reader;
  TRY(line_reader_open(reader, path, "#%"));
  /* Its lines, each a neighbour and a weight, would pass for edges. */
  REQUIRE_IN_FILE(reader, !has_extension(path, ".lgl"),
                  "by its name this is an LGL file; convert it with igraph's write_ncol");
  char *line = NULL;
  TRY(edges_read_header(reader, state->options, &state->header, &line));
  if (line != NULL)
    TRY(parse_first_edges(state, line));
  for (;;) {
    TRY(line_reader_next(reader, &line));
    if (line == NULL)
      break;
    if (is_comment(reader, line))
      TRY(parse_comment(state, line));
    else if (state->list->count > 0 || !has_no_fields(line))
      TRY(parse_edge(state, reader->line_start));
  }
  if (state->names != NULL && state->list->count > 0)
    TRY(reconsider_headings(state));
  /* More likely a failed download than a graph, as it cannot even give its vertices. */
  REQUIRE_IN_FILE(reader, state->list->count > 0, "the file holds no edges");
  const char *key = state->header.columns.weight_key;
  REQUIRE_IN_FILE(reader, key == NULL || state->has_seen_weight_key,
                  "no column is headed \"%.40s\", and no edge's dict has that key", key);
  return ROCSPX_OK;
}

rocspx_status edges_parse(const char *path, const rocspx_edges_options *options,
                          rocspx_type value_type, entry_list *list, name_table *names,
                          int64_t *vertices) {
  USE_C_LOCALE();
  parser *state = calloc(1, sizeof *state);
  REQUIRE_ALLOCATED(state, sizeof *state);
  state->options = options;
  state->value_type = value_type;
  state->list = list;
  state->names = options->names != NULL ? names : NULL;
  const rocspx_status status = parse_file(state, path);
  line_reader_close(&state->reader);
  *vertices = state->names != NULL ? names->count : state->vertices;
  free(state);
  /* The second line of a Harwell-Boeing file passes for an edge. */
  return list->count <= 1 ? explain_by_name(path, status) : status;
}
