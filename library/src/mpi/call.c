#include "mpi/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local const char *innermost;

const char *enter_call(const char *function) {
  const char *outer = innermost;
  innermost = function;
  return outer;
}

void leave_call(const char **outer) {
  innermost = *outer;
}

void set_last_error(const char *format, ...) {
  char text[1024];
  const int prefix = snprintf(text, sizeof text, "%s: ", innermost);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + prefix, sizeof text - (size_t)prefix, format, arguments);
  va_end(arguments);
  rocspx_set_last_error(text);
}

void set_mpi_error(int error, const char *call) {
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(error, text, &length);
  set_last_error("%.*s failed: %s", (int)strcspn(call, "("), call, text);
}
