/* Results for every vertex of a graph: PageRank, connected components and triangles. The graph's
 * matrix is square. Each vector is in device memory and has one element a vertex, with no gaps. */
#ifndef ROCSPX_ANALYTICS_H
#define ROCSPX_ANALYTICS_H

#include <rocspx/graph.h>

/* The three vectors are optional and of the ranks' type. Their elements are 0 or more, and each is
 * divided by its sum, which is not 0. */
typedef struct rocspx_pagerank_options {
  size_t struct_size;
  double damping; /* the chance of following an edge: at most 1, and by default 0.85 */
  /* On the sum over the vertices of one iteration's changes. By default 1e-10, or 1e-6 for F32,
   * and the iterations then also end once only rounding can be left of that sum. */
  double tolerance;
  int64_t max_iterations;       /* by default 1000 */
  rocspx_dense personalization; /* where a jump lands; by default on all vertices alike */
  rocspx_dense dangling;        /* where a vertex with no way out leads; by default as a jump */
  rocspx_dense start;   /* the first guess, which may be the ranks themselves; by default uniform */
  int32_t reproducible; /* not zero: the same bits on every run, on one kind of device */
  int32_t reserved;     /* zero */
} rocspx_pagerank_options;

typedef struct rocspx_pagerank_report {
  size_t struct_size;
  int64_t iterations;
  double change; /* the sum of the last iteration's changes */
} rocspx_pagerank_report;

/* PageRank by the power method. A walker leaves a vertex along an edge with a chance in proportion
 * to its weight, so parallel edges add. A negative or NaN weight is ROCSPX_NOT_SUPPORTED. The ranks
 * are F32 or F64, whatever the weights' type, and sum to 1. The report may be null.
 *
 * After ROCSPX_NOT_CONVERGED, the ranks and the report are those of the last iteration.
 *
 * The first call makes a transposed copy or a plan of the edges, which the graph keeps for later
 * calls with the same type and the same options->reproducible. Waits. */
ROCSPX_API rocspx_status rocspx_pagerank(rocspx_graph *graph,
                                         const rocspx_pagerank_options *options, rocspx_dense ranks,
                                         rocspx_pagerank_report *report);

/* Each vertex's label, of I32 or I64, becomes the least vertex that it is connected to. Edges count
 * in both directions, so a directed graph gets its weak components. Only enqueues. */
ROCSPX_API rocspx_status rocspx_connected_components(rocspx_graph *graph, rocspx_dense labels);

/* Each vertex's count, of I64, becomes the number of triangles that it is a corner of. Directions,
 * weights, loops and parallel edges are ignored. Allocates scratch memory, and waits. */
ROCSPX_API rocspx_status rocspx_triangles(rocspx_graph *graph, rocspx_dense counts);

#endif
