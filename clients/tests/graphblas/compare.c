/* Compares vxm, bfs, sssp and triangles with SuiteSparse:GraphBLAS on generated graphs, and on the
 * patterns of real matrices where there are any. The values are small powers of two, so that no sum
 * rounds and every comparison is exact. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GraphBLAS.h>

#include <rocspx/rocspx.h>

#include "common/fatal.h"
#include "common/generators/generators.h"
#include "common/host_matrix.h"
#include "common/random.h"

enum { TYPES = 6, MULTIPLIES = ROCSPX_ONE - 1, PRODUCTS_PER_TYPE = 3 };

typedef struct algebra {
  rocspx_type type;
  GrB_Type their_type;
  GrB_Monoid adds[ROCSPX_MAX + 1];
  GrB_BinaryOp multiplies[ROCSPX_ONE + 1];
} algebra;

#define MULTIPLIES_OF(T)                                                                           \
  {                                                                                                \
    NULL, GrB_PLUS_##T, GrB_TIMES_##T, GrB_MIN_##T, GrB_MAX_##T, GxB_LOR_##T, GxB_LAND_##T, NULL,  \
        GrB_MINUS_##T, GrB_DIV_##T, GrB_FIRST_##T, GrB_SECOND_##T, GrB_ONEB_##T                    \
  }
#define ADDS_OF(T)                                                                                 \
  { NULL, GrB_PLUS_MONOID_##T, GrB_TIMES_MONOID_##T, GrB_MIN_MONOID_##T, GrB_MAX_MONOID_##T }

static algebra algebra_of(int number) {
  const algebra all[TYPES] = {
      {ROCSPX_I32, GrB_INT32, ADDS_OF(INT32), MULTIPLIES_OF(INT32)},
      {ROCSPX_U32, GrB_UINT32, ADDS_OF(UINT32), MULTIPLIES_OF(UINT32)},
      {ROCSPX_I64, GrB_INT64, ADDS_OF(INT64), MULTIPLIES_OF(INT64)},
      {ROCSPX_F32, GrB_FP32, ADDS_OF(FP32), MULTIPLIES_OF(FP32)},
      {ROCSPX_F64, GrB_FP64, ADDS_OF(FP64), MULTIPLIES_OF(FP64)},
      {ROCSPX_BOOL,
       GrB_BOOL,
       {NULL, GrB_LOR_MONOID_BOOL, GrB_LAND_MONOID_BOOL, GrB_LAND_MONOID_BOOL, GrB_LOR_MONOID_BOOL},
       MULTIPLIES_OF(BOOL)}};
  return all[number];
}

/* One matrix, in one type, for both libraries. */
typedef struct contest {
  rocspx_context *context;
  const char *name;
  const rocspx_matrix_desc *pattern;
  algebra algebra;
  random_stream random;
  rocspx_graph *ours;
  GrB_Matrix theirs;
} contest;

static void require_success(GrB_Info info) {
  if (info != GrB_SUCCESS)
    fatal("GraphBLAS failed with %d", (int)info);
}

static bool is_floating(rocspx_type type) {
  return type == ROCSPX_F32 || type == ROCSPX_F64;
}

static long double get_number(const void *array, rocspx_type type, int64_t position) {
  if (is_floating(type))
    return get_part(array, type, position);
  if (type == ROCSPX_BOOL || type == ROCSPX_U32)
    return type == ROCSPX_BOOL ? ((const uint8_t *)array)[position]
                               : ((const uint32_t *)array)[position];
  return (long double)get_index(array, type, position);
}

/* Draws a value into an array of the contest's type, and returns it. */
static double draw(contest *game, void *array, int64_t position, bool may_be_negative) {
  static const int choices[] = {0, 1, 2, 4, -1, -2};
  const rocspx_type type = game->algebra.type;
  const int64_t limit = type == ROCSPX_BOOL ? 2 : type == ROCSPX_U32 || !may_be_negative ? 4 : 6;
  const int number = choices[random_below(&game->random, limit)];
  if (type == ROCSPX_BOOL)
    ((uint8_t *)array)[position] = (uint8_t)number;
  else if (is_floating(type))
    set_value(array, type, position, (wide_value){number, 0});
  else
    set_index(array, type == ROCSPX_I64 ? type : ROCSPX_I32, position, number);
  return number;
}

/* Takes over the host array. The device's lasts as long as the context. */
static void *to_device(const contest *game, void *host, rocspx_type type, int64_t count) {
  void *device = NULL;
  require_ok(rocspx_malloc(game->context, count * rocspx_type_size(type), &device));
  if (host != NULL)
    require_ok(rocspx_copy(game->context, device, host, count * rocspx_type_size(type)));
  free(host);
  return device;
}

