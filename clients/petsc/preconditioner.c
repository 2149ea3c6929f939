#include "petsc/preconditioner.h"

static const char *const type_names[] = {[AMG] = "amg",   [ILU] = "ilu",   [IC] = "ic",
                                         [FSAI] = "fsai", [SPAI] = "spai", [JACOBI] = "jacobi"};
static const char *const ordering_names[] = {
    [ROCSPX_NATURAL] = "natural", [ROCSPX_MULTICOLOUR] = "multicolour"};

#define READ(reader, field, help)                                                                  \
  PetscCall(reader("-pc_rocspx_" #field, help, NULL, options->field, &options->field, NULL))
#define READ_NAME(field, names, help)                                                              \
  PetscCall(PetscOptionsEList("-pc_rocspx_" #field, help, NULL, names,                             \
                              PETSC_STATIC_ARRAY_LENGTH(names), (names)[options->field],           \
                              &options->field, NULL))

/* An option of another type is left unread, so that -options_left reports it. */
PetscErrorCode read_preconditioner_options(option_items PetscOptionsObject,
                                           preconditioner_options *options) {
  READ_NAME(type, type_names, "The preconditioner");
  const PetscInt type = options->type;
  if (type == AMG) {
    READ(PetscOptionsInt, block_size, "The unknowns of a mesh node; 0 takes the matrix's");
    READ(PetscOptionsInt, degree, "Of the Chebyshev smoother; 0 takes 2 or 3");
    READ(PetscOptionsReal, strength, "The least share of a strong coupling; 0 takes 0.25");
  }
  if (type == ILU || type == IC) {
    READ_NAME(ordering, ordering_names, "The order of elimination");
    READ(PetscOptionsReal, shift, "Added to the diagonal");
    READ(PetscOptionsReal, relative_shift, "The share of itself that is added to the diagonal");
  }
  if (type == FSAI || type == SPAI)
    READ(PetscOptionsInt, power, "Use the pattern of this power of the matrix");
  if (type == SPAI)
    READ(PetscOptionsReal, eps, "If not 0, grow each column until its residual is this small");
  if (type == AMG || type == FSAI || type == SPAI)
    READ(PetscOptionsBool, single, "Store the values in single precision");
  return PETSC_SUCCESS;
}

static PetscErrorCode view_levels(const rocspx_plan *plan, PetscViewer viewer) {
  rocspx_amg_level level = {.struct_size = sizeof level, .levels = 1};
  for (int index = 0; index < level.levels; index++) {
    CALL_ROCSPX(rocspx_plan_describe_level(plan, index, &level));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  level %d: %lld rows, %lld nonzeros%s\n", index,
                                     (long long)level.rows, (long long)level.nnz,
                                     level.is_inverted ? ", inverted" : ""));
  }
  return PETSC_SUCCESS;
}

/* PETSc's own %g would end a whole number with a point. */
static PetscErrorCode view_if_set(PetscViewer viewer, const char *name, double value) {
  return value == 0 ? PETSC_SUCCESS : PetscViewerASCIIPrintf(viewer, "  %s: %.6g\n", name, value);
}

#define VIEW_NUMBER(field) PetscCall(view_if_set(viewer, #field, (double)options->field))

PetscErrorCode view_preconditioner(const preconditioner_options *options, const rocspx_plan *plan,
                                   PetscViewer viewer) {
  PetscCall(PetscViewerASCIIPrintf(viewer, "  preconditioner: %s\n", type_names[options->type]));
  if (options->type == ILU || options->type == IC)
    PetscCall(
        PetscViewerASCIIPrintf(viewer, "  ordering: %s\n", ordering_names[options->ordering]));
  VIEW_NUMBER(block_size);
  VIEW_NUMBER(degree);
  VIEW_NUMBER(strength);
  VIEW_NUMBER(shift);
  VIEW_NUMBER(relative_shift);
  VIEW_NUMBER(power);
  VIEW_NUMBER(eps);
  if (options->single)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  values in single precision\n"));
  return options->type == AMG && plan != NULL ? view_levels(plan, viewer) : PETSC_SUCCESS;
}

static rocspx_type stored_type(const preconditioner_options *options) {
  return options->single ? SINGLE_TYPE : SCALAR_TYPE;
}

