/* Algebraic multigrid by smoothed aggregation, as a plan that applies one V-cycle from a guess of
 * zero. It serves as the preconditioner of rocspx_solve. If the matrix is Hermitian and positive
 * definite then so is the cycle, and its bits are the same on every run. */
#ifndef ROCSPX_MULTIGRID_H
#define ROCSPX_MULTIGRID_H

#include <rocspx/spmv.h>

#define ROCSPX_AMG_MAX_LEVELS 24
#define ROCSPX_AMG_MAX_DEGREE 8
#define ROCSPX_AMG_MAX_NEAR_NULL 32 /* vectors, and the largest block size */

typedef struct rocspx_amg_options {
  size_t struct_size;
  /* Vectors in device memory that the matrix nearly maps to zero, such as the rigid motions of an
   * elastic body. They are of any floating type, real if the matrix is, and are copied. With no
   * columns, they are a constant for each unknown of a block. */
  rocspx_dense near_null;
  /* The unknowns of a mesh node, which are neighbouring rows and stay together. By default 1. */
  int64_t block_size;
  /* Of the Chebyshev smoother on each side of a coarse correction. By default 2, and 3 with
   * several near-null vectors. */
  int64_t degree;
  /* For one near-null vector, a coupling is strong if it is at least this share of the largest in
   * its row. At most 1, and by default 0.25. */
  double strength;
  rocspx_type vector_type; /* as in rocspx_plan_options */
  /* The type in which the levels keep their values. By default the matrix's. For a matrix of double
   * precision it may be ROCSPX_F32 or ROCSPX_C32. Values that single precision has no range for are
   * kept in double all the same. */
  rocspx_type stored_type;
} rocspx_amg_options;

/* The matrix is square CSR of fewer than 2^31 rows. Validates it, and waits.
 *
 * A row with zero on its diagonal gives ROCSPX_BREAKDOWN, unless it is zero throughout, and NaN or
 * Inf gives ROCSPX_NOT_FINITE. The message names the first such row. Where the matrix coarsens no
 * further, the last level is only smoothed.
 *
 * The plan reads the matrix's values only here and in rocspx_plan_refresh, which keeps the
 * aggregates and patterns. A refresh allocates and waits, and graphs captured before it are void.
 * After one that fails, the plan refuses to be applied until another succeeds. */
ROCSPX_API rocspx_status rocspx_plan_create_amg(rocspx_matrix *matrix,
                                                const rocspx_amg_options *options,
                                                rocspx_plan **plan);

typedef struct rocspx_amg_level {
  size_t struct_size;
  int64_t levels; /* in the whole plan */
  int64_t rows;
  int64_t nnz;
  int64_t prolongator_nnz; /* from the next level to this one */
  int64_t bytes;           /* on the device, with what a refresh needs */
  rocspx_type stored_type;
  int32_t is_inverted; /* the last level, if it is small enough to be solved exactly */
} rocspx_amg_level;

/* Describes a level of a multigrid plan. Level 0 is the matrix itself, and always exists. */
ROCSPX_API rocspx_status rocspx_plan_describe_level(const rocspx_plan *plan, int64_t level,
                                                    rocspx_amg_level *info);

#endif
