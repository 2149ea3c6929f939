/* What the cases of one run share: the device, and the matrix last used. */
#pragma once

#include "common/host_matrix.h"
#include "options.h"

/* A peer's time on the session's matrix, which later cases with the same product share. */
typedef struct peer_record {
  const char *name;
  rocspx_operation operation;
  int64_t vectors;
  double time_us;
} peer_record;

enum { MOST_PEER_RECORDS = 12 };

typedef struct bench_matrix {
  bench_case made_for;
  rocspx_matrix_desc host;
  rocspx_matrix *device;
  rocspx_matrix_desc transposed; /* of host, once it has been asked for */
  bool is_conjugated;
  peer_record peer_records[MOST_PEER_RECORDS];
  int peer_record_count;
  double load_us; /* to read or generate it */
} bench_matrix;

typedef struct bench_session {
  run_settings settings;
  rocspx_context *context;
  rocspx_context_info device;
  bool is_emulated;
  double read_bytes_per_us; /* measured */

  rocspx_matrix_desc source; /* as read or generated */
  rocspx_vertex_names names; /* of its rows, with --renumber */
  bench_matrix matrix;       /* the source in the case's types, tiled */
} bench_session;

void session_open(bench_session *session, run_settings settings);
void session_close(bench_session *session);

/* The case's matrix, which the session keeps until a case needs another. */
const bench_matrix *session_matrix(bench_session *session, const bench_case *which);

/* op(A) on the host, for the session's matrix. */
const rocspx_matrix_desc *session_operator(bench_session *session, rocspx_operation operation);

/* A host copy of a matrix of any format, as CSR. */
rocspx_matrix_desc session_download(const bench_session *session, const rocspx_matrix *matrix);

/* A device copy of host memory, or with null the memory alone. Free it with session_free. */
void *session_upload(const bench_session *session, const void *host, int64_t bytes);
void session_free(const bench_session *session, void *memory);

/* Fills device memory with NaN, or with -1, so that an element that is not written is noticed. */
void session_poison(const bench_session *session, void *memory, int64_t bytes);
