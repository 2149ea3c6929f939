/* Copies of a rank's part of PETSc's matrices and vectors, on the device. */
#ifndef PETSC_PLUGIN_TRANSFER_H
#define PETSC_PLUGIN_TRANSFER_H

#include <stdbool.h>

#include "petsc/base.h"

/* Which Mat, and which of its patterns and values. No Mat has a stamp of zeros. */
typedef struct matrix_stamp {
  PetscObjectId id;
  PetscObjectState pattern;
  PetscObjectState values;
} matrix_stamp;

PetscErrorCode get_stamp(Mat mat, matrix_stamp *stamp);

static inline bool is_same_stamp(matrix_stamp a, matrix_stamp b) {
  return a.id == b.id && a.pattern == b.pattern && a.values == b.values;
}

/* The diagonal block of a Mat, which on one rank is all of it. It starts as zeros. */
typedef struct device_matrix {
  rocspx_matrix *csr;
  matrix_stamp stamp;
} device_matrix;

/* Whether the Mat is AIJ, BAIJ or SBAIJ, or derived from one. */
PetscErrorCode can_upload(Mat mat, PetscBool *answer);

/* If only the values have changed, they go into the same rocspx_matrix. kept_pattern tells. */
PetscErrorCode upload_matrix(Mat mat, device_matrix *copy, bool *kept_pattern);

void free_matrix(device_matrix *copy);

/* Gives columns of PetscScalar this shape, and keeps their memory if they have it already. They
 * start as zeros. */
PetscErrorCode reserve_vectors(PetscInt rows, PetscInt cols, rocspx_dense *vectors);

PetscErrorCode free_vectors(rocspx_dense *vectors);

PetscErrorCode upload_vector(Vec source, rocspx_dense destination);

PetscErrorCode download_vector(rocspx_dense source, Vec destination);

/* The vectors that span a null space of the Mat, with the constant first. A null one has none. */
PetscErrorCode upload_null_space(Mat mat, MatNullSpace space, rocspx_dense *vectors);

#endif
