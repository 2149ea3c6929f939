#include "io/edges_parse.h"

#include <string.h>
#include <strings.h>

#include <rocspx/io.h>

#include "core/types.h"
#include "io/numbers.h"

static const char comment_marks[] = "#%";

/* The two vertices and the weight. */
enum { USED_FIELDS = 3 };

/* Further fields matter only for their headings. */
enum { KEPT_FIELDS = 8 };

typedef struct line_fields {
  char *text[KEPT_FIELDS];
  int count; /* up to the last that is not empty, used or not */
} line_fields;

typedef struct parser {
  line_reader reader;
  rocspx_type value_type;
  entry_list *list;
  int64_t vertices;
  int headings;
  int first_edge_fields;
} parser;

/* What follows the first field separates them all. So where that is a blank or a semicolon, a
 * decimal comma stays in its number and is reported, instead of making a field of the decimals. */
static char find_separator(const char *line) {
  const char *after = line + strcspn(line, " \t,;");
  after += strspn(after, " \t");
  return *after == ',' || *after == ';' ? *after : ' ';
}

/* Without the blanks and quotes round it. Null after the last. */
static char *take_field(char **rest, char separator) {
  char *field = separator == ' ' ? take_word(rest) : *rest;
  if (field == NULL)
    return NULL;
  char *end = field + strcspn(field, (const char[]){separator, '\0'});
  if (separator != ' ')
    *rest = *end == '\0' ? NULL : end + 1;
  field += strspn(field, " \t\"");
  while (end > field && strchr(" \t\"", end[-1]) != NULL)
    end--;
  *end = '\0';
  return field;
}

static line_fields split_line(char *line) {
  const char separator = find_separator(line);
  line[strcspn(line, "#")] = '\0';
  line_fields fields = {0};
  char *field = NULL;
  for (int position = 0; (field = take_field(&line, separator)) != NULL; position++) {
    if (position < KEPT_FIELDS)
      fields.text[position] = field;
    if (*field != '\0')
      fields.count = position + 1;
  }
  return fields;
}

static bool is_name(const char *field) {
  return *field == '\0' || strchr("0123456789+-.", *field) == NULL;
}

/* Fields go by their position, so headings that plainly say otherwise are refused. */
static rocspx_status check_headings(const line_reader *reader, const line_fields *headings,
                                    bool reads_weights) {
  static const struct {
    const char *name;
    int position;
  } usual[] = {{"source", 0}, {"src", 0}, {"from", 0},  {"target", 1},
               {"dst", 1},    {"to", 1},  {"weight", 2}};
  REQUIRE_IN_FILE(reader, *headings->text[0] != '\0',
                  "the first column has no heading, so it seems to number the rows; remove it");
  for (int position = 0; position < min_int64(headings->count, KEPT_FIELDS); position++)
    for (size_t known = 0; known < sizeof usual / sizeof *usual; known++)
      REQUIRE_IN_FILE(
          reader,
          position == usual[known].position ||
              strcasecmp(headings->text[position], usual[known].name) != 0 ||
              (usual[known].position == 2 && position > 2 && !reads_weights),
          "\"%s\" heads column %d; the columns must be the source, the target and then the weight",
          usual[known].name, position + 1);
  return ROCSPX_OK;
}

