#include <limits.h>
#include <stdlib.h>

#include <cublas_v2.h>

#include "common/fatal.h"
#include "peers/qr_peers.h"

typedef struct cublas_gels {
  const bench_session *session;
  cublasHandle_t handle;
  rocspx_batch a;
  void *a_pointers;
  void *b_pointers;
  int *infos;
} cublas_gels;

static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fatal("cuBLAS failed with status %d", (int)status);
}

static void *upload_pointers(const bench_session *session, const rocspx_batch *batch) {
  char **host = allocate(batch->count, sizeof *host);
  for (int64_t problem = 0; problem < batch->count; problem++)
    host[problem] =
        (char *)batch->data + problem * batch->block_stride * rocspx_type_size(batch->type);
  void *device = session_upload(session, host, batch->count * (int64_t)sizeof *host);
  free(host);
  return device;
}

static void *create(const bench_session *session, const rocspx_batch *a, const rocspx_batch *b) {
  if (a->rows < a->cols || a->count > INT_MAX)
    return NULL;
  cublas_gels *state = allocate(1, sizeof *state);
  *state = (cublas_gels){.session = session,
                         .a = *a,
                         .a_pointers = upload_pointers(session, a),
                         .b_pointers = upload_pointers(session, b),
                         .infos = session_upload(session, NULL, a->count * (int64_t)sizeof(int))};
  check(cublasCreate(&state->handle));
  check(cublasSetStream(state->handle, session->device.stream));
  return state;
}

static void solve(void *data) {
  const cublas_gels *state = data;
  const int rows = (int)state->a.rows;
  int info = 0;
#define GELS(function)                                                                             \
  function(state->handle, CUBLAS_OP_N, rows, (int)state->a.cols, 1, state->a_pointers, rows,       \
           state->b_pointers, rows, &info, state->infos, (int)state->a.count)
  const bool is_single = is_single_type(state->a.type);
  if (is_complex_type(state->a.type))
    check(is_single ? GELS(cublasCgelsBatched) : GELS(cublasZgelsBatched));
  else
    check(is_single ? GELS(cublasSgelsBatched) : GELS(cublasDgelsBatched));
#undef GELS
}

static void destroy(void *data) {
  cublas_gels *state = data;
  session_free(state->session, state->a_pointers);
  session_free(state->session, state->b_pointers);
  session_free(state->session, state->infos);
  check(cublasDestroy(state->handle));
  free(state);
}

const qr_peer qr_peers[] = {{"cublas_gels", create, solve, destroy}, {NULL, NULL, NULL, NULL}};
