#include "common/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#include "common/parallel.h"

/* The library's messages name its own options. These are the benchmark's flags for them. */
static const char *cure_for(const char *message) {
  static const char *const cures[][2] = {
      {"would have a fill of", "; --max-fill raises it"},
      {"a ROCSPX_PACKED plan can", "; add --plan packed"},
      {"the data is complex", "; use -r c or -r z, without --real-matrix"},
      {"options->max_iterations", "; --max-iterations raises it"},
      {"if the vertices have names",
       "; here that is --renumber, and --columns FROM,TO[,WEIGHT] names the columns"},
      {"options->source_column", "; here that is --columns FROM,TO[,WEIGHT]"},
      {"rocspx_edges_read reads", "; here that is --edges FILE"},
      {"not an edge list", "; read it with --mtx FILE"},
      {"the weight is empty", "; --pattern ignores that field, and --columns names another"},
      {"the weight \"", "; --pattern ignores that field, and --columns names another"},
      {"options->names", "; here that is --renumber"},
      {" vertex \"", "; --columns FROM,TO[,WEIGHT] names other columns"},
      {" vertex is empty", "; --columns FROM,TO[,WEIGHT] names other columns"},
      {" headings; is there", " --columns can give the columns by number"}};
  for (size_t cure = 0; cure < sizeof cures / sizeof *cures; cure++)
    if (strstr(message, cures[cure][0]) != NULL)
      return cures[cure][1];
  return "";
}

void print_failure(void) {
  fprintf(stderr, "%s%s\n", rocspx_last_error(), cure_for(rocspx_last_error()));
}

void fatal(const char *format, ...) {
  char message[8192];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  for (char *character = message; *character != '\0'; character++)
    if ((unsigned char)*character < ' ')
      *character = '?';
  fflush(stdout);
  fprintf(stderr, "error: %s\n", message);
  exit(EXIT_BAD_INPUT);
}

void require_ok(rocspx_status status) {
  if (status != ROCSPX_OK)
    fatal("%s%s", rocspx_last_error(), cure_for(rocspx_last_error()));
}

/* Linux may grant more than it has, and kill the process when it is used. */
void require_host_room(double bytes) {
  struct sysinfo host = {0};
  sysinfo(&host);
  if (bytes > (double)host.totalram * host.mem_unit)
    fatal("the host has no room for %.0f bytes", bytes);
}

void *allocate(int64_t count, int64_t element_size) {
  const double bytes = (double)count * (double)element_size;
  require_host_room(bytes);
  char *memory = malloc(bytes > 0 ? (size_t)bytes : 1);
  if (memory == NULL)
    fatal("the host has no room for %.0f bytes", bytes);

  /* The first touch of a page is slow, so all cores share it. */
  const int64_t piece = 1 << 20;
  const int64_t total = (int64_t)bytes;
  PARALLEL_FOR(total / 8)
  for (int64_t start = 0; start < total; start += piece)
    memset(memory + start, 0, (size_t)(total - start < piece ? total - start : piece));
  return memory;
}
