#include "petsc/ksp.h"

#include <float.h>
#include <petsc/private/kspimpl.h>

#include "petsc/device.h"
#include "petsc/operators.h"

/* PETSc's names. */
static const char *const method_names[] = {[ROCSPX_BICGSTAB] = KSPBCGS,
                                           [ROCSPX_CG] = KSPCG,
                                           [ROCSPX_GMRES] = KSPGMRES,
                                           [ROCSPX_FGMRES] = KSPFGMRES,
                                           [ROCSPX_MINRES] = KSPMINRES};

/* Programs often set the limit of iterations to the largest integer. */
enum { MOST_MONITORED = 100000 };

typedef struct ksp_data {
  PetscInt method;
  PetscInt restart;

  ksp_operators operators;
  rocspx_dense b, x, null_space;
  double *history;
  PetscInt history_length;

  bool is_at_past_iterate; /* while the monitors are shown one */
  char failure[MESSAGE_BYTES];
} ksp_data;

static bool has_fixed_count(KSP ksp) {
  return ksp->normtype == KSP_NORM_NONE || ksp->converged == KSPConvergedSkip;
}

static PetscErrorCode get_null_space(KSP ksp, Mat *mat, MatNullSpace *space) {
  PetscCall(KSPGetOperators(ksp, mat, NULL));
  return ksp->transpose_solve ? MatGetTransposeNullSpace(*mat, space)
                              : MatGetNullSpace(*mat, space);
}

static PetscErrorCode upload_system(KSP ksp) {
  ksp_data *data = ksp->data;
  Mat mat;
  MatNullSpace space;
  PetscInt rows, cols;
  PetscCall(get_null_space(ksp, &mat, &space));
  PetscCall(MatGetSize(mat, &rows, &cols));
  PetscCheck(rows == cols, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
             "the matrix is %" PetscInt_FMT " x %" PetscInt_FMT
             ", and -ksp_type rocspx needs a square one; use -ksp_type lsqr",
             rows, cols);
  PetscCall(update_operators(ksp, &data->operators));
  PetscCall(upload_null_space(mat, space, &data->null_space));
  PetscCall(reserve_vectors(rows, 1, &data->b));
  PetscCall(reserve_vectors(rows, 1, &data->x));
  PetscCall(upload_vector(ksp->vec_rhs, data->b));
  return ksp->guess_zero ? PETSC_SUCCESS : upload_vector(ksp->vec_sol, data->x);
}

static PetscErrorCode reserve_history(KSP ksp) {
  ksp_data *data = ksp->data;
  const bool is_watched = ksp->numbermonitors > 0 || ksp->res_hist != NULL;
  data->history_length = is_watched ? PetscMin(ksp->max_it, MOST_MONITORED) + 1 : 0;
  PetscCall(PetscFree(data->history));
  if (is_watched)
    PetscCall(PetscMalloc1(data->history_length, &data->history));
  return PETSC_SUCCESS;
}

static rocspx_solve_options solve_options(KSP ksp) {
  const ksp_data *data = ksp->data;
  const bool uses_host = data->operators.a.apply != NULL || data->operators.m.apply != NULL;
  rocspx_solve_options options = {
      .struct_size = sizeof options,
      .method = (rocspx_solve_method)data->method,
      .start_from_x = !ksp->guess_zero,
      .restart = data->restart,
      .wait_interval = uses_host ? 1 : 0, /* the host is too slow to be run in vain */
      .norm =
          ksp->normtype == KSP_NORM_PRECONDITIONED ? ROCSPX_NORM_PRECONDITIONED : ROCSPX_NORM_PLAIN,
      .null_space = data->null_space,
      .history = data->history,
      .history_length = data->history_length};
  if (has_fixed_count(ksp)) {
    options.iterations = ksp->max_it;
  } else {
    options.max_iterations = ksp->max_it;
    options.tolerance = fmax(ksp->rtol, DBL_MIN); /* zero would select rocspx's default */
    options.absolute_tolerance = ksp->abstol;
  }
  return options;
}

