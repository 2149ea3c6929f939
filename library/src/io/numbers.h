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

/* A whole number that is not negative. Past MAX_ELEMENTS it is refused. */
rocspx_status take_count(const line_reader *reader, char **rest, const char *what, int64_t *count);

/* A real number, rounded once, to the precision of that floating type. */
rocspx_status take_real(const line_reader *reader, char **rest, const char *what, rocspx_type type,
                        double *value);

/* Nothing but a comment is left of the line. "expected" says what it should have held. */
rocspx_status require_line_end(const line_reader *reader, char *rest, const char *expected);
