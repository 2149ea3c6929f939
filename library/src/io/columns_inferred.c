/* The columns that the headings point to. docs/edges.md states these rules for users. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/types.h"
#include "io/edge_columns.h"
#include "io/heading.h"

#define VERTICES_IN_DOUBT "the headings leave doubt about the source and the target: "

typedef struct column_pair {
  int source;
  int target;
  pair_rank rank;
} column_pair;

/* A word for a missing or infinite number is no text, and neither is a sum of money. */
static bool is_text(const char *field) {
  static const char *const absent[] = {"na", "n/a", "null", "none"};
  for (size_t word = 0; word < sizeof absent / sizeof *absent; word++)
    if (strcasecmp(field, absent[word]) == 0)
      return false;
  if (is_number(field))
    return false;
  return isalpha((unsigned char)*field) || *field == '[' ||
         ((unsigned char)*field >= 0x80 && strpbrk(field, "0123456789") == NULL);
}

static bool has_fraction(const char *field) {
  const double value = strtod(field, NULL);
  return is_number(field) && isfinite(value) && value != trunc(value);
}

static int first_of(column_pair pair) {
  return pair.source < pair.target ? pair.source : pair.target;
}

/* Of V0, V1 and V2 the first two are the pair. */
static bool is_rival(column_pair pair, column_pair best) {
  return pair.source != best.target &&
         (pair.rank == best.rank ||
          (pair.rank >= CONVENTIONAL_PAIR && first_of(pair) < first_of(best)));
}

/* The surest pair, and any other that is too good to pass over. Given an edge, columns where it has
 * text are left out, so source_id is preferred to a source that is a name. */
static column_pair find_best_pair(const heading *meanings, int count, const line_fields *edge,
                                  column_pair *rival) {
  column_pair best = {0};
  *rival = best;
  for (int pass = 0; pass < 2; pass++)
    for (int source = 0; source < count; source++)
      for (int target = 0; target < count && meanings[source].end != NULL; target++) {
        const column_pair pair = {source, target, rank_pair(&meanings[source], &meanings[target])};
        if (pair.rank == NO_PAIR ||
            (edge != NULL && (is_text(field_at(edge, source)) || is_text(field_at(edge, target)))))
          continue;
        if (pass == 0 && pair.rank > best.rank)
          best = pair;
        if (pass == 1 && (source != best.source || target != best.target) && is_rival(pair, best))
          *rival = pair;
      }
  return best;
}

static bool may_be_vertex(const heading *meaning) {
  return meaning->role == ROLE_UNKNOWN || meaning->role == ROLE_IDENTIFIER;
}

static bool holds_possible_vertex(const heading *meanings, const line_fields *edge, int column) {
  const char *field = field_at(edge, column);
  return may_be_vertex(&meanings[column]) && is_number(field) && !has_fraction(field);
}

static int count_possible_vertices(const heading *meanings, const line_fields *edge, int begin,
                                   int end) {
  int count = 0;
  for (int column = begin; column < end; column++)
    count += holds_possible_vertex(meanings, edge, column);
  return count;
}

/* The two vertices are headed in one style. So in user_id,item_id,n and in user,item,clicks the
 * third is no vertex. A bare "id" may number the edges, and shows nothing. */
static bool is_unlike_pair(const heading *pair, const heading *other) {
  if (pair[0].role != pair[1].role || pair[0].stem[0] == '\0')
    return false;
  if (pair[0].role == ROLE_IDENTIFIER && other->role != ROLE_IDENTIFIER)
    return true;
  return other->is_plural && !pair[0].is_plural && !pair[1].is_plural;
}

/* Whether a column between the pair at `first` and any weight could be a vertex too. */
static bool has_third_vertex(const heading *meanings, int count, const line_fields *edge,
                             int first) {
  for (int column = first + 2; column < count && meanings[column].role < ROLE_MEASURE; column++)
    if (holds_possible_vertex(meanings, edge, column) &&
        !is_unlike_pair(&meanings[first], &meanings[column]))
      return true;
  return false;
}

/* As in user,group,count, whatever the first two headings mean elsewhere. */
static bool leaves_only_first_two(const heading *meanings, int count, const line_fields *edge) {
  if (count < 2 || (meanings[0].role == ROLE_ROW_NUMBER && meanings[0].stem[0] == '\0'))
    return false; /* the first column has no heading, or one such as "index" */
  return count == 2 || (meanings[0].role < ROLE_MEASURE && meanings[1].role < ROLE_MEASURE &&
                        meanings[2].role >= ROLE_MEASURE &&
                        count_possible_vertices(meanings, edge, 2, count) == 0);
}

