/* Numbers in text files. */
#pragma once

#include <locale.h>

#include "io/line_reader.h"

typedef struct locale_scope {
  locale_t c_locale;
  locale_t previous;
} locale_scope;

/* Gives this thread the C locale until the scope ends, whatever the process has set. */
#define USE_C_LOCALE()                                                                             \
  locale_scope numeric_locale __attribute__((cleanup(locale_scope_end))) = {0};                    \
  TRY(locale_scope_begin(&numeric_locale))

rocspx_status locale_scope_begin(locale_scope *scope);
void locale_scope_end(locale_scope *scope);

/* Each takes the next word of *rest. "what" names it in a message. */

rocspx_status take_unusual_count(const line_reader *reader, char **rest, const char *what,
                                 int64_t *count);

/* A whole number that is not negative. Past MAX_ELEMENTS it is refused. Indices are most of a file,
 * and strtoll takes several times as long over them. */
static inline rocspx_status take_count(const line_reader *reader, char **rest, const char *what,
                                       int64_t *count) {
  enum { DIGITS_BELOW_THE_LIMIT = 16 };
  char *const word = skip_blanks(*rest);
  char *stop = word;
  uint64_t sum = 0;
  for (; *stop >= '0' && *stop <= '9'; stop++)
    sum = sum * 10 + (uint64_t)(*stop - '0');
  if (stop == word || stop - word > DIGITS_BELOW_THE_LIMIT || !ends_word(*stop))
    return take_unusual_count(reader, rest, what, count);
  *count = (int64_t)sum;
  *rest = stop;
  return ROCSPX_OK;
}

/* A real number, rounded once, to the precision of that floating type. */
rocspx_status take_real(const line_reader *reader, char **rest, const char *what, rocspx_type type,
                        double *value);

rocspx_status require_comment(const line_reader *reader, char *rest, const char *expected);

/* Nothing but a comment is left of the line. "expected" says what it should have held. */
static inline rocspx_status require_line_end(const line_reader *reader, char *rest,
                                             const char *expected) {
  return *skip_blanks(rest) == '\0' ? ROCSPX_OK : require_comment(reader, rest, expected);
}