static void *to_host(const contest *game, const void *device, rocspx_type type, int64_t count) {
  void *host = allocate(count, rocspx_type_size(type));
  require_ok(rocspx_copy(game->context, host, device, count * rocspx_type_size(type)));
  return host;
}

static GrB_Vector new_vector(GrB_Type type, int64_t length) {
  GrB_Vector vector = NULL;
  require_success(GrB_Vector_new(&vector, type, (GrB_Index)length));
  return vector;
}

static int64_t count_of(GrB_Vector vector) {
  GrB_Index count = 0;
  require_success(GrB_Vector_nvals(&count, vector));
  return (int64_t)count;
}

/* Their element, or the fallback if they have none there. */
static long double element_of(GrB_Vector vector, rocspx_type type, int64_t index,
                              long double fallback) {
  double real = 0;
  int64_t integer = 0;
  const GrB_Info info = is_floating(type)
                            ? GrB_Vector_extractElement_FP64(&real, vector, (GrB_Index)index)
                            : GrB_Vector_extractElement_INT64(&integer, vector, (GrB_Index)index);
  return info != GrB_SUCCESS ? fallback : is_floating(type) ? real : (long double)integer;
}

static void require_equal(const contest *game, const char *what, int64_t index, long double ours,
                          long double theirs) {
  if (ours != theirs && !(isnan(ours) && isnan(theirs)))
    fatal("%s, type %d, %s at %ld: rocspx has %Lg and GraphBLAS %Lg", game->name,
          (int)game->algebra.type, what, (long)index, ours, theirs);
}

static void make_graphs(contest *game, bool may_be_negative) {
  rocspx_matrix_desc csr = *game->pattern;
  csr.value_type = game->algebra.type;
  void *values = allocate(csr.nnz, rocspx_type_size(csr.value_type));
  require_success(GrB_Matrix_new(&game->theirs, game->algebra.their_type, (GrB_Index)csr.rows,
                                 (GrB_Index)csr.cols));
  for (int64_t row = 0; row < csr.rows; row++)
    for (int64_t entry = row_begin(&csr, row); entry < row_end(&csr, row); entry++)
      require_success(
          GrB_Matrix_setElement_FP64(game->theirs, draw(game, values, entry, may_be_negative),
                                     (GrB_Index)row, (GrB_Index)entry_column(&csr, entry)));
  csr.values = values;
  rocspx_matrix *matrix = NULL;
  require_ok(rocspx_matrix_upload(game->context, &csr, &matrix));
  require_ok(rocspx_graph_create(matrix, NULL, &game->ours));
  rocspx_matrix_destroy(matrix);
  free(values);
}

static void release_graphs(contest *game) {
  rocspx_graph_destroy(game->ours);
  GrB_Matrix_free(&game->theirs);
}

/* About one element in every so many, for both libraries. */
static rocspx_sparse draw_vector(contest *game, int64_t length, int every, GrB_Vector theirs) {
  const rocspx_type type = game->algebra.type;
  int32_t *indices = allocate(length, sizeof *indices);
  void *values = allocate(length, rocspx_type_size(type));
  int64_t count = 0;
  for (int32_t index = 0; index < length; index++)
    if (random_below(&game->random, every) == 0) {
      require_success(
          GrB_Vector_setElement_FP64(theirs, draw(game, values, count, true), (GrB_Index)index));
      indices[count++] = index;
    }
  return (rocspx_sparse){ROCSPX_I32,
                         type,
                         to_device(game, indices, ROCSPX_I32, count),
                         to_device(game, values, type, count),
                         count,
                         count,
                         NULL};
}

static void compare_sparse(const contest *game, const char *what, const rocspx_sparse *ours,
                           GrB_Vector theirs) {
  require_equal(game, what, -1, (long double)ours->count, (long double)count_of(theirs));
  int32_t *indices = to_host(game, ours->indices, ROCSPX_I32, ours->count);
  void *values = to_host(game, ours->values, ours->value_type, ours->count);
  const long double absent = 0.1L;
  for (int64_t position = 0; position < ours->count; position++)
    require_equal(game, what, indices[position], get_number(values, ours->value_type, position),
                  element_of(theirs, ours->value_type, indices[position], absent));
  free(indices);
  free(values);
}

