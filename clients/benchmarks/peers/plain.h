/* The peer "plain": graph operations as they are first written for a GPU. A thread a vertex counts
 * its terms and then collects them, and the vendor's radix sort and reduction by key finish the
 * step. All buffers are allocated beforehand. Every array is in device memory, and each call waits.
 */
#pragma once

#include <rocspx/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct plain_graph plain_graph;

/* Null unless the matrix has entries, 32-bit indices from 0, and floats or no values. */
plain_graph *plain_create(const rocspx_matrix_desc *matrix, void *stream);
void plain_destroy(plain_graph *graph);

/* Plus-times, into the columns whose mask is not zero. Returns the count of w. */
int64_t plain_vxm(plain_graph *graph, const int32_t *u_indices, const float *u_values,
                  int64_t u_count, const uint8_t *mask, int32_t *w_indices, float *w_values);

void plain_bfs(plain_graph *graph, int32_t source, int32_t *levels);

/* Bellman and Ford's method, on the vertices that changed. */
void plain_sssp(plain_graph *graph, int32_t source, float *distances);

#ifdef __cplusplus
}
#endif
