#include "triangular/schedule.h"

#include "core/primitives.h"
#include "core/types.h"

/* Labels, two keys, two row numbers, an offset and a task number, and what the sort asks for. */
static int64_t scratch_bytes(int64_t rows) {
  enum { EACH_ROW = 48, FIXED = 256 * 1024 };
  return FIXED + rows * EACH_ROW;
}

/* Leaves the rows sorted, and the offsets and task numbers scanned, all in the scratch. */
static rocspx_status place_rows(arena *scratch, schedule_args *args) {
  void *stream = scratch->context->stream;
  triangle_schedule *schedule = &args->schedule;
  const int64_t count = schedule->row_count;
  label_args levels = {.working = args->working, .is_upper = schedule->is_upper};
  TRY(allocate_waiting_room(scratch, count, ROCSPX_I32, &levels.room));
  TRY_DEVICE(launch_find_levels(stream, &levels));
  args->labels = levels.room.results;

  const int64_t key_limit = count << GROUP_BITS;
  sort_buffer keys;
  sort_buffer rows;
  TRY(allocate_sort_buffer(scratch, position_type_for(key_limit), count, &keys));
  TRY(allocate_sort_buffer(scratch, ROCSPX_I32, count, &rows));
  args->keys = sorted_array(keys);
  schedule->rows = rows.data;
  TRY_DEVICE(launch_list_row_keys(stream, args));
  TRY(sort_pairs(scratch, &keys, &rows, count, key_limit));
  args->keys = sorted_array(keys);
  schedule->rows = rows.data;

  TRY(arena_allocate(scratch, count + 1, sizeof(int64_t), &schedule->offsets));
  TRY(arena_allocate(scratch, count + 1, sizeof(int64_t), &args->task_numbers));
  TRY_DEVICE(launch_measure_places(stream, args));
  TRY(exclusive_scan(scratch, schedule->offsets, ROCSPX_I64, count + 1, 0));
  return exclusive_scan(scratch, args->task_numbers, ROCSPX_I64, count + 1, 0);
}

/* Gives the solver its arrays, and copies the two that are done from the draft. */
static rocspx_status allocate_solver(arena *memory, const triangle_schedule *draft, int64_t entries,
                                     rocspx_type type, bool has_pivots, triangle_solver *solver) {
  enum { ARRAYS = 8 };
  triangle_schedule *schedule = &solver->schedule;
  const int64_t rows = draft->row_count;
  const int64_t size = rocspx_type_size(type);
  const int64_t task_bytes = (draft->task_count + 1) * (int64_t)sizeof(warp_task);
  const int64_t row_bytes = rows * (int64_t)sizeof(int32_t);
  const int64_t offset_bytes = (rows + 1) * (int64_t)sizeof(int64_t);
  TRY(arena_reserve(memory, task_bytes + row_bytes + offset_bytes +
                                entries * ((int64_t)sizeof(int32_t) + size) +
                                rows * (solver->vectors + has_pivots) * size +
                                (int64_t)ARRAYS * ARENA_ALIGNMENT));
  *schedule = *draft;
  TRY(arena_allocate(memory, task_bytes, 1, &schedule->tasks));
  TRY(arena_allocate(memory, row_bytes, 1, &schedule->rows));
  TRY(arena_allocate(memory, offset_bytes, 1, &schedule->offsets));
  TRY(arena_allocate(memory, entries, sizeof(int32_t), &schedule->columns));
  TRY(arena_allocate(memory, entries, size, &schedule->values));
  TRY(arena_allocate(memory, has_pivots ? rows : 0, size, &schedule->pivots));
  TRY_DEVICE(runtime_copy(memory->context->stream, schedule->rows, draft->rows, row_bytes));
  TRY_DEVICE(
      runtime_copy(memory->context->stream, schedule->offsets, draft->offsets, offset_bytes));
  return allocate_waiting_room(memory, rows * solver->vectors, type, &solver->room);
}

rocspx_status triangle_create(arena *memory, const working_matrix *working,
                              triangle_request request, triangle_solver *solver) {
  rocspx_context *context = memory->context;
  const int64_t rows = working->csr.rows;
  schedule_args args = {.working = working,
                        .schedule = {.is_upper = request.is_upper, .row_count = rows},
                        .gate_levels = context->tuning.gate_levels,
                        .gate_rows = context->tuning.gate_rows};
  SCRATCH_ARENA(scratch, context);
  TRY(arena_reserve(&scratch, scratch_bytes(rows)));
  TRY(place_rows(&scratch, &args));

  int64_t entries = 0;
  TRY(context_read_index(context, args.schedule.offsets, ROCSPX_I64, rows, &entries));
  TRY(context_read_index(context, args.task_numbers, ROCSPX_I64, rows, &args.schedule.task_count));
  solver->vectors = request.vectors;
  TRY(allocate_solver(memory, &args.schedule, entries, working->csr.value_type,
                      !request.has_unit_diagonal, solver));
  args.schedule = solver->schedule;
  TRY_DEVICE(launch_fill_schedule(context->stream, &args));
  return ROCSPX_OK;
}

rocspx_status triangle_solve(const rocspx_context *context, const working_matrix *working,
                             const triangle_solver *solver, const spmv_operands *operands) {
  substitute_args args = {&solver->schedule, working->order, *operands, solver->room,
                          context->properties.lanes};
  for (int64_t first = 0; first < operands->y.cols; first += solver->vectors) {
    args.operands.x = columns_of(operands->x, first, solver->vectors);
    args.operands.y = columns_of(operands->y, first, solver->vectors);
    TRY_DEVICE(launch_substitute(context->stream, &args));
  }
  return ROCSPX_OK;
}
