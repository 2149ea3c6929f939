/* The values that depend on a device's speeds and sizes. tuning.c has the table, with a reason for
 * each value. The C layer reads context->tuning, and hands a kernel what it needs as an argument.
 *
 * A value that must be a compile-time constant, such as a block's threads or the loads that a
 * thread keeps in flight, is not here. One binary serves several families, and its host code must
 * agree with each of them. So such a value stands beside its kernel, and fits the smallest device:
 * 64 KiB of shared memory, and warps of 32 or 64 lanes. Only LAUNCH_BOUNDS differs by device. */
#pragma once

#include "device/runtime.h"

/* One family's row of the table. */
typedef struct device_tuning {
  /* The cost model of products, in spmv/cost.c. Rates are for each multiprocessor. */
  int memory_bytes_per_us;
  int cache_bytes_per_us;
  int gathers_per_us;
  int steps_per_us;
  int launch_ns;
  int round_trip_ns;

  int slot_threads;        /* of an ELL or DIA product, for each multiprocessor */
  int slots_per_part;      /* the fewest, where several threads share a row */
  int scatter_vectors;     /* in one launch of a transposed product, if not interleaved */
  int panel_bytes;         /* of shared memory, as a rule */
  int largest_panel_bytes; /* where that saves a wave of panels */
  int dictionary_blocks;   /* for each multiprocessor, before a dictionary's tiles start to grow */
  int dictionary_bytes;    /* of shared memory, that the largest tile should take */

  int graph_elements_per_block; /* the rows, columns and entries for which a grid gains a block */
  int vxm_push_cost;            /* of 100 pushed edges, in pulled edges */
  int vxm_scattered_push_cost;  /* the same, if their columns are far apart */
  int vxm_second_pass_cost;     /* what reproducible sums add to either */
  int vxm_column_cost;          /* of a column that a pull looks at, in pulled edges */
  int vxm_pull_edges;           /* for each thread; if no more leave u, a product pushes */
  int bfs_pull_fraction;        /* a level pulls if it has one in so many of the edges left */
  int bfs_vertex_cost;          /* of a vertex that a pull looks at, in edges left */
  int bfs_pull_edges; /* for each thread, that a frontier needs before a search starts to pull */
  int bfs_entries_per_lane; /* that a lane searches alone, before its warp takes the rest */
  int sssp_window;          /* the default, in light edges */
  int sssp_busy_edges;      /* for each thread, in a round that keeps the device busy */

  int spai_batch_entries; /* that one launch may add, for each multiprocessor */
  int spai_global_blocks; /* for each multiprocessor, of problems in global memory */
  int fsai_shared_bytes;  /* of a block of threads */

  int waiting_threads; /* for each multiprocessor, of a kernel whose blocks wait on each other */
  int gate_levels;     /* by which a triangular solve's block starts to poll before its turn */
  int gate_rows;       /* the same in rows, where that is earlier */

  int solve_blocks;        /* of a pass over the vectors, for each multiprocessor */
  int solve_block_chunks;  /* the fewest 16-byte chunks of a vector that are worth a block */
  int solve_longest_batch; /* the most iterations between two waits */
} device_tuning;

device_tuning tuning_for(device_family family);
