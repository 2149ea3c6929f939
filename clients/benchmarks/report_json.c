#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "report.h"

enum { LAST_IN_UNICODE = 0x10FFFF };

/* A file's name may be any bytes; those that are not UTF-8 become U+FFFD. main sets LC_CTYPE. */
static void print_string(const char *text) {
  putchar('"');
  while (*text != '\0') {
    wchar_t character = 0;
    const size_t length = mbrtowc(&character, text, strlen(text), &(mbstate_t){0});
    const bool is_valid = length <= 4 && character <= LAST_IN_UNICODE;
    if (!is_valid)
      printf("\\ufffd");
    else if (*text == '"' || *text == '\\')
      printf("\\%c", *text);
    else if ((unsigned char)*text < ' ')
      printf("\\u%04x", (unsigned)*text);
    else
      fwrite(text, 1, length, stdout);
    text += is_valid ? length : 1;
  }
  putchar('"');
}

static void print_number(double number) {
  if (!isfinite(number))
    printf("null");
  else if (number == trunc(number) && fabs(number) < 0x1p53)
    printf("%.0f", number);
  else
    printf("%.7g", number);
}

static void print_text_member(const char *key, const char *text) {
  printf(", \"%s\": ", key);
  print_string(text);
}

static void print_number_member(const char *key, double number) {
  printf(", \"%s\": ", key);
  print_number(number);
}

static void print_field(const result_field *field) {
  if (field->kind == FIELD_TEXT)
    print_text_member(field->key, field->text);
  else if (field->kind == FIELD_NUMBER)
    print_number_member(field->key, field->number);
  else
    printf(", \"%s\": %s", field->key, field->text);
}

static void print_peers(const bench_result *result) {
  printf(", \"peers\": {");
  for (int peer = 0; peer < result->peer_count; peer++) {
    printf("%s\"%s\": ", peer > 0 ? ", " : "", result->peers[peer].name);
    print_number(result->peers[peer].time_us);
  }
  putchar('}');
}

void print_json(const bench_session *session, const bench_result *result) {
  printf("{\"function\": \"%s\"", result->which.function);
  if (result->which.suite != NULL)
    print_text_member("suite", result->which.suite);
  print_text_member("matrix", result_matrix_name(result));
  print_text_member("precision", (const char[]){precision_letter(result->value_type), '\0'});
  print_text_member("device", session->device.device_name);
  printf(", \"rows\": %" PRId64 ", \"cols\": %" PRId64 ", \"nnz\": %" PRId64, result->rows,
         result->cols, result->nnz);
  print_number_member("time_us", result->time.median_us);
  print_number_member("spread", result->time.spread);
  printf(", \"verified\": %s", result->verdict == VERIFIED ? "true" : "false");
  for (int field = 0; field < result->field_count; field++)
    print_field(&result->fields[field]);
  if (result->floor_bytes > 0)
    print_number_member("floor_us", result_floor_us(session, result));
  if (result->peer_count > 0)
    print_peers(result);
  puts("}");
}
