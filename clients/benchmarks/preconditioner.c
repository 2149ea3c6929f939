#include "preconditioner.h"

#include "common/fatal.h"

rocspx_matrix *create_fsai(const bench_case *which, const rocspx_matrix *matrix) {
  const rocspx_fsai_options options = {.struct_size = sizeof options, .power = which->spai.power};
  rocspx_matrix *factor = NULL;
  require_ok(rocspx_fsai(matrix, &options, &factor));
  return factor;
}

preconditioner preconditioner_create(const bench_case *which, const rocspx_matrix *matrix) {
  preconditioner made = {0};
  rocspx_spai_options spai = which->spai;
  spai.struct_size = sizeof spai;
  switch (which->preconditioner) {
  case PRECONDITION_NONE:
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
