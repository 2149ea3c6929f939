#include "petsc/transfer.h"

#include <petsc/private/petscimpl.h>

#include "petsc/device.h"

static int64_t bytes_of(int64_t scalars) {
  return scalars * (int64_t)sizeof(PetscScalar);
}

static PetscErrorCode copy_scalars(void *destination, const void *source, int64_t count) {
  rocspx_context *context;
  PetscCall(get_context(&context));
  CALL_ROCSPX(rocspx_copy(context, destination, source, bytes_of(count)));
  return PETSC_SUCCESS;
}

PetscErrorCode get_stamp(Mat mat, matrix_stamp *stamp) {
  PetscCall(PetscObjectGetId((PetscObject)mat, &stamp->id));
  PetscCall(MatGetNonzeroState(mat, &stamp->pattern));
  PetscCall(PetscObjectStateGet((PetscObject)mat, &stamp->values));
  return PETSC_SUCCESS;
}

PetscErrorCode can_upload(Mat mat, PetscBool *answer) {
  return PetscObjectBaseTypeCompareAny((PetscObject)mat, answer, MATSEQAIJ, MATMPIAIJ, MATSEQBAIJ,
                                       MATMPIBAIJ, MATSEQSBAIJ, MATMPISBAIJ, "");
}

/* The caller destroys the block. */
static PetscErrorCode get_aij_block(Mat mat, Mat *aij) {
  Mat block;
  PetscBool is_aij;
  PetscCall(MatGetDiagonalBlock(mat, &block));
  PetscCall(PetscObjectBaseTypeCompare((PetscObject)block, MATSEQAIJ, &is_aij));
  if (!is_aij)
    return MatConvert(block, MATSEQAIJ, MAT_INITIAL_MATRIX, aij);
  *aij = block;
  return PetscObjectReference((PetscObject)block);
}

static PetscErrorCode upload_csr(const rocspx_matrix_desc *host, matrix_stamp stamp,
                                 device_matrix *copy, bool *kept_pattern) {
  rocspx_matrix_desc old = {.struct_size = sizeof old};
  if (copy->csr != NULL)
    CALL_ROCSPX(rocspx_matrix_describe(copy->csr, &old));
  *kept_pattern = stamp.id == copy->stamp.id && stamp.pattern == copy->stamp.pattern &&
                  host->rows == old.rows && host->nnz == old.nnz;
  if (*kept_pattern) {
    PetscCall(copy_scalars((void *)old.values, host->values, host->nnz));
  } else {
    rocspx_context *context;
    PetscCall(get_context(&context));
    free_matrix(copy);
    CALL_ROCSPX(rocspx_matrix_upload(context, host, &copy->csr));
  }
  copy->stamp = stamp;
  return PETSC_SUCCESS;
}

PetscErrorCode upload_matrix(Mat mat, device_matrix *copy, bool *kept_pattern) {
  matrix_stamp stamp;
  Mat aij;
  PetscInt rows, cols;
  const PetscInt *offsets, *columns;
  const PetscScalar *values;
  PetscBool done;
  PetscCall(get_stamp(mat, &stamp));
  PetscCall(get_aij_block(mat, &aij));
  PetscCall(MatGetSize(aij, NULL, &cols));
  PetscCall(MatGetRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
  PetscCall(MatSeqAIJGetArrayRead(aij, &values));
  const rocspx_matrix_desc host = {.struct_size = sizeof host,
                                   .value_type = SCALAR_TYPE,
                                   .index_type = sizeof(PetscInt) == 8 ? ROCSPX_I64 : ROCSPX_I32,
                                   .rows = rows,
                                   .cols = cols,
                                   .nnz = offsets[rows],
                                   .offsets = offsets,
                                   .columns = columns,
                                   .values = values};
  const PetscErrorCode error = upload_csr(&host, stamp, copy, kept_pattern);
  PetscCall(MatSeqAIJRestoreArrayRead(aij, &values));
  PetscCall(MatRestoreRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
  PetscCall(MatDestroy(&aij));
  return error;
}

void free_matrix(device_matrix *copy) {
  rocspx_matrix_destroy(copy->csr);
  *copy = (device_matrix){0};
}

PetscErrorCode reserve_vectors(PetscInt rows, PetscInt cols, rocspx_dense *vectors) {
  if (vectors->rows == rows && vectors->cols == cols)
    return PETSC_SUCCESS;
  rocspx_context *context;
  void *data;
  PetscCall(free_vectors(vectors));
  PetscCall(get_context(&context));
  CALL_ROCSPX(rocspx_malloc(context, bytes_of(rows) * cols, &data));
  *vectors = rocspx_column_major(SCALAR_TYPE, rows, cols, data);
  return PETSC_SUCCESS;
}

PetscErrorCode free_vectors(rocspx_dense *vectors) {
  if (vectors->data != NULL) {
    rocspx_context *context;
    PetscCall(get_context(&context));
    CALL_ROCSPX(rocspx_free(context, vectors->data));
  }
  *vectors = (rocspx_dense){0};
  return PETSC_SUCCESS;
}

PetscErrorCode upload_vector(Vec source, rocspx_dense destination) {
  const PetscScalar *values;
  PetscCall(VecGetArrayRead(source, &values));
  PetscCall(copy_scalars(destination.data, values, destination.rows));
  return VecRestoreArrayRead(source, &values);
}

PetscErrorCode download_vector(rocspx_dense source, Vec destination) {
  PetscScalar *values;
  PetscCall(VecGetArrayWrite(destination, &values));
  PetscCall(copy_scalars(values, source.data, source.rows));
  return VecRestoreArrayWrite(destination, &values);
}

PetscErrorCode upload_null_space(Mat mat, MatNullSpace space, rocspx_dense *vectors) {
  if (space == NULL)
    return free_vectors(vectors);
  PetscBool has_constant;
  PetscInt rows, count;
  const Vec *given;
  Vec ones = NULL;
  PetscCall(MatGetLocalSize(mat, &rows, NULL));
  PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &given));
  if (has_constant) {
    PetscCall(MatCreateVecs(mat, &ones, NULL));
    PetscCall(VecSet(ones, 1));
  }
  const PetscInt first = has_constant ? 1 : 0;
  PetscCall(reserve_vectors(rows, first + count, vectors));
  for (PetscInt j = 0; j < first + count && rows > 0; j++) {
    const char *column = (char *)vectors->data + bytes_of(rows) * j;
    PetscCall(upload_vector(j < first ? ones : given[j - first],
                            rocspx_vector(SCALAR_TYPE, rows, column)));
  }
  return VecDestroy(&ones);
}
