/* What the clients need from the GPU runtime beyond the library's API. A failure is fatal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int gpu_device_count(void);
int gpu_current_device(void);
void gpu_set_device(int device);

/* A stream that is not ordered against the null stream. */
void *gpu_stream_create(void);
void gpu_stream_destroy(void *stream);
void gpu_stream_wait(void *stream);

/* Device memory from the runtime itself. */
void *gpu_malloc(int64_t bytes);
void gpu_free(void *memory);

/* Both enqueue. */
void gpu_copy(void *stream, void *destination, const void *source, int64_t bytes);
void gpu_fill(void *stream, void *destination, int byte, int64_t bytes);

typedef void gpu_work(void *data);

/* The microseconds, by device events, of what that many calls of work enqueue on the stream. */
double gpu_time(void *stream, gpu_work *work, void *data, int calls);

/* Enqueues a kernel that does nothing but read this memory, which must be zero. */
void gpu_read(void *stream, void *memory, int64_t bytes);

/* Captures what work enqueues as a graph. Null if it did what a capture forbids. */
void *gpu_graph_capture(void *stream, gpu_work *work, void *data);
void gpu_graph_launch(void *graph, void *stream);
void gpu_graph_destroy(void *graph);

#ifdef __cplusplus
}
#endif
