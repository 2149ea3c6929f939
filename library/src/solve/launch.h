/* The kernels behind the Krylov methods.
 *
 * Each is a pass: a fused sweep over some vectors that updates them and reduces their inner
 * products, and then an epilogue, in which one thread turns those sums into the method's next
 * scalars. A cycle is the iterations between two restarts. */
#pragma once

#include <rocspx/dense.h>

#include "device/runtime.h"

enum {
  /* A thread loads this much of a vector at a time. Work vectors are padded to it with zeros. */
  CHUNK_BYTES = 16,
  /* Sums and scalars are pairs of doubles, whatever the vectors' type. */
  NUMBER_BYTES = 16,
  /* The most sums that an epilogue takes, and the most that any pass forms. */
  EPILOGUE_SUMS = 5,
  PASS_SUMS = 8,
  SCALAR_COUNT = 4,
  /* The numbers in the tables of MINRES and of LSMR. */
  RECURRENCE_NUMBERS = 12,
  /* Norms sum the squares of tiny and of huge elements apart, after a shift by this many bits. */
  NORM_SHIFT = 600
};

/* An operator's gain is the norm of its output over that of its input. Gains within this many bits
 * of 1 keep all of a method's vectors and inner products in range. */
#define SAFE_GAIN_BITS(is_single) ((is_single) ? 50 : 300)

/* Why a cycle has ended. The passes that are still queued then do nothing. */
typedef enum krylov_stop {
  STOP_NONE,
  STOP_AT_TARGET,
  STOP_NOT_FINITE,
  STOP_ZERO_DIVISOR,
  STOP_DIVERGED,
  STOP_NEEDS_SCALING, /* the first iteration met an unsafe gain */
  STOP_INDEFINITE_MATRIX,
  STOP_INDEFINITE_PRECONDITIONER
} krylov_stop;

/* A sum of squares in three ranges, none of which can overflow or underflow. */
typedef struct sum_of_squares {
  double tiny;
  double medium;
  double huge;
} sum_of_squares;

/* What epilogues write and the host reads. Residuals are relative, as in the report. */
typedef struct krylov_state {
  double initial_residual; /* the true one, at the start of the cycle */
  double inverse_norm;     /* of that residual's work vector, which is scaled */
  double residual;         /* the method's estimate */
  double target;           /* the residual that ends this cycle */
  double best_residual;    /* the least estimate in this cycle that can be trusted */
  double peak_residual;
  int64_t steps; /* the iterations that this cycle has completed */
  int64_t best_step;
  int64_t earlier_iterations; /* in the cycles before */

  /* Which of the two corrections holds the latest iterate, the one before it, and the best. An
   * update is in place unless it would replace the best with a worse one; then it writes to the
   * other buffer. So keeping the best iterate costs no memory traffic. */
  int latest;
  int previous;
  int best;

  bool is_null_direction; /* CG's direction is, to working precision, in A's null space */
  bool is_diverging;      /* and its residual has grown along such a direction */
  bool checks_gain;
  krylov_stop stop;
  int steps_far_above; /* of a diverging CG: those in a row with the residual far above its best */
  unsigned finished_blocks; /* of the running pass */

  double direction_square; /* (p, p), which for CG is (p, inverse(M) p) */
  double largest_gain;     /* the cycle's estimate of the norm of A M, from below */
  sum_of_squares squares;  /* the result of a norm */
} krylov_state;

/* The numbers in GMRES's tables, other than its projections. */
#define GMRES_TABLE_NUMBERS(restart) ((restart) * ((restart) + 9) / 2 + 1)

/* The device memory for one right-hand side, which starts as zeros. */
typedef struct krylov_work {
  rocspx_dense b; /* the caller's, or else projected_b */
  rocspx_dense x; /* the caller's, which holds the best iterate so far */
  double tolerance;
  int64_t restart;     /* 0 unless the method is GMRES */
  int64_t blocks;      /* of each pass */
  int system_exponent; /* x is read as if multiplied by 2 to this power */
  int b_exponent;      /* the same for b, unless it is a copy that is scaled already */
  int safe_gain_bits;
  int64_t estimate_count;
  double *estimates; /* of the residual after each of the first iterations */

  krylov_state *state;
  void *scalars;    /* SCALAR_COUNT numbers */
  void *sums;       /* EPILOGUE_SUMS numbers */
  void *block_sums; /* PASS_SUMS numbers for each block */

  int64_t chunks;       /* from one vector to the next */
  void *start;          /* the iterate that this cycle began with */
  void *corrections[2]; /* to that iterate; GMRES has only the first */
  void *direction;      /* between cycles, an iterate */
  void *product;        /* between cycles, A times that iterate */
  void *residual;       /* the first of GMRES's restart + 1 basis vectors */

  void *shadow; /* BiCGStab's */
  void *second_product;
  void *preconditioned;

  void *projections[2];   /* GMRES's: restart numbers for each round of Gram-Schmidt */
  void *tables;           /* the scalars of GMRES, MINRES or LSMR */
  void *second_direction; /* MINRES's and LSMR's */
  void *damping_rows;     /* LSMR's: the part of its left vector that the damping adds */
} krylov_work;

