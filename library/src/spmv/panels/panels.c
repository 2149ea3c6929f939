/* The layout for matrices with no locality, whose products are bound by the gather of x. */
#include <stdlib.h>

#include "core/primitives.h"
#include "core/types.h"
#include "spmv/layout.h"
#include "spmv/panels/launch.h"
#include "spmv/tiles/tiles.h"

enum {
  /* Columns this close share a cache line, so their order is not worth sorting for. */
  UNSORTED_COLUMN_BITS = 4,
  KEY_BITS = 32
};

/* An eighth of the accumulators are kept spare for long rows. */
static int64_t most_rows_in_panel(int accumulators) {
  return accumulators - accumulators / 8;
}

static int64_t fewest_waves(const matrix_plan *plan, const rocspx_matrix_desc *csr,
                            int accumulators) {
  const int64_t panels =
      max_int64(csr->rows / most_rows_in_panel(accumulators), csr->nnz / (INT32_MAX / 8)) + 1;
  return divide_up_int64(panels, plan_context(plan)->properties.multiprocessors);
}

static int accumulators_in(const matrix_plan *plan, int64_t bytes) {
  bytes = min_int64(bytes, plan_context(plan)->properties.shared_bytes);
  return (int)min_int64(bytes / plan_vector_bytes(plan), PANEL_PADDING);
}

static int count_accumulators(const matrix_plan *plan, const rocspx_matrix_desc *csr) {
  const device_tuning *tuning = &plan_context(plan)->tuning;
  const int usual = accumulators_in(plan, tuning->panel_bytes);
  const int most = accumulators_in(plan, tuning->largest_panel_bytes);
  return fewest_waves(plan, csr, most) < fewest_waves(plan, csr, usual) ? most : usual;
}

static int64_t count_bands(const rocspx_matrix_desc *csr) {
  return divide_up_int64(csr->cols, 1 << PANEL_BAND_BITS);
}

/* The share of the matrix that lies in panels of a single value. */
static rocspx_status estimate_single_share(rocspx_context *context, const plan_source *source,
                                           int64_t panels, double *share) {
  const rocspx_matrix_desc *csr = &source->matrix;
  const tile_shape shape = {.steps = divide_up_int64(csr->nnz + csr->rows, panels)};
  SCRATCH_ARENA(scratch, context);
  single_value_args args = {.matrix = *csr};
  double weight = 0;
  int64_t singles = 0;
  TRY(sample_tiles(&scratch, source, shape, &args.panels, &weight));
  TRY(arena_allocate(&scratch, args.panels.count + 1, sizeof *args.is_single, &args.is_single));
  TRY_DEVICE(launch_find_single_values(context->stream, &args));
  TRY(exclusive_scan(&scratch, args.is_single, ROCSPX_I64, args.panels.count + 1, 0));
  TRY(context_read_index(context, args.is_single, ROCSPX_I64, args.panels.count, &singles));
  *share = (double)singles / (double)args.panels.count;
  return ROCSPX_OK;
}

static rocspx_status estimate(const matrix_plan *plan, const plan_source *source,
                              product_work *work) {
  /* Sorted columns make a gather several times cheaper, and an atomic sum is several steps. */
  const double gather_share = 0.25;
  const double steps_per_entry = 3.5;
  const rocspx_matrix_desc *csr = &source->matrix;
  const int64_t panels = fewest_waves(plan, csr, count_accumulators(plan, csr)) *
                         plan_context(plan)->properties.multiprocessors;
  /* A cell is padded by half a group on average. */
  const double entries =
      (double)csr->nnz + (double)panels * (double)count_bands(csr) * PANEL_GROUP_ENTRIES / 2;
  double single_share = 0;
  if (csr->values != NULL)
    TRY(estimate_single_share(plan_context(plan), source, panels, &single_share));
  const double value_bytes = (1 - single_share) * (double)rocspx_type_size(csr->value_type);
  if (csr->cols <= INT32_MAX)
    *work = (product_work){.bytes = entries * (value_bytes + sizeof(uint32_t)),
                           .gathers = gather_share * source->gathers,
                           .steps = steps_per_entry * entries,
                           .round_trips = 16,
                           .launches = 2};
  return ROCSPX_OK;
}

