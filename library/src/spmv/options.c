#include "spmv/options.h"

#include "core/error.h"
#include "core/types.h"
#include "core/versioned.h"

rocspx_status check_vector_type(rocspx_type vector_type, rocspx_type value_type) {
  REQUIRE_ARGUMENT(type_is_floating(vector_type) &&
                       (type_is_complex(vector_type) || !type_is_complex(value_type)) &&
                       (type_is_single(value_type) || !type_is_single(vector_type)),
                   "options->vector_type is %s, which does not suit values of %s; use a "
                   "floating type that holds them exactly",
                   type_name(vector_type).text, type_name(value_type).text);
  return ROCSPX_OK;
}

static rocspx_status check_stored_type(rocspx_type stored_type, rocspx_type value_type) {
  const rocspx_type single = single_precision_of(value_type);
  REQUIRE_ARGUMENT(stored_type == value_type || stored_type == single,
                   "options->stored_type is %s, but values of %s can be stored only as they are or "
                   "as %s",
                   type_name(stored_type).text, type_name(value_type).text, type_name(single).text);
  return ROCSPX_OK;
}

static rocspx_status require_own_copy(const rocspx_plan_options *options, bool is_set,
                                      const char *name) {
  REQUIRE_ARGUMENT(!is_set || options->kind != ROCSPX_IN_PLACE,
                   "options->%s needs a plan with its own copy of the matrix; set options->kind to "
                   "ROCSPX_PACKED or ROCSPX_COMPRESSED",
                   name);
  return ROCSPX_OK;
}

/* A pattern's ones are floats, which vectors of any type can hold. They never change, so a packed
 * plan may code them as a compressed one does. */
static rocspx_status settle_for_pattern(rocspx_plan_options *options) {
  if (options->vector_type == ROCSPX_NO_TYPE)
    options->vector_type = ROCSPX_F64;
  if (options->kind == ROCSPX_PACKED)
    options->kind = ROCSPX_COMPRESSED;
  REQUIRE_ARGUMENT(options->stored_type == ROCSPX_NO_TYPE,
                   "options->stored_type is %s, but a pattern has no values to store",
                   type_name(options->stored_type).text);
  return check_vector_type(options->vector_type, ROCSPX_F32);
}

static rocspx_status settle_for_values(rocspx_plan_options *options, rocspx_type value_type) {
  if (options->vector_type == ROCSPX_NO_TYPE)
    options->vector_type = value_type;
  if (options->stored_type == ROCSPX_NO_TYPE)
    options->stored_type = value_type;
  TRY(check_vector_type(options->vector_type, value_type));
  TRY(check_stored_type(options->stored_type, value_type));
  return require_own_copy(options, options->stored_type != value_type, "stored_type");
}

rocspx_status read_plan_options(const rocspx_plan_options *given, rocspx_type value_type,
                                rocspx_plan_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_ARGUMENT(options->kind <= ROCSPX_COMPRESSED, "options->kind is %d, which is not a kind",
                   (int)options->kind);
  REQUIRE_SIZE(options->vectors);
  REQUIRE_UNUSED(options->reserved);
  /* The layout that is timed fastest may differ from run to run, and each layout sums in its own
   * order. */
  options->tune = options->tune && !options->reproducible && options->kind != ROCSPX_IN_PLACE;
  TRY(require_own_copy(options, options->no_refresh, "no_refresh"));
  return value_type == ROCSPX_NO_TYPE ? settle_for_pattern(options)
                                      : settle_for_values(options, value_type);
}
