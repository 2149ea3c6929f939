/* CG and BiCGStab as a user of cuSPARSE and cuBLAS writes them: a call for each operation, and
 * scalars on the host. Each product uses cuSPARSE's fastest format and algorithm for its matrix. */
#include <complex.h>
#include <limits.h>
#include <stdlib.h>

#include <cublas_v2.h>

#include "common/fatal.h"
#include "common/gpu.h"
#include "peers/fastest_product.h"
#include "peers/solve_peers.h"
#include "timing.h"

typedef double complex number;

/* The work vectors, by their letters in the textbooks. */
typedef enum vector_name { R, P, Z, V, T, SHADOW, BETWEEN, VECTOR_COUNT } vector_name;

/* Some matrices in turn, between two of the vectors. */
typedef struct chain {
  int count;
  fastest_product products[MOST_FACTORS];
  void *result; /* with no matrices, the input */
} chain;

typedef struct cublas_solve {
  const solve_problem *problem;
  cublasHandle_t handle;
  rocspx_type value_type;
  cudaDataType type;
  int rows;
  bool uses_geam;
  void *vectors[VECTOR_COUNT];
  chain m[2]; /* CG has one of each */
  chain a[2];
} cublas_solve;

static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fatal("cuBLAS failed with status %d", (int)status);
}

static number dot(const cublas_solve *state, const void *x, const void *y) {
  _Alignas(16) double result[2];
  const cudaDataType type = state->type;
  check(cublasDotcEx(state->handle, state->rows, x, type, 1, y, type, 1, result, type, type));
  const wide_value value = get_value(result, state->value_type, 0);
  return (double)value.real + (double)value.imag * I;
}

/* An inner product is faster than cuBLAS's norm, which scales to avoid overflow. */
static double squared_norm(const cublas_solve *state, const void *x) {
  return creal(dot(state, x, x));
}

static void add(const cublas_solve *state, void *y, number factor, const void *x) {
  _Alignas(16) double alpha[2];
  const cudaDataType type = state->type;
  set_value(alpha, state->value_type, 0, (wide_value){creal(factor), cimag(factor)});
  check(cublasAxpyEx(state->handle, state->rows, alpha, type, x, type, 1, y, type, 1, type));
}

static cublasStatus_t geam(const cublas_solve *state, void *y, const void *factor, const void *x) {
  _Alignas(16) double one[2];
  const int n = state->rows;
  set_value(one, state->value_type, 0, (wide_value){1, 0});
#define GEAM(function)                                                                             \
  function(state->handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, factor, y, n, (void *)one, x, n, y, n)
  if (is_complex_type(state->value_type))
    return is_single_type(state->value_type) ? GEAM(cublasCgeam) : GEAM(cublasZgeam);
  return is_single_type(state->value_type) ? GEAM(cublasSgeam) : GEAM(cublasDgeam);
}

/* y = factor * y + x, in one pass of geam or in the two of scal and axpy. */
static void scale_and_add(const cublas_solve *state, void *y, number factor, const void *x) {
  _Alignas(16) double alpha[2];
  const cudaDataType type = state->type;
  set_value(alpha, state->value_type, 0, (wide_value){creal(factor), cimag(factor)});
  if (state->uses_geam) {
    check(geam(state, y, alpha, x));
  } else {
    check(cublasScalEx(state->handle, state->rows, alpha, type, y, type, 1, type));
    add(state, y, 1, x);
  }
}

static void update_direction(void *data) {
  const cublas_solve *state = data;
  scale_and_add(state, state->vectors[P], 0.5, state->vectors[R]);
}

static void choose_update(cublas_solve *state) {
  _Alignas(16) const double zero[2] = {0};
  if (geam(state, state->vectors[P], zero, state->vectors[R]) != CUBLAS_STATUS_SUCCESS)
    return;
  double times_us[2];
  for (int uses_geam = 0; uses_geam < 2; uses_geam++) {
    state->uses_geam = uses_geam;
    times_us[uses_geam] =
        time_enqueued(state->problem->session, update_direction, state, INT64_MAX).median_us;
  }
  state->uses_geam = times_us[1] < times_us[0];
}

static void copy(const cublas_solve *state, void *y, const void *x) {
  const solve_problem *problem = state->problem;
  gpu_copy(problem->session->device.stream, y, x, operand_bytes(&problem->b));
}

static void *apply(const chain *matrices) {
  for (int index = 0; index < matrices->count; index++)
    matrices->products[index].peer->multiply(matrices->products[index].state);
  return matrices->result;
}

static int64_t run_cg(const cublas_solve *state, void *x, double residual, double target) {
  void *r = state->vectors[R];
  void *p = state->vectors[P];
  number rho = 0;
  int64_t step = 0;
  for (; residual > target && step < state->problem->options.max_iterations; step++) {
    const void *z = apply(&state->m[0]);
    const number last_rho = rho;
    rho = z == r ? residual : dot(state, r, z);
    if (step == 0)
      copy(state, p, z);
    else
      scale_and_add(state, p, rho / last_rho, z);
    const void *q = apply(&state->a[0]);
    const number alpha = rho / dot(state, p, q);
    add(state, x, alpha, p);
    add(state, r, -alpha, q);
    residual = squared_norm(state, r);
  }
  return step;
}

