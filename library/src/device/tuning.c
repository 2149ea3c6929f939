/* The table of tuning values. Hopper's were measured on an H100, and some of the dictionary's on an
 * H200. No other family's have been measured: they repeat Hopper's, unless the reason says why the
 * hardware calls for another. */
#include "device/tuning.h"

static int pick(device_family family, int hopper, int other_nvidia, int cdna, int rdna) {
  const int values[] = {[FAMILY_HOPPER] = hopper,
                        [FAMILY_OTHER_NVIDIA] = other_nvidia,
                        [FAMILY_CDNA] = cdna,
                        [FAMILY_RDNA] = rdna};
  return values[family];
}

enum { KIB = 1024 };

static void tune_cost_model(device_family family, device_tuning *row) {
  /* The memory's bandwidth. The others are near those of an A100, an MI250X and an RX 7900. */
  row->memory_bytes_per_us = pick(family, 23000, 16000, 12000, 16000);
  /* What the last cache delivers, for a matrix that stays in it. */
  row->cache_bytes_per_us = pick(family, 40000, 40000, 30000, 40000);
  /* The rate of a product whose columns are random. */
  row->gathers_per_us = pick(family, 850, 850, 850, 850);
  /* The rate of a product that waits for neither the matrix nor x. */
  row->steps_per_us = pick(family, 6000, 6000, 6000, 6000);
  /* What a second kernel adds. Only on Hopper does it start before the first has ended. */
  row->launch_ns = pick(family, 1500, 2500, 2500, 2500);
  /* A load that the last cache serves, and the work up to the next one. */
  row->round_trip_ns = pick(family, 300, 300, 300, 300);
}

static void tune_products(device_family family, device_tuning *row) {
  /* Enough loads in flight to keep the memory busy. */
  row->slot_threads = pick(family, 1024, 1024, 1024, 1024);
  /* Fewer would not pay for a partial sum and a second launch. */
  row->slots_per_part = pick(family, 32, 32, 32, 32);
  /* Adding to more costs more in the cache than reading the matrix again does. */
  row->scatter_vectors = pick(family, 3, 3, 3, 3);
  /* Larger panels share more of x, but on NVIDIA what they take is lost to the L1 cache. */
  row->panel_bytes = pick(family, 163 * KIB, 163 * KIB, 64 * KIB, 64 * KIB);
  /* One wave fewer gains more than that loses. On Hopper this still leaves 60 KiB of cache. */
  row->largest_panel_bytes = pick(family, 190 * KIB, 163 * KIB, 64 * KIB, 64 * KIB);
  /* A small matrix is done soonest when all of its tiles are resident, and each is short. */
  row->dictionary_blocks = pick(family, 6, 6, 6, 6);
  /* Six blocks then leave Hopper a quarter of its L1 cache. The others have less to share. */
  row->dictionary_bytes = pick(family, 29 * KIB, 16 * KIB, 10 * KIB, 16 * KIB);
}

static void tune_graphs(device_family family, device_tuning *row) {
  /* With fewer, a block adds more to each grid barrier than it saves. */
  row->graph_elements_per_block = pick(family, 4096, 4096, 4096, 4096);
  /* A push pays for atomics, which a pull has none of. */
  row->vxm_push_cost = pick(family, 115, 115, 115, 115);
  /* A warp's atomics then share no cache line. */
  row->vxm_scattered_push_cost = pick(family, 150, 150, 150, 150);
  /* The columns that a push reaches have several times as many edges as led to them. */
  row->vxm_second_pass_cost = pick(family, 500, 500, 500, 500);
  /* A pull reads a column's mask and offsets before its first edge. */
  row->vxm_column_cost = pick(family, 3, 3, 3, 3);
  /* A push of fewer is over before a pull has been through its extra barriers. */
  row->vxm_pull_edges = pick(family, 4, 4, 4, 4);
  /* From there on, most vertices find a parent among their first few edges. */
  row->bfs_pull_fraction = pick(family, 24, 24, 24, 24);
  /* A pull reads each vertex's bit, and the offsets of those not yet visited. */
  row->bfs_vertex_cost = pick(family, 2, 2, 2, 2);
  /* A push of fewer is over before a pull has been through its chain of dependent loads. */
  row->bfs_pull_edges = pick(family, 8, 8, 8, 8);
  /* A warp's width: a shorter row would leave most of the helping lanes idle. */
  row->bfs_entries_per_lane = pick(family, 32, 32, 64, 32);
  /* A narrower window costs more rounds, and a wider one more repeated work. */
  row->sssp_window = pick(family, 32, 32, 32, 32);
  /* With fewer, a round's time goes to its barriers, so a wider window is free. */
  row->sssp_busy_edges = pick(family, 32, 32, 32, 32);
}

static void tune_inverses(device_family family, device_tuning *row) {
  /* Enough work to hide the wait for a launch's last blocks. */
  row->spai_batch_entries = pick(family, 16 * KIB, 16 * KIB, 16 * KIB, 16 * KIB);
  /* About as many as are resident. Each has its own scratch, so more would only take memory. */
  row->spai_global_blocks = pick(family, 4, 4, 4, 4);
  /* Small enough that a multiprocessor holds several blocks. CDNA's has only 64 KiB. */
  row->fsai_shared_bytes = pick(family, 32 * KIB, 32 * KIB, 16 * KIB, 32 * KIB);
}

static void tune_triangles(device_family family, device_tuning *row) {
  /* Twice as many solve no faster, and their polling makes the set-up up to 6 times as long. With
   * half as many, a large matrix takes half as long again to factorise. */
  row->waiting_threads = pick(family, 1024, 1024, 1024, 1024);
  /* With 2, a solve is up to 6% slower. With 6 it is no faster. */
  row->gate_levels = pick(family, 3, 3, 3, 3);
  /* An estimate: so few rows poll at little cost, and a long one gets time for its early batches.
   */
  row->gate_rows = pick(family, 256, 256, 256, 256);
}

static void tune_solvers(device_family family, device_tuning *row) {
  /* Enough loads in flight to fill the memory bus, in a grid that is resident all at once. */
  row->solve_blocks = pick(family, 4, 4, 4, 4);
  /* A block with fewer spends longer on its sums than on its sweep. */
  row->solve_block_chunks = pick(family, 1024, 1024, 1024, 1024);
  /* A wait idles the device for as long as a few launches take, which this makes negligible. */
  row->solve_longest_batch = pick(family, 16, 16, 16, 16);
}

device_tuning tuning_for(device_family family) {
  device_tuning row = {0};
  tune_cost_model(family, &row);
  tune_products(family, &row);
  tune_graphs(family, &row);
  tune_inverses(family, &row);
  tune_triangles(family, &row);
  tune_solvers(family, &row);
  return row;
}
