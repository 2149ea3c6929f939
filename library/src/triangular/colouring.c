#include "triangular/colouring.h"

#include "core/primitives.h"

rocspx_status order_by_colour(arena *memory, entry_selection selection, int32_t **order) {
  rocspx_context *context = memory->context;
  const int64_t count = selection.matrix.rows;
  SCRATCH_ARENA(scratch, context);
  working_matrix graph;
  selection.is_mirrored = true;
  TRY(working_create(&scratch, selection, NULL, ROCSPX_NO_TYPE, &graph));

  label_args colours = {.working = &graph};
  TRY(allocate_waiting_room(&scratch, count, ROCSPX_I32, &colours.room));
  TRY_DEVICE(launch_find_colours(context->stream, &colours));

  sort_buffer keys = {.type = ROCSPX_I32, .data = colours.room.results};
  sort_buffer rows;
  TRY(arena_allocate(&scratch, count, sizeof(int32_t), &keys.spare));
  TRY(allocate_sort_buffer(&scratch, ROCSPX_I32, count, &rows));
  const number_entries_args numbering = {count, sorted_array(rows)};
  TRY_DEVICE(launch_number_entries(context->stream, &numbering));
  TRY(sort_pairs(&scratch, &keys, &rows, count, count));
  TRY(arena_allocate(memory, count, sizeof **order, order));
  return context_copy(context, *order, rows.data, count * (int64_t)sizeof **order);
}
