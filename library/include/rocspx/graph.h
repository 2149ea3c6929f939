/* A CSR matrix as a graph: entry (i, j) is an edge from vertex i to vertex j, and its value is the
 * edge's weight. Repeated entries do not add here: they are parallel edges. Vertices are numbered
 * from the matrix's base. All vectors are in device memory, with no gaps between their elements. */
#ifndef ROCSPX_GRAPH_H
#define ROCSPX_GRAPH_H

#include <rocspx/dense.h>
#include <rocspx/matrix.h>

typedef struct rocspx_graph rocspx_graph;

/* To pull, which is to follow the edges that enter a vertex, a graph keeps a transposed copy of its
 * matrix. Either option saves that copy. */
typedef struct rocspx_graph_options {
  size_t struct_size;
  int32_t symmetric; /* not zero: each edge has a reverse of the same weight, which is checked */
  int32_t push_only; /* not zero: the graph never pulls */
} rocspx_graph_options;

/* Validates the matrix and allocates all that the calls of this header need, so that none of them
 * does. The matrix has values that are not complex, or none, and fewer than 2^31 rows and columns.
 * Neither its pattern nor its values may change while the graph lives. Waits. */
ROCSPX_API rocspx_status rocspx_graph_create(rocspx_matrix *matrix,
                                             const rocspx_graph_options *options,
                                             rocspx_graph **graph);

/* Destroys the graph, which may be null. Its work may still be queued. */
ROCSPX_API void rocspx_graph_destroy(rocspx_graph *graph);

/* A sparse vector: a view, like rocspx_dense, that owns nothing. */
typedef struct rocspx_sparse {
  rocspx_type index_type; /* I32 (the default) or I64 */
  rocspx_type value_type; /* ROCSPX_NO_TYPE for indices alone; their values then count as 1 */
  void *indices;
  void *values;
  int64_t capacity;      /* the elements that each array has room for */
  int64_t count;         /* the entries, unless there is a device_count */
  int64_t *device_count; /* null, or the count in device memory */
} rocspx_sparse;

/* Integers wrap round, except that PLUS saturates as the multiply of MIN or MAX. An integer over
 * zero is 0 for 0, and otherwise the type's limit on that side. MIN and MAX pass over a NaN. OR and
 * AND give 0 or 1. A BOOL result is 1 where the integer result is not 0. */
typedef enum rocspx_binary_op ROCSPX_ENUM_BASE {
  ROCSPX_DEFAULT_OP = 0, /* PLUS to add, TIMES to multiply */
  ROCSPX_PLUS = 1,
  ROCSPX_TIMES = 2,
  ROCSPX_MIN = 3,
  ROCSPX_MAX = 4,
  ROCSPX_OR = 5,
  ROCSPX_AND = 6,
  ROCSPX_ANY = 7,     /* only to add: one of the terms, the same in either direction */
  ROCSPX_MINUS = 8,   /* this and the rest only to multiply: u(i) - A(i, j) */
  ROCSPX_DIV = 9,     /* u(i) / A(i, j) */
  ROCSPX_FIRST = 10,  /* u(i) */
  ROCSPX_SECOND = 11, /* A(i, j) */
  ROCSPX_ONE = 12
} rocspx_binary_op;

/* Which elements of a mask let their column pass. A NaN is only NONZERO. */
typedef enum rocspx_select ROCSPX_ENUM_BASE {
  ROCSPX_DEFAULT_SELECT = 0, /* NONZERO with a mask, ALWAYS without */
  ROCSPX_IF_ZERO = 1,
  ROCSPX_IF_NONZERO = 2,
  ROCSPX_IF_POSITIVE = 3,
  ROCSPX_IF_NONNEGATIVE = 4,
  ROCSPX_IF_NEGATIVE = 5,
  ROCSPX_IF_NONPOSITIVE = 6,
  ROCSPX_ALWAYS = 7,
  ROCSPX_NEVER = 8
} rocspx_select;

typedef enum rocspx_direction ROCSPX_ENUM_BASE {
  ROCSPX_EITHER_DIRECTION = 0, /* chosen on the device, at each step */
  ROCSPX_PUSH = 1,             /* along the edges that leave the frontier */
  ROCSPX_PULL = 2              /* along the edges that enter the vertices still wanted */
} rocspx_direction;

