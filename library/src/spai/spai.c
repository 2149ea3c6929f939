/* The sparse approximate inverse M of A: copy A by columns, solve a least-squares problem for each
 * column of M, and assemble the entries into CSR. */
#include <math.h>

#include <rocspx/spai.h>

#include "algebra/pattern_power.h"
#include "convert/assemble.h"
#include "convert/recipe.h"
#include "core/matrix.h"
#include "core/types.h"
#include "core/versioned.h"
#include "spai/classes.h"

/* Grote and Huckle's own choices. */
#define DEFAULT_EPS 0.4
enum { DEFAULT_STEPS = 50, DEFAULT_ADDITIONS = 5 };

typedef struct spai_recipe {
  matrix_recipe common;
  rocspx_spai_options options; /* of a static inverse with M's pattern */
} spai_recipe;

static rocspx_status check_pattern(const rocspx_spai_options *options,
                                   const rocspx_matrix *matrix) {
  const rocspx_matrix *pattern = options->pattern;
  if (pattern == NULL)
    return ROCSPX_OK;
  REQUIRE_ARGUMENT(options->power == 0, "options->power is %" PRId64 ", but a pattern is given",
                   options->power);
  REQUIRE_ARGUMENT(pattern->context == matrix->context,
                   "options->pattern belongs to another context than matrix");
  TRY(require_csr(pattern, "options->pattern"));
  const int64_t size = matrix->desc.rows;
  REQUIRE_ARGUMENT(pattern->desc.rows == size && pattern->desc.cols == size,
                   "options->pattern is %" PRId64 " x %" PRId64 ", but matrix is %" PRId64
                   " x %" PRId64,
                   pattern->desc.rows, pattern->desc.cols, size, size);
  return ROCSPX_OK;
}

static rocspx_status check_options(const rocspx_spai_options *options,
                                   const rocspx_matrix *matrix) {
  REQUIRE_ARGUMENT(options->side == ROCSPX_RIGHT || options->side == ROCSPX_LEFT,
                   "options->side is %d; use ROCSPX_RIGHT or ROCSPX_LEFT", (int)options->side);
  REQUIRE_ARGUMENT(options->eps >= 0, "options->eps is %g; use a positive number", options->eps);
  REQUIRE_SIZE(options->max_steps);
  REQUIRE_SIZE(options->max_additions);
  REQUIRE_SIZE(options->max_entries);
  REQUIRE_UNUSED(options->reserved);
  return check_pattern(options, matrix);
}

static int limit_or(int64_t given, int64_t otherwise) {
  return (int)min_int64(given > 0 ? given : otherwise, INT32_MAX);
}

/* The reserve, which is enough for most calls. Whatever goes past it gets an allocation of its own.
 */
static int64_t expected_bytes(const rocspx_matrix *matrix, const rocspx_spai_options *options) {
  enum { INDEX = sizeof(int32_t), KEY = sizeof(int64_t), EACH_ROW = 48, FIXED = 256 * 1024 };
  enum { HEADROOM = 8 }; /* for each entry: a small power, or a list that grows, then fits too */
  const rocspx_matrix_desc *a = &matrix->desc;
  const int64_t value = rocspx_type_size(a->value_type);
  const int64_t given = options->pattern != NULL ? options->pattern->desc.nnz : 0;
  const int64_t start = options->pattern != NULL || options->adaptive ? given : a->nnz;
  const int64_t listed = first_list_capacity(matrix->context, a->rows, start, options->adaptive);
  const int64_t copies = a->nnz * (value + (options->adaptive ? 2 : 1) * INDEX) + given * INDEX;
  const int64_t sorted = max_int64(a->nnz, listed);
  return FIXED + a->rows * EACH_ROW + copies + sorted * (KEY + value + HEADROOM) +
         assembly_bytes(sorted);
}

static rocspx_status make_start(arena *scratch, const rocspx_spai_options *options,
                                spai_problem *problem) {
  if (options->pattern != NULL) {
    const rocspx_matrix_desc pattern = without_values(options->pattern->desc);
    return make_canonical(scratch, &pattern, problem->format.transposed, &problem->start);
  }
  if (options->adaptive && options->power == 0)
    return ROCSPX_OK;
  const row_limit limit = {.entries = ROCSPX_SPAI_MAX_COLUMN};
  long_row refused;
  TRY(raise_pattern(scratch, &problem->columns, options->power, limit, &problem->start, &refused));
  REQUIRE(refused.row == NO_POSITION, ROCSPX_TOO_LARGE,
          "%s %" PRId64 " of M would start with %" PRId64 " entries at power %" PRId64
          ", past the limit of %d; use a lower power, or make it adaptive",
          options->side == ROCSPX_RIGHT ? "column" : "row", refused.row, refused.entries,
          refused.power, ROCSPX_SPAI_MAX_COLUMN);
  return ROCSPX_OK;
}

static rocspx_status require_short_columns(rocspx_context *context,
                                           const rocspx_matrix_desc *start) {
  if (start->rows <= ROCSPX_SPAI_MAX_COLUMN || start->nnz <= ROCSPX_SPAI_MAX_COLUMN)
    return ROCSPX_OK;
  const rocspx_matrix wrapped = {.context = context, .desc = *start};
  pattern_summary summary;
  TRY(matrix_validate_offsets(&wrapped, INT64_MAX, &summary));
  REQUIRE(summary.longest_row <= ROCSPX_SPAI_MAX_COLUMN, ROCSPX_TOO_LARGE,
          "a column of M would start with %" PRId64
          " entries, past the limit of %d; make it adaptive, or give a sparser pattern",
          summary.longest_row, ROCSPX_SPAI_MAX_COLUMN);
  return ROCSPX_OK;
}

