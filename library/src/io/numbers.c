#include "io/numbers.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/types.h"

rocspx_status locale_scope_begin(locale_scope *scope) {
  scope->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  REQUIRE(scope->c_locale != (locale_t)0, ROCSPX_OUT_OF_MEMORY, "no room for the C locale");
  scope->previous = uselocale(scope->c_locale);
  return ROCSPX_OK;
}

void locale_scope_end(locale_scope *scope) {
  if (scope->c_locale == (locale_t)0)
    return;
  uselocale(scope->previous);
  freelocale(scope->c_locale);
}

/* One too large for 64 bits becomes the largest. */
static bool read_integer(const char *word, int64_t *number) {
  char *stop = NULL;
  *number = strtoll(word, &stop, 10);
  return *stop == '\0';
}

/* NumPy's savetxt and MATLAB's save write indices too as 1.000e+00. */
static bool read_whole_real(const char *word, int64_t *number) {
  const double exact_limit = 0x1p53;
  char *stop = NULL;
  const double value = strtod(word, &stop);
  if (*stop != '\0' || !(fabs(value) < exact_limit) || value != trunc(value))
    return false;
  *number = (int64_t)value;
  return true;
}

rocspx_status take_unusual_count(const line_reader *reader, char **rest, const char *what,
                                 int64_t *count) {
  char *word = take_word(rest);
  REQUIRE_IN_FILE(reader, word != NULL, "the line ends before the %s", what);
  REQUIRE_IN_FILE(reader, read_integer(word, count) || read_whole_real(word, count),
                  "the %s \"%.40s\" is not a whole number%s", what, word,
                  strpbrk(word, ",;") != NULL ? "; separate numbers by spaces or tabs" : "");
  REQUIRE_IN_FILE(reader, *count >= 0, "the %s %.40s is negative", what, word);
  REQUIRE_AT_LINE(reader, *count <= MAX_ELEMENTS, ROCSPX_TOO_LARGE, "the %s %.40s is too large",
                  what, word);
  return ROCSPX_OK;
}

static double convert(const char *word, rocspx_type type, char **stop) {
  errno = 0;
  return type_is_single(type) ? (double)strtof(word, stop) : strtod(word, stop);
}

static rocspx_status take_unusual_real(const line_reader *reader, char **rest, const char *what,
                                       rocspx_type type, double *value) {
  char *word = take_word(rest);
  REQUIRE_IN_FILE(reader, word != NULL, "the line ends before the %s", what);
  char *stop = NULL;
  *value = convert(word, type, &stop);
  if (*stop == 'D' || *stop == 'd') { /* Fortran's exponent */
    char *letter = stop;
    const char original = *letter;
    *letter = 'e';
    *value = convert(word, type, &stop);
    *letter = original;
  }
  REQUIRE_IN_FILE(reader, *stop != ',',
                  "the %s \"%.40s\" has a decimal comma or a thousands separator; use only a point",
                  what, word);
  REQUIRE_IN_FILE(reader, *stop == '\0', "the %s \"%.40s\" is not a number", what, word);
  REQUIRE_IN_FILE(reader, errno != ERANGE || !isinf(*value),
                  "the %s %.40s is beyond the range of %s", what, word, type_name(type).text);
  return ROCSPX_OK;
}

/* An ordinary number is passed over once, and not first cut out as a word. */
rocspx_status take_real(const line_reader *reader, char **rest, const char *what, rocspx_type type,
                        double *value) {
  char *word = skip_blanks(*rest);
  char *stop = NULL;
  *value = convert(word, type, &stop);
  if (stop == word || !ends_word(*stop) || errno == ERANGE)
    return take_unusual_real(reader, rest, what, type, value);
  *rest = stop;
  return ROCSPX_OK;
}

rocspx_status require_comment(const line_reader *reader, char *rest, const char *expected) {
  const char *word = take_word(&rest);
  REQUIRE_IN_FILE(reader, strchr(reader->comment_marks, *word) != NULL, "found \"%.40s\" after %s",
                  word, expected);
  return ROCSPX_OK;
}
