/* The levels of a multigrid plan. Their patterns are made once, and their numbers again at each
 * refresh. Set-up is in double precision whatever the matrix's, since the entries of a coarse level
 * are sums that cancel. */
#pragma once

#include <rocspx/multigrid.h>

#include "algebra/product.h"
#include "core/plan.h"
#include "core/types.h"
#include "multigrid/launch.h"

/* A matrix that a cycle multiplies by: with its plan if it has one, else with launch_cycle_step. */
typedef struct level_operator {
  rocspx_matrix_desc csr;
  rocspx_plan *plan;
} level_operator;

/* The way from a level to the next. */
typedef struct level_transfer {
  arena patterns; /* of these matrices, and of the next level's */
  level_operator p;
  level_operator r;           /* the adjoint of P */
  rocspx_matrix *r_positions; /* R's pattern, and where in P its values are */
  product_analysis ap;
  product_analysis rap;
} level_transfer;

typedef struct amg_level {
  arena kept;
  int block_size;
  int modes;           /* the count of near-null vectors */
  void *near_null;     /* row by row, or null for ones; aggregation makes T's values of it */
  bool follows_phases; /* the matrix is complex, and its near-null vector comes from its links */
  int32_t *aggregates;
  level_transfer transfer;

  arena numbers;
  level_operator a;
  level_operator inverse; /* of a small last level; any other has no rows here */
  level_survey survey;
  double radius; /* of the spectrum of D^-1 * A, or a little more */
  void *inverse_diagonal;
  double *scales; /* during set-up; see survey_args */
  void *b;        /* the finest level reads the caller's */
  void *work[2];
} amg_level;

typedef struct amg_plan {
  rocspx_plan base;
  rocspx_matrix *matrix;
  rocspx_amg_options options; /* with the defaults filled in */
  rocspx_type stored_type;    /* the one in use */
  bool has_numbers;
  int level_count;
  amg_level levels[ROCSPX_AMG_MAX_LEVELS];
} amg_plan;

static inline rocspx_context *level_context(const amg_level *level) {
  return level->kept.context;
}

static inline bool is_last_level(const amg_plan *plan, const amg_level *level) {
  return level == plan->levels + plan->level_count - 1;
}

/* A lane takes about 8 entries, and fewer where the device would otherwise be partly idle. */
static inline row_groups grouped_rows(const rocspx_context *context,
                                      const rocspx_matrix_desc *csr) {
  enum { MOST_LANES = 32, LANE_ENTRIES = 8, MULTIPROCESSOR_THREADS = 1024 };
  const int64_t device_threads =
      (int64_t)context->properties.multiprocessors * MULTIPROCESSOR_THREADS;
  int lanes = 1;
  while (lanes < MOST_LANES &&
         csr->nnz > csr->rows * lanes * (csr->rows * lanes < device_threads ? 2 : LANE_ENTRIES))
    lanes *= 2;
  return (row_groups){*csr, lanes};
}

/* CSR with 32-bit columns from 0 and no arrays yet, whose offsets can count this many entries. */
static inline rocspx_matrix_desc level_csr(rocspx_type type, int64_t rows, int64_t cols,
                                           int64_t nnz) {
  return (rocspx_matrix_desc){.struct_size = sizeof(rocspx_matrix_desc),
                              .format = ROCSPX_CSR,
                              .value_type = type,
                              .offset_type = position_type_for(nnz),
                              .index_type = ROCSPX_I32,
                              .rows = rows,
                              .cols = cols,
                              .nnz = nnz};
}

static inline rocspx_status allocate_level_values(arena *memory, rocspx_matrix_desc *csr) {
  return arena_allocate(memory, csr->nnz, rocspx_type_size(csr->value_type), &csr->values);
}

static inline rocspx_status allocate_level_pattern(arena *memory, rocspx_matrix_desc *csr) {
  TRY(arena_allocate(memory, csr->rows + 1, rocspx_type_size(csr->offset_type), &csr->offsets));
  return arena_allocate(memory, csr->nnz, sizeof(int32_t), &csr->columns);
}