/* The number picks the operators, the mask's sense and the direction. */
static void compare_product(contest *game, int number) {
  const rocspx_type type = game->algebra.type;
  const int64_t cols = game->pattern->cols;
  const int multiply = ROCSPX_PLUS + number % MULTIPLIES;
  rocspx_vxm_options options = {
      .struct_size = sizeof options,
      .add = (rocspx_binary_op)(ROCSPX_PLUS + number / MULTIPLIES % ROCSPX_MAX),
      .multiply = (rocspx_binary_op)(multiply + (multiply >= ROCSPX_ANY)),
      .select = number % 2 == 0 ? ROCSPX_IF_NONZERO : ROCSPX_IF_ZERO,
      .direction = (rocspx_direction)(number % 3),
      .reverse = game->pattern->rows == cols && number % 5 == 0};
  /* A long floating product rounds, and differently in each order. */
  if (options.add == ROCSPX_TIMES && is_floating(type))
    options.add = ROCSPX_PLUS;
  GrB_Vector their_u = new_vector(game->algebra.their_type, game->pattern->rows);
  GrB_Vector their_mask = new_vector(game->algebra.their_type, cols);
  GrB_Vector their_w = new_vector(game->algebra.their_type, cols);
  const rocspx_sparse u = draw_vector(game, game->pattern->rows, 4, their_u);
  options.mask = rocspx_vector(type, cols, draw_vector(game, cols, 1, their_mask).values);
  rocspx_sparse w = {.value_type = type,
                     .indices = to_device(game, NULL, ROCSPX_I32, cols),
                     .values = to_device(game, NULL, type, cols),
                     .capacity = cols};
  require_ok(rocspx_vxm(game->ours, u, &options, &w));

  GrB_Semiring semiring = NULL;
  require_success(GrB_Semiring_new(&semiring, game->algebra.adds[options.add],
                                   game->algebra.multiplies[options.multiply]));
  const GrB_Descriptor descriptors[2][2] = {{NULL, GrB_DESC_C}, {GrB_DESC_T1, GrB_DESC_CT1}};
  require_success(GrB_vxm(their_w, their_mask, NULL, semiring, their_u, game->theirs,
                          descriptors[options.reverse][options.select == ROCSPX_IF_ZERO]));
  char what[64];
  snprintf(what, sizeof what, "add %d, multiply %d", (int)options.add, (int)options.multiply);
  compare_sparse(game, what, &w, their_w);
  GrB_Semiring_free(&semiring);
  GrB_Vector_free(&their_u);
  GrB_Vector_free(&their_mask);
  GrB_Vector_free(&their_w);
}

/* Takes over their vector. */
static void compare_dense(const contest *game, const char *what, rocspx_dense ours,
                          GrB_Vector theirs, long double unreached) {
  void *host = to_host(game, ours.data, ours.type, ours.rows);
  for (int64_t vertex = 0; vertex < ours.rows; vertex++)
    require_equal(game, what, vertex, get_number(host, ours.type, vertex),
                  element_of(theirs, ours.type, vertex, unreached));
  free(host);
  GrB_Vector_free(&theirs);
}

/* By Bellman and Ford's method, on the vertices that changed. */
static GrB_Vector their_distances(const contest *game, GrB_Matrix weights, int64_t source) {
  const int64_t vertices = game->pattern->rows;
  GrB_Vector distances = new_vector(GrB_FP64, vertices);
  GrB_Vector changed = new_vector(GrB_FP64, vertices);
  GrB_Vector is_no_better = new_vector(GrB_BOOL, vertices);
  require_success(GrB_Vector_setElement_FP64(changed, 0, (GrB_Index)source));
  while (count_of(changed) > 0) {
    require_success(GrB_Vector_assign(distances, changed, NULL, changed, GrB_ALL,
                                      (GrB_Index)vertices, GrB_DESC_S));
    require_success(
        GrB_vxm(changed, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, changed, weights, NULL));
    require_success(GrB_Vector_eWiseMult_BinaryOp(is_no_better, NULL, NULL, GrB_GE_FP64, changed,
                                                  distances, NULL));
    require_success(
        GrB_Vector_apply(changed, is_no_better, NULL, GrB_IDENTITY_FP64, changed, GrB_DESC_RC));
  }
  GrB_Vector_free(&changed);
  GrB_Vector_free(&is_no_better);
  return distances;
}

static void compare_searches(contest *game) {
  const int64_t vertices = game->pattern->rows;
  const int64_t source = entry_column(game->pattern, game->pattern->nnz / 2);
  const rocspx_dense distances =
      rocspx_vector(ROCSPX_F64, vertices, to_device(game, NULL, ROCSPX_F64, vertices));
  require_ok(rocspx_sssp(game->ours, source, NULL, distances));
  compare_dense(game, "distance", distances, their_distances(game, game->theirs, source), INFINITY);

  const rocspx_dense levels = rocspx_vector(ROCSPX_I32, vertices, distances.data);
  require_ok(rocspx_bfs(game->ours, source, NULL, levels));
  require_success(GrB_Matrix_apply(game->theirs, NULL, NULL, GxB_ONE_FP64, game->theirs, NULL));
  compare_dense(game, "level", levels, their_distances(game, game->theirs, source), -1);
}

