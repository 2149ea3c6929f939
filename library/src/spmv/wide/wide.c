/* When the wide kernels serve, and in what shape. launch.h says how they work. */
#include "spmv/wide/wide.h"

#include "spmv/layout.h"
#include "spmv/tiles/tiles.h"
#include "spmv/wide/rows.h"

enum {
  USUAL_THREADS = 256,
  /* Wider slabs leave a block too few groups, and neighbouring rows then share less of x. */
  SLAB_BYTES = 256,
  SHORT_ROW = 12,
  LOG2_SHORTEST_PIECE = 5,
  MOST_SHARED_BYTES = 64 * 1024,
  /* With fewer, a layout's own kernel loses less by a pass for each vector than decoding costs. */
  FEWEST_VECTORS = 4
};

static wide_shape slabs_of(int64_t slab_vectors, const rocspx_dense *x) {
  slab_vectors = min_int64(slab_vectors, x->cols);
  return (wide_shape){.slabs = (int)divide_up_int64(x->cols, slab_vectors),
                      .slab_vectors = (int)slab_vectors};
}

/* Interleaved vectors get even slabs. Others have nothing to coalesce, so a thread takes a row. */
static wide_shape choose_slabs(const matrix_plan *plan, const rocspx_dense *x) {
  if (!is_interleaved(x))
    return slabs_of(WIDE_SPREAD_VECTORS(plan_vector_bytes(plan)), x);
  const int64_t per_thread = WIDE_THREAD_BYTES / plan_vector_bytes(plan);
  const int64_t threads = divide_up_int64(x->cols, per_thread);
  const int64_t usual = SLAB_BYTES / WIDE_THREAD_BYTES;
  /* A few vectors past a whole number of slabs widen those, as one more slab would cost more. */
  const int64_t slabs = max_int64((threads + usual * 3 / 4) / usual, 1);
  return slabs_of(divide_up_int64(threads, slabs) * per_thread, x);
}

/* Rows of floats that cannot be aligned are loaded best by a whole warp, from one wide slab. */
static wide_shape choose_gathered_slabs(const matrix_plan *plan, const rocspx_dense *x) {
  if (x->type != ROCSPX_F32 || !is_interleaved(x) ||
      x->cols * plan_vector_bytes(plan) % WIDE_THREAD_BYTES == 0)
    return choose_slabs(plan, x);
  return slabs_of(divide_up_int64(x->cols, divide_up_int64(x->cols, WIDE_UNALIGNED_VECTORS)), x);
}

/* Each step of the merge path takes an entry or a row's bounds, and there are two outer bounds. */
static int64_t staged_bytes(const row_layout *layout) {
  return (layout->tiles.capacity + 1) *
         (rocspx_type_size(layout->value_type) + (int64_t)sizeof(uint32_t));
}

/* The pieces decide the order of each sum, so they do not depend on the vectors' alignment. */
static void choose_pieces(const matrix_plan *plan, const row_layout *layout, wide_shape *shape) {
  const csr_tiles *tiles = &layout->tiles;
  const int64_t slab_words =
      divide_up_int64(shape->slab_vectors * plan_vector_bytes(plan), WIDE_THREAD_BYTES);
  for (shape->log2_piece = LOG2_SHORTEST_PIECE;; shape->log2_piece++) {
    const int piece = 1 << shape->log2_piece;
    const int64_t pieces =
        tiles->longest_row > 2 * piece ? divide_up_int64(tiles->capacity, piece) : 0;
    shape->partial_bytes = (int)(pieces * slab_words * WIDE_THREAD_BYTES);
    shape->shared_bytes = (int)(shape->partial_bytes + staged_bytes(layout));
    /* The largest tile, a dictionary's, leaves 4 KiB for the sums. */
    if (pieces == 0 || shape->shared_bytes <= MOST_SHARED_BYTES)
      return;
  }
}

/* Blocks too few to fill the device get as many threads as still lets all of them be resident. */
static int threads_to_fill(const matrix_plan *plan, int64_t blocks) {
  enum { WHOLE_WARPS = 64 };
  const int64_t together = divide_up_int64(blocks, plan_context(plan)->properties.multiprocessors);
  const int64_t threads = 2 * WIDE_MOST_THREADS / max_int64(together, 2);
  return (int)max_int64(threads / WHOLE_WARPS * WHOLE_WARPS, USUAL_THREADS);
}

