/* A rank's GPU, and the one context that all its PCs and KSPs share. */
#ifndef PETSC_PLUGIN_DEVICE_H
#define PETSC_PLUGIN_DEVICE_H

#include "petsc/base.h"

/* Deals each node's devices to its ranks in turn. Collective on PETSC_COMM_WORLD. A missing device
 * is no error until get_context. */
PetscErrorCode choose_device(void);

PetscErrorCode get_context(rocspx_context **context);

/* Prints nothing if the device is not open yet. */
PetscErrorCode view_device(PetscViewer viewer);

#endif
