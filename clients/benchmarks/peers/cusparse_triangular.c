/* cusparseSpSV, after csrilu02 where the problem factorises. That is deprecated, and has no
 * successor. */
#define DISABLE_CUSPARSE_DEPRECATED

#include <stdlib.h>

#include "common/gpu.h"
#include "peers/cusparse_common.h"
#include "peers/triangular_peers.h"

typedef struct cusparse_triangle {
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t input;
  cusparseDnVecDescr_t output;
  cusparseSpSVDescr_t analysis;
  void *buffer;
} cusparse_triangle;

typedef struct cusparse_triangular {
  const triangular_problem *problem;
  rocspx_matrix_desc csr; /* whose triangles are solved with */
  cusparseHandle_t handle;
  _Alignas(16) double one[2];
  int triangle_count;
  cusparse_triangle triangles[2];
  void *between;
  cusparseMatDescr_t general;
  csrilu02Info_t info;
  void *ilu_buffer;
} cusparse_triangular;

/* The arguments that all of the SpSV calls begin with. */
#define SPSV_ARGUMENTS(state, triangle)                                                            \
  (state)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, (state)->one, (triangle)->matrix,             \
      (triangle)->input, (triangle)->output, value_type((state)->csr.value_type),                  \
      CUSPARSE_SPSV_ALG_DEFAULT, (triangle)->analysis

#define ILU_ARGUMENTS(state)                                                                       \
  (state)->handle, (int)(state)->csr.rows, (int)(state)->csr.nnz, (state)->general,                \
      (state)->problem->peer_factors, (state)->csr.offsets, (state)->csr.columns, (state)->info

