#include "peers/cusparse_common.h"
#include "peers/spgemm_peers.h"

typedef struct cusparse_product {
  const spgemm_problem *problem;
  cusparseHandle_t handle;
  cusparseSpGEMMDescr_t analysis;
  cusparseSpMatDescr_t a;
  cusparseSpMatDescr_t b;
  cusparseSpMatDescr_t c;
  _Alignas(16) double one[2]; /* the bytes of a number of the matrices' type */
  _Alignas(16) double zero[2];
  void *buffers[2];
} cusparse_product;

/* The arguments that all of the SpGEMM calls begin with. */
#define SPGEMM_ARGUMENTS(product)                                                                  \
  (product)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,           \
      (product)->one, (product)->a, (product)->b, (product)->zero, (product)->c,                   \
      value_type((product)->problem->a.value_type), CUSPARSE_SPGEMM_DEFAULT, (product)->analysis

static bool accepts(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES || status == CUSPARSE_STATUS_NOT_SUPPORTED)
    return false;
  check(status);
  return true;
}

static void *allocate_array(const spgemm_problem *problem, int64_t bytes) {
  void *array = NULL;
  require_ok(rocspx_malloc(problem->context, bytes, &array));
  return array;
}

/* Both steps first give the size of their buffer, and then run in it. */
static bool run_step(cusparse_product *product, __typeof__(cusparseSpGEMM_compute) *step,
                     void **buffer) {
  size_t bytes = 0;
  if (!accepts(step(SPGEMM_ARGUMENTS(product), &bytes, NULL)) ||
      rocspx_malloc(product->problem->context, (int64_t)bytes, buffer) != ROCSPX_OK)
    return false;
  return accepts(step(SPGEMM_ARGUMENTS(product), &bytes, *buffer));
}

static bool compute(cusparse_product *product, rocspx_matrix_desc *c) {
  const spgemm_problem *problem = product->problem;
  if (!run_step(product, cusparseSpGEMM_workEstimation, &product->buffers[0]) ||
      !run_step(product, cusparseSpGEMM_compute, &product->buffers[1]))
    return false;
  check(cusparseSpMatGetSize(product->c, &c->rows, &c->cols, &c->nnz));
  c->columns = allocate_array(problem, c->nnz * rocspx_type_size(c->index_type));
  c->values = allocate_array(problem, c->nnz * rocspx_type_size(c->value_type));
  check(cusparseCsrSetPointers(product->c, (void *)c->offsets, (void *)c->columns,
                               (void *)c->values));
  check(cusparseSpGEMM_copy(SPGEMM_ARGUMENTS(product)));
  require_ok(rocspx_context_synchronize(problem->context));
  return true;
}

static bool multiply(void *handle, const spgemm_problem *problem, rocspx_matrix_desc *c) {
  const rocspx_matrix_desc *a = &problem->a;
  *c = (rocspx_matrix_desc){.struct_size = sizeof *c,
                            .value_type = a->value_type,
                            .offset_type = a->offset_type,
                            .index_type = a->index_type,
                            .rows = a->rows,
                            .cols = problem->b.cols};
  if (a->nnz == 0 || problem->b.nnz == 0 || a->offset_type != a->index_type)
    return false;
  c->offsets = allocate_array(problem, (c->rows + 1) * rocspx_type_size(c->offset_type));
  cusparse_product product = {.problem = problem,
                              .handle = handle,
                              .a = describe_csr(a),
                              .b = describe_csr(&problem->b),
                              .c = describe_csr(c)};
  set_value(product.one, a->value_type, 0, (wide_value){1, 0});
  check(cusparseSpGEMM_createDescr(&product.analysis));
  const bool is_done = compute(&product, c);
  check(cusparseSpGEMM_destroyDescr(product.analysis));
  check(cusparseDestroySpMat(product.a));
  check(cusparseDestroySpMat(product.b));
  check(cusparseDestroySpMat(product.c));
  require_ok(rocspx_free(problem->context, product.buffers[0]));
  require_ok(rocspx_free(problem->context, product.buffers[1]));
  return is_done;
}

static void *create(const spgemm_problem *problem) {
  return create_handle(problem->session);
}

static void destroy(void *handle) {
  check(cusparseDestroy(handle));
}

const spgemm_peer spgemm_peers[] = {{"cusparse_spgemm", create, multiply, destroy}, {0}};