static rocspx_status panels_fit(rocspx_context *context, const csr_tiles *panels, int64_t most_rows,
                                bool *fit) {
  const size_t bytes = (size_t)panels->count * sizeof(csr_tile);
  csr_tile *host = malloc(bytes);
  REQUIRE_ALLOCATED(host, bytes);
  const rocspx_status status = context_copy(context, host, panels->tiles, (int64_t)bytes);
  *fit = status == ROCSPX_OK;
  for (int64_t panel = 0; *fit && panel < panels->count; panel++)
    *fit = host[panel].rows <= most_rows;
  free(host);
  return status;
}

/* Cuts the merge path into a multiple of the multiprocessors' count, so that no wave of blocks is
 * partly idle. If a panel then has more rows than its accumulators allow, a row's end is given more
 * steps of the path. If that is not enough, more waves are added. */
static rocspx_status cut_into_panels(matrix_plan *plan, const rocspx_matrix_desc *csr,
                                     panel_layout *layout) {
  rocspx_context *context = plan_context(plan);
  const int64_t wave = context->properties.multiprocessors;
  const int64_t most_rows = most_rows_in_panel(layout->accumulators);
  const int64_t heaviest_row = 4 * (csr->nnz / csr->rows + 1);
  for (int64_t waves = fewest_waves(plan, csr, layout->accumulators);;
       waves += divide_up_int64(waves, 4)) {
    TRY(allocate_tiles(plan, waves * wave, 1, &layout->panels));
    for (int64_t row_steps = 1; row_steps <= heaviest_row; row_steps *= 2) {
      const find_tiles_args cut = {
          .matrix = *csr,
          .steps = divide_up_int64(csr->nnz + row_steps * csr->rows, layout->panels.count),
          .row_steps = row_steps,
          .tiles = layout->panels};
      bool fit = false;
      TRY_DEVICE(launch_find_tiles(context->stream, &cut));
      TRY(panels_fit(context, &layout->panels, most_rows, &fit));
      if (fit)
        return ROCSPX_OK;
    }
    arena_free(&plan->base.memory, layout->panels.tiles);
  }
}

static rocspx_status sort_entries(arena *scratch, int64_t cells, panel_build_args *args) {
  const int64_t nnz = args->matrix.nnz;
  sort_buffer keys;
  sort_buffer entries;
  TRY(allocate_sort_buffer(scratch, ROCSPX_I32, nnz, &keys));
  TRY(allocate_sort_buffer(scratch, position_type_for(nnz), nnz, &entries));
  TRY(arena_allocate(scratch, nnz, sizeof *args->places, &args->places));
  args->key_column_bits =
      (int)min_int64(PANEL_BAND_BITS - UNSORTED_COLUMN_BITS, KEY_BITS - 1 - bits_for(cells));
  args->keys = keys.data;
  args->entries = sorted_array(entries);
  TRY_DEVICE(launch_panel_keys(scratch->context->stream, args));
  TRY(sort_pairs(scratch, &keys, &entries, nnz, cells << args->key_column_bits));
  args->keys = keys.data;
  args->entries.data = entries.data;
  return ROCSPX_OK;
}

static rocspx_status place_values(matrix_plan *plan, const plan_source *source, arena *scratch,
                                  panel_build_args *args) {
  rocspx_context *context = plan_context(plan);
  panel_layout *layout = &args->layout;
  const int64_t panels = layout->panels.count;
  int64_t values = 0;
  TRY(arena_allocate(&plan->base.memory, panels + 1, sizeof(int64_t), &layout->first_values));
  const single_value_args singles = {args->matrix, layout->panels, layout->first_values};
  TRY_DEVICE(launch_find_single_values(context->stream, &singles));
  TRY_DEVICE(launch_count_panel_values(context->stream, args));
  TRY(exclusive_scan(scratch, layout->first_values, ROCSPX_I64, panels + 1, 0));
  TRY(context_read_index(context, layout->first_values, ROCSPX_I64, panels, &values));
  return allocate_sources(plan, source, values);
}

