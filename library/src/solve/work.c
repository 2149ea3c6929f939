#include "solve/work.h"

#include "core/types.h"

/* Hands out arrays one after another. With no memory it only adds up their sizes. */
typedef struct layout {
  char *memory;
  int64_t bytes;
} layout;

static void *place(layout *arrays, bool is_needed, int64_t bytes) {
  if (!is_needed)
    return NULL;
  void *array = arrays->memory != NULL ? arrays->memory + arrays->bytes : NULL;
  arrays->bytes += arena_padded(bytes);
  return array;
}

static bool has_narrow_preconditioner(const column_solver *solve) {
  return solve->is_preconditioned && solve->maps[MAP_PRECONDITIONER].type != solve->work.b.type;
}

static void place_method_vectors(column_solver *solve, layout *arrays) {
  krylov_work *work = &solve->work;
  extra_vectors *extra = &solve->extra;
  const krylov_method *method = solve->method;
  const bool has_m = solve->is_preconditioned;
  const bool is_bicgstab = method == &bicgstab_method;
  const bool is_minres = method == &minres_method;
  const bool is_lsmr = method == &lsmr_method;
  const int64_t bytes = work->chunks * CHUNK_BYTES;
  work->start = place(arrays, true, bytes);
  work->corrections[0] = place(arrays, true, bytes);
  work->corrections[1] = place(arrays, method->form_correction == NULL, bytes);
  work->direction = place(arrays, true, bytes);
  work->product = place(arrays, true, bytes);
  work->residual = place(arrays, true, (work->restart + 1) * bytes);
  work->shadow = place(arrays, is_bicgstab, bytes);
  work->second_product = place(arrays, is_bicgstab, bytes);
  work->preconditioned = place(arrays, is_bicgstab && has_m, bytes);
  work->second_direction = place(arrays, is_minres || is_lsmr, bytes);
  work->damping_rows = place(arrays, solve->options.damping != 0, bytes);
  extra->flexible_basis = place(arrays, method == &fgmres_method && has_m, work->restart * bytes);
  extra->lanczos[0] = place(arrays, is_minres && has_m, bytes);
  extra->lanczos[1] = place(arrays, is_minres, bytes);
  for (int which = 0; which < 2; which++)
    extra->preconditioned[which] = place(arrays, is_minres && has_m, bytes);
}

/* Those that the operators and the measure of the residual call for. */
static void place_system_vectors(column_solver *solve, layout *arrays) {
  extra_vectors *extra = &solve->extra;
  const bool is_normal = solve->measure == MEASURE_NORMAL;
  const int64_t bytes = solve->work.chunks * CHUNK_BYTES;
  const int64_t row_bytes = solve->row_chunks * CHUNK_BYTES;
  int64_t between = 0;
  for (int role = 0; role < MAP_COUNT; role++)
    between = max_int64(between, solve->maps[role].between_rows);
  extra->between = place(arrays, true, between * rocspx_type_size(solve->work.b.type));
  extra->row_product = place(arrays, is_normal, row_bytes);
  extra->scaled_residual = place(arrays, solve->measure != MEASURE_PLAIN, row_bytes);
  extra->measured = is_normal ? solve->work.product
                              : place(arrays, solve->measure == MEASURE_PRECONDITIONED, bytes);
  extra->projected_residual = place(arrays, solve->options.null_space.cols > 0, bytes);
  for (int which = 0; which < 2; which++)
    extra->narrow[which] = place(arrays, has_narrow_preconditioner(solve), bytes / 2);
}

static void place_numbers(column_solver *solve, layout *arrays) {
  krylov_work *work = &solve->work;
  const int64_t table_numbers = max_int64(GMRES_TABLE_NUMBERS(work->restart), RECURRENCE_NUMBERS);
  const int64_t blocks = max_int64(work->blocks, solve->row_blocks);
  work->scalars = place(arrays, true, SCALAR_COUNT * NUMBER_BYTES);
  work->sums = place(arrays, true, EPILOGUE_SUMS * NUMBER_BYTES);
  work->block_sums = place(arrays, true, blocks * PASS_SUMS * NUMBER_BYTES);
  work->estimates = place(arrays, true, work->estimate_count * (int64_t)sizeof(double));
  work->tables = place(arrays, true, table_numbers * NUMBER_BYTES);
  for (int round = 0; round < 2; round++)
    work->projections[round] = place(arrays, true, work->restart * NUMBER_BYTES);
  solve->extra.null_weights = place(arrays, true, solve->options.null_space.cols * NUMBER_BYTES);
}

