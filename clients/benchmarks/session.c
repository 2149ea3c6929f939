#include "session.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/fatal.h"
#include "common/generators/generators.h"
#include "common/gpu.h"
#include "timing.h"

typedef struct read_test {
  void *stream;
  void *memory;
  int64_t bytes;
} read_test;

static void read_memory(void *data) {
  const read_test *test = data;
  gpu_read(test->stream, test->memory, test->bytes);
}

/* Far more than any cache, and long enough to hide a launch. */
static double measure_read_bandwidth(const bench_session *session) {
  const int64_t large = session->device.memory_bytes >= INT64_C(1) << 34 ? 1 << 30 : 1 << 28;
  read_test test = {session->device.stream, NULL, session->is_emulated ? 1 << 18 : 2 * large};
  test.memory = session_upload(session, NULL, test.bytes);
  gpu_fill(test.stream, test.memory, 0, test.bytes);
  bench_session untuned = *session;
  untuned.settings.timed_calls = 0;
  const timing time = time_enqueued(&untuned, read_memory, &test, test.bytes);
  session_free(session, test.memory);
  return (double)test.bytes / time.median_us;
}

void session_open(bench_session *session, run_settings settings) {
  *session =
      (bench_session){.settings = settings, .device = {.struct_size = sizeof session->device}};
  require_ok(rocspx_context_create(settings.device, NULL, &session->context));
  gpu_set_device(settings.device);
  require_ok(rocspx_context_set_stream(session->context, gpu_stream_create()));
  require_ok(rocspx_context_describe(session->context, &session->device));
  session->is_emulated = strcmp(session->device.platform, "emulator") == 0;
  session->read_bytes_per_us = measure_read_bandwidth(session);
}

static void release_matrix(bench_matrix *matrix) {
  rocspx_matrix_destroy(matrix->device);
  rocspx_mtx_release(&matrix->host);
  rocspx_mtx_release(&matrix->transposed);
  matrix->peer_record_count = 0;
}

void session_close(bench_session *session) {
  release_matrix(&session->matrix);
  rocspx_mtx_release(&session->source);
  rocspx_vertex_names_release(&session->names);
  rocspx_context_destroy(session->context);
  gpu_stream_destroy(session->device.stream);
}

/* ROCSPX_NO_TYPE leaves it to the matrix. */
static rocspx_type asked_value_type(const bench_case *which) {
  if (!which->real_matrix)
    return which->value_type;
  if (!is_complex_type(which->value_type))
    fatal("--real-matrix needs complex vectors: add -r c or -r z");
  return is_single_type(which->value_type) ? ROCSPX_F32 : ROCSPX_F64;
}

/* A file is read in the case's own precision, so that the reader rounds once and checks ranges.
 * Where tiling replaces the values, any file can be read. */
static rocspx_type type_to_read(const bench_case *which) {
  const bool keeps_values = which->keep_values || (which->tile == 0 && which->tile_to == 0);
  return which->source.kind != SOURCE_GENERATOR && keeps_values ? asked_value_type(which)
                                                                : ROCSPX_NO_TYPE;
}

static bool ignores_weights(const bench_case *which) {
  return strcmp(which->function, "bfs") == 0 || strcmp(which->function, "components") == 0 ||
         strcmp(which->function, "triangles") == 0;
}

static rocspx_matrix_desc load_edges(const bench_case *which, rocspx_vertex_names *names) {
  rocspx_vertex_names_release(names);
  const bool pattern = which->graph.pattern || ignores_weights(which);
  const rocspx_edges_options options = {.struct_size = sizeof options,
                                        .value_type =
                                            pattern ? ROCSPX_NO_TYPE : type_to_read(which),
                                        .symmetrize = which->graph.symmetrize,
                                        .pattern = pattern,
                                        .source_column = which->graph.columns[0],
                                        .target_column = which->graph.columns[1],
                                        .weight_column = pattern ? NULL : which->graph.columns[2],
                                        .names = which->graph.renumber ? names : NULL};
  rocspx_matrix_desc source = {.struct_size = sizeof source};
  require_ok(rocspx_edges_read(which->source.name, &options, &source));
  if (source.rows > 4 * source.nnz + 1000)
    fprintf(stderr,
            "%s has %" PRId64 " edges, but its vertex numbers make %" PRId64
            " rows; --renumber keeps only the vertices that occur\n",
            which->source.name, source.nnz, source.rows);
  if (pattern) {
    double *ones = allocate(source.nnz, sizeof *ones);
    for (int64_t edge = 0; edge < source.nnz; edge++)
      ones[edge] = 1;
    source.value_type = ROCSPX_F64;
    source.values = ones;
  }
  return source;
}

static rocspx_matrix_desc load_source(const bench_case *which, rocspx_vertex_names *names) {
  if (which->source.kind == SOURCE_GENERATOR)
    return generate_matrix(which->source.name);
  if (which->source.kind == SOURCE_EDGES)
    return load_edges(which, names);
  const rocspx_mtx_options options = {.struct_size = sizeof options,
                                      .value_type = type_to_read(which),
                                      .as_graph = is_graph_case(which)};
  rocspx_matrix_desc source = {.struct_size = sizeof source};
  require_ok(rocspx_mtx_read(which->source.name, &options, &source));
  return source;
}