/* With S the simple undirected graph, a row of S * S on S's pattern sums to twice its triangles. */
static void compare_triangles(contest *game) {
  const int64_t vertices = game->pattern->rows;
  const rocspx_dense counts =
      rocspx_vector(ROCSPX_I64, vertices, to_device(game, NULL, ROCSPX_I64, vertices));
  require_ok(rocspx_triangles(game->ours, counts));
  GrB_Matrix edges = game->theirs;
  GrB_Vector sums = new_vector(GrB_FP64, vertices);
  require_success(
      GrB_Matrix_eWiseAdd_BinaryOp(edges, NULL, NULL, GrB_MAX_FP64, edges, edges, GrB_DESC_T1));
  require_success(GrB_Matrix_select_INT64(edges, NULL, NULL, GrB_OFFDIAG, edges, 0, NULL));
  require_success(GrB_mxm(edges, edges, NULL, GxB_PLUS_PAIR_FP64, edges, edges, GrB_DESC_RST1));
  require_success(GrB_Matrix_reduce_Monoid(sums, NULL, NULL, GrB_PLUS_MONOID_FP64, edges, NULL));
  require_success(GrB_Vector_apply_BinaryOp2nd_FP64(sums, NULL, NULL, GrB_DIV_FP64, sums, 2, NULL));
  compare_dense(game, "triangles", counts, sums, 0);
}

/* The thousands of levels of a large road map would take the emulator half a minute. */
static bool can_search(const contest *game) {
  const int64_t most_emulated_vertices = 100000;
  rocspx_context_info info = {.struct_size = sizeof info};
  require_ok(rocspx_context_describe(game->context, &info));
  return game->pattern->rows == game->pattern->cols &&
         (game->pattern->rows <= most_emulated_vertices || strcmp(info.platform, "emulator") != 0);
}

/* Takes over the pattern. Its number seeds the draws. */
static void compare_pattern(const char *name, rocspx_matrix_desc pattern, int number) {
  contest game = {.name = name, .pattern = &pattern, .random = random_at(1, number)};
  require_ok(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &game.context));
  for (int type = 0; type < TYPES; type++) {
    game.algebra = algebra_of(type);
    const bool searches = game.algebra.type == ROCSPX_F64 && can_search(&game);
    make_graphs(&game, !searches);
    for (int product = 0; product < PRODUCTS_PER_TYPE; product++)
      compare_product(&game, number * PRODUCTS_PER_TYPE + product);
    if (searches) {
      compare_searches(&game);
      compare_triangles(&game);
    }
    release_graphs(&game);
  }
  rocspx_context_destroy(game.context);
  rocspx_mtx_release(&pattern);
}

static int compare_generated(void) {
  const char *const names[] = {"stencil5:20", "stencil7:6",  "stencil27:5",  "fem:3",
                               "mesh:7",      "road:30",     "circuit:3000", "rmat:7",
                               "rmat:10",     "uniform:300", "convdiff:5",   "nufft2d:8"};
  const int count = sizeof names / sizeof *names;
  for (int number = 0; number < count; number++)
    compare_pattern(names[number], generate_matrix(names[number]), number);
  return count;
}

static void compare_files(const char *folder, int first_number) {
  char wildcard[4096];
  snprintf(wildcard, sizeof wildcard, "%s/matrices/*.mtx*", folder);
  glob_t files;
  if (glob(wildcard, 0, NULL, &files) != 0) {
    printf("the real matrices are left out: there is no %s\n", wildcard);
    return;
  }
  for (size_t file = 0; file < files.gl_pathc; file++) {
    rocspx_matrix_desc pattern = {.struct_size = sizeof pattern};
    require_ok(rocspx_mtx_read(files.gl_pathv[file], NULL, &pattern));
    compare_pattern(files.gl_pathv[file], pattern, first_number + (int)file);
  }
  printf("%zu real matrices agree\n", files.gl_pathc);
  globfree(&files);
}

int main(int argc, char **argv) {
  require_success(GrB_init(GrB_NONBLOCKING));
  require_success(GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, 1));
  const int generated = compare_generated();
  printf("%d generated graphs agree\n", generated);
  const char *folder = getenv("ROCSPX_TEST_DATA");
  compare_files(folder != NULL ? folder : argv[argc - 1], generated);
  GrB_finalize();
  return EXIT_SUCCESS;
}
