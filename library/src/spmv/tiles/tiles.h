/* Cutting CSR into tiles, and multiplying by them. launch.h says what tiles are. */
#pragma once

#include "spmv/plan.h"
#include "spmv/tiles/launch.h"

/* The state of the algorithms that multiply by tiles. */
typedef struct tiled_matrix {
  rocspx_matrix_desc matrix; /* with pages, only its value type, rows and nnz */
  paged_pattern paged;
  csr_tiles tiles;
} tiled_matrix;

typedef struct tile_shape {
  int64_t steps;
  int64_t slack;     /* 0 if rows are cut */
  bool saves_memory; /* so a small matrix gets no more carries than a large one */
} tile_shape;

/* The most entries in a tile of the kernels in this folder, and the shape for them. */
int tile_capacity(const matrix_plan *plan);
tile_shape usual_tile_shape(const matrix_plan *plan, const plan_source *source);

/* A second kernel finishes the cut rows. */
static inline int count_tile_launches(tile_shape shape) {
  return shape.slack == 0 ? 2 : 1;
}

/* The tiles are in the plan's memory. */
rocspx_status cut_into_tiles(matrix_plan *plan, const plan_source *source, tile_shape shape,
                             csr_tiles *tiles);

/* Finds a few hundred evenly spaced tiles. Each stands for *weight tiles of the matrix. */
rocspx_status sample_tiles(arena *scratch, const plan_source *source, tile_shape shape,
                           csr_tiles *sample, double *weight);

/* The pages of x that the usual tiles touch, summed over the tiles. From a sample. Waits. */
rocspx_status estimate_gathers(const matrix_plan *plan, const plan_source *source, double *gathers);

/* For a layout whose values are in CSR's order. */
packed_values tiled_values(const matrix_plan *plan, const plan_source *source);

/* Allocates count tiles, with carries for that many vectors. */
rocspx_status allocate_tiles(matrix_plan *plan, int64_t count, int64_t vectors, csr_tiles *tiles);

/* An algorithm's multiply, for a state that is a tiled_matrix. */
rocspx_status multiply_tiled(const matrix_plan *plan, const spmv_operands *operands);

/* Follows a kernel that leaves carries. */
rocspx_status finish_cut_rows(const matrix_plan *plan, const csr_tiles *tiles,
                              const spmv_operands *operands);