/* These start with the comment mark, so they would silently drop an edge or its weight. */
static rocspx_status refuse_error_cells(const line_reader *reader, const char *line) {
  static const char *const cells[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
  const char *mark = strchr(line, '#');
  for (size_t cell = 0; mark != NULL && cell < sizeof cells / sizeof *cells; cell++)
    REQUIRE_IN_FILE(reader, strncmp(mark, cells[cell], strlen(cells[cell])) != 0,
                    "%s is a spreadsheet's error, not a number", cells[cell]);
  return ROCSPX_OK;
}

static rocspx_status take_vertex(parser *state, char *field, const char *what, int64_t *vertex) {
  const line_reader *reader = &state->reader;
  REQUIRE_IN_FILE(reader, *field != '\0', "the %s is empty", what);
  TRY(take_count(reader, &field, what, vertex));
  REQUIRE_AT_LINE(reader, *vertex < ROCSPX_FILE_MAX_ROWS, ROCSPX_TOO_LARGE,
                  "the %s is %" PRId64 ", past the limit of %" PRId64 "; renumber the vertices",
                  what, *vertex, ROCSPX_FILE_MAX_ROWS - 1);
  state->vertices = max_int64(state->vertices, *vertex + 1);
  return require_line_end(reader, field, "a vertex");
}

static rocspx_status take_weight(const parser *state, line_fields *fields, double *weight) {
  const line_reader *reader = &state->reader;
  /* Otherwise a cut-off line, or a list of each vertex's neighbours, would pass for edges. */
  REQUIRE_IN_FILE(reader, fields->count == state->first_edge_fields,
                  "the line has %d fields, but the first edge has %d", fields->count,
                  state->first_edge_fields);
  if (fields->count < USED_FIELDS)
    return ROCSPX_OK;
  char *field = fields->text[2];
  REQUIRE_IN_FILE(reader, *field != '\0', "the weight is empty");
  TRY(take_real(reader, &field, "weight", state->value_type, weight));
  return require_line_end(reader, field, "the weight");
}

static rocspx_status parse_line(parser *state, char *line) {
  line_fields fields = split_line(line);
  if (fields.count == 0) /* a spreadsheet's empty row */
    return ROCSPX_OK;
  REQUIRE_IN_FILE(
      &state->reader, fields.count >= 2,
      "found only \"%.40s\"; an edge is two vertex numbers, and a comment starts with #",
      fields.text[0]);
  if (state->list->count == 0) {
    if (state->headings == 0 && is_name(fields.text[0]) && is_name(fields.text[1])) {
      state->headings = fields.count;
      return check_headings(&state->reader, &fields, state->value_type != ROCSPX_NO_TYPE);
    }
    state->first_edge_fields = fields.count;
  }
  REQUIRE_IN_FILE(&state->reader, state->headings < USED_FIELDS || fields.count <= state->headings,
                  "the line has %d fields under %d headings; is there a decimal comma?",
                  fields.count, state->headings);
  file_entry entry = {.real = 1};
  TRY(take_vertex(state, fields.text[0], "first vertex", &entry.row));
  TRY(take_vertex(state, fields.text[1], "second vertex", &entry.column));
  if (state->value_type != ROCSPX_NO_TYPE)
    TRY(take_weight(state, &fields, &entry.real));
  return entry_list_append(state->list, entry);
}

static rocspx_status parse_file(parser *state, const char *path) {
  static const char banner[] = "MatrixMarket";
  line_reader *reader = &state->reader;
  TRY(line_reader_open(reader, path, comment_marks));
  for (;;) {
    char *line = NULL;
    TRY(line_reader_next(reader, &line));
    if (line == NULL)
      break;
    /* Its size line would pass for an edge. */
    REQUIRE_IN_FILE(
        reader, *line != '%' || strncasecmp(line + strspn(line, "%"), banner, strlen(banner)) != 0,
        "this is a Matrix Market file, not an edge list");
    TRY(refuse_error_cells(reader, line));
    if (strchr(comment_marks, *line) == NULL)
      TRY(parse_line(state, line));
  }
  /* More likely a failed download than a graph, as it cannot even give its vertices. */
  REQUIRE_IN_FILE(reader, state->list->count > 0, "the file holds no edges");
  return ROCSPX_OK;
}

rocspx_status edges_parse(const char *path, rocspx_type value_type, entry_list *list,
                          int64_t *vertices) {
  USE_C_LOCALE();
  parser state = {.value_type = value_type, .list = list};
  const rocspx_status status = parse_file(&state, path);
  line_reader_close(&state.reader);
  *vertices = state.vertices;
  return status;
}
