#include "petsc/pc.h"

#include <petsc/private/pcimpl.h>

#include "petsc/device.h"
#include "petsc/preconditioner.h"

/* All but the matrix that a plan depends on. It is compared by its bytes. */
typedef struct recipe {
  preconditioner_options options;
  PetscObjectId near_null;
} recipe;

typedef struct pc_data {
  preconditioner_options options;
  PetscBool refresh;

  recipe built;
  device_matrix matrix;
  preconditioner made[2]; /* by operation; the transpose is made when it is first applied */
  rocspx_dense x, y;

  int builds, refreshes, near_null_vectors;
  char failure[MESSAGE_BYTES];
} pc_data;

static PetscErrorCode get_recipe(PC pc, recipe *wanted) {
  const pc_data *data = pc->data;
  PetscCall(PetscMemzero(wanted, sizeof *wanted));
  PetscCall(PetscMemcpy(&wanted->options, &data->options, sizeof data->options));
  if (data->options.type != AMG)
    return PETSC_SUCCESS;
  if (data->options.block_size == 0)
    PetscCall(MatGetBlockSize(pc->pmat, &wanted->options.block_size));
  MatNullSpace space;
  PetscCall(MatGetNearNullSpace(pc->pmat, &space));
  return space == NULL ? PETSC_SUCCESS : PetscObjectGetId((PetscObject)space, &wanted->near_null);
}

static PetscErrorCode build(PC pc, rocspx_operation operation, rocspx_status *status) {
  pc_data *data = pc->data;
  MatNullSpace space = NULL;
  rocspx_dense near_null = {0};
  if (data->built.options.type == AMG)
    PetscCall(MatGetNearNullSpace(pc->pmat, &space));
  PetscCall(upload_null_space(pc->pmat, space, &near_null));
  data->near_null_vectors = (int)near_null.cols;
  *status = create_preconditioner(data->matrix.csr, operation, &data->built.options, near_null,
                                  &data->made[operation]);
  if (*status != ROCSPX_OK)
    destroy_preconditioner(&data->made[operation]);
  return free_vectors(&near_null);
}

static PetscErrorCode refresh(pc_data *data, rocspx_status *status) {
  rocspx_context *context;
  PetscCall(get_context(&context));
  *status = refresh_preconditioner(&data->made[ROCSPX_FORWARD]);
  /* A refresh that only enqueues tells of a zero pivot at the next wait. */
  if (*status == ROCSPX_OK)
    *status = rocspx_context_synchronize(context);
  return PETSC_SUCCESS;
}

/* Gives every rank the failure of the first that has one. As with PETSc's own factorisations, one
 * that the values cause is by default no error, so that a time stepper can try a shorter step. */
static PetscErrorCode report_set_up(PC pc, rocspx_status status) {
  pc_data *data = pc->data;
  MPI_Comm comm = PetscObjectComm((PetscObject)pc);
  int rank, ranks;
  PetscCallMPI(MPI_Comm_rank(comm, &rank));
  PetscCallMPI(MPI_Comm_size(comm, &ranks));
  int first = status == ROCSPX_OK ? ranks : rank, shared = (int)status;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm));
  if (first == ranks)
    return PETSC_SUCCESS;

  destroy_preconditioner(&data->made[ROCSPX_FORWARD]);
  if (ranks == 1)
    PetscCall(PetscStrncpy(data->failure, rocspx_last_error(), MESSAGE_BYTES));
  else
    PetscCall(PetscSNPrintf(data->failure, MESSAGE_BYTES, "in the block of rank %d, %s", rank,
                            rocspx_last_error()));
  PetscCallMPI(MPI_Bcast(data->failure, MESSAGE_BYTES, MPI_CHAR, first, comm));
  PetscCallMPI(MPI_Bcast(&shared, 1, MPI_INT, first, comm));
  const bool is_numerical = shared == ROCSPX_BREAKDOWN || shared == ROCSPX_NOT_FINITE;
  pc->failedreason = shared == ROCSPX_BREAKDOWN ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_FACTOR_OTHER;
  PetscCheck(is_numerical && !pc->erroriffailure, comm, error_code_of((rocspx_status)shared), "%s",
             data->failure);
  PetscCall(PetscInfo(pc, "%s\n", data->failure));
  return PETSC_SUCCESS;
}

static PetscErrorCode set_up_pc(PC pc) {
  pc_data *data = pc->data;
  PetscBool is_stored, is_same_recipe;
  PetscCall(can_upload(pc->pmat, &is_stored));
  PetscCheck(is_stored, PetscObjectComm((PetscObject)pc), PETSC_ERR_SUP,
             "rocspx cannot precondition a matrix of type %s; give KSPSetOperators an AIJ, BAIJ or "
             "SBAIJ matrix as its Pmat",
             ((PetscObject)pc->pmat)->type_name);
  pc->failedreason = PC_NOERROR;
  data->failure[0] = '\0';

  recipe wanted;
  bool kept_pattern;
  rocspx_status status = ROCSPX_OK;
  destroy_preconditioner(&data->made[ROCSPX_TRANSPOSE]);
  PetscCall(get_recipe(pc, &wanted));
  PetscCall(PetscMemcmp(&wanted, &data->built, sizeof wanted, &is_same_recipe));
  PetscCall(upload_matrix(pc->pmat, &data->matrix, &kept_pattern));
  if (data->refresh && kept_pattern && is_same_recipe && can_refresh(&wanted.options) &&
      data->made[ROCSPX_FORWARD].plan != NULL) {
    PetscCall(refresh(data, &status));
    data->refreshes++;
  } else {
    destroy_preconditioner(&data->made[ROCSPX_FORWARD]);
    PetscCall(PetscMemcpy(&data->built, &wanted, sizeof wanted));
    PetscCall(build(pc, ROCSPX_FORWARD, &status));
    data->builds++;
  }
  return report_set_up(pc, status);
}