static int64_t run_bicgstab(const cublas_solve *state, void *x, double residual, double target) {
  void *r = state->vectors[R];
  void *p = state->vectors[P];
  void *shadow = state->vectors[SHADOW];
  copy(state, p, r);
  copy(state, shadow, r);
  number rho = residual;
  int64_t step = 0;
  while (residual > target && step < state->problem->options.max_iterations) {
    step++;
    const void *z = apply(&state->m[0]);
    const void *v = apply(&state->a[0]);
    const number alpha = rho / dot(state, shadow, v);
    add(state, x, alpha, z);
    add(state, r, -alpha, v);
    z = apply(&state->m[1]);
    const void *t = apply(&state->a[1]);
    const number omega = dot(state, t, r) / squared_norm(state, t);
    add(state, x, omega, z);
    add(state, r, -omega, t);
    residual = squared_norm(state, r);
    const number last_rho = rho;
    rho = dot(state, shadow, r);
    add(state, p, -omega, v);
    scale_and_add(state, p, (rho / last_rho) * (alpha / omega), r);
  }
  return step;
}

static int64_t solve(void *data) {
  const cublas_solve *state = data;
  const solve_problem *problem = state->problem;
  void *stream = problem->session->device.stream;
  void *x = problem->x.device.data;
  gpu_fill(stream, x, 0, operand_bytes(&problem->x));
  copy(state, state->vectors[R], problem->b.device.data);
  const double residual = squared_norm(state, state->vectors[R]);
  const double target = residual * problem->options.tolerance * problem->options.tolerance;
  const int64_t iterations = problem->options.method == ROCSPX_CG
                                 ? run_cg(state, x, residual, target)
                                 : run_bicgstab(state, x, residual, target);
  gpu_stream_wait(stream);
  return iterations;
}

/* Returns whether cuSPARSE takes each matrix. */
static bool link_chain(const cublas_solve *state, chain *linked, rocspx_matrix *const *matrices,
                       int count, void *from, vector_name to) {
  linked->result = from;
  for (int index = 0; index < count; index++) {
    void *y = state->vectors[index == count - 1 ? to : BETWEEN];
    fastest_product *product = &linked->products[linked->count++];
    fastest_product_choose(product, state->problem->session, matrices[index], linked->result, y);
    if (product->peer == NULL)
      return false;
    linked->result = y;
  }
  return true;
}

static bool link_chains(cublas_solve *state) {
  const preconditioner *m = &state->problem->inverse;
  rocspx_matrix *const *a = &state->problem->matrix->device;
  void *const *vectors = state->vectors;
  if (state->problem->options.method == ROCSPX_CG)
    return link_chain(state, &state->m[0], m->factors, m->count, vectors[R], V) &&
           link_chain(state, &state->a[0], a, 1, vectors[P], V);
  return link_chain(state, &state->m[0], m->factors, m->count, vectors[P], Z) &&
         link_chain(state, &state->a[0], a, 1, state->m[0].result, V) &&
         link_chain(state, &state->m[1], m->factors, m->count, vectors[R], Z) &&
         link_chain(state, &state->a[1], a, 1, state->m[1].result, T);
}

static void release_chain(chain *linked) {
  for (int index = 0; index < linked->count; index++)
    fastest_product_release(&linked->products[index]);
}

static void destroy(void *data) {
  cublas_solve *state = data;
  for (int half = 0; half < 2; half++) {
    release_chain(&state->m[half]);
    release_chain(&state->a[half]);
  }
  for (int name = 0; name < VECTOR_COUNT; name++)
    session_free(state->problem->session, state->vectors[name]);
  check(cublasDestroy(state->handle));
  free(state);
}

static void *create(const solve_problem *problem) {
  static const cudaDataType types[] = {[ROCSPX_F32] = CUDA_R_32F,
                                       [ROCSPX_F64] = CUDA_R_64F,
                                       [ROCSPX_C32] = CUDA_C_32F,
                                       [ROCSPX_C64] = CUDA_C_64F};
  const rocspx_dense *b = &problem->b.host;
  const rocspx_solve_method method = problem->options.method;
  if ((method != ROCSPX_CG && method != ROCSPX_BICGSTAB) || problem->options.start_from_x ||
      b->rows > INT_MAX || b->cols > 1)
    return NULL;
  cublas_solve *state = allocate(1, sizeof *state);
  *state = (cublas_solve){
      .problem = problem, .value_type = b->type, .type = types[b->type], .rows = (int)b->rows};
  check(cublasCreate(&state->handle));
  check(cublasSetStream(state->handle, problem->session->device.stream));
  for (int name = 0; name < VECTOR_COUNT; name++)
    state->vectors[name] = session_upload(problem->session, b->data, operand_bytes(&problem->b));
  choose_update(state);
  if (link_chains(state))
    return state;
  destroy(state);
  return NULL;
}

const solve_peer solve_peers[] = {{"vendor", create, solve, destroy}, {NULL, NULL, NULL, NULL}};