/* The places take the room of the sources. So a plan goes without them if its refresh needs those,
 * because the matrix's values are not in the order of these rows. */
static rocspx_status index_by_rows(matrix_plan *plan, const plan_source *source,
                                   panel_build_args *args) {
  panel_rows *rows = &args->layout.by_rows;
  arena *memory = &plan->base.memory;
  const bool refreshes = plan->options.kind == ROCSPX_PACKED && !plan->options.no_refresh;
  if (args->groups * PANEL_GROUP_ENTRIES > UINT32_MAX ||
      (refreshes && source->origins.data != NULL))
    return ROCSPX_OK;
  TRY(arena_allocate(memory, args->matrix.rows, sizeof *rows->ends, &rows->ends));
  TRY(arena_allocate(memory, args->matrix.nnz, sizeof *rows->places, &rows->places));
  TRY(arena_allocate(memory, args->groups, sizeof *rows->group_values, &rows->group_values));
  plan->packed.destinations = refreshes ? rows->places : NULL;
  TRY_DEVICE(launch_index_by_rows(plan_stream(plan), args));
  tile_shape shape = usual_tile_shape(plan, source);
  shape.saves_memory = true;
  return cut_into_tiles(plan, source, shape, &rows->tiles);
}

static rocspx_status fill_cells(matrix_plan *plan, const plan_source *source, int64_t cells,
                                panel_build_args *args) {
  rocspx_context *context = plan_context(plan);
  panel_layout *layout = &args->layout;
  SCRATCH_ARENA(scratch, context);
  TRY(arena_allocate(&plan->base.memory, args->matrix.rows, sizeof(uint16_t),
                     &layout->accumulator_ends));
  TRY(sort_entries(&scratch, cells, args));

  TRY(arena_allocate(&scratch, cells + 1, sizeof(int64_t), &args->cell_entries));
  TRY(arena_allocate(&plan->base.memory, cells + 1, sizeof(int64_t), &layout->cell_groups));
  TRY_DEVICE(launch_measure_cells(context->stream, args));
  TRY(exclusive_scan(&scratch, layout->cell_groups, ROCSPX_I64, cells + 1, 0));
  TRY(context_read_index(context, layout->cell_groups, ROCSPX_I64, cells, &args->groups));

  const int64_t padded = args->groups * PANEL_GROUP_ENTRIES;
  TRY(arena_allocate(&plan->base.memory, args->groups, sizeof(int32_t), &layout->group_bands));
  TRY(arena_allocate(&plan->base.memory, padded, sizeof(uint32_t), &layout->codes));
  TRY(place_values(plan, source, &scratch, args));
  TRY(index_by_rows(plan, source, args));
  args->sources = plan->packed.sources;
  TRY_DEVICE(launch_fill_panels(context->stream, args));
  return ROCSPX_OK;
}

static rocspx_status prepare(matrix_plan *plan, const plan_source *source, bool *accepted) {
  const rocspx_matrix_desc *csr = &source->matrix;
  panel_build_args args = {
      .matrix = *csr,
      .layout = {.accumulators = count_accumulators(plan, csr), .bands = count_bands(csr)}};
  TRY(cut_into_panels(plan, csr, &args.layout));
  const int64_t cells = args.layout.panels.count * args.layout.bands;
  if (cells > INT32_MAX)
    return ROCSPX_OK;
  TRY(fill_cells(plan, source, cells, &args));
  *(panel_layout *)plan->state = args.layout;
  *accepted = true;
  return ROCSPX_OK;
}

static rocspx_status multiply(const matrix_plan *plan, const spmv_operands *operands) {
  const panel_product_args args = {*(const panel_layout *)plan->state, plan->packed.type,
                                   plan->packed.values, *operands};
  TRY_DEVICE(launch_multiply_panels(plan_stream(plan), &args));
  return finish_cut_rows(plan, &args.layout.panels, operands);
}

const spmv_algorithm panels_algorithm = {.name = "panels",
                                         .state_bytes = sizeof(panel_layout),
                                         .estimate = estimate,
                                         .prepare = prepare,
                                         .multiply = multiply};
