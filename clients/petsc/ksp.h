/* -ksp_type rocspx: the whole Krylov solve on the device. */
#ifndef PETSC_PLUGIN_KSP_H
#define PETSC_PLUGIN_KSP_H

#include "petsc/base.h"

PetscErrorCode create_ksp(KSP ksp);

#endif
