/* Allocating and copying through a context. */
#include "core/context.h"
#include "core/types.h"

rocspx_status rocspx_malloc(rocspx_context *context, int64_t bytes, void **memory) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_SIZE(bytes);
  REQUIRE_POINTER(memory);
  TRY(context_enter(context));
  return arena_allocate(&context->caller_memory, bytes, 1, memory);
}

rocspx_status rocspx_malloc_pinned(rocspx_context *context, int64_t bytes, void **memory) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_SIZE(bytes);
  REQUIRE_POINTER(memory);
  TRY(context_enter(context));
  return arena_allocate(&context->pinned_memory, bytes, 1, memory);
}

rocspx_status rocspx_free(rocspx_context *context, void *memory) {
  API_CALL();
  REQUIRE_POINTER(context);
  TRY(context_enter(context));
  REQUIRE_ARGUMENT(memory == NULL || arena_free(&context->caller_memory, memory) ||
                       arena_free(&context->pinned_memory, memory),
                   "memory (%p) is freed already or is not from this context's rocspx_malloc",
                   memory);
  return ROCSPX_OK;
}

rocspx_status context_copy(rocspx_context *context, void *destination, const void *source,
                           int64_t bytes) {
  TRY_DEVICE(runtime_copy(context->stream, destination, source, bytes));
  return context_wait(context);
}

rocspx_status rocspx_copy(rocspx_context *context, void *destination, const void *source,
                          int64_t bytes) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_SIZE(bytes);
  if (bytes > 0) {
    REQUIRE_POINTER(destination);
    REQUIRE_POINTER(source);
  }
  TRY(context_enter(context));
  return context_copy(context, destination, source, bytes);
}

rocspx_status context_read_index(rocspx_context *context, const void *array, rocspx_type type,
                                 int64_t position, int64_t *index) {
  union {
    int32_t narrow;
    int64_t wide;
  } element = {0};
  TRY(context_copy(context, &element, element_address(array, type, position),
                   rocspx_type_size(type)));
  *index = type == ROCSPX_I32 ? element.narrow : element.wide;
  return ROCSPX_OK;
}
