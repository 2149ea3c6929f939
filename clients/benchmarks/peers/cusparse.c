#include <stdlib.h>

#include <cusparse.h>

#include "common/fatal.h"
#include "peers/product_peers.h"

typedef struct cusparse_product {
  const product_problem *problem;
  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t x;
  cusparseDnVecDescr_t y;
  cusparseSpMVAlg_t algorithm;
  void *buffer;
} cusparse_product;

static void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    fatal("cuSPARSE failed: %s", cusparseGetErrorString(status));
}

static cudaDataType value_type(rocspx_type type) {
  if (is_complex_type(type))
    return is_single_type(type) ? CUDA_C_32F : CUDA_C_64F;
  return is_single_type(type) ? CUDA_R_32F : CUDA_R_64F;
}

static cusparseIndexType_t index_type(rocspx_type type) {
  return type == ROCSPX_I32 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
}

/* cuSPARSE has no 64/32-bit pairing. */
static bool applies(const product_problem *problem) {
  const rocspx_matrix_desc *matrix = &problem->device;
  return matrix->nnz > 0 && matrix->offset_type == matrix->index_type &&
         problem->x.device.cols == 1;
}

static cusparseSpMatDescr_t describe_csr(const rocspx_matrix_desc *csr) {
  cusparseSpMatDescr_t matrix = NULL;
  check(cusparseCreateCsr(&matrix, csr->rows, csr->cols, csr->nnz, (void *)csr->offsets,
                          (void *)csr->columns, (void *)csr->values, index_type(csr->offset_type),
                          index_type(csr->index_type), CUSPARSE_INDEX_BASE_ZERO,
                          value_type(csr->value_type)));
  return matrix;
}

static cusparse_product *create(const product_problem *problem, cusparseSpMatDescr_t matrix,
                                cusparseSpMVAlg_t algorithm) {
  cusparse_product *state = allocate(1, sizeof *state);
  *state = (cusparse_product){.problem = problem, .matrix = matrix, .algorithm = algorithm};
  const cudaDataType type = value_type(problem->x.device.type);
  check(cusparseCreate(&state->handle));
  check(cusparseSetStream(state->handle, problem->session->device.stream));
  check(cusparseCreateDnVec(&state->x, problem->x.device.rows, problem->x.device.data, type));
  check(cusparseCreateDnVec(&state->y, problem->y.device.rows, problem->y.device.data, type));
  size_t bytes = 0;
  check(cusparseSpMV_bufferSize(state->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, problem->alpha,
                                matrix, state->x, problem->beta, state->y, type, algorithm,
                                &bytes));
  state->buffer = session_upload(problem->session, NULL, (int64_t)bytes);
#if CUSPARSE_VERSION >= 12300
  check(cusparseSpMV_preprocess(state->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, problem->alpha,
                                matrix, state->x, problem->beta, state->y, type, algorithm,
                                state->buffer));
#endif
  return state;
}

static void *create_alg1(const product_problem *problem) {
  return applies(problem) ? create(problem, describe_csr(&problem->device), CUSPARSE_SPMV_CSR_ALG1)
                          : NULL;
}

static void *create_alg2(const product_problem *problem) {
  return applies(problem) ? create(problem, describe_csr(&problem->device), CUSPARSE_SPMV_CSR_ALG2)
                          : NULL;
}

static void multiply(void *data) {
  const cusparse_product *state = data;
  const product_problem *problem = state->problem;
  check(cusparseSpMV(state->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, problem->alpha, state->matrix,
                     state->x, problem->beta, state->y, value_type(problem->x.device.type),
                     state->algorithm, state->buffer));
}

static void destroy(void *data) {
  cusparse_product *state = data;
  session_free(state->problem->session, state->buffer);
  check(cusparseDestroyDnVec(state->x));
  check(cusparseDestroyDnVec(state->y));
  check(cusparseDestroySpMat(state->matrix));
  check(cusparseDestroy(state->handle));
  free(state);
}

const product_peer product_peers[] = {
    {"cusparse_alg1", create_alg1, multiply, destroy},
    {"cusparse_alg2", create_alg2, multiply, destroy},
    {NULL, NULL, NULL, NULL},
};
