#include "algebra/spgemm.h"

#include "algebra/product.h"
#include "convert/recipe.h"
#include "convert/transpose.h"

typedef struct product_recipe {
  matrix_recipe common;
  product_analysis analysis;
} product_recipe;

static rocspx_status multiply_values(const rocspx_matrix *c) {
  const product_analysis *analysis = &((const product_recipe *)c->recipe)->analysis;
  if (c->desc.value_type != ROCSPX_NO_TYPE)
    TRY_DEVICE(
        launch_product_values(c->context->stream, &analysis->args, &analysis->summary, false));
  return ROCSPX_OK;
}

static rocspx_status take_first_factor(rocspx_operation operation, const rocspx_matrix *a,
                                       rocspx_matrix *c) {
  SCOPED_MATRIX(transpose);
  if (operation != ROCSPX_FORWARD)
    TRY(refreshable_transpose(a, operation == ROCSPX_ADJOINT, &transpose));
  recipe_set_operand(c, 0, a, transpose != NULL ? transpose : a);
  return ROCSPX_OK;
}

/* B is nearly always sorted, so that is checked along with the count and costs no wait of its own.
 */
static rocspx_status count_with_second_factor(arena *scratch, const rocspx_matrix *b,
                                              bool refreshable, rocspx_matrix *c) {
  product_analysis *analysis = &((product_recipe *)c->recipe)->analysis;
  TRY(count_product(scratch, analysis));
  if (analysis->summary.disorder == 0) {
    recipe_set_operand(c, 1, b, b);
    return ROCSPX_OK;
  }
  SCOPED_MATRIX(sorted);
  TRY(sorted_copy(b, refreshable, &sorted));
  recipe_set_operand(c, 1, b, sorted);
  analysis->args.b = sorted->desc;
  return count_product(scratch, analysis);
}

rocspx_status multiply_matrices(rocspx_operation operation, const rocspx_matrix *a,
                                const rocspx_matrix *b, longest_rows longest,
                                const rocspx_algebra_options *options, rocspx_matrix **result) {
  const int64_t rows = operation == ROCSPX_FORWARD ? a->desc.rows : a->desc.cols;
  SCOPED_MATRIX(c);
  TRY(create_result(a, b, options, rows, b->desc.cols, &c));
  TRY(recipe_attach(c, sizeof(product_recipe), multiply_values));
  TRY(take_first_factor(operation, a, c));

  product_analysis *analysis = &((product_recipe *)c->recipe)->analysis;
  SCRATCH_ARENA(scratch, c->context);
  TRY(prepare_product(&c->recipe->memory, &scratch, recipe_operand(c, 0), &b->desc, longest,
                      analysis));
  TRY(count_with_second_factor(&scratch, b, options->refreshable != 0, c));
  TRY(allocate_result(c, analysis->summary.nnz));
  TRY(write_product(&c->recipe->memory, analysis, &c->desc));
  if (!options->refreshable)
    matrix_drop_recipe(c);
  *result = matrix_retain(c);
  return ROCSPX_OK;
}

static rocspx_status require_narrow_shape(const rocspx_matrix_desc *matrix, const char *name) {
  REQUIRE(matrix->rows <= INT32_MAX && matrix->cols <= INT32_MAX, ROCSPX_TOO_LARGE,
          "%s is %" PRId64 " x %" PRId64 ", and a factor may have %d rows or columns", name,
          matrix->rows, matrix->cols, INT32_MAX);
  return ROCSPX_OK;
}

rocspx_status rocspx_spgemm(rocspx_operation operation, const rocspx_matrix *a,
                            const rocspx_matrix *b, const rocspx_algebra_options *options,
                            rocspx_matrix **c) {
  API_CALL();
  REQUIRE_POINTER(c);
  REQUIRE_ARGUMENT(operation <= ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_FORWARD, ROCSPX_TRANSPOSE or ROCSPX_ADJOINT",
                   (int)operation);
  rocspx_algebra_options settings;
  TRY(check_operands(a, b, options, &settings));
  TRY(require_narrow_shape(&a->desc, "a"));
  TRY(require_narrow_shape(&b->desc, "b"));
  const int64_t inner = operation == ROCSPX_FORWARD ? a->desc.cols : a->desc.rows;
  REQUIRE_ARGUMENT(inner == b->desc.rows,
                   "op(a) has %" PRId64 " columns, but b has %" PRId64 " rows", inner,
                   b->desc.rows);
  TRY(context_enter(a->context));
  longest_rows longest;
  TRY(validate_operands(a, b, &longest));
  if (operation != ROCSPX_FORWARD)
    longest.of_a = 0;
  rocspx_matrix *created = NULL;
  TRY(multiply_matrices(operation, a, b, longest, &settings, &created));
  return matrix_hand_over(context_wait(a->context), created, c);
}