/* Calls one of csrilu02's functions in the problem's precision. */
#define CALL_ILU(state, name, ...)                                                                 \
  check((state)->csr.value_type == ROCSPX_F32 ? cusparseS##name(ILU_ARGUMENTS(state), __VA_ARGS__) \
        : (state)->csr.value_type == ROCSPX_F64                                                    \
            ? cusparseD##name(ILU_ARGUMENTS(state), __VA_ARGS__)                                   \
        : (state)->csr.value_type == ROCSPX_C32                                                    \
            ? cusparseC##name(ILU_ARGUMENTS(state), __VA_ARGS__)                                   \
            : cusparseZ##name(ILU_ARGUMENTS(state), __VA_ARGS__))

static void add_triangle(cusparse_triangular *state, cusparseFillMode_t side,
                         cusparseDiagType_t diagonal, void *input, void *output) {
  cusparse_triangle *triangle = &state->triangles[state->triangle_count++];
  const cudaDataType type = value_type(state->csr.value_type);
  triangle->matrix = describe_csr(&state->csr);
  check(cusparseSpMatSetAttribute(triangle->matrix, CUSPARSE_SPMAT_FILL_MODE, &side, sizeof side));
  check(cusparseSpMatSetAttribute(triangle->matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                  sizeof diagonal));
  check(cusparseCreateDnVec(&triangle->input, state->csr.rows, input, type));
  check(cusparseCreateDnVec(&triangle->output, state->csr.rows, output, type));
}

/* Fresh records of analysis, and the values that are to be factorised. The buffers stay. */
static void open_analyses(cusparse_triangular *state) {
  const triangular_problem *problem = state->problem;
  if (problem->factorises) {
    int bytes = 0;
    gpu_copy(problem->session->device.stream, problem->peer_factors, problem->device.values,
             state->csr.nnz * rocspx_type_size(state->csr.value_type));
    check(cusparseCreateCsrilu02Info(&state->info));
    CALL_ILU(state, csrilu02_bufferSize, &bytes);
    if (state->ilu_buffer == NULL)
      state->ilu_buffer = session_upload(problem->session, NULL, bytes);
  }
  for (int index = 0; index < state->triangle_count; index++) {
    cusparse_triangle *triangle = &state->triangles[index];
    size_t bytes = 0;
    check(cusparseSpSV_createDescr(&triangle->analysis));
    check(cusparseSpSV_bufferSize(SPSV_ARGUMENTS(state, triangle), &bytes));
    if (triangle->buffer == NULL)
      triangle->buffer = session_upload(problem->session, NULL, (int64_t)bytes);
  }
}

static void close_analyses(const cusparse_triangular *state) {
  if (state->problem->factorises)
    check(cusparseDestroyCsrilu02Info(state->info));
  for (int index = 0; index < state->triangle_count; index++)
    check(cusparseSpSV_destroyDescr(state->triangles[index].analysis));
}

/* csrilu02 takes only 32-bit indices, and both calls need the whole diagonal. */
static bool takes(const triangular_problem *problem) {
  const rocspx_matrix_desc *csr = &problem->host;
  for (int64_t row = 0; row < csr->rows; row++)
    if (find_entry(csr, row, row) < 0)
      return false;
  return csr->nnz > 0 && csr->offset_type == (problem->factorises ? ROCSPX_I32 : csr->index_type) &&
         problem->which->ordering == ROCSPX_NATURAL;
}

static void *create(const triangular_problem *problem) {
  if (!takes(problem))
    return NULL;
  cusparse_triangular *state = allocate(1, sizeof *state);
  *state = (cusparse_triangular){
      .problem = problem, .csr = problem->device, .handle = create_handle(problem->session)};
  set_value(state->one, state->csr.value_type, 0, (wide_value){1, 0});
  check(cusparseCreateMatDescr(&state->general));
  void *b = problem->b.device.data;
  void *x = problem->x.device.data;
  if (problem->factorises) {
    state->csr.values = problem->peer_factors;
    state->between = session_upload(problem->session, NULL, operand_bytes(&problem->x));
    add_triangle(state, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, b, state->between);
    add_triangle(state, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, state->between, x);
  } else {
    const bool is_upper = problem->which->triangle == ROCSPX_UPPER;
    add_triangle(state, is_upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER,
                 CUSPARSE_DIAG_TYPE_NON_UNIT, b, x);
  }
  open_analyses(state);
  return state;
}

static void set_up(void *data) {
  const cusparse_triangular *state = data;
  if (state->problem->factorises) {
    CALL_ILU(state, csrilu02_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, state->ilu_buffer);
    CALL_ILU(state, csrilu02, CUSPARSE_SOLVE_POLICY_USE_LEVEL, state->ilu_buffer);
  }
  for (int index = 0; index < state->triangle_count; index++)
    check(cusparseSpSV_analysis(SPSV_ARGUMENTS(state, &state->triangles[index]),
                                state->triangles[index].buffer));
  gpu_stream_wait(state->problem->session->device.stream);
}

static void undo_set_up(void *data) {
  close_analyses(data);
  open_analyses(data);
}

static void solve(void *data) {
  const cusparse_triangular *state = data;
  for (int index = 0; index < state->triangle_count; index++)
    check(cusparseSpSV_solve(SPSV_ARGUMENTS(state, &state->triangles[index])));
}

static void destroy(void *data) {
  cusparse_triangular *state = data;
  const bench_session *session = state->problem->session;
  close_analyses(state);
  for (int index = 0; index < state->triangle_count; index++) {
    const cusparse_triangle *triangle = &state->triangles[index];
    session_free(session, triangle->buffer);
    check(cusparseDestroyDnVec(triangle->input));
    check(cusparseDestroyDnVec(triangle->output));
    check(cusparseDestroySpMat(triangle->matrix));
  }
  session_free(session, state->between);
  session_free(session, state->ilu_buffer);
  check(cusparseDestroyMatDescr(state->general));
  check(cusparseDestroy(state->handle));
  free(state);
}

const triangular_peer triangular_peers[] = {
    {"cusparse_spsv", create, set_up, undo_set_up, solve, destroy}, {0}};
