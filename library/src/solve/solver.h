/* The solve of one right-hand side, as its methods see it. */
#pragma once

#include "core/context.h"
#include "solve/launch.h"
#include "solve/operator.h"

/* The most right-hand sides that iterate together: as many as share one read of a matrix. */
enum { MOST_COLUMNS = 16 };

typedef struct column_solver column_solver;

/* Neighbouring columns that are at the same step. Their vectors lie column_bytes apart, so one
 * product serves them all. */
typedef struct solver_group {
  const column_solver *first;
  int64_t count;
} solver_group;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_EACH_COLUMN(column, group)                                                             \
  for (const column_solver *column = (group).first; (column) < (group).first + (group).count;      \
       (column)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A method finds a correction to an iterate from its residual. Its functions only enqueue. */
typedef struct krylov_method {
  const char *name;
  /* Works on A * M, so that its correction has yet to go through the preconditioner. In the
   * preconditioned norm it works on M * A instead. */
  bool preconditions_from_right;
  /* Takes a new course from the same iterate when the solver's seed changes. */
  bool uses_seed;
  /* Each step makes some norm of the residual the least that it can be. */
  bool minimises;
  /* One iteration, counted from the start of the cycle. */
  rocspx_status (*iterate)(solver_group group, int64_t step);
  /* Completes the latest correction at the end of a cycle. May be null. */
  pass_launcher *finish;
  /* For a method that minimises the residual over a basis that it keeps, and otherwise null: forms
   * the correction as of any step of the cycle, and puts its estimate in the state. */
  pass_launcher *form_correction;
} krylov_method;

extern const krylov_method cg_method;
extern const krylov_method bicgstab_method;
extern const krylov_method gmres_method;
extern const krylov_method fgmres_method;
extern const krylov_method minres_method;
extern const krylov_method lsmr_method;

/* fraction * 2^exponent, since a norm may be past the range of a double. The fraction is from 1/2
 * to 1, or else zero, Inf or NaN. */
typedef struct vector_norm {
  double fraction;
  int exponent;
} vector_norm;

/* The vector whose norm the tolerance is for, with r = b - A * x. */
typedef enum residual_measure {
  MEASURE_PLAIN,          /* r */
  MEASURE_PRECONDITIONED, /* M * r */
  MEASURE_NORMAL          /* A^H * r - damping^2 * x */
} residual_measure;

/* The work vectors that reach a kernel only as a pass's arguments. Those not needed are null. */
typedef struct extra_vectors {
  void *flexible_basis;    /* FGMRES's: M times each basis vector */
  void *lanczos[2];        /* MINRES's */
  void *preconditioned[2]; /* M times each of those */
  void *row_product;       /* LSMR's: A times a vector */
  void *scaled_residual;   /* r on its way to being measured; LSMR's left vector */
  void *measured;          /* what it then becomes */
  void *narrow[2];         /* the input and the output of a preconditioner of single precision */
  void *between;           /* from an operator's first plan to its second */
  void *projected_b;
  void *projected_residual;
  void *null_weights; /* a number for each vector of the null space */
} extra_vectors;

struct column_solver {
  rocspx_context *context;
  rocspx_solve_options options; /* with the defaults filled in, and this column's tolerance */
  const krylov_method *method;
  linear_map maps[MAP_COUNT];
  bool is_preconditioned;
  residual_measure measure;

  krylov_work work;
  extra_vectors extra;
  int64_t column_bytes; /* from a work vector to the next column's */
  int64_t method_bytes; /* from work.start on: the vectors that the iterations write */
  int64_t row_chunks;   /* work.chunks and work.blocks for a vector like b */
  int64_t row_blocks;
  void *null_basis; /* orthonormal, and shared by the columns */
  int64_t null_count;

  vector_norm b_norm;
  vector_norm reference_norm; /* of the measured vector for x = 0; residuals are relative to it */
  bool has_measured_gains;
  int residual_exponent; /* each cycle starts with its residual scaled to 2 to this power */
  uint64_t seed;         /* of BiCGStab's shadow residual; with 0, that is the residual itself */
};

static inline solver_group alone(const column_solver *solve) {
  return (solver_group){solve, 1};
}

static inline bool is_from_left(const column_solver *solve) {
  return solve->measure == MEASURE_PRECONDITIONED && solve->method->preconditions_from_right;
}

/* Of work vectors that follow one another. */
static inline void *vector_at(const column_solver *solve, const void *first, int64_t index) {
  return (char *)first + index * solve->work.chunks * CHUNK_BYTES;
}

/* The vectors that a correction of GMRES is a sum of. */
static inline void *correction_basis(const column_solver *solve) {
  return solve->extra.flexible_basis != NULL ? solve->extra.flexible_basis : solve->work.residual;
}

/* The steps that methods are made of. Vectors are work vectors, for a group those of its first
 * column, and args need no work. */

/* The same solve, with passes over vectors like b, and with the product that A's results go to. It
 * differs only for LSMR. */
column_solver over_rows(const column_solver *solve);

/* y = the map of x, with no part in the null space. */
rocspx_status apply_unscaled(solver_group group, map_role role, const void *x, void *y);

/* The same, times 2 to the map's exponent. */
rocspx_status apply_scaled(solver_group group, map_role role, const void *x, void *y);

/* y = A * M * x, or from the left M * A * x. */
rocspx_status apply_both(solver_group group, const void *x, void *buffer, void *y);

/* vector *= 2^exponent */
rocspx_status scale_vector(const column_solver *solve, void *vector, int exponent);

/* Runs launch_project for the whole basis, with its sums taken across processes. */
rocspx_status find_projection(const column_solver *solve, pass_args args);

/* For a vector that may lie mostly in the null space: one round would leave the rounding of that.
 */
rocspx_status remove_null_space_twice(const column_solver *solve, void *vector);

/* A pass without an epilogue. */
rocspx_status run_sweep(const column_solver *solve, pass_launcher *launch_pass, pass_args args);

/* A pass with one, and with its sums taken across processes. */
rocspx_status run_pass(const column_solver *solve, pass_launcher *launch_pass, pass_args args);

/* Waits. */
rocspx_status read_state(const column_solver *solve, krylov_state *state);
