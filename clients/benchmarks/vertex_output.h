/* Vertices as the user knows them: by number, or with --renumber by the names in the file. */
#pragma once

#include "session.h"

/* The number of the vertex that --source gives. Exits if there is none of that name. */
int64_t given_source(const bench_session *session, const bench_case *which);

typedef enum vertex_values { PLAIN_NUMBERS, OTHER_VERTICES } vertex_values;

/* Writes a host vector to --out, if that is given. With --renumber each line is a name, a tab and
 * the value, and otherwise the file is a Matrix Market column. */
void write_vertex_values(const bench_session *session, const bench_case *which, rocspx_dense values,
                         vertex_values kind);
