/* What a column's heading says of it, in whatever case and spelling: source_id, FromNodeId and
 * :START_ID(User) all name the source. */
#pragma once

#include <stdbool.h>

typedef enum column_role {
  ROLE_UNKNOWN,
  ROLE_ROW_NUMBER, /* numbers the edges: edge_id, or no heading at all */
  ROLE_IDENTIFIER, /* may be a vertex, but is no weight: user_id, key */
  ROLE_ATTRIBUTE,  /* neither a vertex nor a weight: type, date */
  ROLE_TIME,       /* a duration, which may be the weight, or a moment, which is not */
  ROLE_MEASURE,    /* the weight if nothing else is: length, cost */
  ROLE_WEIGHT
} column_role;

/* How surely two headings name an edge's source and target, from least to most. */
typedef enum pair_rank {
  NO_PAIR,
  LOOSE_PAIR,        /* from_user and to_item */
  LIKELY_PAIR,       /* from_stop and to_stop; gene1 and gene2; start and end, which may be times */
  CONVENTIONAL_PAIR, /* u and v; node1 and node2 */
  EXPLICIT_PAIR      /* source and target; from_id and to_id */
} pair_rank;

enum { HEADING_BYTES = 64 };

typedef struct heading {
  const struct end_word *end; /* the word that marks one end of an edge, or null */
  column_role role;
  bool mentions_vertex;     /* by a word such as node or id */
  bool is_plural;           /* as a count's heading is: clicks, trips */
  char stem[HEADING_BYTES]; /* its other words */
} heading;

heading understand_heading(const char *text);

pair_rank rank_pair(const heading *source, const heading *target);

/* Whether two headings are such as source and target. */
bool is_explicit_pair(const char *source, const char *target);

/* Whether the text says what a vertex is and not which, as user and friend_id do but not user7. */
bool is_kind_of_vertex(const char *text);

/* Whether people disagree on which of this heading and its partner is the source, as they do on
 * head and tail. */
bool has_disputed_direction(const heading *column);

/* Whether the heading has a word such as "from", or such as "to". */
bool suggests_source(const heading *column);
bool suggests_target(const heading *column);
