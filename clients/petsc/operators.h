/* A KSP's matrix and preconditioner as the operators of rocspx_solve. */
#ifndef PETSC_PLUGIN_OPERATORS_H
#define PETSC_PLUGIN_OPERATORS_H

#include "petsc/transfer.h"

/* Starts as zeros. One that is not on the device is applied by PETSc, on the KSP's first two work
 * vectors. */
typedef struct ksp_operators {
  rocspx_operator a;
  rocspx_operator m;
  bool has_m;

  KSP ksp;
  PetscErrorCode host_error; /* of an operator that PETSc applied */
  matrix_stamp stamp;        /* a.plan was made from these two */
  rocspx_operation operation;
} ksp_operators;

/* Makes them ready for the KSP's present solve, whose PC is set up. */
PetscErrorCode update_operators(KSP ksp, ksp_operators *operators);

void free_operators(ksp_operators *operators);

#endif
