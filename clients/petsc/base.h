/* What rocspx's types and statuses are in PETSc, and what differs among PETSc's releases. */
#ifndef PETSC_PLUGIN_BASE_H
#define PETSC_PLUGIN_BASE_H

#include <petscksp.h>
#include <rocspx/rocspx.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *option_items;
#else
typedef PetscOptionItems option_items;
#endif

#ifdef PETSC_USE_COMPLEX
#define SINGLE_TYPE ROCSPX_C32
#define DOUBLE_TYPE ROCSPX_C64
#else
#define SINGLE_TYPE ROCSPX_F32
#define DOUBLE_TYPE ROCSPX_F64
#endif

#if defined(PETSC_USE_REAL_SINGLE)
#define SCALAR_TYPE SINGLE_TYPE
#elif defined(PETSC_USE_REAL_DOUBLE)
#define SCALAR_TYPE DOUBLE_TYPE
#else
#error "rocspx needs a PETSc of single or double precision; configure with -DROCSPX_PETSC=OFF"
#endif

#define PLUGIN_NAME "rocspx" /* of both the PC and the KSP */

enum { MESSAGE_BYTES = 512 };

static inline PetscErrorCode error_code_of(rocspx_status status) {
  switch (status) {
  case ROCSPX_INVALID_ARGUMENT:
  case ROCSPX_INVALID_MATRIX:
    return PETSC_ERR_ARG_WRONG;
  case ROCSPX_NOT_SUPPORTED:
  case ROCSPX_TOO_LARGE:
    return PETSC_ERR_SUP;
  case ROCSPX_NO_DEVICE:
  case ROCSPX_DEVICE_ERROR:
    return PETSC_ERR_GPU;
  case ROCSPX_OUT_OF_MEMORY: /* not PETSC_ERR_MEM, whose report is about the host's memory */
    return PETSC_ERR_GPU_RESOURCE;
  case ROCSPX_BREAKDOWN:
    return PETSC_ERR_MAT_LU_ZRPVT;
  case ROCSPX_NOT_FINITE:
    return PETSC_ERR_FP;
  default:
    return PETSC_ERR_LIB;
  }
}

/* As PetscCall, for a call of rocspx. */
#define CALL_ROCSPX(call)                                                                          \
  do {                                                                                             \
    const rocspx_status failure = (call);                                                          \
    PetscCheck(failure == ROCSPX_OK, PETSC_COMM_SELF, error_code_of(failure), "%s",                \
               rocspx_last_error());                                                               \
  } while (0)

#endif
