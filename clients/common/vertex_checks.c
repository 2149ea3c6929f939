#include "common/vertex_checks.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "common/parallel.h"

static double weight_of(const rocspx_matrix_desc *csr, int64_t entry) {
  return csr->values != NULL ? (double)entry_value(csr, entry).real : 1;
}

static double rank_at(rocspx_dense ranks, int64_t vertex) {
  return (double)get_value(ranks.data, ranks.type, vertex).real;
}

/* Adds what arrives along the edges. Returns the rank of the dangling vertices. */
static double walk_once(const rocspx_matrix_desc *csr, rocspx_dense ranks, double *arrivals) {
  double dangling = 0;
  for (int64_t row = 0; row < csr->rows; row++) {
    const int64_t end = row_end(csr, row);
    const double rank = rank_at(ranks, row);
    double sum = 0;
    for (int64_t entry = row_begin(csr, row); entry < end; entry++)
      sum += weight_of(csr, entry);
    dangling += sum > 0 ? 0 : rank;
    for (int64_t entry = row_begin(csr, row); entry < end && sum > 0; entry++)
      arrivals[entry_column(csr, entry)] += rank * (weight_of(csr, entry) / sum);
  }
  return dangling;
}

mismatch find_wrong_rank(const rocspx_matrix_desc *csr, double damping, double tolerance,
                         rocspx_dense ranks) {
  enum { ROUNDING_STEPS = 16 };
  double *arrivals = allocate(csr->rows, sizeof *arrivals);
  const double jump = (1 - damping + damping * walk_once(csr, ranks, arrivals)) / (double)csr->rows;
  double change = 0;
  for (int64_t vertex = 0; vertex < csr->rows; vertex++)
    change += fabs(damping * arrivals[vertex] + jump - rank_at(ranks, vertex));
  free(arrivals);
  const double eps = ranks.type == ROCSPX_F32 ? FLT_EPSILON : DBL_EPSILON;
  mismatch wrong = {.found = isnan(change) || change > tolerance + ROUNDING_STEPS * eps};
  snprintf(wrong.text, sizeof wrong.text, "one more iteration changes the ranks by %g", change);
  return wrong;
}

static int64_t root_of(int64_t *parents, int64_t vertex) {
  while (parents[vertex] != vertex)
    vertex = parents[vertex] = parents[parents[vertex]];
  return vertex;
}

static mismatch wrong_at(int64_t vertex, int64_t actual, int64_t expected) {
  mismatch wrong = {.found = true};
  snprintf(wrong.text, sizeof wrong.text, "vertex %" PRId64 " has %" PRId64 " and not %" PRId64,
           vertex, actual, expected);
  return wrong;
}

mismatch find_wrong_label(const rocspx_matrix_desc *csr, const int32_t *labels) {
  int64_t *parents = allocate(csr->rows, sizeof *parents);
  for (int64_t vertex = 0; vertex < csr->rows; vertex++)
    parents[vertex] = vertex;
  for (int64_t row = 0; row < csr->rows; row++)
    for (int64_t entry = row_begin(csr, row), end = row_end(csr, row); entry < end; entry++) {
      const int64_t one = root_of(parents, row);
      const int64_t other = root_of(parents, entry_column(csr, entry));
      parents[one < other ? other : one] = one < other ? one : other;
    }
  mismatch wrong = {0};
  for (int64_t vertex = 0; vertex < csr->rows && !wrong.found; vertex++)
    if (labels[vertex] != root_of(parents, vertex))
      wrong = wrong_at(vertex, labels[vertex], root_of(parents, vertex));
  free(parents);
  return wrong;
}

/* A vertex's triangles are the edges between its neighbours. Two passes over all edges count them
 * for a group of vertices, each of which has a bit. */
enum { GROUP_CORNERS = 64 };

typedef struct corner_group {
  uint64_t *is;      /* for each vertex: which of the group it is */
  uint64_t *touches; /* and which of them it is a neighbour of */
  int64_t triangles[GROUP_CORNERS];
} corner_group;

static void mark_neighbours(const rocspx_matrix_desc *csr, const corner_group *group) {
  PARALLEL_FOR(csr->nnz)
  for (int64_t row = 0; row < csr->rows; row++)
    for (int64_t entry = row_begin(csr, row), end = row_end(csr, row); entry < end; entry++) {
      const int64_t column = entry_column(csr, entry);
      if (column != row && (group->is[row] | group->is[column]) != 0) {
        __atomic_fetch_or(&group->touches[row], group->is[column], __ATOMIC_RELAXED);
        __atomic_fetch_or(&group->touches[column], group->is[row], __ATOMIC_RELAXED);
      }
    }
}

/* Of the entries that join the same two vertices, exactly one is the first. */
static bool is_first_between(const rocspx_matrix_desc *csr, int64_t from, int64_t entry) {
  const int64_t to = entry_column(csr, entry);
  if (to == from || (entry > row_begin(csr, from) && entry_column(csr, entry - 1) == to))
    return false;
  return from < to || find_entry(csr, to, from) < 0;
}

static void count_closing_edges(const rocspx_matrix_desc *csr, corner_group *group) {
  PARALLEL_FOR(csr->nnz)
  for (int64_t row = 0; row < csr->rows; row++)
    for (int64_t entry = row_begin(csr, row), end = row_end(csr, row); entry < end; entry++) {
      uint64_t corners = group->touches[row] & group->touches[entry_column(csr, entry)];
      if (corners != 0 && is_first_between(csr, row, entry))
        for (; corners != 0; corners &= corners - 1)
          __atomic_fetch_add(&group->triangles[__builtin_ctzll(corners)], 1, __ATOMIC_RELAXED);
    }
}

int64_t count_checked_corners(const rocspx_matrix_desc *csr) {
  enum { MOST_VISITS = 200000000 };
  const int64_t corners = (1 + MOST_VISITS / (csr->nnz + csr->rows + 1)) * GROUP_CORNERS;
  return corners < csr->rows ? corners : csr->rows;
}

mismatch find_wrong_triangle_count(const rocspx_matrix_desc *csr, const int64_t *counts) {
  const int64_t checked = count_checked_corners(csr);
  mismatch wrong = {0};
  for (int64_t first = 0; first < checked && !wrong.found; first += GROUP_CORNERS) {
    corner_group group = {.is = allocate(csr->rows, sizeof *group.is),
                          .touches = allocate(csr->rows, sizeof *group.touches)};
    for (int bit = 0; bit < GROUP_CORNERS && first + bit < checked; bit++)
      group.is[(first + bit) * csr->rows / checked] = UINT64_C(1) << bit;
    mark_neighbours(csr, &group);
    count_closing_edges(csr, &group);
    for (int bit = 0; bit < GROUP_CORNERS && first + bit < checked; bit++) {
      const int64_t vertex = (first + bit) * csr->rows / checked;
      if (counts[vertex] != group.triangles[bit])
        wrong = wrong_at(vertex, counts[vertex], group.triangles[bit]);
    }
    free(group.is);
    free(group.touches);
  }
  return wrong;
}
