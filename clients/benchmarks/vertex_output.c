#include "vertex_output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/fatal.h"

int64_t given_source(const bench_session *session, const bench_case *which) {
  if (!which->graph.renumber)
    return which->graph.source;
  for (int64_t vertex = 0; vertex < session->names.count; vertex++)
    if (strcmp(session->names.names[vertex], which->graph.source_name) == 0)
      return vertex;
  fatal("--source is '%s', and %s has no vertex of that name", which->graph.source_name,
        which->source.name);
}

/* In quotes where a reader of tables would otherwise cut or change it. */
static void write_name(FILE *file, const char *name) {
  if (strpbrk(name, "\t\"") == NULL) {
    fputs(name, file);
    return;
  }
  fputc('"', file);
  for (; *name != '\0'; name++) {
    if (*name == '"')
      fputc('"', file);
    fputc(*name, file);
  }
  fputc('"', file);
}

static void write_named_line(FILE *file, const char *const *names, rocspx_dense values,
                             vertex_values kind, int64_t vertex) {
  write_name(file, names[vertex]);
  fputc('\t', file);
  if (kind == OTHER_VERTICES)
    write_name(file, names[get_index(values.data, values.type, vertex)]);
  else if (values.type == ROCSPX_I32 || values.type == ROCSPX_I64)
    fprintf(file, "%" PRId64, get_index(values.data, values.type, vertex));
  else
    fprintf(file, "%.*Lg", values.type == ROCSPX_F32 ? 9 : 17,
            get_value(values.data, values.type, vertex).real);
  fputc('\n', file);
}

void write_vertex_values(const bench_session *session, const bench_case *which, rocspx_dense values,
                         vertex_values kind) {
  if (which->out_path == NULL)
    return;
  if (!which->graph.renumber) {
    require_ok(rocspx_mtx_write_dense(which->out_path, values));
    return;
  }
  FILE *file = fopen(which->out_path, "w");
  for (int64_t vertex = 0; file != NULL && vertex < values.rows; vertex++)
    write_named_line(file, session->names.names, values, kind, vertex);
  if (file == NULL || ferror(file) || fclose(file) != 0)
    fatal("%s cannot be written: %s", which->out_path, strerror(errno));
}
