#include "preconditioner.h"

#include "common/fatal.h"

rocspx_matrix *create_fsai(const bench_case *which, const rocspx_matrix *matrix) {
  const rocspx_fsai_options options = {.struct_size = sizeof options, .power = which->spai.power};
  rocspx_matrix *factor = NULL;
  require_ok(rocspx_fsai(matrix, &options, &factor));
  return factor;
}

bool has_incomplete_factors(const bench_case *which) {
  return which->preconditioner == PRECONDITION_ILU || which->preconditioner == PRECONDITION_IC;
}

rocspx_plan *create_incomplete_factors(const bench_case *which, rocspx_matrix *matrix) {
  const rocspx_ilu_options options = {.struct_size = sizeof options,
                                      .ordering = which->ordering,
                                      .shift = which->shift,
                                      .relative_shift = which->relative_shift};
  rocspx_plan *plan = NULL;
  if (which->preconditioner == PRECONDITION_IC)
    require_ok(rocspx_plan_create_ic(matrix, ROCSPX_FORWARD, &options, &plan));
  else
    require_ok(rocspx_plan_create_ilu(matrix, ROCSPX_FORWARD, &options, &plan));
  return plan;
}

preconditioner preconditioner_create(const bench_case *which, const rocspx_matrix *matrix) {
  preconditioner made = {0};
  rocspx_spai_options spai = which->spai;
  spai.struct_size = sizeof spai;
  switch (which->preconditioner) {
  case PRECONDITION_NONE:
  case PRECONDITION_ILU:
  case PRECONDITION_IC:
  case PRECONDITION_AMG:
    break;
  case PRECONDITION_JACOBI:
    require_ok(rocspx_jacobi(matrix, &made.factors[made.count++]));
    break;
  case PRECONDITION_SPAI:
    require_ok(rocspx_spai(matrix, &spai, &made.factors[made.count++], NULL));
    break;
  case PRECONDITION_FSAI:
    made.factors[made.count++] = create_fsai(which, matrix);
    require_ok(
        rocspx_matrix_transpose(made.factors[0], ROCSPX_ADJOINT, &made.factors[made.count++]));
    break;
  }
  return made;
}

void preconditioner_release(preconditioner *made) {
  while (made->count > 0)
    rocspx_matrix_destroy(made->factors[--made->count]);
}