PetscErrorCode get_pc_plan(PC pc, rocspx_operation operation, rocspx_plan **plan) {
  const pc_data *data = pc->data;
  if (data->made[operation].plan == NULL) {
    rocspx_status status = ROCSPX_OK;
    PetscCall(build(pc, operation, &status));
    CALL_ROCSPX(status);
  }
  *plan = data->made[operation].plan;
  return PETSC_SUCCESS;
}

const device_matrix *get_pc_matrix(PC pc) {
  return &((const pc_data *)pc->data)->matrix;
}

static PetscErrorCode apply(PC pc, rocspx_operation operation, Vec x, Vec y) {
  pc_data *data = pc->data;
  /* Inf is how PETSc's Krylov methods learn that a preconditioner has failed. */
  if (data->failure[0] != '\0')
    return VecSet(y, INFINITY);
  rocspx_plan *plan;
  PetscInt rows;
  PetscCall(get_pc_plan(pc, operation, &plan));
  PetscCall(VecGetLocalSize(x, &rows));
  PetscCall(reserve_vectors(rows, 1, &data->x));
  PetscCall(reserve_vectors(rows, 1, &data->y));
  PetscCall(upload_vector(x, data->x));
  CALL_ROCSPX(rocspx_spmv(plan, rocspx_real(1), data->x, rocspx_real(0), data->y));
  return download_vector(data->y, y);
}

static PetscErrorCode apply_forward(PC pc, Vec x, Vec y) {
  return apply(pc, ROCSPX_FORWARD, x, y);
}

static PetscErrorCode apply_transpose(PC pc, Vec x, Vec y) {
  return apply(pc, ROCSPX_TRANSPOSE, x, y);
}

static PetscErrorCode read_pc_options(PC pc, option_items PetscOptionsObject) {
  pc_data *data = pc->data;
  PetscFunctionBegin;
  PetscOptionsHeadBegin(PetscOptionsObject, "PC rocspx options");
  PetscCall(read_preconditioner_options(PetscOptionsObject, &data->options));
  PetscCall(PetscOptionsBool("-pc_rocspx_refresh", "Keep the analysis when only the values change",
                             NULL, data->refresh, &data->refresh, NULL));
  PetscOptionsHeadEnd();
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_pc(PC pc, PetscViewer viewer) {
  const pc_data *data = pc->data;
  PetscBool is_text;
  int ranks;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (!is_text)
    return PETSC_SUCCESS;
  PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)pc), &ranks));
  if (ranks > 1)
    PetscCall(
        PetscViewerASCIIPrintf(viewer, "  block Jacobi on %d ranks; the first has:\n", ranks));
  PetscCall(view_device(viewer));
  PetscCall(view_preconditioner(data->matrix.csr != NULL ? &data->built.options : &data->options,
                                data->made[ROCSPX_FORWARD].plan, viewer));
  if (data->near_null_vectors > 0)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  near-null vectors: %d\n", data->near_null_vectors));
  PetscCall(PetscViewerASCIIPrintf(viewer, "  builds: %d, refreshes: %d\n", data->builds,
                                   data->refreshes));
  if (data->failure[0] != '\0')
    PetscCall(PetscViewerASCIIPrintf(viewer, "  failed: %s\n", data->failure));
  return PETSC_SUCCESS;
}

static PetscErrorCode reset_pc(PC pc) {
  pc_data *data = pc->data;
  destroy_preconditioner(&data->made[ROCSPX_FORWARD]);
  destroy_preconditioner(&data->made[ROCSPX_TRANSPOSE]);
  free_matrix(&data->matrix);
  PetscCall(free_vectors(&data->x));
  return free_vectors(&data->y);
}

static PetscErrorCode destroy_pc(PC pc) {
  PetscCall(reset_pc(pc));
  PetscCall(PetscFree(pc->data));
  return PETSC_SUCCESS;
}

PetscErrorCode create_pc(PC pc) {
  pc_data *data;
  PetscCall(PetscNew(&data));
  data->refresh = PETSC_TRUE;
  pc->data = data;
  pc->ops->setfromoptions = read_pc_options;
  pc->ops->setup = set_up_pc;
  pc->ops->apply = apply_forward;
  pc->ops->applytranspose = apply_transpose;
  pc->ops->view = view_pc;
  pc->ops->reset = reset_pc;
  pc->ops->destroy = destroy_pc;
  return PETSC_SUCCESS;
}
