/* Kolotilina and Yeremin's factorised sparse approximate inverse (FSAI): first the factor's
 * pattern, then its values. */
#include <rocspx/precondition.h>

#include "algebra/pattern_power.h"
#include "convert/assemble.h"
#include "convert/recipe.h"
#include "core/primitives.h"
#include "core/types.h"
#include "core/versioned.h"
#include "precondition/common.h"

/* Rows too long for shared memory are rare, and not worth more scratch than this. */
#define MOST_OVERFLOW_BYTES (INT64_C(256) << 20)

typedef struct fsai_recipe {
  matrix_recipe common;
  int64_t longest_row;
} fsai_recipe;

/* Gives the factor its arrays, and fills all but the values. */
static rocspx_status take_lower_triangle(arena *scratch, const rocspx_matrix_desc *pattern,
                                         rocspx_matrix *factor, int64_t *longest_row) {
  rocspx_context *context = factor->context;
  lower_summary summary = {0, NO_POSITION};
  lower_args args = {.pattern = *pattern, .summary = context->mailbox};
  TRY(arena_allocate(scratch, pattern->rows + 1, sizeof *args.offsets, &args.offsets));
  TRY(context_copy(context, args.summary, &summary, sizeof summary));
  TRY_DEVICE(launch_count_lower(context->stream, &args));
  TRY(context_copy(context, &summary, args.summary, sizeof summary));
  REQUIRE(summary.first_too_long == NO_POSITION, ROCSPX_TOO_LARGE,
          "row %" PRId64 " of the factor would have more than %d entries, and the longest %" PRId64
          "; number dense rows first, or use a lower power",
          summary.first_too_long, ROCSPX_FSAI_MAX_ROW, summary.longest_row);
  *longest_row = summary.longest_row;

  TRY(exclusive_scan(scratch, args.offsets, ROCSPX_I64, pattern->rows + 1, 0));
  TRY(context_read_index(context, args.offsets, ROCSPX_I64, pattern->rows, &factor->desc.nnz));
  TRY(check_index_range(&factor->desc));
  TRY(matrix_allocate_arrays(factor));
  args.lower = factor->desc;
  TRY_DEVICE(launch_fill_lower(context->stream, &args));
  return ROCSPX_OK;
}

static rocspx_status find_pattern(const rocspx_matrix *matrix, int64_t power, rocspx_matrix *factor,
                                  int64_t *longest_row) {
  /* An entry has a column and a key, and some headroom for a small power. */
  enum { EACH_ENTRY = sizeof(int32_t) + sizeof(int64_t) + 8, FIXED = 256 * 1024 };
  const rocspx_matrix_desc source = without_values(matrix->desc);
  SCRATCH_ARENA(scratch, matrix->context);
  TRY(arena_reserve(&scratch, FIXED + source.rows * (int64_t)sizeof(int64_t) +
                                  source.nnz * EACH_ENTRY + assembly_bytes(source.nnz)));
  rocspx_matrix_desc sorted;
  rocspx_matrix_desc pattern;
  TRY(make_canonical(&scratch, &source, false, &sorted));
  /* The diagonal, which the limit on the power leaves out, is one more. */
  const row_limit limit = {.entries = ROCSPX_FSAI_MAX_ROW - 1, .below_diagonal = true};
  long_row refused;
  TRY(raise_pattern(&scratch, &sorted, power, limit, &pattern, &refused));
  REQUIRE(refused.row == NO_POSITION, ROCSPX_TOO_LARGE,
          "row %" PRId64 " of the factor would have more than %d entries: %" PRId64
          " at power %" PRId64 "; use a lower power",
          refused.row, ROCSPX_FSAI_MAX_ROW, refused.entries + 1, refused.power);
  return take_lower_triangle(&scratch, &pattern, factor, longest_row);
}

static rocspx_status find_values(const rocspx_matrix *factor) {
  if (factor->desc.rows == 0)
    return ROCSPX_OK;
  rocspx_context *context = factor->context;
  const int64_t longest_row = ((const fsai_recipe *)factor->recipe)->longest_row;
  SCRATCH_ARENA(scratch, context);
  fsai_args args = {.matrix = *recipe_operand(factor, 0),
                    .factor = factor->desc,
                    .faults = context->mailbox,
                    .blocks = divide_up_int64(factor->desc.rows, FSAI_TILE_ROWS),
                    .shared_bytes = context->tuning.fsai_shared_bytes};
  const rocspx_type wide_type = type_is_complex(factor->desc.value_type) ? ROCSPX_C64 : ROCSPX_F64;
  const int64_t triangle_bytes = longest_row * (longest_row + 1) / 2 * rocspx_type_size(wide_type);
  if (triangle_bytes > args.shared_bytes) {
    args.overflow_bytes = triangle_bytes;
    args.blocks = min_int64(args.blocks, MOST_OVERFLOW_BYTES / triangle_bytes);
    TRY(arena_allocate(&scratch, args.blocks, triangle_bytes, &args.overflow));
  }
  TRY(clear_row_faults(context));
  TRY_DEVICE(launch_fsai(context->stream, &args));
  return check_row_faults(context, "a block that is not positive definite",
                          "NaN or Inf in its block or in its row of the factor");
}

static rocspx_status fill_factor(const rocspx_matrix *matrix, const rocspx_fsai_options *options,
                                 rocspx_matrix *factor) {
  TRY(recipe_attach(factor, sizeof(fsai_recipe), find_values));
  recipe_set_operand(factor, 0, matrix, matrix);
  if (matrix->desc.nnz == 0) {
    REQUIRE(matrix->desc.rows == 0, ROCSPX_BREAKDOWN,
            "row 0 has a block that is not positive definite: the matrix has no entries");
    factor->desc.offsets = factor->desc.columns = factor->desc.values = NULL;
  } else {
    fsai_recipe *recipe = (fsai_recipe *)factor->recipe;
    TRY(find_pattern(matrix, max_int64(options->power, 1), factor, &recipe->longest_row));
  }
  TRY(find_values(factor));
  if (!options->refreshable)
    matrix_drop_recipe(factor);
  return ROCSPX_OK;
}

rocspx_status rocspx_fsai(const rocspx_matrix *matrix, const rocspx_fsai_options *options,
                          rocspx_matrix **factor) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(factor);
  rocspx_fsai_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  REQUIRE_UNUSED(settings.reserved);
  TRY(require_square_csr(matrix));
  TRY(require_canonical_size(&matrix->desc));
  TRY(check_pattern_power(settings.power));
  TRY(enter_square_matrix(matrix));
  rocspx_matrix *created = NULL;
  TRY(matrix_create(matrix->context, &matrix->desc, &created));
  return matrix_hand_over(fill_factor(matrix, &settings, created), created, factor);
}