/* MINRES's vectors as of one step. Each pair changes places for the next. */
typedef struct minres_vectors {
  void *lanczos;
  void *other_lanczos;  /* the one before, which the next replaces */
  void *preconditioned; /* M times each of those two, which with no M is the vector itself */
  void *other_preconditioned;
  void *direction;
  void *other_direction;
  const void *measured; /* the next Lanczos vector in the residual's norm; null with no M */
} minres_vectors;

/* Sums that go through the caller's function need their epilogue launched apart. */
typedef enum pass_part { PASS_WHOLE, PASS_SWEEP, PASS_EPILOGUE } pass_part;

/* Each pass reads only the fields that its comment names. */
typedef struct pass_args {
  krylov_work work;
  pass_part part;
  const void *vector; /* a work vector */
  void *result;
  double factor;
  int exponent;
  uint64_t seed;
  double residual;
  bool checks_gain;
  bool ignores_stop;
  int64_t step;
  /* Of a basis: the count of its vectors, the first to project on, and a number for each. */
  int64_t count;
  int64_t first;
  void *weights;
  minres_vectors minres;
} pass_args;

typedef device_error pass_launcher(void *stream, const pass_args *args);

/* Between cycles. These run whatever the state's stop says. */

/* direction = x */
EXTERN_C pass_launcher launch_load_x;
/* x = direction */
EXTERN_C pass_launcher launch_store_x;
/* direction = start + 2^exponent * vector, rounded as x would hold it. */
EXTERN_C pass_launcher launch_add_correction;
/* squares = those of b - product, or NaN if the direction is not finite. */
EXTERN_C pass_launcher launch_residual_norm;
/* result = 2^exponent * (b - product) */
EXTERN_C pass_launcher launch_form_residual;
/* start = direction, residual = 2^exponent * (the vector, or if that is null b - product), and the
 * state is that of a new cycle with the given residual and checks_gain, after count iterations. */
EXTERN_C pass_launcher launch_begin_cycle;
/* squares = those of the vector. */
EXTERN_C pass_launcher launch_norm;
/* result = factor * 2^exponent * vector */
EXTERN_C pass_launcher launch_scale_vector;
/* result = pseudo-random numbers between -1 and 1, hashed from the seed and the vector. */
EXTERN_C pass_launcher launch_fill_random;
/* result = vector, where the result or the vector is of single precision. */
EXTERN_C pass_launcher launch_narrow;
EXTERN_C pass_launcher launch_widen;

/* Classical Gram-Schmidt, against the count vectors that start at the given one. */

/* weights = the inner products of the result with PASS_SUMS of them, from the first on. */
EXTERN_C pass_launcher launch_project;
/* result -= their sum with those weights. */
EXTERN_C pass_launcher launch_subtract_projection;

/* The methods, whose files say what each pass does. */

EXTERN_C pass_launcher launch_cg_compute_rho;
EXTERN_C pass_launcher launch_cg_measure_preconditioned;
EXTERN_C pass_launcher launch_cg_update_direction;
EXTERN_C pass_launcher launch_cg_compute_alpha;
EXTERN_C pass_launcher launch_cg_update_residual;
EXTERN_C pass_launcher launch_cg_update_correction;

EXTERN_C pass_launcher launch_bicgstab_initialize;
EXTERN_C pass_launcher launch_bicgstab_compute_alpha;
EXTERN_C pass_launcher launch_bicgstab_half_step;
EXTERN_C pass_launcher launch_bicgstab_compute_omega;
EXTERN_C pass_launcher launch_bicgstab_update;

EXTERN_C pass_launcher launch_gmres_normalize;
EXTERN_C pass_launcher launch_gmres_complete_column;
EXTERN_C pass_launcher launch_gmres_form_correction;

EXTERN_C pass_launcher launch_minres_initialize;
EXTERN_C pass_launcher launch_minres_compute_alpha;
EXTERN_C pass_launcher launch_minres_extend_basis;
EXTERN_C pass_launcher launch_minres_compute_beta;
EXTERN_C pass_launcher launch_minres_update;

EXTERN_C pass_launcher launch_lsmr_damp_residual;
EXTERN_C pass_launcher launch_lsmr_update_damping_rows;
EXTERN_C pass_launcher launch_lsmr_update_left;
EXTERN_C pass_launcher launch_lsmr_update_right;
EXTERN_C pass_launcher launch_lsmr_update;
