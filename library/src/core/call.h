/* The span of one public call: its name for messages, and the caller's device to put back. */
#pragma once

#include "core/error.h"
#include "device/runtime.h"

typedef struct call_frame {
  const char *function;
  int device_to_restore;
  struct call_frame *outer; /* callbacks may call the library again */
} call_frame;

/* The first statement of every public function that can fail or that uses the device. */
#define API_CALL()                                                                                 \
  call_frame api_call __attribute__((cleanup(call_end)));                                          \
  call_begin(&api_call, __func__)

void call_begin(call_frame *frame, const char *function);
void call_end(call_frame *frame);
const char *call_function_name(void);

/* Makes the device current until the public call returns. */
rocspx_status call_use_device(int device);

void set_device_error(device_error error, const char *call);

/* TRY, for launchers and runtime calls. */
#define TRY_DEVICE(call)                                                                           \
  do {                                                                                             \
    const device_error try_error = (call);                                                         \
    if (try_error != DEVICE_OK)                                                                    \
      return set_device_error(try_error, #call), ROCSPX_DEVICE_ERROR;                              \
  } while (0)