/* With short rows, the tiles that are resident span many rows, and wide slabs of those overflow the
 * last cache. Larger blocks keep fewer tiles resident. */
static int choose_threads(const matrix_plan *plan, const csr_tiles *tiles, wide_shape shape) {
  const int64_t slab_bytes = shape.slab_vectors * plan_vector_bytes(plan);
  if (slab_bytes < SLAB_BYTES / 4) /* it has more groups than a tile of long rows can use */
    return USUAL_THREADS;
  const bool has_short_rows =
      shape.partial_bytes == 0 && tiles->count * tiles->capacity < SHORT_ROW * plan->base.rows;
  const bool is_full = slab_bytes > SLAB_BYTES * 3 / 4;
  return has_short_rows && is_full ? WIDE_MOST_THREADS
                                   : threads_to_fill(plan, tiles->count * shape.slabs);
}

static rocspx_status gather(const matrix_plan *plan, wide_args *args, const spmv_operands *all) {
  const csr_tiles *tiles = &args->layout.tiles;
  const int64_t batch = tiles->carries != NULL ? tiles->carried_vectors : all->y.cols;
  for (int64_t first = 0; first < all->y.cols; first += batch) {
    args->operands = some_vectors(all, first, batch);
    args->shape = choose_gathered_slabs(plan, &args->operands.x);
    choose_pieces(plan, &args->layout, &args->shape);
    args->shape.threads = choose_threads(plan, tiles, args->shape);
    TRY_DEVICE(launch_multiply_wide(plan_stream(plan), args));
    TRY(finish_cut_rows(plan, tiles, &args->operands));
  }
  return ROCSPX_OK;
}

static rocspx_status scatter(const matrix_plan *plan, wide_args *args, const spmv_operands *all) {
  args->operands = *all;
  args->shape = choose_slabs(plan, &all->y);
  args->shape.threads = WIDE_MOST_THREADS;
  args->shape.shared_bytes = (int)staged_bytes(&args->layout);
  TRY_DEVICE(launch_scale(plan_stream(plan), all));
  TRY_DEVICE(launch_scatter_wide(plan_stream(plan), args));
  return ROCSPX_OK;
}

/* Tiles of CSR have a kernel for a few vectors, whose lanes share each row. It takes vectors that
 * are not interleaved too, unless they are float and the tiles are too few to fill the device. */
static bool beats_kernel_of_tiles(const matrix_plan *plan, const rocspx_dense *x) {
  enum { FEW_TILES_PER_MULTIPROCESSOR = 4 };
  const int64_t tiles = ((const tiled_matrix *)plan->state)->tiles.count;
  const int64_t multiprocessors = plan_context(plan)->properties.multiprocessors;
  if (is_interleaved(x))
    return is_wide_for_tiles(x->type, x->cols);
  return x->type == ROCSPX_F32 && x->cols >= 2 * FEWEST_VECTORS &&
         tiles < multiprocessors * FEW_TILES_PER_MULTIPROCESSOR;
}

rocspx_status multiply_wide(const matrix_plan *plan, const spmv_operands *operands, bool *served) {
  /* Panels cost more to decode, since their entries must be gathered. */
  const int fewest = plan->algorithm == &panels_algorithm ? 2 * FEWEST_VECTORS : FEWEST_VECTORS;
  if (operands->y.cols < fewest || plan->options.compensated)
    return ROCSPX_OK;
  const bool scatters =
      plan->algorithm == &csr_scatter_algorithm || plan->algorithm == &ell_scatter_algorithm;
  const bool gains = plan->algorithm->multiply == multiply_tiled
                         ? beats_kernel_of_tiles(plan, &operands->x)
                         : is_interleaved(scatters ? &operands->y : &operands->x);
  if (!gains)
    return ROCSPX_OK;
  wide_args args = {.layout = describe_rows(plan)};
  *served = args.layout.tiles.count > 0;
  if (!*served)
    return ROCSPX_OK;
  return scatters ? scatter(plan, &args, operands) : gather(plan, &args, operands);
}
