/* -pc_type rocspx: a preconditioner of each rank's diagonal block. */
#ifndef PETSC_PLUGIN_PC_H
#define PETSC_PLUGIN_PC_H

#include "petsc/transfer.h"

PetscErrorCode create_pc(PC pc);

/* These two are for a PC of this type whose set-up has succeeded. It owns what they give. */
PetscErrorCode get_pc_plan(PC pc, rocspx_operation operation, rocspx_plan **plan);
const device_matrix *get_pc_matrix(PC pc);

#endif