static rocspx_status make_problem(arena *scratch, const rocspx_matrix_desc *matrix,
                                  const rocspx_spai_options *options, spai_problem *problem) {
  *problem = (spai_problem){.eps = options->eps > 0 ? options->eps : DEFAULT_EPS,
                            .max_steps =
                                options->adaptive ? limit_or(options->max_steps, DEFAULT_STEPS) : 0,
                            .max_additions = limit_or(options->max_additions, DEFAULT_ADDITIONS),
                            .max_entries = limit_or(options->max_entries, INT32_MAX),
                            .format = key_format_for(matrix->cols, options->side == ROCSPX_RIGHT)};
  TRY(make_canonical(scratch, matrix, problem->format.transposed, &problem->columns));
  TRY(make_start(scratch, options, problem));
  if (!options->adaptive)
    return ROCSPX_OK;
  const rocspx_matrix_desc pattern = without_values(problem->columns);
  TRY(make_canonical(scratch, &pattern, true, &problem->rows));
  TRY(arena_allocate(scratch, matrix->rows, sizeof(double), &problem->column_norms));
  TRY_DEVICE(launch_measure_columns(scratch->context->stream, problem));
  return ROCSPX_OK;
}

/* The entries are those that M has, so assembly writes the same offsets and columns again. No limit
 * applies to the columns' lengths, which an adaptive M may have grown past. */
static rocspx_status refresh_inverse(const rocspx_matrix *inverse) {
  const rocspx_matrix *matrix = inverse->recipe->operands[0];
  const rocspx_spai_options *options = &((const spai_recipe *)inverse->recipe)->options;
  SCRATCH_ARENA(scratch, matrix->context);
  TRY(arena_reserve(&scratch, expected_bytes(matrix, options)));
  spai_problem problem;
  spai_progress progress;
  TRY(make_problem(&scratch, &matrix->desc, options, &problem));
  TRY(invert_all_columns(&scratch, &problem, &progress));
  REQUIRE(progress.entries == inverse->desc.nnz, ROCSPX_INVALID_MATRIX,
          "the inverse has %" PRId64 " entries, but its matrix now calls for %" PRId64
          "; make it again for a new pattern",
          inverse->desc.nnz, progress.entries);
  TRY(assemble_keys(&scratch, problem.keys, problem.values, progress.entries, &inverse->desc));
  return context_wait(matrix->context);
}

static rocspx_status keep_recipe(const rocspx_matrix *matrix, const rocspx_spai_options *options,
                                 rocspx_matrix *inverse) {
  TRY(recipe_attach(inverse, sizeof(spai_recipe), refresh_inverse));
  recipe_set_operand(inverse, 0, matrix, matrix);
  /* A's own pattern comes with A's columns, which spares the refresh a sort. */
  const bool has_pattern_of_a =
      !options->adaptive && options->pattern == NULL && options->power <= 1;
  ((spai_recipe *)inverse->recipe)->options =
      (rocspx_spai_options){.side = options->side, .pattern = has_pattern_of_a ? NULL : inverse};
  return ROCSPX_OK;
}

/* The inverse starts with the matrix's description. */
static rocspx_status fill_inverse(const rocspx_matrix *matrix, const rocspx_spai_options *options,
                                  rocspx_matrix *inverse, spai_progress *progress) {
  SCRATCH_ARENA(scratch, matrix->context);
  TRY(arena_reserve(&scratch, expected_bytes(matrix, options)));
  spai_problem problem;
  TRY(make_problem(&scratch, &matrix->desc, options, &problem));
  TRY(require_short_columns(matrix->context, &problem.start));
  TRY(invert_all_columns(&scratch, &problem, progress));

  inverse->desc.nnz = progress->entries;
  TRY(check_index_range(&inverse->desc));
  TRY(matrix_allocate_arrays(inverse));
  TRY(assemble_keys(&scratch, problem.keys, problem.values, progress->entries, &inverse->desc));
  if (options->refreshable)
    TRY(keep_recipe(matrix, options, inverse));
  return context_wait(matrix->context);
}

static void write_report(rocspx_spai_report *report, const spai_progress *progress) {
  const rocspx_spai_report known = {.residual_norm = sqrt(progress->residual_squares),
                                    .missed = progress->missed,
                                    .deficient = progress->deficient,
                                    .first_deficient =
                                        progress->deficient > 0 ? progress->first_deficient : -1};
  write_versioned(report, &known, sizeof known);
}

rocspx_status rocspx_spai(const rocspx_matrix *matrix, const rocspx_spai_options *options,
                          rocspx_matrix **inverse, rocspx_spai_report *report) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(inverse);
  if (report != NULL)
    TRY(check_versioned(report, "report"));
  rocspx_spai_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  TRY(require_square_csr(matrix));
  TRY(require_canonical_size(&matrix->desc));
  TRY(check_pattern_power(settings.power));
  TRY(check_options(&settings, matrix));
  TRY(context_enter(matrix->context));
  TRY(matrix_validate(matrix, NULL));
  if (settings.pattern != NULL)
    TRY(matrix_validate(settings.pattern, NULL));

  rocspx_matrix *created = NULL;
  spai_progress progress = {0};
  TRY(matrix_create(matrix->context, &matrix->desc, &created));
  TRY(matrix_hand_over(fill_inverse(matrix, &settings, created, &progress), created, inverse));
  if (report != NULL)
    write_report(report, &progress);
  return ROCSPX_OK;
}