static rocspx_status pack(rocspx_matrix *matrix, rocspx_operation operation,
                          const preconditioner_options *options, rocspx_plan **plan) {
  const rocspx_plan_options packed = {
      .struct_size = sizeof packed, .kind = ROCSPX_PACKED, .stored_type = stored_type(options)};
  return rocspx_plan_create(matrix, operation, &packed, plan);
}

/* G^H * G. */
static rocspx_status plan_fsai(const rocspx_matrix *matrix, const preconditioner_options *options,
                               preconditioner *made) {
  const rocspx_fsai_options fsai = {
      .struct_size = sizeof fsai, .power = options->power, .refreshable = 1};
  rocspx_plan *factors[2] = {NULL, NULL};
  rocspx_status status = rocspx_fsai(matrix, &fsai, &made->inverse);
  if (status == ROCSPX_OK)
    status = pack(made->inverse, ROCSPX_ADJOINT, options, &factors[0]);
  if (status == ROCSPX_OK)
    status = pack(made->inverse, ROCSPX_FORWARD, options, &factors[1]);
  if (status == ROCSPX_OK)
    status = rocspx_plan_create_product(2, factors, NULL, &made->plan);
  rocspx_plan_destroy(factors[0]);
  rocspx_plan_destroy(factors[1]);
  return status;
}

/* SPAI or Jacobi. */
static rocspx_status plan_inverse(const rocspx_matrix *matrix, rocspx_operation operation,
                                  const preconditioner_options *options, preconditioner *made) {
  const rocspx_spai_options spai = {.struct_size = sizeof spai,
                                    .adaptive = options->eps != 0,
                                    .power = options->power,
                                    .eps = options->eps,
                                    .refreshable = 1};
  const rocspx_status status = options->type == SPAI
                                   ? rocspx_spai(matrix, &spai, &made->inverse, NULL)
                                   : rocspx_jacobi(matrix, &made->inverse);
  return status == ROCSPX_OK ? pack(made->inverse, operation, options, &made->plan) : status;
}

static rocspx_status plan_factors(rocspx_matrix *matrix, rocspx_operation operation,
                                  const preconditioner_options *options, rocspx_plan **plan) {
  const rocspx_ilu_options ilu = {.struct_size = sizeof ilu,
                                  .ordering = (rocspx_ordering)options->ordering,
                                  .shift = options->shift,
                                  .relative_shift = options->relative_shift};
  return options->type == ILU ? rocspx_plan_create_ilu(matrix, operation, &ilu, plan)
                              : rocspx_plan_create_ic(matrix, operation, &ilu, plan);
}

static rocspx_status plan_amg(rocspx_matrix *matrix, const preconditioner_options *options,
                              rocspx_dense near_null, rocspx_plan **plan) {
  const rocspx_amg_options amg = {.struct_size = sizeof amg,
                                  .near_null = near_null,
                                  .block_size = options->block_size,
                                  .degree = options->degree,
                                  .strength = options->strength,
                                  .stored_type = stored_type(options)};
  return rocspx_plan_create_amg(matrix, &amg, plan);
}

rocspx_status create_preconditioner(rocspx_matrix *matrix, rocspx_operation operation,
                                    const preconditioner_options *options, rocspx_dense near_null,
                                    preconditioner *made) {
  if (options->type == ILU || options->type == IC)
    return plan_factors(matrix, operation, options, &made->plan);
  if (options->type == SPAI || options->type == JACOBI)
    return plan_inverse(matrix, operation, options, made);

  /* Multigrid and FSAI take no operation, so they are made from a transposed copy. */
  rocspx_matrix *transpose = NULL;
  if (operation != ROCSPX_FORWARD) {
    const rocspx_status status = rocspx_matrix_transpose(matrix, operation, &transpose);
    if (status != ROCSPX_OK)
      return status;
    matrix = transpose;
  }
  const rocspx_status status = options->type == AMG
                                   ? plan_amg(matrix, options, near_null, &made->plan)
                                   : plan_fsai(matrix, options, made);
  rocspx_matrix_destroy(transpose);
  return status;
}

rocspx_status refresh_preconditioner(const preconditioner *made) {
  const rocspx_status status =
      made->inverse != NULL ? rocspx_matrix_refresh(made->inverse) : ROCSPX_OK;
  return status == ROCSPX_OK ? rocspx_plan_refresh(made->plan) : status;
}

void destroy_preconditioner(preconditioner *made) {
  rocspx_plan_destroy(made->plan);
  rocspx_matrix_destroy(made->inverse);
  *made = (preconditioner){0};
}