/* The numbers come last, so that even an empty vector's address is within the allocation. */
static void place_column(column_solver *solve, char *memory) {
  layout arrays = {memory, 0};
  place_method_vectors(solve, &arrays);
  place_system_vectors(solve, &arrays);
  solve->method_bytes = arrays.bytes;
  solve->extra.projected_b =
      place(&arrays, solve->options.null_space.cols > 0, solve->work.chunks * CHUNK_BYTES);
  place_numbers(solve, &arrays);
  solve->column_bytes = arrays.bytes;
}

/* No cycle is longer than the solve, or than the system where its whole size is known. */
static int64_t choose_restart(const column_solver *solve) {
  const rocspx_solve_options *options = &solve->options;
  if (solve->method->form_correction == NULL)
    return 0;
  const int64_t restart = min_int64(options->restart, options->max_iterations);
  return options->sum != NULL ? restart : min_int64(restart, solve->work.b.rows);
}

static int64_t count_chunks(const rocspx_dense *vector) {
  return arena_padded(vector->rows * rocspx_type_size(vector->type)) / CHUNK_BYTES;
}

static int64_t count_blocks(const rocspx_context *context, int64_t chunks) {
  return min_int64(chunks / context->tuning.solve_block_chunks + 1,
                   context->properties.multiprocessors * context->tuning.solve_blocks);
}

static rocspx_status set_sizes(column_solver *solve) {
  krylov_work *work = &solve->work;
  const rocspx_solve_options *options = &solve->options;
  work->safe_gain_bits =
      SAFE_GAIN_BITS(type_is_single(work->b.type) || has_narrow_preconditioner(solve));
  work->restart = choose_restart(solve);
  work->estimate_count =
      min_int64(max_int64(options->history_length - 1, 0), options->max_iterations);
  work->chunks = count_chunks(&work->x);
  work->blocks = count_blocks(solve->context, work->chunks);
  solve->row_chunks = count_chunks(&work->b);
  solve->row_blocks = count_blocks(solve->context, solve->row_chunks);

  /* Past this check, no size overflows. */
  const double restart = (double)work->restart;
  const double null_vectors = (double)options->null_space.cols;
  const double chunks =
      (restart + null_vectors + 4) * (double)work->chunks + (double)solve->row_chunks;
  const double numbers = GMRES_TABLE_NUMBERS(restart) + null_vectors;
  TRY(require_device_room(solve->context, chunks * CHUNK_BYTES + numbers * NUMBER_BYTES +
                                              (double)work->estimate_count * sizeof(double)));
  place_column(solve, NULL);
  return ROCSPX_OK;
}

static int64_t null_basis_bytes(const column_solver *model) {
  return model->options.null_space.cols * model->work.chunks * CHUNK_BYTES;
}

static int64_t states_bytes(int64_t count) {
  return arena_padded(count * (int64_t)sizeof(krylov_state));
}

/* Columns leave half of the device to the operators. Processes must choose alike, and so cannot go
 * by their memory. */
static int64_t choose_width(const column_solver *model) {
  const int64_t fitting = model->context->properties.memory_bytes / 2 / model->column_bytes;
  const int64_t width = min_int64(model->work.b.cols, MOST_COLUMNS);
  return model->options.sum != NULL ? width : min_int64(width, max_int64(fitting, 1));
}

rocspx_status reserve_work(column_solver *model, work_memory *memory, int64_t *width) {
  TRY(set_sizes(model));
  *width = choose_width(model);
  const int64_t bytes =
      null_basis_bytes(model) + states_bytes(*width) + *width * model->column_bytes;
  if (bytes > memory->owner.bytes) {
    arena_release(&memory->owner);
    TRY(arena_allocate(&memory->owner, bytes, 1, &memory->data));
  }
  model->null_basis = memory->data;
  return ROCSPX_OK;
}

rocspx_status deal_work(const column_solver *model, const work_memory *memory, int64_t first,
                        int64_t count, column_solver *columns) {
  char *states = memory->data + null_basis_bytes(model);
  for (int64_t column = 0; column < count; column++) {
    column_solver *solve = &columns[column];
    *solve = *model;
    solve->work.b = columns_of(model->work.b, first + column, 1);
    solve->work.x = columns_of(model->work.x, first + column, 1);
    solve->work.state = (krylov_state *)states + column;
    place_column(solve, states + states_bytes(count) + column * model->column_bytes);
  }
  TRY_DEVICE(runtime_fill(model->context->stream, states, 0,
                          states_bytes(count) + count * model->column_bytes));
  return ROCSPX_OK;
}
