/* Batched QR. Each call is a choice of steps, and one launch for each size class. */
#include "core/context.h"
#include "core/fault.h"
#include "core/types.h"
#include "core/versioned.h"
#include "qr/check.h"

/* A problem's rows alone decide its class, so its neighbours cannot change its results. */
static rocspx_status launch_classes(void *stream, qr_args *args) {
  const rocspx_batch *a = &args->qr.a;
  args->fewest_rows = 0;
  for (args->most_rows = QR_FEWEST_REGISTER_ROWS; args->most_rows <= QR_REGISTER_ROWS;
       args->most_rows *= 2) {
    if (a->list != NULL || a->rows <= args->most_rows)
      TRY_DEVICE(launch_qr_in_registers(stream, args));
    if (a->rows <= args->most_rows)
      return ROCSPX_OK;
    args->fewest_rows = args->most_rows + 1;
  }
  args->most_rows = a->rows;
  TRY_DEVICE(launch_qr_in_blocks(stream, args));
  return ROCSPX_OK;
}

static rocspx_status run(rocspx_context *context, const rocspx_qr_desc *qr, qr_args args) {
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(qr);
  TRY(read_versioned(&args.qr, sizeof args.qr, qr, "qr"));
  TRY(check_qr_operands(&args));
  TRY(context_enter(context));
  if (args.qr.a.list != NULL || args.factored.list != NULL || args.b.list != NULL ||
      args.x.list != NULL)
    TRY_DEVICE(launch_check_lists(context->stream, &args, fault_expect(context)));
  return launch_classes(context->stream, &args);
}

rocspx_status rocspx_qr_factor(rocspx_context *context, const rocspx_qr_desc *qr) {
  API_CALL();
  return run(context, qr, (qr_args){.steps = {.factors = true}});
}

rocspx_status rocspx_qr_append(rocspx_context *context, const rocspx_qr_desc *qr,
                               rocspx_batch factored) {
  API_CALL();
  const qr_steps steps = {.appends = true, .factors = true};
  return run(context, qr, (qr_args){.steps = steps, .factored = factored});
}

rocspx_status rocspx_qr_apply(rocspx_context *context, const rocspx_qr_desc *qr,
                              rocspx_operation operation, rocspx_batch b) {
  API_CALL();
  if (operation == ROCSPX_TRANSPOSE && !type_is_complex(b.type))
    operation = ROCSPX_ADJOINT;
  REQUIRE_ARGUMENT(operation == ROCSPX_FORWARD || operation == ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_FORWARD or ROCSPX_ADJOINT", (int)operation);
  const qr_steps steps = {.applies = true, .adjoint = operation == ROCSPX_ADJOINT};
  return run(context, qr, (qr_args){.steps = steps, .b = b});
}

rocspx_status rocspx_qr_solve(rocspx_context *context, const rocspx_qr_desc *qr, rocspx_batch b,
                              rocspx_batch x) {
  API_CALL();
  const qr_steps steps = {.applies = true, .adjoint = true, .solves = true};
  return run(context, qr, (qr_args){.steps = steps, .b = b, .x = x});
}

rocspx_status rocspx_qr_factor_solve(rocspx_context *context, const rocspx_qr_desc *qr,
                                     rocspx_batch b, rocspx_batch x) {
  API_CALL();
  const qr_steps steps = {.factors = true, .applies = true, .adjoint = true, .solves = true};
  return run(context, qr, (qr_args){.steps = steps, .b = b, .x = x});
}
