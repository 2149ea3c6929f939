#include "io/edges_parse.h"

#include <string.h>
#include <strings.h>

#include <rocspx/io.h>

#include "core/types.h"
#include "io/line_fields.h"
#include "io/numbers.h"

static const char comment_marks[] = "#%";

/* Positions in a line. */
enum { SOURCE, TARGET, WEIGHT };

typedef struct parser {
  line_reader reader;
  rocspx_type value_type;
  entry_list *list;
  int64_t vertices;
  int headings;
  bool has_weights; /* that are to be read */
  int first_edge_fields;
  int first_edge_numbers;
} parser;

static bool reads_weights(const parser *state) {
  return state->value_type != ROCSPX_NO_TYPE;
}

/* Fields go by their position, so headings that plainly say otherwise are refused. */
static rocspx_status take_headings(parser *state, const line_fields *headings) {
  static const struct {
    const char *name;
    int position;
  } usual[] = {{"source", SOURCE}, {"src", SOURCE}, {"from", SOURCE},  {"target", TARGET},
               {"dst", TARGET},    {"to", TARGET},  {"weight", WEIGHT}};
  const line_reader *reader = &state->reader;
  REQUIRE_IN_FILE(reader, *headings->text[SOURCE] != '\0',
                  "the first column has no heading, so it seems to number the rows; remove it");
  for (int position = 0; position < min_int64(headings->count, KEPT_FIELDS); position++)
    for (size_t known = 0; known < sizeof usual / sizeof *usual; known++)
      REQUIRE_IN_FILE(
          reader,
          position == usual[known].position ||
              strcasecmp(headings->text[position], usual[known].name) != 0 ||
              (usual[known].position == WEIGHT && position > WEIGHT && !reads_weights(state)),
          "\"%s\" heads column %d; the columns must be the source, the target and then the weight",
          usual[known].name, position + 1);
  state->headings = headings->count;
  state->has_weights = reads_weights(state) && headings->count > WEIGHT &&
                       strcasecmp(headings->text[WEIGHT], "weight") == 0;
  return ROCSPX_OK;
}

/* These start with the comment mark, so they would silently drop an edge or its weight. */
static rocspx_status refuse_error_cells(const line_reader *reader, const char *line) {
  static const char *const cells[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",
                                      "#NUM!", "#NULL!",  "#SPILL!", "#CALC!"};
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
  char *field = fields->text[WEIGHT];
  REQUIRE_IN_FILE(reader, fields->count > WEIGHT && *field != '\0', "the weight is empty");
  TRY(take_real(reader, &field, "weight", state->value_type, weight));
  return require_line_end(reader, field, "the weight");
}

static int count_numbers(const parser *state, const line_fields *fields) {
  return count_leading_numbers(fields, reads_weights(state) ? WEIGHT + 1 : WEIGHT);
}

/* Otherwise a cut-off line, a decimal comma or a list of each vertex's neighbours would pass for
 * edges. Labels after the numbers may come and go, and so may any unread cell under a heading. */
static rocspx_status check_field_count(const parser *state, const line_fields *fields) {
  const bool has_headings = state->headings > 0;
  REQUIRE_IN_FILE(&state->reader, !has_headings || fields->count <= state->headings,
                  "the line has %d fields under %d headings; is there a decimal comma, or a column "
                  "with no heading?",
                  fields->count, state->headings);
  REQUIRE_IN_FILE(&state->reader,
                  fields->count == state->first_edge_fields ||
                      (has_headings && fields->keeps_positions && !reads_weights(state)) ||
                      count_numbers(state, fields) == state->first_edge_numbers,
                  "the line has %d fields, but the first edge has %d", fields->count,
                  state->first_edge_fields);
  return ROCSPX_OK;
}

static void note_first_edge(parser *state, const line_fields *fields) {
  state->first_edge_fields = fields->count;
  state->first_edge_numbers = count_numbers(state, fields);
  if (reads_weights(state) && fields->count > WEIGHT)
    state->has_weights = true;
}

static rocspx_status parse_line(parser *state, char *line) {
  line_fields fields = split_line(line);
  if (fields.count == 0) /* a spreadsheet's empty row */
    return ROCSPX_OK;
  REQUIRE_IN_FILE(
      &state->reader, fields.count > TARGET,
      "found only \"%.40s\"; an edge is two vertex numbers, and a comment starts with #",
      fields.text[SOURCE]);
  if (state->list->count == 0) {
    if (state->headings == 0 && is_name(fields.text[SOURCE]) && is_name(fields.text[TARGET]))
      return take_headings(state, &fields);
    note_first_edge(state, &fields);
  }
  file_entry entry = {.real = 1};
  TRY(take_vertex(state, fields.text[SOURCE], "first vertex", &entry.row));
  TRY(take_vertex(state, fields.text[TARGET], "second vertex", &entry.column));
  TRY(check_field_count(state, &fields));
  if (state->has_weights)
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
        reader, *line != '%' || strncasecmp(line + strspn(line, "% "), banner, strlen(banner)) != 0,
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
