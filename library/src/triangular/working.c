#include "triangular/working.h"

#include "convert/assemble.h"
#include "convert/canonical.h"
#include "core/fault.h"
#include "spmv/options.h"

enum { MOST_VECTORS = 256 };

rocspx_status enter_triangular_plan(const rocspx_matrix *matrix, rocspx_operation operation,
                                    rocspx_type *vector_type, int64_t *vectors) {
  TRY(require_square_csr(matrix));
  TRY(require_canonical_size(&matrix->desc));
  REQUIRE_ARGUMENT(operation <= ROCSPX_ADJOINT,
                   "operation is %d; use ROCSPX_FORWARD, ROCSPX_TRANSPOSE or ROCSPX_ADJOINT",
                   (int)operation);
  REQUIRE_ARGUMENT(*vectors >= 0, "options->vectors is %" PRId64 ", which is negative", *vectors);
  *vectors = min_int64(max_int64(*vectors, 1), MOST_VECTORS);
  if (*vector_type == ROCSPX_NO_TYPE)
    *vector_type = matrix->desc.value_type;
  TRY(check_vector_type(*vector_type, matrix->desc.value_type));
  TRY(context_enter(matrix->context));
  return matrix_validate(matrix, NULL);
}

/* Whether the working matrix has the matrix's own pattern, as it does for most, and needs no sort.
 */
static rocspx_status has_own_pattern(rocspx_context *context, const working_matrix *working,
                                     bool *is_own) {
  const entry_selection *selection = &working->selection;
  *is_own = false;
  if (selection->operation != ROCSPX_FORWARD || selection->is_mirrored || working->order != NULL ||
      selection->matrix.nnz < selection->matrix.rows)
    return ROCSPX_OK;
  int32_t is_disordered = 0;
  TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof is_disordered));
  TRY_DEVICE(launch_find_disorder(context->stream, &selection->matrix, context->mailbox));
  TRY(context_copy(context, &is_disordered, context->mailbox, sizeof is_disordered));
  *is_own = !is_disordered;
  return ROCSPX_OK;
}

/* The reserve leaves room for so many more bytes, in two arrays. */
static rocspx_status allocate_working(arena *memory, int64_t more_bytes, working_matrix *working) {
  enum { ARRAYS = 7 };
  rocspx_matrix_desc *csr = &working->csr;
  const int64_t entry_bytes = (int64_t)sizeof(int32_t) + rocspx_type_size(csr->value_type);
  TRY(arena_reserve(memory, 2 * csr->rows * (int64_t)sizeof(int64_t) + csr->nnz * entry_bytes +
                                more_bytes + (int64_t)ARRAYS * ARENA_ALIGNMENT));
  TRY(allocate_canonical(memory, csr));
  TRY(arena_allocate(memory, csr->rows, sizeof(int64_t), &working->diagonals));
  return arena_allocate(memory, 1, sizeof(int64_t), &working->first_fault);
}

static rocspx_status sort_selection(arena *scratch, const working_matrix *working,
                                    sorted_entries *entries) {
  void *stream = scratch->context->stream;
  const entry_selection *selection = &working->selection;
  const int64_t rows = selection->matrix.rows;
  const int64_t count = (selection->is_mirrored ? 2 : 1) * selection->matrix.nnz + rows;
  working_keys_args args = {*selection, NULL,
                            key_format_for(rows, selection->operation != ROCSPX_FORWARD), NULL};
  TRY(arena_reserve(scratch, arena_padded((count + 1) * (int64_t)sizeof *args.keys) +
                                 arena_padded(rows * (int64_t)sizeof *args.ranks) +
                                 assembly_bytes(count)));
  TRY(arena_allocate(scratch, count + 1, sizeof *args.keys, &args.keys));
  if (working->order != NULL) {
    int32_t *ranks = NULL;
    TRY(arena_allocate(scratch, rows, sizeof *ranks, &ranks));
    TRY_DEVICE(launch_invert_order(stream, rows, working->order, ranks));
    args.ranks = ranks;
  }
  TRY_DEVICE(launch_list_working_keys(stream, &args));
  const rocspx_matrix_desc shape = {.rows = rows + 1, .cols = rows};
  return sort_keys(scratch, args.keys, count, &shape, entries);
}