/* With no telling words, the vertices are the first two columns after any row numbers, provided
 * that no other column could be one. */
static bool find_leading_pair(const heading *meanings, int count, const line_fields *edge,
                              column_pair *pair) {
  int first = 0;
  if (!leaves_only_first_two(meanings, count, edge)) {
    while (first < count && meanings[first].role == ROLE_ROW_NUMBER)
      first++;
    if (first + 2 > count || !may_be_vertex(&meanings[first]) ||
        !may_be_vertex(&meanings[first + 1]) || has_third_vertex(meanings, count, edge, first))
      return false;
    /* In record,artist,plays the first column may be a vertex, and the last a count. */
    if (first > 0 && meanings[first + 1].is_plural && !meanings[first].is_plural)
      return false;
  }
  *pair = (column_pair){first, first + 1, NO_PAIR};
  return !suggests_target(&meanings[first]) && !suggests_source(&meanings[first + 1]);
}

static rocspx_status choose_pair(const line_reader *reader, const line_fields *headings,
                                 const heading *meanings, const line_fields *edge,
                                 column_pair *best) {
  char *const *text = headings->text;
  column_pair rival;
  *best = find_best_pair(meanings, headings->count, edge, &rival);
  if (best->rank == NO_PAIR) /* reading the edge will then say what is wrong with it */
    *best = find_best_pair(meanings, headings->count, NULL, &rival);
  if (best->rank == NO_PAIR) {
    REQUIRE_IN_FILE(reader, find_leading_pair(meanings, headings->count, edge, best),
                    VERTICES_IN_DOUBT "none are like \"from\" and \"to\"; " NAME_THE_COLUMNS);
    return ROCSPX_OK;
  }
  REQUIRE_IN_FILE(reader, rival.rank == NO_PAIR,
                  VERTICES_IN_DOUBT
                  "\"%.40s\" and \"%.40s\", or \"%.40s\" and \"%.40s\"; " NAME_THE_COLUMNS,
                  text[best->source], text[best->target], text[rival.source], text[rival.target]);
  REQUIRE_IN_FILE(reader,
                  best->rank >= CONVENTIONAL_PAIR ||
                      count_possible_vertices(meanings, edge, 0, first_of(*best)) < 2,
                  VERTICES_IN_DOUBT
                  "\"%.40s\" and \"%.40s\", or two before them; " NAME_THE_COLUMNS,
                  text[best->source], text[best->target]);
  REQUIRE_IN_FILE(
      reader, best->source < best->target || !has_disputed_direction(&meanings[best->source]),
      VERTICES_IN_DOUBT "an edge may run from \"%.40s\" to \"%.40s\" or back; " NAME_THE_COLUMNS,
      text[best->target], text[best->source]);
  return ROCSPX_OK;
}

/* Its rows and its columns have the same labels. */
static bool is_adjacency_matrix(const line_fields *headings, const line_fields *edge) {
  return headings->count > 3 && *headings->text[0] == '\0' &&
         strcmp(headings->text[1], field_at(edge, 0)) == 0 && *headings->text[1] != '\0';
}

rocspx_status infer_vertices(const line_reader *reader, const line_fields *headings,
                             const line_fields *first_edge, edge_columns *columns) {
  column_pair pair = {0, 1, NO_PAIR};
  if (headings->count > 0) {
    REQUIRE_IN_FILE(reader, !is_adjacency_matrix(headings, first_edge),
                    VERTICES_IN_DOUBT "this may be an adjacency matrix; if not, " NAME_THE_COLUMNS);
    const size_t bytes = (size_t)headings->count * sizeof(heading);
    heading *meanings = malloc(bytes);
    REQUIRE_ALLOCATED(meanings, bytes);
    for (int column = 0; column < headings->count; column++)
      meanings[column] = understand_heading(headings->text[column]);
    const rocspx_status status = choose_pair(reader, headings, meanings, first_edge, &pair);
    free(meanings);
    TRY(status);
  }
  columns->source = pair.source;
  columns->target = pair.target;
  return ROCSPX_OK;
}