/* rocspx's residuals are relative to this, and PETSc's are absolute. */
static PetscErrorCode get_reference_norm(KSP ksp, PetscReal *norm) {
  Mat mat;
  MatNullSpace space;
  Vec b = ksp->vec_rhs;
  PetscCall(get_null_space(ksp, &mat, &space));
  if (space != NULL) {
    PetscCall(VecCopy(b, ksp->work[0]));
    b = ksp->work[0];
    PetscCall(MatNullSpaceRemove(space, b));
  }
  if (ksp->normtype == KSP_NORM_PRECONDITIONED) {
    PetscCall(KSP_PCApply(ksp, b, ksp->work[1]));
    b = ksp->work[1];
  }
  return VecNorm(b, NORM_2, norm);
}

/* The monitors see the residuals after the solve, so that it need not wait for them. */
static PetscErrorCode report_residuals(KSP ksp, const rocspx_solve_report *report) {
  ksp_data *data = ksp->data;
  PetscReal reference;
  PetscCall(get_reference_norm(ksp, &reference));
  for (PetscInt i = 0; i <= report->iterations && i < data->history_length; i++) {
    ksp->its = i;
    ksp->rnorm = (PetscReal)(data->history[i] * reference);
    PetscCall(KSPLogResidualHistory(ksp, ksp->rnorm));
    data->is_at_past_iterate = i < report->iterations;
    const PetscErrorCode error = KSPMonitor(ksp, i, ksp->rnorm);
    data->is_at_past_iterate = false;
    PetscCall(error);
  }
  ksp->its = (PetscInt)report->iterations;
  ksp->rnorm = (PetscReal)(report->residual * reference);
  return PETSC_SUCCESS;
}

static KSPConvergedReason reason_of(KSP ksp, rocspx_status status) {
  if (status == ROCSPX_NOT_FINITE)
    return KSP_DIVERGED_NANORINF;
  if (status == ROCSPX_NOT_CONVERGED && ksp->its >= ksp->max_it)
    return KSP_DIVERGED_ITS;
  if (status != ROCSPX_OK)
    return KSP_DIVERGED_BREAKDOWN;
  if (has_fixed_count(ksp))
    return KSP_CONVERGED_ITS;
  return ksp->rnorm <= ksp->abstol ? KSP_CONVERGED_ATOL : KSP_CONVERGED_RTOL;
}

static PetscErrorCode solve_on_device(KSP ksp) {
  ksp_data *data = ksp->data;
  const ksp_operators *operators = &data->operators;
  rocspx_context *context;
  PetscCall(get_context(&context));
  PetscCall(upload_system(ksp));
  PetscCall(reserve_history(ksp));
  const rocspx_solve_options options = solve_options(ksp);
  rocspx_solve_report report = {.struct_size = sizeof report};
  const rocspx_status status =
      rocspx_solve(context, &operators->a, operators->has_m ? &operators->m : NULL, data->b,
                   data->x, &options, &report);
  PetscCall(operators->host_error);
  if (status != ROCSPX_NOT_CONVERGED && status != ROCSPX_BREAKDOWN && status != ROCSPX_NOT_FINITE)
    CALL_ROCSPX(status);
  if (status != ROCSPX_OK) {
    PetscCall(PetscStrncpy(data->failure, rocspx_last_error(), MESSAGE_BYTES));
    PetscCall(PetscInfo(ksp, "%s\n", data->failure));
  }
  PetscCall(download_vector(data->x, ksp->vec_sol));
  PetscCall(report_residuals(ksp, &report));
  ksp->reason = reason_of(ksp, status);
  /* KSPSolve judges the limit of iterations itself, as an inner solve may reach it. */
  PetscCheck(!ksp->errorifnotconverged || status == ROCSPX_OK || ksp->reason == KSP_DIVERGED_ITS,
             PETSC_COMM_SELF, PETSC_ERR_NOT_CONVERGED, "%s", data->failure);
  return PETSC_SUCCESS;
}

static PetscErrorCode solve(KSP ksp) {
  ksp_data *data = ksp->data;
  PCFailedReason pc_failure;
  data->failure[0] = '\0';
  ksp->its = 0;
  PetscCall(PCGetFailedReason(ksp->pc, &pc_failure));
  if (pc_failure != PC_NOERROR) {
    ksp->reason = KSP_DIVERGED_PC_FAILED;
    return VecSet(ksp->vec_sol, INFINITY);
  }
  if (ksp->max_it > 0)
    return solve_on_device(ksp);
  ksp->reason = has_fixed_count(ksp) ? KSP_CONVERGED_ITS : KSP_DIVERGED_ITS;
  return PETSC_SUCCESS;
}

