/* Each of rocspx's preconditioners as one plan, and the options that describe it. */
#ifndef PETSC_PLUGIN_PRECONDITIONER_H
#define PETSC_PLUGIN_PRECONDITIONER_H

#include <stdbool.h>

#include "petsc/base.h"

typedef enum preconditioner_type { AMG, ILU, IC, FSAI, SPAI, JACOBI } preconditioner_type;

/* Zero leaves a choice to rocspx. */
typedef struct preconditioner_options {
  PetscInt type;
  PetscInt block_size; /* multigrid */
  PetscInt degree;
  PetscReal strength;
  PetscInt ordering; /* ILU and IC */
  PetscReal shift;
  PetscReal relative_shift;
  PetscInt power;   /* FSAI and SPAI */
  PetscReal eps;    /* SPAI, which it makes adaptive */
  PetscBool single; /* multigrid, FSAI and SPAI */
} preconditioner_options;

PetscErrorCode read_preconditioner_options(option_items PetscOptionsObject,
                                           preconditioner_options *options);

/* The plan may be null. */
PetscErrorCode view_preconditioner(const preconditioner_options *options, const rocspx_plan *plan,
                                   PetscViewer viewer);

typedef struct preconditioner {
  rocspx_plan *plan;
  rocspx_matrix *inverse; /* that the plan reads, for FSAI, SPAI and Jacobi */
} preconditioner;

/* With ROCSPX_TRANSPOSE, it preconditions the matrix's transpose. Destroy it after a failure too.
 */
rocspx_status create_preconditioner(rocspx_matrix *matrix, rocspx_operation operation,
                                    const preconditioner_options *options, rocspx_dense near_null,
                                    preconditioner *made);

/* Jacobi has no analysis to keep. */
static inline bool can_refresh(const preconditioner_options *options) {
  return options->type != JACOBI;
}

/* Gives a forward one the matrix's new values. It may only enqueue. */
rocspx_status refresh_preconditioner(const preconditioner *made);

void destroy_preconditioner(preconditioner *made);

#endif
