#include "convert/transpose.h"

#include <rocspx/convert.h>

#include "convert/positions.h"
#include "convert/recipe.h"

rocspx_status transpose_csr(rocspx_context *context, const rocspx_matrix_desc *source,
                            bool conjugate, rocspx_matrix **result) {
  rocspx_matrix *created = NULL;
  TRY(positions_of_transpose(context, source, &created));
  return matrix_hand_over(take_values(created, source, conjugate), created, result);
}

typedef struct transpose_recipe {
  matrix_recipe common;
  index_array positions;
  bool conjugate;
} transpose_recipe;

static rocspx_status gather_transposed_values(const rocspx_matrix *transpose) {
  const transpose_recipe *recipe = (const transpose_recipe *)transpose->recipe;
  return gather_values(transpose->context, recipe_operand(transpose, 0), recipe->conjugate,
                       recipe->positions, transpose->desc.nnz, (void *)transpose->desc.values);
}

rocspx_status refreshable_transpose(const rocspx_matrix *source, bool conjugate,
                                    rocspx_matrix **result) {
  SCOPED_MATRIX(transpose);
  TRY(positions_of_transpose(source->context, &source->desc, &transpose));
  TRY(recipe_attach(transpose, sizeof(transpose_recipe), gather_transposed_values));
  recipe_set_operand(transpose, 0, source, source);
  transpose_recipe *recipe = (transpose_recipe *)transpose->recipe;
  rocspx_matrix_desc *desc = &transpose->desc;
  recipe->positions = (index_array){(void *)desc->values, desc->value_type};
  recipe->conjugate = conjugate;
  desc->value_type = source->desc.value_type;
  TRY(arena_allocate(&transpose->memory, desc->nnz, rocspx_type_size(desc->value_type),
                     &desc->values));
  TRY(gather_transposed_values(transpose));
  *result = matrix_retain(transpose);
  return ROCSPX_OK;
}

rocspx_status rocspx_matrix_transpose(const rocspx_matrix *matrix, rocspx_operation operation,
                                      rocspx_matrix **result) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(result);
  REQUIRE_ARGUMENT(operation == ROCSPX_TRANSPOSE || operation == ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_TRANSPOSE or ROCSPX_ADJOINT", (int)operation);
  TRY(require_csr(matrix, "matrix"));
  TRY(context_enter(matrix->context));
  TRY(matrix_validate(matrix, NULL));
  rocspx_matrix *created = NULL;
  TRY(transpose_csr(matrix->context, &matrix->desc, operation == ROCSPX_ADJOINT, &created));
  return matrix_hand_over(context_wait(matrix->context), created, result);
}