typedef struct rocspx_vxm_options {
  size_t struct_size;
  rocspx_binary_op add;
  rocspx_binary_op multiply;
  rocspx_dense mask; /* none, or an element for each column, of any type that is not complex */
  rocspx_select select;
  rocspx_direction direction;
  /* Not zero: adding floating values by PLUS or TIMES gives the same bits on every run, on one kind
   * of device, and needs a graph that can pull. The other adds are always reproducible. */
  int32_t reproducible;
  int32_t reserved; /* zero */
  /* Optional, for rocspx_vxm alone: a vector of w's value type, with an element for each column.
   * For each entry of the product, accumulator(j) becomes accumulator(j) accumulate w(j). w then
   * keeps only the entries that changed, with their new values. It may be the mask as well. */
  rocspx_dense accumulator;
  rocspx_binary_op accumulate; /* any multiply; by default the add, or SECOND for ANY */
  int32_t reverse; /* not zero: A's transpose takes A's place; needs a graph that can pull */
} rocspx_vxm_options;

/* w(j) = the add over i of u(i) multiply A(i, j), for the columns j that pass the mask and have at
 * least one term. w lists each of them once, ascending, even where its value is zero.
 *
 * u names each row at most once, in any order. The arithmetic is in w's value type, which u and A
 * share, unless they have no values or the multiply ignores them. w's arrays overlap no other.
 *
 * With no w->device_count, the call waits and sets w->count. With one it only enqueues, and what it
 * finds wrong on the device comes from the next call that waits, while the count becomes 0. If w
 * has too little room, its arrays and the accumulator stay untouched, the status is
 * ROCSPX_TOO_LARGE, and the message gives the count needed, as does w->count where the call waits.
 */
ROCSPX_API rocspx_status rocspx_vxm(rocspx_graph *graph, rocspx_sparse u,
                                    const rocspx_vxm_options *options, rocspx_sparse *w);

/* As rocspx_vxm, but w gets the terms (j, u(i) multiply A(i, j)) themselves: in u's order, and
 * within a row in A's. Always pushes. */
ROCSPX_API rocspx_status rocspx_vxm_collect(rocspx_graph *graph, rocspx_sparse u,
                                            const rocspx_vxm_options *options, rocspx_sparse *w);

/* Sets only w's count, to what rocspx_vxm_collect would make it. w needs no arrays. */
ROCSPX_API rocspx_status rocspx_vxm_count(rocspx_graph *graph, rocspx_sparse u,
                                          const rocspx_vxm_options *options, rocspx_sparse *w);

typedef struct rocspx_bfs_options {
  size_t struct_size;
  /* Optional: a vector of I32 or I64 that gets each vertex's parent in the search tree. Where a
   * vertex has several possible parents, the choice may differ between runs. The source is its own
   * parent, and a vertex that is not reached gets -1. */
  rocspx_dense parents;
  rocspx_direction direction;
  int32_t reserved; /* zero */
  /* Optional: a vector of I32 or I64, of any length, whose vertices all take the source's place.
   * One that is out of range is left out, and the next call that waits says so. */
  rocspx_dense sources;
  int32_t reverse;    /* not zero: follow each edge backwards; needs a graph that can pull */
  int32_t has_cutoff; /* not zero: a vertex whose level is above the cutoff is not reached */
  int64_t cutoff;
} rocspx_bfs_options;

/* Direction-optimising breadth-first search of a square matrix. Each vertex's level, of I32 or I64,
 * becomes the fewest edges that lead to it from the source, or -1 if none do. Only enqueues. */
ROCSPX_API rocspx_status rocspx_bfs(rocspx_graph *graph, int64_t source,
                                    const rocspx_bfs_options *options, rocspx_dense levels);

typedef struct rocspx_sssp_options {
  size_t struct_size;
  /* The delta of delta-stepping: a round relaxes the edges of the pending vertices that are at most
   * this much further from the source than the nearest one. It changes only the speed. The default
   * comes from the weights and the degrees. */
  double window;
  /* Optional: a vector of I32 or I64 that gets each vertex's predecessor on a shortest path, marked
   * as in rocspx_bfs_options. They form a tree for each source, even with weights of 0. Where paths
   * tie, the choice may differ between runs. */
  rocspx_dense parents;
  rocspx_dense sources; /* this and the next are as in rocspx_bfs_options */
  int32_t reverse;
  int32_t has_cutoff; /* not zero: a vertex whose distance is above the cutoff is not reached */
  double cutoff;
} rocspx_sssp_options;

/* Shortest paths in a square matrix. Each vertex's distance becomes the least sum of weights on a
 * path from the source, or if there is none infinity or an integer type's largest value, at which
 * sums saturate. The distances have the matrix's type, which is not BOOL; with no values, each edge
 * weighs 1. A negative or NaN weight is ROCSPX_NOT_SUPPORTED. Reproducible. Only enqueues. */
ROCSPX_API rocspx_status rocspx_sssp(rocspx_graph *graph, int64_t source,
                                     const rocspx_sssp_options *options, rocspx_dense distances);

#endif