/* Moves the array from the scratch to the plan's memory. */
static rocspx_status keep_array(arena *memory, int64_t count, index_array *array) {
  const void *source = array->data;
  const int64_t size = rocspx_type_size(array->type);
  TRY(arena_allocate(memory, count, size, &array->data));
  TRY_DEVICE(runtime_copy(memory->context->stream, array->data, source, count * size));
  return ROCSPX_OK;
}

/* The entries that are dropped are sorted last, where they make one entry that no row holds. */
static rocspx_status assemble_pattern(arena *memory, working_matrix *working) {
  rocspx_context *context = memory->context;
  rocspx_matrix_desc *csr = &working->csr;
  SCRATCH_ARENA(scratch, context);
  sorted_entries entries;
  TRY(sort_selection(&scratch, working, &entries));
  TRY(count_distinct(context, &entries, &csr->nnz));
  const int64_t count = csr->value_type != ROCSPX_NO_TYPE ? entries.count + 1 : 0;
  TRY(allocate_working(memory, 2 * count * rocspx_type_size(entries.destinations.type), working));
  TRY(write_sorted_csr(context, &entries, NULL, csr));
  if (count > 0) {
    TRY(keep_array(memory, entries.count, &entries.positions));
    TRY(keep_array(memory, entries.count + 1, &entries.destinations));
    entries.keys.data = NULL;
    working->sources = entries;
  }
  return context_read_index(context, csr->offsets, ROCSPX_I64, csr->rows, &csr->nnz);
}

rocspx_status working_create(arena *memory, entry_selection selection, const int32_t *order,
                             rocspx_type type, working_matrix *working) {
  rocspx_context *context = memory->context;
  const rocspx_matrix_desc *matrix = &selection.matrix;
  *working = (working_matrix){
      .selection = selection,
      .csr = {.value_type = type, .rows = matrix->rows, .cols = matrix->cols, .nnz = matrix->nnz},
      .order = order};
  bool is_own = false;
  TRY(has_own_pattern(context, working, &is_own));
  if (is_own) {
    TRY(allocate_working(memory, 0, working));
    TRY_DEVICE(launch_copy_pattern(context->stream, matrix, &working->csr));
  } else {
    TRY(assemble_pattern(memory, working));
  }
  TRY_DEVICE(launch_locate_diagonals(context->stream, working));
  return ROCSPX_OK;
}

/* A call that waits uses the mailbox, which spares the context's later waits a look at its record.
 */
rocspx_status check_pivots(rocspx_context *context, const working_matrix *working,
                           const void *values, fault_kind kind, bool waits) {
  kept_fault found;
  const check_pivots_args args = {working, values, kind,
                                  waits ? (fault_keeper){context->mailbox, NULL}
                                        : fault_expect(context)};
  if (waits)
    TRY_DEVICE(runtime_fill(context->stream, context->mailbox, 0, sizeof found));
  TRY_DEVICE(launch_check_pivots(context->stream, &args));
  if (!waits)
    return ROCSPX_OK;
  TRY(context_copy(context, &found, context->mailbox, sizeof found));
  return fault_report(&found.fault);
}

/* The counter has a cache line to itself, so that drawing a ticket delays no result. */
rocspx_status allocate_waiting_room(arena *memory, int64_t count, rocspx_type type,
                                    waiting_room *room) {
  const rocspx_context *context = memory->context;
  TRY(arena_allocate(memory, ARENA_ALIGNMENT + count * rocspx_type_size(type), 1, &room->tickets));
  room->results = (char *)room->tickets + ARENA_ALIGNMENT;
  room->threads = (int64_t)context->properties.multiprocessors * context->tuning.waiting_threads;
  return ROCSPX_OK;
}
