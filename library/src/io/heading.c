#include "io/heading.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Each list has its words between blanks. */
static const char vertex_words[] = " id ids node nodes vertex vertices index idx no nr num number ";
static const char vertex_kinds[] =
    " account actor author customer follower following follows friend item member movie neighbor "
    "neighbour page paper person product user username ";
/* Neo4j adds a type, as in weight:float. */
static const char empty_words[] = " int long float double ";
static const char edge_words[] = " edge edges link arc rel relationship row line record unnamed ";
static const char row_number_words[] =
    " arc edge edgeid eid fid idx index link objectid pk record row rowid rownames seq suid ";
static const char weight_words[] = " weight weights edgeweight w wt wgt gewicht poids peso ";
static const char measure_words[] =
    " amount bid capacity correlation cost count dist distance duration flow freq frequency km len "
    "length meters metres miles minutes paid price prob probability qty quantity rating score "
    "seconds sign similarity strength travel traveltime val value volume weight weights ";
/* "index" is not here, as it ends measures such as jaccard_index. */
static const char identifier_words[] = " code id ids idx k key label name no nr port ";
static const char time_words[] = " endtime starttime stoptime t time ";
/* Seconds are not here, as moments are counted in them too. */
static const char duration_units[] = " days h hours hr hrs min mins ";
static const char attribute_words[] =
    " category class cluster color colour comment community created date datetime day description "
    "directed epoch geometry group highway interaction kind lat latitude layer lng lon longitude "
    "month note notes oneway ref relation reversed selected since timeset timestamp timestep ts "
    "type unit unixts updated year ";

/* A source pairs with a target of its own family. Among numbers, each pairs with the next. */
typedef enum family {
  DIRECTIONS,
  U_V,
  I_J,
  ROW_COLUMN,
  CITATIONS,
  FOLLOWERS,
  TAIL_HEAD,
  PARENT_CHILD,
  NUMBERS,
  A_B,
  S_T,
  X_Y
} family;

typedef struct end_word {
  const char *words;
  family family;
  int position;   /* a target's is one more than its source's */
  pair_rank rank; /* where the heading is the word alone */
} end_word;

static const end_word end_words[] = {
    {" source src from origin orig sender init von quelle origen origine ", DIRECTIONS, 0,
     EXPLICIT_PAIR},
    {" target tgt trg dst dest destination to sink receiver recipient term nach ziel destino "
     "cible ",
     DIRECTIONS, 1, EXPLICIT_PAIR},
    {" start begin ", DIRECTIONS, 0, LIKELY_PAIR},
    {" end ", DIRECTIONS, 1, LIKELY_PAIR},
    {" u ", U_V, 0, CONVENTIONAL_PAIR},
    {" citing ", CITATIONS, 0, CONVENTIONAL_PAIR},
    {" cited ", CITATIONS, 1, CONVENTIONAL_PAIR},
    {" follower ", FOLLOWERS, 0, CONVENTIONAL_PAIR},
    {" followee followed ", FOLLOWERS, 1, CONVENTIONAL_PAIR},
    {" tail ", TAIL_HEAD, 0, CONVENTIONAL_PAIR},
    {" head ", TAIL_HEAD, 1, CONVENTIONAL_PAIR},
    {" parent ", PARENT_CHILD, 0, CONVENTIONAL_PAIR},
    {" child ", PARENT_CHILD, 1, CONVENTIONAL_PAIR},
    {" 0 ", NUMBERS, 0, LIKELY_PAIR},
    {" 1 first ", NUMBERS, 1, LIKELY_PAIR},
    {" 2 second ", NUMBERS, 2, LIKELY_PAIR},
    {" v ", U_V, 1, CONVENTIONAL_PAIR},
    {" i ", I_J, 0, CONVENTIONAL_PAIR},
    {" j ", I_J, 1, CONVENTIONAL_PAIR},
    {" row rows ", ROW_COLUMN, 0, CONVENTIONAL_PAIR},
    {" col cols column ", ROW_COLUMN, 1, CONVENTIONAL_PAIR},
    {" a ", A_B, 0, LIKELY_PAIR},
    {" b ", A_B, 1, LIKELY_PAIR},
    {" s f ", S_T, 0, LIKELY_PAIR},
    {" t ", S_T, 1, LIKELY_PAIR},
    {" x ", X_Y, 0, LOOSE_PAIR},
    {" y ", X_Y, 1, LOOSE_PAIR}};

