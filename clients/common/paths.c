/* Distances are right if no edge offers a shorter one, and each is the length of some path. */
#include "common/paths.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

typedef struct paths_check {
  const rocspx_matrix_desc *csr;
  rocspx_dense distances;
  uint8_t *has_path;
  uint8_t *is_too_long;
} paths_check;

static double get_real(const void *array, rocspx_type type, int64_t position) {
  return type == ROCSPX_F32 ? ((const float *)array)[position] : ((const double *)array)[position];
}

static double distance_of(const paths_check *check, int64_t vertex) {
  const rocspx_dense *distances = &check->distances;
  if (check->csr->values != NULL)
    return get_real(distances->data, distances->type, vertex);
  const int64_t level = get_index(distances->data, distances->type, vertex);
  return level == -1 ? INFINITY : (double)level;
}

static double extend(const paths_check *check, double distance, int64_t entry) {
  const rocspx_matrix_desc *csr = check->csr;
  if (csr->values == NULL)
    return distance + 1;
  const double weight = get_real(csr->values, csr->value_type, entry);
  return csr->value_type == ROCSPX_F32 ? (float)distance + (float)weight : distance + weight;
}

static bool is_set(const uint8_t *flag) {
  return __atomic_load_n(flag, __ATOMIC_RELAXED) != 0;
}

static void set(uint8_t *flag) {
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}

/* An edge from a nearer vertex vouches for its target, as that vertex must be vouched for in turn.
 * One from a vertex as near does so only afterwards, or a cycle of zeros would vouch for itself. */
static void follow_edges(const paths_check *check) {
  const rocspx_matrix_desc *csr = check->csr;
  PARALLEL_FOR(csr->nnz)
  for (int64_t row = 0; row < csr->rows; row++) {
    const double from = distance_of(check, row);
    for (int64_t entry = row_begin(csr, row), end = row_end(csr, row); entry < end; entry++) {
      const int64_t target = entry_column(csr, entry);
      const double offer = extend(check, from, entry);
      const double known = distance_of(check, target);
      if (offer < known)
        set(&check->is_too_long[target]);
      if (offer == known && (from < known || is_set(&check->has_path[row])))
        set(&check->has_path[target]);
    }
  }
}

/* Returns how many vertices are in doubt, and describes the first. */
static int64_t count_doubts(const paths_check *check, mismatch *first) {
  int64_t doubts = 0;
  for (int64_t vertex = 0; vertex < check->csr->rows; vertex++) {
    const double distance = distance_of(check, vertex);
    const bool is_too_long = check->is_too_long[vertex];
    if ((is_too_long || (!check->has_path[vertex] && distance != INFINITY)) && doubts++ == 0)
      snprintf(first->text, sizeof first->text, "vertex %" PRId64 " is at %.17g, but %s", vertex,
               distance, is_too_long ? "an edge leads to it sooner" : "no path has that length");
  }
  return doubts;
}

mismatch find_wrong_distance(const rocspx_matrix_desc *csr, int64_t source,
                             rocspx_dense distances) {
  const paths_check check = {csr, distances, allocate(csr->rows, 1), allocate(csr->rows, 1)};
  check.has_path[source] = distance_of(&check, source) == 0;
  check.is_too_long[source] = distance_of(&check, source) > 0;
  mismatch wrong = {0};
  int64_t doubts = INT64_MAX;
  for (int64_t before = 0; doubts != 0 && doubts != before;) {
    before = doubts;
    follow_edges(&check);
    doubts = count_doubts(&check, &wrong);
  }
  wrong.found = doubts > 0;
  free(check.has_path);
  free(check.is_too_long);
  return wrong;
}
