/* The entry point, which PETSc finds by the library's name and calls on every rank. */
#include "petsc/device.h"
#include "petsc/ksp.h"
#include "petsc/pc.h"

ROCSPX_API PetscErrorCode PetscDLLibraryRegister_rocspx_petsc(void);

PetscErrorCode PetscDLLibraryRegister_rocspx_petsc(void) {
  PetscCall(choose_device());
  PetscCall(PCRegister(PLUGIN_NAME, create_pc));
  PetscCall(KSPRegister(PLUGIN_NAME, create_ksp));
  return PETSC_SUCCESS;
}