enum { MOST_WORDS = 8 };

typedef struct word_list {
  char word[MOST_WORDS][HEADING_BYTES];
  int count;
} word_list;

static bool is_among(const char *word, const char *list) {
  const size_t length = strlen(word);
  for (const char *at = list; length > 0 && (at = strstr(at + 1, word)) != NULL;)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

static int count_among(const word_list *words, const char *list) {
  int count = 0;
  for (int word = 0; word < words->count; word++)
    count += is_among(words->word[word], list);
  return count;
}

static bool is_word_byte(unsigned char byte) {
  return isalnum(byte) || byte >= 0x80;
}

/* A word ends at punctuation, between letters and digits, and at a hump of camel case. */
static bool ends_heading_word(const unsigned char *next) {
  return !is_word_byte(*next) || !isdigit(*next) != !isdigit(next[-1]) ||
         (isupper(*next) && islower(next[-1]));
}

/* What is in brackets is a unit or a Neo4j ID space, and is left out, except in Cypher's id(a) and
 * in time (min). */
static word_list split_words(const char *text) {
  word_list words = {0};
  for (const unsigned char *at = (const unsigned char *)text;
       *at != '\0' && words.count < MOST_WORDS;) {
    if ((*at == '(' || *at == '[') && words.count > 0 && !is_among(words.word[0], " id time "))
      break;
    if (!is_word_byte(*at)) {
      at++;
      continue;
    }
    char *word = words.word[words.count];
    int length = 0;
    do
      word[length++] = (char)tolower(*at++);
    while (!ends_heading_word(at) && length < HEADING_BYTES - 1);
    word[length] = '\0';
    words.count += !is_among(word, empty_words);
  }
  return words;
}

static bool ends_with(const char *word, const char *suffix) {
  const size_t length = strlen(word);
  return length >= strlen(suffix) && strcmp(word + length - strlen(suffix), suffix) == 0;
}

static column_role role_of_word(const char *word) {
  if (is_among(word, measure_words))
    return ROLE_MEASURE;
  if (is_among(word, attribute_words))
    return ROLE_ATTRIBUTE;
  if (is_among(word, time_words))
    return ROLE_TIME;
  return is_among(word, identifier_words) || ends_with(word, "id") ? ROLE_IDENTIFIER : ROLE_UNKNOWN;
}

static bool numbers_the_rows(const word_list *words) {
  const char *first = words->word[0];
  if (words->count <= 1)
    return words->count == 0 || is_among(first, row_number_words);
  return is_among(first, edge_words) &&
         (strcmp(first, "unnamed") == 0 ||
          count_among(words, " id index idx no nr num number names ") == words->count - 1);
}

/* The last word that is known decides, as in cost_type and length_m. A rate such as calls_per_day
 * is a measure, and so is a time that is plainly a duration, such as travel_time. */
static column_role role_of(const word_list *words) {
  if (numbers_the_rows(words))
    return ROLE_ROW_NUMBER;
  if (count_among(words, weight_words) == 1 &&
      count_among(words, edge_words) + count_among(words, " e r ") == words->count - 1)
    return ROLE_WEIGHT;
  if (count_among(words, " per ") > 0)
    return ROLE_MEASURE;
  column_role role = ROLE_UNKNOWN;
  for (int word = words->count - 1; word >= 0 && role == ROLE_UNKNOWN; word--)
    role = role_of_word(words->word[word]);
  const bool is_duration =
      count_among(words, measure_words) + count_among(words, duration_units) > 0;
  return role == ROLE_TIME && is_duration ? ROLE_MEASURE : role;
}

/* Takes "node" and its like off both ends of a word such as fromnodeid. */
static bool strip_vertex_words(char *word) {
  static const char *const affixes[] = {"id", "node", "vertex"};
  const size_t original_length = strlen(word);
  for (size_t known = 0; known < sizeof affixes / sizeof *affixes; known++) {
    const size_t length = strlen(affixes[known]);
    if (ends_with(word, affixes[known]))
      word[strlen(word) - length] = '\0';
    else if (strncmp(word, affixes[known], length) == 0)
      memmove(word, word + length, strlen(word + length) + 1);
  }
  return strlen(word) < original_length;
}

/* Sets the end word, the earliest in the table that the heading has, and blanks it in the list. */
static void take_end_word(word_list *words, heading *column) {
  for (size_t known = 0; known < sizeof end_words / sizeof *end_words; known++)
    for (int word = 0; word < words->count; word++)
      if (is_among(words->word[word], end_words[known].words)) {
        column->end = &end_words[known];
        words->word[word][0] = '\0';
        return;
      }
}

static bool is_plural(const char *word) {
  return strlen(word) > 3 && ends_with(word, "s") && !ends_with(word, "ss") &&
         !ends_with(word, "us") && !ends_with(word, "is");
}

heading understand_heading(const char *text) {
  word_list words = split_words(text);
  heading column = {.role = role_of(&words)};
  for (int index = 0; index < words.count; index++) {
    char *word = words.word[index];
    const bool is_vertex_word = is_among(word, vertex_words);
    if (is_vertex_word)
      *word = '\0';
    column.mentions_vertex |= is_vertex_word || strip_vertex_words(word);
  }
  /* A number alone is more likely data than a heading. */
  if (words.count > 1 || !isdigit((unsigned char)words.word[0][0]))
    take_end_word(&words, &column);
  for (int word = 0; word < words.count; word++) {
    const size_t length = strlen(column.stem);
    snprintf(column.stem + length, sizeof column.stem - length, "%s", words.word[word]);
  }
  column.is_plural = column.role == ROLE_UNKNOWN && is_plural(column.stem);
  return column;
}

/* start_time and source_type describe an end of the edge, and do not name it. */
static bool names_an_end(const heading *column) {
  return column->end != NULL && (column->stem[0] == '\0' || column->role <= ROLE_IDENTIFIER);
}

static pair_rank rank_of(const heading *column) {
  const pair_rank alone = column->end->rank;
  if (column->stem[0] != '\0')
    return alone < LIKELY_PAIR ? alone : LIKELY_PAIR;
  if (column->mentions_vertex && alone < CONVENTIONAL_PAIR)
    return column->end->family == DIRECTIONS ? EXPLICIT_PAIR : CONVENTIONAL_PAIR;
  return alone;
}

pair_rank rank_pair(const heading *source, const heading *target) {
  if (!names_an_end(source) || !names_an_end(target) ||
      source->end->family != target->end->family ||
      source->end->position + 1 != target->end->position)
    return NO_PAIR;
  if (strcmp(source->stem, target->stem) != 0)
    return source->end->family == DIRECTIONS ? LOOSE_PAIR : NO_PAIR;
  return rank_of(source) < rank_of(target) ? rank_of(source) : rank_of(target);
}

bool is_explicit_pair(const char *source, const char *target) {
  const heading meanings[] = {understand_heading(source), understand_heading(target)};
  return rank_pair(&meanings[0], &meanings[1]) == EXPLICIT_PAIR;
}

bool is_kind_of_vertex(const char *text) {
  word_list words = split_words(text);
  int kinds = 0;
  for (int index = 0; index < words.count; index++) {
    char *word = words.word[index];
    if (is_among(word, vertex_words) || is_among(word, identifier_words))
      continue;
    strip_vertex_words(word);
    if (!is_among(word, vertex_kinds))
      return false;
    kinds++;
  }
  return kinds > 0;
}

bool has_disputed_direction(const heading *column) {
  return column->end != NULL && (column->end->family == TAIL_HEAD ||
                                 column->end->family == PARENT_CHILD || column->end->family == X_Y);
}

bool suggests_source(const heading *column) {
  return names_an_end(column) && column->end->family == DIRECTIONS && column->end->position == 0;
}

bool suggests_target(const heading *column) {
  return names_an_end(column) && column->end->family == DIRECTIONS && column->end->position == 1;
}