static PetscErrorCode build_solution(KSP ksp, Vec given, Vec *solution) {
  const ksp_data *data = ksp->data;
  PetscCheck(!data->is_at_past_iterate, PETSC_COMM_SELF, PETSC_ERR_SUP,
             "a monitor asked for iterate %" PetscInt_FMT ", but -ksp_type rocspx keeps only the "
             "last; use -ksp_monitor and -ksp_view_final_residual, or another -ksp_type",
             ksp->its);
  if (given != NULL)
    PetscCall(VecCopy(ksp->vec_sol, given));
  if (solution != NULL)
    *solution = given != NULL ? given : ksp->vec_sol;
  return PETSC_SUCCESS;
}

static PetscErrorCode set_up_ksp(KSP ksp) {
  MPI_Comm comm = PetscObjectComm((PetscObject)ksp);
  int ranks;
  PetscCallMPI(MPI_Comm_size(comm, &ranks));
  PetscCheck(ranks == 1, comm, PETSC_ERR_SUP,
             "-ksp_type rocspx runs on one rank, and this KSP has %d; use -pc_type rocspx under "
             "one of PETSc's methods, or -sub_ksp_type rocspx",
             ranks);
  return KSPSetWorkVecs(ksp, 2);
}

static PetscErrorCode read_ksp_options(KSP ksp, option_items PetscOptionsObject) {
  ksp_data *data = ksp->data;
  PetscFunctionBegin;
  PetscOptionsHeadBegin(PetscOptionsObject, "KSP rocspx options");
  PetscCall(PetscOptionsEList("-ksp_rocspx_type", "The Krylov method", NULL, method_names,
                              PETSC_STATIC_ARRAY_LENGTH(method_names), method_names[data->method],
                              &data->method, NULL));
  PetscCall(PetscOptionsInt("-ksp_rocspx_restart", "The iterations in a cycle of GMRES or FGMRES",
                            NULL, data->restart, &data->restart, NULL));
  PetscOptionsHeadEnd();
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_ksp(KSP ksp, PetscViewer viewer) {
  const ksp_data *data = ksp->data;
  const ksp_operators *operators = &data->operators;
  PetscBool is_text;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (!is_text)
    return PETSC_SUCCESS;
  PetscCall(view_device(viewer));
  PetscCall(PetscViewerASCIIPrintf(viewer, "  method: %s\n", method_names[data->method]));
  if (data->method == ROCSPX_GMRES || data->method == ROCSPX_FGMRES)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  restart: %" PetscInt_FMT "\n", data->restart));
  if (operators->a.apply != NULL)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  PETSc applies the matrix, on the host\n"));
  if (operators->m.apply != NULL)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  PETSc applies the preconditioner, on the host\n"));
  if (data->failure[0] != '\0')
    PetscCall(PetscViewerASCIIPrintf(viewer, "  failed: %s\n", data->failure));
  return PETSC_SUCCESS;
}

static PetscErrorCode reset_ksp(KSP ksp) {
  ksp_data *data = ksp->data;
  free_operators(&data->operators);
  PetscCall(PetscFree(data->history));
  PetscCall(free_vectors(&data->b));
  PetscCall(free_vectors(&data->x));
  return free_vectors(&data->null_space);
}

static PetscErrorCode destroy_ksp(KSP ksp) {
  PetscCall(reset_ksp(ksp));
  PetscCall(PetscFree(ksp->data));
  return PETSC_SUCCESS;
}

PetscErrorCode create_ksp(KSP ksp) {
  ksp_data *data;
  PetscCall(PetscNew(&data));
  data->method = ROCSPX_GMRES;
  data->restart = 30;
  ksp->data = data;
  /* The highest number is the default. */
  PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, PC_RIGHT, 3));
  PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_PRECONDITIONED, PC_LEFT, 2));
  PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, PC_LEFT, 1));
  PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_NONE, PC_RIGHT, 1));
  PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_NONE, PC_LEFT, 1));
  ksp->ops->setfromoptions = read_ksp_options;
  ksp->ops->setup = set_up_ksp;
  ksp->ops->solve = solve;
  ksp->ops->buildsolution = build_solution;
  ksp->ops->view = view_ksp;
  ksp->ops->reset = reset_ksp;
  ksp->ops->destroy = destroy_ksp;
  return PETSC_SUCCESS;
}
