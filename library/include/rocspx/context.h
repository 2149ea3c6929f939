/* A context: one device, one stream and the source of all device memory.
 *
 * One thread at a time may use a context and the objects made from it. Separate contexts share
 * nothing. No call changes the calling thread's current device. */
#ifndef ROCSPX_CONTEXT_H
#define ROCSPX_CONTEXT_H

#include <rocspx/base.h>

typedef struct rocspx_context rocspx_context;

#define ROCSPX_CURRENT_DEVICE (-1)

typedef struct rocspx_context_options {
  size_t struct_size;
  void *stream; /* a hipStream_t or cudaStream_t; by default the null stream */

  /* The allocator: both functions or neither. The default is hipMalloc and hipFree; with it,
   * each call that frees or destroys waits for the stream, and so cannot be made during a capture.
   *
   * allocate returns device memory that is aligned to 16 bytes and usable on the stream, or null.
   * On AMD it is coarse-grained, as hipMalloc's is, since floating atomics need that.
   * release is ordered like hipFreeAsync: work already queued on the stream may still use the
   * memory. Both get allocator_data, and the context's device is current while they run. */
  void *(*allocate)(void *allocator_data, size_t bytes, void *stream);
  void (*release)(void *allocator_data, void *memory, size_t bytes, void *stream);
  void *allocator_data;
} rocspx_context_options;

/* The strings live as long as the context. */
typedef struct rocspx_context_info {
  size_t struct_size;
  const char *platform; /* "amd", "nvidia" or "emulator" */
  const char *device_name;
  void *stream;
  int64_t device;
  int64_t multiprocessors;
  int64_t lanes;        /* in a warp or wavefront */
  int64_t shared_bytes; /* the most shared memory that one block can have */
  int64_t memory_bytes; /* the device's whole memory */
} rocspx_context_info;

/* Makes a context on the device with that number, or on ROCSPX_CURRENT_DEVICE. */
ROCSPX_API rocspx_status rocspx_context_create(int device, const rocspx_context_options *options,
                                               rocspx_context **context);

/* Sends later work to another stream, ordered after all that is queued on the old one, which must
 * still exist. A stream that is being captured into a graph cannot be ordered against one that is
 * not, so set the stream before the capture begins. Does not wait. */
ROCSPX_API rocspx_status rocspx_context_set_stream(rocspx_context *context, void *stream);

/* Waits for the stream, and returns any fault that the queued work met. */
ROCSPX_API rocspx_status rocspx_context_synchronize(rocspx_context *context);

ROCSPX_API rocspx_status rocspx_context_describe(const rocspx_context *context,
                                                 rocspx_context_info *info);

/* Gives up the handle, which may be null. The context lives on until the objects made from it are
 * destroyed, and then frees the memory that it has given. Its stream must live as long. */
ROCSPX_API void rocspx_context_destroy(rocspx_context *context);

/* Device memory from the context's allocator, for programs that include no GPU header. Zero bytes
 * give a null pointer. */
ROCSPX_API rocspx_status rocspx_malloc(rocspx_context *context, int64_t bytes, void **memory);

/* Pinned host memory, which copies to and from the device at full speed. It comes from the GPU
 * runtime, not from the allocator. */
ROCSPX_API rocspx_status rocspx_malloc_pinned(rocspx_context *context, int64_t bytes,
                                              void **memory);

/* Frees null, or what either of those gave on this context. Queued work may still be using it. */
ROCSPX_API rocspx_status rocspx_free(rocspx_context *context, void *memory);

/* Copies between host and device memory in any direction, after the queued work. Waits. */
ROCSPX_API rocspx_status rocspx_copy(rocspx_context *context, void *destination, const void *source,
                                     int64_t bytes);

#endif
