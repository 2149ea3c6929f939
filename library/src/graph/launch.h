/* The kernels behind graphs. A product, a search or a labelling is one cooperative kernel. */
#pragma once

#include <rocspx/graph.h>

#include "device/fault.h"
#include "device/runtime.h"

enum {
  WORD_BITS = 32,   /* of a bitmap's word */
  GROUP_WORDS = 32, /* of the result's bitmap that share a flag: what a warp loads at once */
  MOST_BLOCK_THREADS = 1024,
  MOST_BLOCK_WARPS = MOST_BLOCK_THREADS / 32,
  THIN_STAMPS = 4,
  SURVEY_SAMPLES = 1024,
  QUEUE_COUNTERS = 3 /* of one queue: the one being filled, the last one, and one being cleared */
};

/* A graph's scratch memory. "Vertices" is the larger of its rows and columns. */
typedef struct graph_space {
  int blocks; /* all resident at once */
  int threads;
  int count_bits;     /* that hold any count of vertices */
  uint64_t *partials; /* two for each block */

  /* A frontier, with room for the vertices. A square matrix has two, one after the other. */
  int32_t *labels;
  int64_t *ends;
  int64_t *shifts;

  /* For vxm, where rows and columns may change places if the graph can pull. These are zero between
   * calls, so that no call need clear all of them. */
  uint32_t *members; /* a bit a row: it is in u */
  uint32_t *present; /* a bit a column, in whole groups: it is in w */
  uint32_t *touched; /* a flag for each group of present */
  uint64_t *sums;    /* one a column */

  /* For vxm's pull. */
  uint64_t *spread;      /* u's values, one a row */
  int32_t *carry_labels; /* one a warp */
  uint64_t *carry_sums;

  /* For searches, and so only for a square matrix. */
  uint64_t *counters; /* of two queues */
  uint32_t *marks;    /* two bitmaps of the vertices */
  int32_t *pending;   /* two lists of the vertices */
  int32_t *stamps;    /* for a breadth-first search's thin levels */

  /* Bitmaps of the vertices that are set once, if the matrix is square and the graph can pull. */
  uint32_t *enterable; /* an edge leads to it */
  uint32_t *leavable;  /* an edge leaves it */
} graph_space;

/* Both matrices are valid CSR and have offsets. The second is unset if the graph cannot pull. */
typedef struct graph_data {
  rocspx_matrix_desc forward;
  rocspx_matrix_desc backward;
  int64_t longest_row;
  int64_t longest_column; /* unset with backward */
  graph_space space;
} graph_data;

/* The host starts this at zero, but for first_bad_weight. */
typedef struct graph_survey {
  int64_t first_bad_weight; /* the position of one that is negative or NaN, or nnz */
  double weight_sum;        /* of the finite ones */
  uint64_t asymmetry;       /* a checksum that is zero for a symmetric matrix */
  int64_t weights_matter;   /* not zero: they are not all one positive number */
  int32_t scattered;        /* of SURVEY_SAMPLES entries, those far from the ones before them */
} graph_survey;

typedef struct graph_survey_args {
  const graph_data *graph;
  bool checks_symmetry;
  graph_survey *survey;
} graph_survey_args;

/* Fills in the survey and the bitmaps of enterable and leavable vertices. */
EXTERN_C device_error launch_survey(void *stream, const graph_survey_args *args);

typedef struct vxm_outcome {
  int64_t count;
  device_fault fault;
} vxm_outcome;

/* What chooses a product's direction. The costs are in pulled edges. */
typedef struct vxm_tuning {
  int push_cost;   /* of 100 edges */
  int column_cost; /* of one that a pull looks at */
  int pull_edges;  /* for each thread; if no more leave u, a product pushes */
} vxm_tuning;

typedef struct vxm_args {
  graph_data graph;           /* reversed, if the options ask for it */
  rocspx_vxm_options options; /* with no defaults; reproducible only where the order matters */
  rocspx_sparse u;            /* its values are null if they count as 1 */
  rocspx_sparse w;
  bool reads_weights;
  vxm_tuning tuning;
  vxm_outcome *outcome; /* written if w has no device count */
  fault_keeper keeper;  /* used if it has one */
} vxm_args;

EXTERN_C device_error launch_vxm(void *stream, const vxm_args *args);
EXTERN_C device_error launch_vxm_collect(void *stream, const vxm_args *args);
EXTERN_C device_error launch_vxm_count(void *stream, const vxm_args *args);

/* Vertices in the matrix's base. */
typedef struct search_sources {
  index_array list; /* not checked yet; if its data is null, each is the single one */
  int64_t single;
  int64_t count;
  fault_keeper keeper;
} search_sources;

/* device/tuning.h defines these. */
typedef struct bfs_tuning {
  int pull_fraction;
  int vertex_cost;
  int pull_edges;
  int entries_per_lane;
} bfs_tuning;