bool is_plainly_headings(const line_fields *line) {
  enum { MOST_LOOKED_AT = 64 };
  heading meanings[MOST_LOOKED_AT];
  const int count = (int)min_int64(line->count, MOST_LOOKED_AT);
  for (int column = 0; column < count; column++)
    meanings[column] = understand_heading(line->text[column]);
  column_pair rival;
  const column_pair best = find_best_pair(meanings, count, NULL, &rival);
  if (line->separator != BLANKS || best.rank < CONVENTIONAL_PAIR)
    return line->separator != BLANKS && best.rank >= LIKELY_PAIR;
  /* Words between blanks may be a sentence, such as "flights from Oslo to Rome". */
  return abs(best.source - best.target) == 1 || meanings[first_of(best) + 1].role != ROLE_UNKNOWN;
}

/* How good a claim a column has to be the weight, from least to most. */
typedef enum weight_claim { NO_CLAIM, POSSIBLE, BY_MEASURE, BY_NAME } weight_claim;

/* A time of 10^8 or more counts from 1970, and so is a moment and not a duration. */
static bool may_be_timestamp(const char *field) {
  return strtod(field, NULL) >= 1e8;
}

static weight_claim claim_of(column_role role, const char *field) {
  if (role == ROLE_WEIGHT)
    return BY_NAME;
  if (role == ROLE_MEASURE || (role == ROLE_UNKNOWN && *field == '{'))
    return BY_MEASURE;
  if (role == ROLE_TIME)
    return is_number(field) && !may_be_timestamp(field) ? BY_MEASURE : NO_CLAIM;
  if (role == ROLE_IDENTIFIER) /* a word such as "fluid" only looks like one */
    return has_fraction(field) ? POSSIBLE : NO_CLAIM;
  return role == ROLE_UNKNOWN && !is_text(field) ? POSSIBLE : NO_CLAIM;
}

/* An empty field under an unknown heading has a claim only in the weight's usual place. */
static weight_claim claim_at(const line_fields *headings, const line_fields *edge,
                             const edge_columns *columns, int column, bool is_usual_place) {
  if (column == columns->source || column == columns->target)
    return NO_CLAIM;
  const char *field = field_at(edge, column);
  const column_role role = understand_heading(headings->text[column]).role;
  if (role == ROLE_UNKNOWN && *field == '\0' && !(is_usual_place && column < edge->width))
    return NO_CLAIM;
  return claim_of(role, field);
}

static rocspx_status infer_headed_weight(const line_reader *reader, const line_fields *headings,
                                         const line_fields *edge, edge_columns *columns) {
  const int usual = (int)max_int64(columns->source, columns->target) + 1;
  weight_claim best = NO_CLAIM;
  int rival = NO_COLUMN;
  for (int column = 0; column < headings->count; column++) {
    const weight_claim claim = claim_at(headings, edge, columns, column, column == usual);
    if (claim > best) {
      /* An unknown heading in the usual place yields only to a column that is named the weight. */
      rival = columns->weight == usual && claim < BY_NAME ? usual : NO_COLUMN;
      columns->weight = column;
      best = claim;
    } else if (claim == best && claim != NO_CLAIM) {
      rival = column;
    }
  }
  if (best == NO_CLAIM) {
    if (usual < headings->count && understand_heading(headings->text[usual]).role == ROLE_UNKNOWN)
      columns->text = usual;
    return ROCSPX_OK;
  }
  const char *name = headings->text[columns->weight];
  REQUIRE_IN_FILE(reader, rival == NO_COLUMN,
                  WEIGHT_IN_DOUBT "\"%.40s\" or \"%.40s\"; " NAME_THE_COLUMNS, name,
                  headings->text[rival]);
  const bool is_plausible =
      best > POSSIBLE ? understand_heading(name).role != ROLE_TIME
                      : columns->weight == usual && !may_be_timestamp(field_at(edge, usual));
  REQUIRE_IN_FILE(reader, is_plausible, WEIGHT_IN_DOUBT "\"%.40s\" or none; " NAME_THE_COLUMNS,
                  name);
  return ROCSPX_OK;
}

rocspx_status infer_weight(const line_reader *reader, const line_fields *headings,
                           const line_fields *first_edge, edge_columns *columns) {
  enum { THIRD = 2 };
  if (headings->count > 0)
    return infer_headed_weight(reader, headings, first_edge, columns);
  REQUIRE_IN_FILE(reader, *field_at(first_edge, THIRD + 1) != '{',
                  "the weight may be the third field, or in the dict after it; " NAME_THE_COLUMNS);
  if (first_edge->count > THIRD)
    columns->weight = THIRD;
  return ROCSPX_OK;
}
