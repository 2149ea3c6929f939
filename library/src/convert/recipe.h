/* A recipe lets a matrix compute its values again from those of its operands. Each kind of recipe
 * is a struct that starts with a matrix_recipe, and lies beside the call that makes the matrix. */
#pragma once

#include "core/matrix.h"

/* Gives the matrix a zeroed recipe of that size. */
rocspx_status recipe_attach(rocspx_matrix *result, size_t bytes,
                            rocspx_status (*compute_values)(const rocspx_matrix *result));

/* Retains the matrix that is used, which is the caller's or a refreshable copy of it. */
void recipe_set_operand(rocspx_matrix *result, int place, const rocspx_matrix *given,
                        const rocspx_matrix *used);

static inline const rocspx_matrix_desc *recipe_operand(const rocspx_matrix *result, int place) {
  return &result->recipe->operands[place]->desc;
}

/* Refreshes the recipe's copies and then the matrix. Waits only where compute_values does. */
rocspx_status matrix_refresh(const rocspx_matrix *matrix);