static int64_t count_copies(const bench_case *which, const rocspx_matrix_desc *source) {
  if (which->tile_to > source->nnz && source->nnz > 0)
    return llround((double)which->tile_to / (double)source->nnz);
  return which->tile > 0 ? which->tile : 1;
}

static matrix_types choose_types(const bench_case *which, const rocspx_matrix_desc *source,
                                 double copies) {
  char letter = which->index_types;
  if (letter == '\0' && copies * fmax((double)source->rows, (double)source->cols) > INT32_MAX)
    letter = 'd';
  if (letter == '\0')
    letter = copies * (double)source->nnz > INT32_MAX ? 'm' : 's';
  const rocspx_type own = is_complex_type(source->value_type) ? ROCSPX_C64 : ROCSPX_F64;
  return (matrix_types){asked_value_type(which) != ROCSPX_NO_TYPE ? asked_value_type(which) : own,
                        letter == 's' ? ROCSPX_I32 : ROCSPX_I64,
                        letter == 'd' ? ROCSPX_I64 : ROCSPX_I32, 0};
}

static bool same_source(const bench_case *a, const bench_case *b) {
  return a->source.kind == b->source.kind && strcmp(a->source.name, b->source.name) == 0 &&
         type_to_read(a) == type_to_read(b) &&
         (a->source.kind == SOURCE_GENERATOR || is_graph_case(a) == is_graph_case(b));
}

static bool same_matrix(const bench_case *a, const bench_case *b) {
  return same_source(a, b) && asked_value_type(a) == asked_value_type(b) &&
         a->index_types == b->index_types && a->tile == b->tile && a->tile_to == b->tile_to &&
         a->keep_values == b->keep_values && a->stores_single == b->stores_single;
}

/* The values are those of the untiled case, which are random if the source has none. */
static void keep_values(const rocspx_matrix_desc *tiled, const rocspx_matrix_desc *source) {
  rocspx_matrix_desc untiled = host_matrix_tile(source, 1, types_of(tiled));
  host_matrix_keep_values(tiled, &untiled);
  rocspx_mtx_release(&untiled);
}

const bench_matrix *session_matrix(bench_session *session, const bench_case *which) {
  bench_matrix *matrix = &session->matrix;
  const bool has_matrix = matrix->device != NULL;
  if (has_matrix && same_matrix(which, &matrix->made_for))
    return matrix;
  release_matrix(matrix);
  if (!has_matrix || !same_source(which, &matrix->made_for)) {
    rocspx_mtx_release(&session->source);
    const double start = clock_us();
    session->source = load_source(which, &session->names);
    matrix->load_us = clock_us() - start;
  }

  rocspx_matrix_desc source = session->source;
  if (which->tile != 0 || which->tile_to != 0)
    source.values = NULL;
  const int64_t copies = count_copies(which, &source);
  matrix->made_for = *which;
  matrix->host = host_matrix_tile(&source, copies, choose_types(which, &source, (double)copies));
  if (which->keep_values)
    keep_values(&matrix->host, &session->source);
  /* So that the reference and the peers multiply by the same numbers as the plan. */
  if (which->stores_single && which->preconditioner != PRECONDITION_AMG)
    host_matrix_round_to_single(&matrix->host);
  require_ok(rocspx_matrix_upload(session->context, &matrix->host, &matrix->device));
  return matrix;
}

const rocspx_matrix_desc *session_operator(bench_session *session, rocspx_operation operation) {
  bench_matrix *matrix = &session->matrix;
  if (operation == ROCSPX_FORWARD)
    return &matrix->host;
  const bool conjugate = operation == ROCSPX_ADJOINT;
  if (matrix->transposed.offsets == NULL || matrix->is_conjugated != conjugate) {
    rocspx_mtx_release(&matrix->transposed);
    matrix->transposed = host_matrix_transpose(&matrix->host, conjugate);
    matrix->is_conjugated = conjugate;
  }
  return &matrix->transposed;
}

rocspx_matrix_desc session_download(const bench_session *session, const rocspx_matrix *matrix) {
  rocspx_matrix_desc device = {.struct_size = sizeof device};
  rocspx_matrix *converted = NULL;
  require_ok(rocspx_matrix_describe(matrix, &device));
  if (device.format != ROCSPX_CSR) {
    require_ok(rocspx_matrix_convert(matrix, ROCSPX_CSR, NULL, &converted));
    require_ok(rocspx_matrix_describe(converted, &device));
  }
  const rocspx_matrix_desc host = host_matrix_download(session->context, &device);
  rocspx_matrix_destroy(converted);
  return host;
}

void *session_upload(const bench_session *session, const void *host, int64_t bytes) {
  void *memory = NULL;
  require_ok(rocspx_malloc(session->context, bytes, &memory));
  if (host != NULL)
    require_ok(rocspx_copy(session->context, memory, host, bytes));
  return memory;
}

void session_free(const bench_session *session, void *memory) {
  require_ok(rocspx_free(session->context, memory));
}

void session_poison(const bench_session *session, void *memory, int64_t bytes) {
  gpu_fill(session->device.stream, memory, 0xff, bytes);
}
