/* The random walk on a graph: what PageRank multiplies by. */
#pragma once

#include "core/matrix.h"
#include "core/plan.h"
#include "graph/launch.h"

/* The walk takes ranks * factors to what arrives at each vertex along its edges. Where all weights
 * are equal it is the pattern, which has no values to read, and a factor is 1 over the degree.
 * Otherwise its values are the edges' chances, and a factor is 1. A dangling vertex's factor is 0.
 *
 * It is resident if its terms fit the device's shared memory, and otherwise a plan. */
typedef struct random_walk {
  rocspx_plan *plan;
  rocspx_matrix *resident; /* the transpose */
  int resident_blocks;
  int resident_steps;
  rocspx_type type; /* ROCSPX_NO_TYPE until a walk is made */
  bool is_reproducible;
  void *factors; /* these three are vectors of that type */
  void *shares;
  void *arrivals;
  rank_sums *sums; /* two sets of MOST_RANK_BLOCKS */
  arena memory;
} random_walk;

/* Makes the walk, which is zero or was made from this graph, one of that kind. Waits if it is not
 * yet. The weights are 0 or more. */
rocspx_status walk_prepare(random_walk *walk, rocspx_context *context, const graph_data *graph,
                           bool is_weighted, rocspx_type type, bool reproducible);

void walk_release(random_walk *walk);
