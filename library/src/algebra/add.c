#include "algebra/add.h"

#include "algebra/launch.h"
#include "convert/recipe.h"
#include "core/dense.h"
#include "core/primitives.h"
#include "core/types.h"

typedef struct sum_recipe {
  matrix_recipe common;
  sum_args args;
} sum_recipe;

static rocspx_status add_values(const rocspx_matrix *c) {
  if (c->desc.value_type != ROCSPX_NO_TYPE)
    TRY_DEVICE(launch_sum_values(c->context->stream, &((const sum_recipe *)c->recipe)->args));
  return ROCSPX_OK;
}

static rocspx_status take_summand(const rocspx_matrix *given, int place, bool refreshable,
                                  rocspx_matrix *c) {
  SCOPED_MATRIX(sorted);
  TRY(sorted_operand(given, refreshable, &sorted));
  recipe_set_operand(c, place, given, sorted);
  return ROCSPX_OK;
}

static rocspx_status count_additions(arena *scratch, sum_args *args, int64_t *count) {
  index_array *additions = &args->additions;
  const int64_t nnz = args->b.nnz;
  additions->type = position_type_for(nnz);
  TRY(arena_allocate(scratch, nnz + 1, rocspx_type_size(additions->type), &additions->data));
  TRY_DEVICE(launch_flag_additions(scratch->context->stream, args));
  TRY(exclusive_scan(scratch, additions->data, additions->type, nnz + 1, 0));
  return context_read_index(scratch->context, additions->data, additions->type, nnz, count);
}

static rocspx_status allocate_sources(rocspx_matrix *c, int64_t source_nnz, index_array *sources) {
  sources->type = position_type_for(source_nnz);
  const int64_t count = c->desc.value_type != ROCSPX_NO_TYPE ? c->desc.nnz : 0;
  return arena_allocate(&c->recipe->memory, count, rocspx_type_size(sources->type), &sources->data);
}

rocspx_status add_matrices(rocspx_scalar alpha, const rocspx_matrix *a, rocspx_scalar beta,
                           const rocspx_matrix *b, const rocspx_algebra_options *options,
                           rocspx_matrix **result) {
  const bool refreshable = options->refreshable != 0;
  SCOPED_MATRIX(c);
  TRY(create_result(a, b, options, a->desc.rows, a->desc.cols, &c));
  TRY(recipe_attach(c, sizeof(sum_recipe), add_values));
  TRY(take_summand(a, 0, refreshable, c));
  TRY(take_summand(b, 1, refreshable, c));
  sum_args *args = &((sum_recipe *)c->recipe)->args;
  *args = (sum_args){
      .alpha = alpha, .a = *recipe_operand(c, 0), .beta = beta, .b = *recipe_operand(c, 1)};

  SCRATCH_ARENA(scratch, c->context);
  int64_t additions = 0;
  TRY(count_additions(&scratch, args, &additions));
  TRY(allocate_result(c, args->a.nnz + additions));
  args->c = c->desc;
  if (refreshable) {
    TRY(allocate_sources(c, args->a.nnz, &args->from_a));
    TRY(allocate_sources(c, args->b.nnz, &args->from_b));
  }
  TRY_DEVICE(launch_merge_summands(c->context->stream, args));
  if (!refreshable)
    matrix_drop_recipe(c);
  *result = matrix_retain(c);
  return ROCSPX_OK;
}

rocspx_status rocspx_add(rocspx_scalar alpha, const rocspx_matrix *a, rocspx_scalar beta,
                         const rocspx_matrix *b, const rocspx_algebra_options *options,
                         rocspx_matrix **c) {
  API_CALL();
  REQUIRE_POINTER(c);
  rocspx_algebra_options settings;
  TRY(check_operands(a, b, options, &settings));
  REQUIRE_ARGUMENT(b->desc.rows == a->desc.rows && b->desc.cols == a->desc.cols,
                   "a is %" PRId64 " x %" PRId64 ", but b is %" PRId64 " x %" PRId64, a->desc.rows,
                   a->desc.cols, b->desc.rows, b->desc.cols);
  TRY(context_enter(a->context));
  if (a->desc.value_type != ROCSPX_NO_TYPE) {
    TRY(check_scalar(&alpha, a->desc.value_type, "alpha"));
    TRY(check_scalar(&beta, a->desc.value_type, "beta"));
  }
  longest_rows longest;
  TRY(validate_operands(a, b, &longest));
  rocspx_matrix *created = NULL;
  TRY(add_matrices(alpha, a, beta, b, &settings, &created));
  return matrix_hand_over(context_wait(a->context), created, c);
}
