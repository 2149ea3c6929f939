/* A distributed product. mpi/matrix.h has the formula that it follows. */
#pragma once

#include <stdbool.h>

#include "mpi/matrix.h"

/* The most vectors in one exchange. */
enum { MOST_HALO_VECTORS = 16 };

/* The plans and buffers from x to the sent halo, or from the received halo to y. The buffers hold
 * interleaved vectors, so that a neighbour's part of all of them is one message. */
typedef struct halo_path {
  rocspx_plan *selection;
  rocspx_plan *coupling;
  int64_t selected_length;
  void *selected; /* between the two plans */
  void *halo;
  void *pinned_halo; /* null if MPI takes device pointers */
  neighbours neighbours;
} halo_path;

struct rocspx_mpi_plan {
  rocspx_context *context; /* kept alive by the plans */
  ranks all;
  MPI_Comm neighbourhood;
  rocspx_plan *local;
  rocspx_plan *remote; /* that one of the two paths' couplings which holds the matrix's entries */
  rocspx_plan_info local_info;
  rocspx_type narrowed_type; /* stored_type, or ROCSPX_NO_TYPE if the values are not rounded */
  int64_t vectors;           /* that the buffers hold */
  bool gpu_aware;
  bool no_refresh;
  bool has_mixed_values; /* a refresh failed, and may have reached some ranks and not others */
  halo_path send;
  halo_path receive;
  host_arena memory;
};
