/* What a level's smoother needs to know of its matrix, or its inverse if it needs no smoother. */
#include "multigrid/spectrum.h"

#include <float.h>
#include <math.h>

/* Lanczos approaches the largest eigenvalue from below. */
#define RITZ_MARGIN 1.05

/* Short rows that the diagonal dominates, as of a 5-point or 7-point stencil, have a radius near
 * Gershgorin's bound. They are spared the iteration. */
#define DOMINANT_BOUND 2.01
enum { SHORT_ROW = 8 };

static survey_args survey_of(const amg_plan *plan, const amg_level *level) {
  enum { ROUNDINGS_IN_SET_UP = 16 };
  const bool is_single = type_is_single(plan->matrix->desc.value_type);
  return (survey_args){.a = grouped_rows(plan->base.context, &level->a.csr),
                       .scales = level->scales,
                       .rounding = is_single ? FLT_EPSILON / 2 : ROUNDINGS_IN_SET_UP * DBL_EPSILON,
                       .is_finest = level == plan->levels,
                       .inverse_diagonal = level->inverse_diagonal,
                       .survey = plan->base.context->mailbox};
}

/* It is if the Lanczos matrix, less the bound, has only negative pivots. The steps after one that
 * exhausts the Krylov space hold only rounding. */
static bool is_above_ritz_values(const level_survey *survey, double bound) {
  double pivot = -1;
  for (int step = 0; step < LANCZOS_STEPS && pivot < 0; step++) {
    const double beta_squared = step > 0 ? survey->norms[step] / survey->norms[step - 1] : 0;
    if (step > 0 && !(beta_squared > DBL_EPSILON))
      break;
    pivot = survey->energies[step] / survey->norms[step] - bound - beta_squared / pivot;
  }
  return pivot < 0;
}

/* D^-1 * A has ones on its diagonal, so its radius is at least 1. */
static double largest_ritz_value(const level_survey *survey) {
  enum { BISECTIONS = 40 };
  double low = 1;
  double high = survey->gershgorin;
  for (int turn = 0; turn < BISECTIONS; turn++) {
    const double middle = sqrt(low * high);
    *(is_above_ritz_values(survey, middle) ? &high : &low) = middle;
  }
  return high;
}

static rocspx_status estimate_radius(amg_level *level, const survey_args *surveyed) {
  rocspx_context *context = level_context(level);
  const rocspx_matrix_desc *a = &level->a.csr;
  level->radius = fmax(level->survey.gershgorin, 1);
  if (a->rows <= MOST_INVERTED_ROWS ||
      (level->radius <= DOMINANT_BOUND && a->nnz <= SHORT_ROW * a->rows))
    return ROCSPX_OK;

  SCRATCH_ARENA(scratch, context);
  lanczos_args args = {
      .a = surveyed->a, .inverse_diagonal = level->inverse_diagonal, .survey = surveyed->survey};
  const arena_array sums = {&args.partial_sums, (int64_t)sizeof(double) * 2 * LANCZOS_BLOCKS};
  const int64_t vector_bytes = a->rows * rocspx_type_size(a->value_type);
  TRY(arena_reserve(&scratch, sums.bytes + 3 * vector_bytes));
  TRY(arena_allocate_zeroed(&scratch, &sums, 1));
  TRY(arena_allocate(&scratch, 3, vector_bytes, &args.vectors));
  TRY_DEVICE(launch_lanczos(context->stream, &args));
  TRY(context_copy(context, &level->survey, args.survey, sizeof level->survey));
  level->radius = fmin(level->radius, RITZ_MARGIN * fmax(largest_ritz_value(&level->survey), 1));
  return ROCSPX_OK;
}

static rocspx_status check_survey(const amg_plan *plan, const amg_level *level) {
  const level_survey *survey = &level->survey;
  const int64_t rows = level->a.csr.rows;
  if (level != plan->levels) {
    REQUIRE(survey->rows_from_not_finite == 0, ROCSPX_NOT_FINITE,
            "level %d overflows; scale the matrix and its near-null vectors nearer to 1",
            (int)(level - plan->levels));
    return ROCSPX_OK;
  }
  REQUIRE(survey->rows_from_zero_diagonal <= survey->rows_from_not_finite, ROCSPX_BREAKDOWN,
          "row %" PRId64 " has zero on its diagonal", rows - survey->rows_from_zero_diagonal);
  REQUIRE(survey->rows_from_not_finite == 0, ROCSPX_NOT_FINITE,
          "row %" PRId64 " has NaN or Inf, or overflows when divided by its diagonal entry",
          rows - survey->rows_from_not_finite);
  return ROCSPX_OK;
}

rocspx_status study_level(const amg_plan *plan, amg_level *level) {
  rocspx_context *context = plan->base.context;
  const rocspx_matrix_desc *a = &level->a.csr;
  if (level == plan->levels)
    TRY(arena_allocate(&level->numbers, a->rows, sizeof(double), &level->scales));
  TRY(arena_allocate(&level->numbers, a->rows, rocspx_type_size(a->value_type),
                     &level->inverse_diagonal));
  const survey_args args = survey_of(plan, level);
  TRY_DEVICE(runtime_fill(context->stream, args.survey, 0, sizeof *args.survey));
  TRY_DEVICE(launch_survey_level(context->stream, &args));
  TRY(context_copy(context, &level->survey, args.survey, sizeof level->survey));
  TRY(check_survey(plan, level));
  return estimate_radius(level, &args);
}

rocspx_status invert_last_level(const amg_plan *plan, amg_level *level) {
  const int64_t rows = level->a.csr.rows;
  rocspx_matrix_desc *inverse = &level->inverse.csr;
  *inverse = level_csr(level->a.csr.value_type, rows, rows, rows * rows);
  TRY(allocate_level_pattern(&level->numbers, inverse));
  TRY(allocate_level_values(&level->numbers, inverse));
  const survey_args args = survey_of(plan, level);
  TRY_DEVICE(launch_invert_level(plan->base.context->stream, &args, inverse));
  return ROCSPX_OK;
}