typedef struct bfs_args {
  graph_data graph;
  search_sources sources;
  int32_t last_level;
  rocspx_direction direction;
  rocspx_dense levels;
  rocspx_dense parents; /* its data may be null */
  bfs_tuning tuning;
} bfs_args;

EXTERN_C device_error launch_bfs(void *stream, const bfs_args *args);

/* Only pushes. It takes any graph, but is fast only if all rows are short. */
EXTERN_C device_error launch_thin_bfs(void *stream, const bfs_args *args);

typedef struct sssp_args {
  graph_data graph;
  search_sources sources;
  double cutoff; /* may be infinite */
  double window;
  rocspx_dense distances;
  rocspx_dense parents;
  int busy_edges_per_thread;
} sssp_args;

EXTERN_C device_error launch_sssp(void *stream, const sssp_args *args);

/* After launch_sssp. */
EXTERN_C device_error launch_find_parents(void *stream, const sssp_args *args);

typedef struct components_args {
  const graph_data *graph; /* it has a vertex */
  bool is_symmetric;
  rocspx_dense labels;
} components_args;

EXTERN_C device_error launch_components(void *stream, const components_args *args);

typedef struct triangles_args {
  rocspx_matrix_desc matrix;
  int32_t *ranks; /* each vertex's place in the order of degrees */
  /* Canonical CSR of the edges from lower ranks to higher. All loops become one entry, in a further
   * row. */
  rocspx_matrix_desc oriented;
  int64_t *tallies;   /* the counts by rank; they start at zero */
  int32_t *long_rows; /* a count that starts at zero, and room for the vertices */
  int64_t *counts;
  int multiprocessors;
} triangles_args;

/* In this order. The first numbers the vertices, and the second takes them sorted by degree. */
EXTERN_C device_error launch_count_degrees(void *stream, const triangles_args *args,
                                           uint32_t *degrees, int32_t *order);
EXTERN_C device_error launch_rank_vertices(void *stream, const triangles_args *args,
                                           const int32_t *order);
EXTERN_C device_error launch_orient_edges(void *stream, const triangles_args *args, int64_t *keys,
                                          int column_bits);
EXTERN_C device_error launch_count_triangles(void *stream, const triangles_args *args);

/* graph/walk.h says what these are. */
typedef struct chances_args {
  rocspx_matrix_desc matrix;
  rocspx_type type; /* of both results: F32 or F64 */
  void *chances;    /* one an entry, or null if the weights do not matter */
  void *factors;
} chances_args;

EXTERN_C device_error launch_find_chances(void *stream, const chances_args *args);

enum { MOST_RANK_BLOCKS = 512 };

/* A block's part of the sums over the vertices. */
typedef struct rank_sums {
  double change;
  double dangling; /* the rank of the vertices that no weight leaves */
  int64_t iterations;
} rank_sums;

/* Chances that sum to 1 over the vertices. */
typedef struct distribution {
  const void *weights; /* null for all ones */
  double scale;
} distribution;

typedef struct rank_args {
  rocspx_type type; /* of all vectors: F32 or F64 */
  int64_t vertices;
  int blocks;
  double damping;
  double tolerance;
  distribution start;
  distribution jumps;
  distribution dangling;
  const void *factors;
  void *arrivals;
  rank_sums *sums; /* of the pass before, one a block */
  rank_sums *next_sums;
  void *ranks;
  void *shares;
} rank_args;

/* Both write the ranks, the shares and the next sums. */
EXTERN_C device_error launch_start_ranks(void *stream, const rank_args *args);
EXTERN_C device_error launch_update_ranks(void *stream, const rank_args *args);

/* A resident walk deals its work out to the blocks in steps, each of which takes one number of
 * shared memory. An edge is one step. */
enum {
  STEPS_PER_VERTEX = 3,
  RESIDENT_THREADS = 1024,
  /* For a carry and a term more of each thread, and for the last vertex. */
  RESIDENT_SPARE_STEPS = 2 * RESIDENT_THREADS + STEPS_PER_VERTEX + 1,
  /* So that a thread's run has at most a word's bits of terms. */
  RESIDENT_MOST_STEPS = 60 * RESIDENT_THREADS,
  RESIDENT_SUM_BYTES = 1024
};

typedef struct resident_args {
  const rank_args *ranking;    /* its arrivals serve as a second vector of shares */
  rocspx_matrix_desc incoming; /* the transpose, with the chances or no values */
  int steps;                   /* of each block */
  int64_t max_iterations;
  rank_sums *outcome; /* of all vertices */
} resident_args;

/* After launch_start_ranks. Iterates to the end. */
EXTERN_C device_error launch_rank_resident(void *stream, const resident_args *args);

typedef struct weight_sums {
  double sum;
  double bad; /* how many are negative or NaN */
} weight_sums;

/* Writes a part for each block. */
EXTERN_C device_error launch_sum_weights(void *stream, const rank_args *args, const void *weights,
                                         weight_sums *parts);
