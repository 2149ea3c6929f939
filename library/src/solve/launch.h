/* The kernels behind the Krylov methods.
 *
 * Each is a pass: one sweep over some vectors that updates them and forms inner products, and then
 * a conclusion, in which one thread turns those sums into the method's next scalars. */
#pragma once

#include <rocspx/dense.h>

#include "device/runtime.h"

enum {
  /* A thread takes this much of a vector at a time. Work vectors are padded to it with zeros. */
  PIECE_BYTES = 16,
  /* Sums and scalars are pairs of doubles, whatever the vectors' type. */
  NUMBER_BYTES = 16,
  /* The most sums that a conclusion takes, and the most that any pass forms. */
  CONCLUSION_SUMS = 4,
  PASS_SUMS = 8,
  SCALAR_COUNT = 4
};

/* Why a cycle's iterations do nothing any more. */
typedef enum krylov_stop {
  STOP_NONE,
  STOP_AT_TARGET,
  STOP_NOT_FINITE,
  STOP_ZERO_DIVISOR,
  STOP_INDEFINITE_MATRIX,
  STOP_INDEFINITE_PRECONDITIONER
} krylov_stop;

/* What conclusions write and the host reads. */
typedef struct krylov_state {
  double scale;    /* a power of two that brings b near 1, so that no square leaves the range */
  double b_norm;   /* scaled, as all the work vectors are */
  double residual; /* over b_norm */
  double target;   /* the residual that ends this cycle */
  int64_t steps;   /* the iterations that this cycle has completed */
  krylov_stop stop;
  unsigned finished_blocks; /* of the running pass */
} krylov_state;

/* The numbers in GMRES's tables, other than its projections. */
#define GMRES_TABLE_NUMBERS(restart) ((restart) * ((restart) + 7) / 2 + 1)

/* A solve's device memory, which starts as zeros. */
typedef struct krylov_work {
  rocspx_dense b; /* the caller's */
  rocspx_dense x;
  double tolerance;
  int64_t restart; /* 0 unless the method is GMRES */
  int64_t blocks;  /* of each pass */

  krylov_state *state;
  void *scalars;    /* SCALAR_COUNT numbers */
  void *sums;       /* CONCLUSION_SUMS numbers */
  void *block_sums; /* PASS_SUMS numbers for each block */

  int64_t pieces;   /* from one vector to the next */
  void *correction; /* what this cycle has found, and x still lacks */
  void *direction;
  void *product;
  void *residual; /* the first of GMRES's restart + 1 basis vectors */

  void *shadow; /* BiCGStab's */
  void *second_product;
  void *preconditioned;

  void *projections[2]; /* GMRES's: restart numbers for each round of Gram-Schmidt */
  void *tables;
  void *best_x;
} krylov_work;

/* Sums that go through the caller's hook need their conclusion launched apart. */
typedef enum pass_part { PASS_WHOLE, PASS_SWEEP, PASS_CONCLUSION } pass_part;

typedef struct pass_args {
  krylov_work work;
  pass_part part;
  const void *source; /* a work vector, for the passes that name one */
  bool keeps_x;
  /* GMRES's: the newest basis vector, the round of Gram-Schmidt, the first vector to project on. */
  int64_t newest;
  int round;
  int64_t first;
} pass_args;

typedef device_error pass_launcher(void *stream, const pass_args *args);

/* Between cycles. These run whatever the state's stop says. */

/* Sets the scale. */
EXTERN_C pass_launcher launch_choose_scale;
/* x = direction = (keeps_x ? x : 0) + source / scale. Has no sums. */
EXTERN_C pass_launcher launch_advance_x;
/* x = source. Has no sums. */
EXTERN_C pass_launcher launch_restore_x;
/* residual = scale * (b - product) and correction = 0, and a cycle begins. The direction is x. */
EXTERN_C pass_launcher launch_begin_cycle;

/* The methods, whose files say what each pass does. */

EXTERN_C pass_launcher launch_cg_weigh_residual;
EXTERN_C pass_launcher launch_cg_turn;
EXTERN_C pass_launcher launch_cg_find_length;
EXTERN_C pass_launcher launch_cg_step;
EXTERN_C pass_launcher launch_cg_end;

EXTERN_C pass_launcher launch_bicgstab_begin;
EXTERN_C pass_launcher launch_bicgstab_find_alpha;
EXTERN_C pass_launcher launch_bicgstab_half_step;
EXTERN_C pass_launcher launch_bicgstab_find_omega;
EXTERN_C pass_launcher launch_bicgstab_step;

EXTERN_C pass_launcher launch_gmres_normalize;
EXTERN_C pass_launcher launch_gmres_project;
EXTERN_C pass_launcher launch_gmres_subtract;
EXTERN_C pass_launcher launch_gmres_step;
EXTERN_C pass_launcher launch_gmres_end;
