#include "solve/arguments.h"

#include <math.h>

#include "core/dense.h"
#include "core/types.h"
#include "core/versioned.h"

enum { DEFAULT_MAX_ITERATIONS = 10000, DEFAULT_RESTART = 30 };

static const krylov_method *const methods[] = {
    [ROCSPX_BICGSTAB] = &bicgstab_method, [ROCSPX_CG] = &cg_method,
    [ROCSPX_GMRES] = &gmres_method,       [ROCSPX_FGMRES] = &fgmres_method,
    [ROCSPX_MINRES] = &minres_method,     [ROCSPX_LSMR] = &lsmr_method};

#define REQUIRE_POSITIVE_OR_DEFAULT(number)                                                        \
  REQUIRE_ARGUMENT((number) >= 0 && isfinite(number), "%s is %g; use a positive number", #number,  \
                   number)

static rocspx_status check_options(const rocspx_solve_options *options) {
  REQUIRE_ARGUMENT(options->method <= ROCSPX_LSMR, "options->method is %d, which is not a method",
                   (int)options->method);
  REQUIRE_ARGUMENT(options->norm <= ROCSPX_NORM_PRECONDITIONED,
                   "options->norm is %d, which is not a norm", (int)options->norm);
  REQUIRE_POSITIVE_OR_DEFAULT(options->tolerance);
  REQUIRE_POSITIVE_OR_DEFAULT(options->absolute_tolerance);
  REQUIRE_POSITIVE_OR_DEFAULT(options->damping);
  REQUIRE_SIZE(options->max_iterations);
  REQUIRE_SIZE(options->iterations);
  REQUIRE_SIZE(options->restart);
  REQUIRE_SIZE(options->wait_interval);
  REQUIRE_SIZE(options->history_length);
  REQUIRE_UNUSED(options->reserved);
  REQUIRE_ARGUMENT(options->iterations == 0 || options->max_iterations == 0,
                   "options->iterations is %" PRId64 " and options->max_iterations is %" PRId64
                   "; give one of them",
                   options->iterations, options->max_iterations);
  REQUIRE_ARGUMENT((options->history != NULL) == (options->history_length > 0),
                   "options->history is %p and options->history_length is %" PRId64
                   "; give both or neither",
                   (void *)options->history, options->history_length);
  return ROCSPX_OK;
}

static rocspx_status check_method(const column_solver *model) {
  const rocspx_solve_options *options = &model->options;
  if (options->method != ROCSPX_LSMR) {
    REQUIRE_ARGUMENT(options->damping == 0,
                     "options->damping is %g, which is only for LSMR; for %s, add a multiple of "
                     "the identity to a",
                     options->damping, model->method->name);
    REQUIRE(options->method != ROCSPX_FGMRES || model->measure == MEASURE_PLAIN,
            ROCSPX_NOT_SUPPORTED,
            "options->norm is the preconditioned one, which FGMRES's changing preconditioner does "
            "not define; use GMRES");
    return ROCSPX_OK;
  }
  REQUIRE_ARGUMENT(model->maps[MAP_ADJOINT].name != NULL, "a->adjoint is null, and LSMR needs it");
  REQUIRE(!model->is_preconditioned, ROCSPX_NOT_SUPPORTED,
          "LSMR takes no preconditioner; solve for y with the product a * D, and then x is D * y");
  REQUIRE(options->null_space.cols == 0, ROCSPX_NOT_SUPPORTED,
          "LSMR takes no options->null_space; from zero it finds the x of least norm without one");
  return ROCSPX_OK;
}

static void fill_defaults(column_solver *model) {
  rocspx_solve_options *options = &model->options;
  if (options->tolerance == 0 && options->absolute_tolerance == 0 && options->iterations == 0)
    options->tolerance = type_is_single(model->work.b.type) ? 1e-5 : 1e-8;
  if (options->max_iterations == 0)
    options->max_iterations =
        options->iterations > 0 ? options->iterations : DEFAULT_MAX_ITERATIONS;
  if (options->restart == 0)
    options->restart = DEFAULT_RESTART;
  /* FGMRES's preconditioner is often a solve, which is too costly to run in vain. */
  if (options->wait_interval == 0 && options->method == ROCSPX_FGMRES && model->is_preconditioned)
    options->wait_interval = 1;
}

static rocspx_status check_vectors(const rocspx_dense *b, const rocspx_dense *x, bool is_square) {
  REQUIRE_ARGUMENT(type_is_floating(b->type), "b.type is %s; use ROCSPX_F32, F64, C32 or C64",
                   type_name(b->type).text);
  REQUIRE_ARGUMENT(x->type == b->type, "x.type is %s, but b.type is %s", type_name(x->type).text,
                   type_name(b->type).text);
  TRY(check_device_input(b, "b"));
  TRY(check_device_output(x, "x"));
  REQUIRE_ARGUMENT((x->rows == b->rows || !is_square) && x->cols == b->cols,
                   "x is %" PRId64 " x %" PRId64 ", but b is %" PRId64 " x %" PRId64, x->rows,
                   x->cols, b->rows, b->cols);
  REQUIRE_ARGUMENT(!dense_overlap(x, b), "x (%p) overlaps b (%p)", x->data, b->data);
  return ROCSPX_OK;
}

static rocspx_status check_null_space(const rocspx_dense *space, const rocspx_dense *x) {
  if (space->cols == 0)
    return ROCSPX_OK;
  REQUIRE_ARGUMENT(space->type == x->type, "options->null_space.type is %s, but x.type is %s",
                   type_name(space->type).text, type_name(x->type).text);
  REQUIRE_ARGUMENT(space->rows == x->rows,
                   "options->null_space is %" PRId64 " x %" PRId64 ", but x has %" PRId64
                   " rows; give its vectors as columns",
                   space->rows, space->cols, x->rows);
  return check_device_input(space, "options->null_space");
}

static residual_measure choose_measure(const column_solver *model) {
  if (model->method == &lsmr_method)
    return MEASURE_NORMAL;
  return model->options.norm == ROCSPX_NORM_PRECONDITIONED && model->is_preconditioned
             ? MEASURE_PRECONDITIONED
             : MEASURE_PLAIN;
}

rocspx_status read_arguments(column_solver *model, rocspx_dense b, rocspx_dense x,
                             const rocspx_solve_options *options) {
  TRY(read_versioned(&model->options, sizeof model->options, options, "options"));
  TRY(check_options(&model->options));
  model->method = methods[model->options.method];
  model->is_preconditioned = model->maps[MAP_PRECONDITIONER].name != NULL;
  model->measure = choose_measure(model);
  model->work = (krylov_work){.b = b, .x = x};
  TRY(check_method(model));
  TRY(check_vectors(&b, &x, model->method != &lsmr_method));
  TRY(check_null_space(&model->options.null_space, &x));
  TRY(fit_operator(&model->maps[MAP_A], &x, &b, false));
  if (model->is_preconditioned)
    TRY(fit_operator(&model->maps[MAP_PRECONDITIONER], &b, &x, true));
  if (model->method == &lsmr_method)
    TRY(fit_operator(&model->maps[MAP_ADJOINT], &b, &x, false));
  fill_defaults(model);
  return ROCSPX_OK;
}
