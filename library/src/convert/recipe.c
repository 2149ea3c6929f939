#include "convert/recipe.h"

#include <stdlib.h>

#include <rocspx/convert.h>

rocspx_status recipe_attach(rocspx_matrix *result, size_t bytes,
                            rocspx_status (*compute_values)(const rocspx_matrix *result)) {
  result->recipe = calloc(1, bytes);
  REQUIRE_ALLOCATED(result->recipe, bytes);
  result->recipe->compute_values = compute_values;
  result->recipe->memory.context = result->context;
  return ROCSPX_OK;
}

void recipe_set_operand(rocspx_matrix *result, int place, const rocspx_matrix *given,
                        const rocspx_matrix *used) {
  result->recipe->operands[place] = matrix_retain((rocspx_matrix *)used);
  result->recipe->is_copy[place] = used != given;
}

rocspx_status matrix_refresh(const rocspx_matrix *matrix) {
  const matrix_recipe *recipe = matrix->recipe;
  for (int place = 0; place < 2; place++)
    if (recipe->is_copy[place])
      TRY(matrix_refresh(recipe->operands[place]));
  return recipe->compute_values(matrix);
}

rocspx_status rocspx_matrix_refresh(rocspx_matrix *matrix) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE(matrix->recipe != NULL, ROCSPX_NOT_SUPPORTED,
          "matrix is not refreshable; set options->refreshable in the call that makes it");
  TRY(context_enter(matrix->context));
  return matrix_refresh(matrix);
}
