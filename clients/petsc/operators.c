#include "petsc/operators.h"

#include <petsc/private/kspimpl.h>

#include "petsc/pc.h"

static PetscErrorCode multiply(KSP ksp, Vec x, Vec y) {
  Mat mat;
  PetscCall(KSPGetOperators(ksp, &mat, NULL));
  return KSP_MatMult(ksp, mat, x, y);
}

static rocspx_status apply_on_host(ksp_operators *operators, PetscErrorCode (*map)(KSP, Vec, Vec),
                                   rocspx_dense x, rocspx_dense y) {
  const Vec *work = operators->ksp->work;
  PetscErrorCode error = download_vector(x, work[0]);
  if (error == PETSC_SUCCESS)
    error = map(operators->ksp, work[0], work[1]);
  if (error == PETSC_SUCCESS)
    error = upload_vector(work[1], y);
  operators->host_error = error;
  return error == PETSC_SUCCESS ? ROCSPX_OK : ROCSPX_STOPPED;
}

static rocspx_status multiply_on_host(void *operators, rocspx_dense x, rocspx_dense y) {
  return apply_on_host(operators, multiply, x, y);
}

static rocspx_status precondition_on_host(void *operators, rocspx_dense x, rocspx_dense y) {
  return apply_on_host(operators, KSP_PCApply, x, y);
}

/* A compressed plan's refresh would build it again, so this one lets go of the CSR instead. It
 * takes the preconditioner's copy of the Mat, if that is given and up to date. */
static PetscErrorCode plan_matrix(Mat mat, rocspx_operation operation, const device_matrix *shared,
                                  ksp_operators *operators) {
  matrix_stamp stamp;
  PetscCall(get_stamp(mat, &stamp));
  if (is_same_stamp(stamp, operators->stamp) && operation == operators->operation)
    return PETSC_SUCCESS;
  free_operators(operators);

  device_matrix own = {0};
  if (shared == NULL || !is_same_stamp(stamp, shared->stamp)) {
    bool kept_pattern;
    PetscCall(upload_matrix(mat, &own, &kept_pattern));
    shared = &own;
  }
  const rocspx_plan_options options = {
      .struct_size = sizeof options, .kind = ROCSPX_COMPRESSED, .no_refresh = 1};
  const rocspx_status status =
      rocspx_plan_create(shared->csr, operation, &options, &operators->a.plan);
  free_matrix(&own);
  CALL_ROCSPX(status);
  operators->stamp = stamp;
  operators->operation = operation;
  return PETSC_SUCCESS;
}

PetscErrorCode update_operators(KSP ksp, ksp_operators *operators) {
  const rocspx_operation operation = ksp->transpose_solve ? ROCSPX_TRANSPOSE : ROCSPX_FORWARD;
  Mat mat;
  PetscBool is_stored, is_ours, is_none;
  PetscCall(KSPGetOperators(ksp, &mat, NULL));
  PetscCall(can_upload(mat, &is_stored));
  PetscCall(PetscObjectTypeCompare((PetscObject)ksp->pc, PLUGIN_NAME, &is_ours));
  PetscCall(PetscObjectTypeCompare((PetscObject)ksp->pc, PCNONE, &is_none));

  if (is_stored) {
    PetscCall(plan_matrix(mat, operation, is_ours ? get_pc_matrix(ksp->pc) : NULL, operators));
  } else {
    free_operators(operators);
    operators->a.apply = multiply_on_host;
    operators->a.apply_data = operators;
  }
  operators->m = (rocspx_operator){0};
  if (is_ours) {
    PetscCall(get_pc_plan(ksp->pc, operation, &operators->m.plan));
  } else if (!is_none) {
    operators->m.apply = precondition_on_host;
    operators->m.apply_data = operators;
  }
  operators->a.struct_size = operators->m.struct_size = sizeof(rocspx_operator);
  operators->has_m = !is_none;
  operators->ksp = ksp;
  operators->host_error = PETSC_SUCCESS;
  return PETSC_SUCCESS;
}

void free_operators(ksp_operators *operators) {
  rocspx_plan_destroy(operators->a.plan);
  *operators = (ksp_operators){0};
}
