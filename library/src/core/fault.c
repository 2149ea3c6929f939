#include "core/fault.h"

#include "core/context.h"

/* The message starts with origin and separator, which may be empty. */
static rocspx_status describe(const device_fault *fault, const char *origin,
                              const char *separator) {
  const int64_t *numbers = fault->numbers;
  switch ((fault_kind)fault->kind) {
  case FAULT_COUNT_OUT_OF_RANGE:
    return FAILURE(ROCSPX_INVALID_ARGUMENT,
                   "%s%sthe input's device_count is %" PRId64 ", outside 0 to %" PRId64, origin,
                   separator, numbers[0], numbers[1]);
  case FAULT_INDEX_OUT_OF_RANGE:
  case FAULT_SOURCE_OUT_OF_RANGE:
    return FAILURE(
        ROCSPX_INVALID_ARGUMENT,
        "%s%s%s[%" PRId64 "] is %" PRId64 ", outside %" PRId64 " to %" PRId64, origin, separator,
        fault->kind == FAULT_INDEX_OUT_OF_RANGE ? "the input's indices" : "options->sources",
        numbers[0], numbers[1], numbers[2], numbers[3]);
  case FAULT_REPEATED_INDEX:
    return FAILURE(ROCSPX_INVALID_ARGUMENT, "%s%sthe input holds index %" PRId64 " more than once",
                   origin, separator, numbers[0]);
  case FAULT_NO_ROOM:
    return FAILURE(ROCSPX_TOO_LARGE,
                   "%s%sthe result has %" PRId64 " entries, but its capacity is %" PRId64, origin,
                   separator, numbers[0], numbers[1]);
  case FAULT_BAD_BLOCK:
    return FAILURE(ROCSPX_INVALID_ARGUMENT,
                   "%s%sthe listed blocks of problem %" PRId64 " are out of range or do not match",
                   origin, separator, numbers[0]);
  case FAULT_OVERFLOW:
    return FAILURE(ROCSPX_NOT_FINITE,
                   "%s%srow %" PRId64 " of the matrix, counted from 0, has a value too large for "
                   "single precision; scale the matrix, or store its values as they are",
                   origin, separator, numbers[0]);
  case FAULT_ZERO_DIAGONAL:
    return FAILURE(ROCSPX_BREAKDOWN,
                   "%s%srow %" PRId64 ", counted from 0, has zero on its diagonal, so the triangle "
                   "is singular; set unit_diagonal if ones are meant there",
                   origin, separator, numbers[0]);
  case FAULT_ZERO_PIVOT:
    return FAILURE(ROCSPX_BREAKDOWN,
                   "%s%srow %" PRId64 ", counted from 0, has a zero pivot; set shift or "
                   "relative_shift to move the diagonal away from zero",
                   origin, separator, numbers[0]);
  case FAULT_INDEFINITE_PIVOT:
    return FAILURE(ROCSPX_BREAKDOWN,
                   "%s%srow %" PRId64 ", counted from 0, has a pivot that is not positive; if the "
                   "matrix is positive definite, raise relative_shift, from about 0.01",
                   origin, separator, numbers[0]);
  case FAULT_FACTOR_NOT_FINITE:
    return FAILURE(ROCSPX_NOT_FINITE,
                   "%s%srow %" PRId64 " of the factors, counted from 0, has NaN or Inf; if the "
                   "matrix has none, set shift or relative_shift",
                   origin, separator, numbers[0]);
  case NO_FAULT:
    break;
  }
  return ROCSPX_OK;
}

static rocspx_status clear_record(const rocspx_context *context) {
  TRY_DEVICE(runtime_fill(context->stream, context->kept_fault, 0, sizeof(kept_fault)));
  return ROCSPX_OK;
}

rocspx_status fault_open(rocspx_context *context) {
  TRY(arena_allocate(&context->memory, 1, sizeof(kept_fault), &context->kept_fault));
  return clear_record(context);
}

fault_keeper fault_expect(rocspx_context *context) {
  context->expects_faults = true;
  return (fault_keeper){context->kept_fault, call_function_name()};
}

fault_keeper fault_expect_now(rocspx_context *context) {
  return (fault_keeper){fault_expect(context).record, NULL};
}

rocspx_status fault_take(rocspx_context *context) {
  if (!context->expects_faults)
    return ROCSPX_OK;
  kept_fault kept = {0};
  TRY_DEVICE(runtime_copy(context->stream, &kept, context->kept_fault, sizeof kept));
  TRY_DEVICE(runtime_synchronize(context->stream));
  if (kept.fault.kind == NO_FAULT)
    return ROCSPX_OK;
  TRY(clear_record(context));
  if (kept.function == NULL)
    return fault_report(&kept.fault);
  return describe(&kept.fault, kept.function, " failed earlier: ");
}

rocspx_status fault_report(const device_fault *fault) {
  return describe(fault, "", "");
}
