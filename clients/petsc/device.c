#include "petsc/device.h"

enum { MOST_LISTED_DEVICES = 64 };

static int device;
static rocspx_context *shared_context;

static PetscErrorCode close_device(void) {
  rocspx_context_destroy(shared_context);
  shared_context = NULL;
  return PETSC_SUCCESS;
}

/* Each rank tries the device with its own number, and those that find one count the devices. So no
 * rank opens a device that it will not use. */
static PetscErrorCode deal_all_devices(MPI_Comm node, int rank) {
  int count = rocspx_context_create(rank, NULL, &shared_context) != ROCSPX_INVALID_ARGUMENT;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, node));
  device = rank % count;
  return PETSC_SUCCESS;
}

PetscErrorCode choose_device(void) {
  PetscInt listed[MOST_LISTED_DEVICES] = {0}, count = MOST_LISTED_DEVICES;
  PetscBool is_listed = PETSC_FALSE;
  PetscFunctionBegin;
  PetscOptionsBegin(PETSC_COMM_WORLD, NULL, "rocspx options", NULL);
  PetscCall(PetscOptionsName("-rocspx_devices", "A list of GPUs that a node's ranks take in turn",
                             NULL, &is_listed));
  PetscOptionsEnd();
  PetscCall(PetscOptionsGetIntArray(NULL, NULL, "-rocspx_devices", listed, &count, &is_listed));

  MPI_Comm node;
  int rank, ranks;
  PetscCallMPI(
      MPI_Comm_split_type(PETSC_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  PetscCallMPI(MPI_Comm_rank(node, &rank));
  PetscCallMPI(MPI_Comm_size(node, &ranks));
  if (is_listed && count > 0)
    device = (int)listed[rank % count];
  else if (ranks == 1)
    device = ROCSPX_CURRENT_DEVICE;
  else
    PetscCall(deal_all_devices(node, rank));
  PetscCallMPI(MPI_Comm_free(&node));
  PetscCall(PetscRegisterFinalize(close_device));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode get_context(rocspx_context **context) {
  if (shared_context == NULL)
    CALL_ROCSPX(rocspx_context_create(device, NULL, &shared_context));
  *context = shared_context;
  return PETSC_SUCCESS;
}

PetscErrorCode view_device(PetscViewer viewer) {
  if (shared_context == NULL)
    return PETSC_SUCCESS;
  rocspx_context_info info = {.struct_size = sizeof info};
  CALL_ROCSPX(rocspx_context_describe(shared_context, &info));
  PetscCall(
      PetscViewerASCIIPrintf(viewer, "  device %d: %s\n", (int)info.device, info.device_name));
  return PETSC_SUCCESS;
}
