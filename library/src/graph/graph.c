/* Making a graph, and the checks that its calls share. */
#include "graph/graph.h"

#include <stdlib.h>

#include "convert/transpose.h"
#include "core/dense.h"
#include "core/types.h"
#include "core/versioned.h"

enum { SMALL_BLOCK_THREADS = 256 };

static int64_t count_vertices(const rocspx_matrix_desc *desc) {
  return max_int64(desc->rows, desc->cols);
}

/* At most one block for each multiprocessor: that always fits, and keeps a barrier short. */
static void shape_grid(const rocspx_context *context, const rocspx_matrix_desc *desc,
                       graph_space *space) {
  const device_properties *device = &context->properties;
  const int64_t elements = desc->rows + desc->cols + desc->nnz;
  const int64_t wanted = 1 + elements / context->tuning.graph_elements_per_block;
  const int64_t most = device->launches_cooperatively ? device->multiprocessors : 1;
  space->blocks = (int)min_int64(wanted, most);
  space->threads = wanted > most ? MOST_BLOCK_THREADS : SMALL_BLOCK_THREADS;
  space->count_bits = bits_for(count_vertices(desc) + 1);
}

static rocspx_status allocate_zeros(arena *memory, int64_t count, int64_t element_size,
                                    void *pointer_address) {
  TRY(arena_allocate(memory, count, element_size, pointer_address));
  TRY_DEVICE(
      runtime_fill(memory->context->stream, *(void **)pointer_address, 0, count * element_size));
  return ROCSPX_OK;
}

static rocspx_status allocate_space(rocspx_graph *graph) {
  const rocspx_matrix_desc *desc = &graph->matrix->desc;
  graph_space *space = &graph->data.space;
  arena *memory = &graph->memory;
  const int64_t searches = desc->rows == desc->cols;
  const int64_t pulls = graph->can_pull;
  const int64_t listed = (1 + searches) * count_vertices(desc);
  const int64_t rows = pulls ? count_vertices(desc) : desc->rows; /* of A or its transpose */
  const int64_t cols = pulls ? count_vertices(desc) : desc->cols;
  const int64_t row_words = divide_up_int64(rows, WORD_BITS);
  const int64_t groups = divide_up_int64(cols, GROUP_WORDS * WORD_BITS);
  const int64_t warps = space->blocks * MOST_BLOCK_WARPS;

  TRY(arena_allocate(memory, 2 * space->blocks, sizeof(uint64_t), &space->partials));
  TRY(arena_allocate(memory, listed, sizeof(int32_t), &space->labels));
  TRY(arena_allocate(memory, listed, sizeof(int64_t), &space->ends));
  TRY(arena_allocate(memory, listed, sizeof(int64_t), &space->shifts));
  TRY(allocate_zeros(memory, row_words, sizeof(uint32_t), &space->members));
  TRY(allocate_zeros(memory, groups * GROUP_WORDS, sizeof(uint32_t), &space->present));
  TRY(allocate_zeros(memory, groups, sizeof(uint32_t), &space->touched));
  TRY(allocate_zeros(memory, cols, sizeof(uint64_t), &space->sums));
  TRY(arena_allocate(memory, pulls * rows, sizeof(uint64_t), &space->spread));
  TRY(arena_allocate(memory, pulls * warps, sizeof(int32_t), &space->carry_labels));
  TRY(arena_allocate(memory, pulls * warps, sizeof(uint64_t), &space->carry_sums));
  TRY(arena_allocate(memory, searches * 2 * QUEUE_COUNTERS, sizeof(uint64_t), &space->counters));
  TRY(arena_allocate(memory, searches * 2 * row_words, sizeof(uint32_t), &space->marks));
  TRY(arena_allocate(memory, searches * 2 * desc->rows, sizeof(int32_t), &space->pending));
  TRY(arena_allocate(memory, searches * THIN_STAMPS, sizeof(int32_t), &space->stamps));
  TRY(allocate_zeros(memory, searches * pulls * row_words, sizeof(uint32_t), &space->leavable));
  return allocate_zeros(memory, searches * pulls * row_words, sizeof(uint32_t), &space->enterable);
}

static rocspx_status find_both_directions(rocspx_graph *graph, bool symmetric) {
  graph_data *data = &graph->data;
  data->forward = graph->matrix->desc;
  if (data->forward.value_type == ROCSPX_NO_TYPE)
    data->forward.values = NULL;
  /* A matrix with no entries need not have offsets, but the kernels read them. */
  if (data->forward.offsets == NULL)
    TRY(allocate_zeros(&graph->memory, data->forward.rows + 1,
                       rocspx_type_size(data->forward.offset_type), &data->forward.offsets));
  if (!graph->can_pull)
    return ROCSPX_OK;
  pattern_summary columns = {.longest_row = data->longest_row};
  if (!symmetric) {
    TRY(transpose_csr(graph->memory.context, &graph->matrix->desc, false, &graph->transposed));
    TRY(matrix_validate_offsets(graph->transposed, INT64_MAX, &columns));
  }
  data->longest_column = columns.longest_row;
  data->backward = symmetric ? data->forward : graph->transposed->desc;
  return ROCSPX_OK;
}

static rocspx_status survey(rocspx_graph *graph, bool symmetric) {
  rocspx_context *context = graph->memory.context;
  _Static_assert(sizeof graph->survey <= MAILBOX_BYTES, "the survey travels through the mailbox");
  const graph_survey_args args = {&graph->data, symmetric, context->mailbox};
  graph->survey = (graph_survey){.first_bad_weight = graph->data.forward.nnz};
  TRY(context_copy(context, args.survey, &graph->survey, sizeof graph->survey));
  TRY_DEVICE(launch_survey(context->stream, &args));
  TRY(context_copy(context, &graph->survey, args.survey, sizeof graph->survey));
  REQUIRE_ARGUMENT(graph->survey.asymmetry == 0,
                   "options->symmetric is set, but the matrix differs from its transpose");
  return ROCSPX_OK;
}

static rocspx_status prepare(rocspx_graph *graph, bool symmetric) {
  pattern_summary rows;
  TRY(matrix_validate(graph->matrix, &rows));
  graph->data.longest_row = rows.longest_row;
  TRY(find_both_directions(graph, symmetric));
  shape_grid(graph->memory.context, &graph->matrix->desc, &graph->data.space);
  TRY(allocate_space(graph));
  return survey(graph, symmetric);
}

static void release(rocspx_graph *graph) {
  walk_release(&graph->walk);
  arena_release(&graph->memory);
  matrix_release(graph->transposed);
  matrix_release(graph->matrix);
  free(graph);
}

static rocspx_status check_matrix(const rocspx_matrix *matrix, bool symmetric) {
  const rocspx_matrix_desc *desc = &matrix->desc;
  TRY(require_csr(matrix, "matrix"));
  REQUIRE_ARGUMENT(!type_is_complex(desc->value_type),
                   "matrix has values of %s; a graph's cannot be complex",
                   type_name(desc->value_type).text);
  REQUIRE_ARGUMENT(!symmetric || desc->rows == desc->cols,
                   "options->symmetric is set, but the matrix is %" PRId64 " x %" PRId64,
                   desc->rows, desc->cols);
  REQUIRE(count_vertices(desc) <= INT32_MAX, ROCSPX_TOO_LARGE,
          "matrix is %" PRId64 " x %" PRId64 "; a graph has fewer than 2^31 vertices", desc->rows,
          desc->cols);
  REQUIRE(bits_for(count_vertices(desc) + 1) + bits_for(desc->nnz + 1) <= 64, ROCSPX_TOO_LARGE,
          "matrix has %" PRId64 " vertices and %" PRId64 " entries, and both counts must fit 64 "
          "bits together",
          count_vertices(desc), desc->nnz);
  return ROCSPX_OK;
}

rocspx_status rocspx_graph_create(rocspx_matrix *matrix, const rocspx_graph_options *options,
                                  rocspx_graph **graph) {
  API_CALL();
  REQUIRE_POINTER(matrix);
  REQUIRE_POINTER(graph);
  rocspx_graph_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  TRY(check_matrix(matrix, settings.symmetric));
  TRY(context_enter(matrix->context));

  rocspx_graph *created = malloc(sizeof *created);
  REQUIRE_ALLOCATED(created, sizeof *created);
  *created = (rocspx_graph){.matrix = matrix_retain(matrix),
                            .can_pull = !settings.push_only,
                            .is_symmetric = settings.symmetric,
                            .memory = {.context = matrix->context}};
  const rocspx_status status = prepare(created, settings.symmetric);
  if (status == ROCSPX_OK)
    *graph = created;
  else
    release(created);
  return status;
}

void rocspx_graph_destroy(rocspx_graph *graph) {
  API_CALL();
  if (graph == NULL)
    return;
  (void)context_enter(graph->memory.context);
  release(graph);
}

rocspx_status graph_enter(const rocspx_graph *graph) {
  const rocspx_context *context = graph->memory.context;
  TRY(context_enter(context));
  if (graph->data.space.blocks == 1 || context->properties.captures_cooperative_launches)
    return ROCSPX_OK;
  bool is_capturing = false;
  TRY_DEVICE(runtime_is_capturing(context->stream, &is_capturing));
  REQUIRE(!is_capturing, ROCSPX_NOT_SUPPORTED,
          "the stream is being captured, and this runtime would leave the call's cooperative "
          "launch out of the replays; make the call outside the capture, or use ROCm 6.4 or later");
  return ROCSPX_OK;
}

rocspx_status settle_direction(const rocspx_graph *graph, rocspx_direction *direction) {
  REQUIRE_ARGUMENT(*direction <= ROCSPX_PULL, "options->direction is %d, which is not a direction",
                   (int)*direction);
  REQUIRE(graph->can_pull || *direction != ROCSPX_PULL, ROCSPX_NOT_SUPPORTED,
          "options->direction is ROCSPX_PULL, but the graph was made with push_only");
  if (!graph->can_pull)
    *direction = ROCSPX_PUSH;
  return ROCSPX_OK;
}

rocspx_status settle_reverse(const rocspx_graph *graph, bool reverse, graph_data *data) {
  const graph_data *own = &graph->data;
  *data = *own;
  if (!reverse || graph->is_symmetric)
    return ROCSPX_OK;
  REQUIRE(graph->can_pull, ROCSPX_NOT_SUPPORTED,
          "options->reverse is set, but the graph was made with push_only");
  *data =
      (graph_data){own->backward, own->forward, own->longest_column, own->longest_row, own->space};
  data->space.enterable = own->space.leavable;
  data->space.leavable = own->space.enterable;
  return ROCSPX_OK;
}

rocspx_status require_no_negative_weight(const rocspx_graph *graph) {
  REQUIRE(graph->survey.first_bad_weight == graph->data.forward.nnz, ROCSPX_NOT_SUPPORTED,
          "the matrix's values[%" PRId64 "] is negative or NaN; weights must be 0 or more",
          graph->survey.first_bad_weight);
  return ROCSPX_OK;
}

rocspx_status check_vertex_vector(const rocspx_dense *view, int64_t length, const char *name) {
  TRY(check_device_input(view, name));
  REQUIRE_ARGUMENT(!type_is_complex(view->type), "%s.type is %s, which is complex", name,
                   type_name(view->type).text);
  REQUIRE_ARGUMENT(view->rows == length && view->cols == 1,
                   "%s is %" PRId64 " x %" PRId64 ", but %" PRId64 " x 1 is needed", name,
                   view->rows, view->cols, length);
  REQUIRE(length <= 1 || view->row_stride == 1, ROCSPX_NOT_SUPPORTED,
          "%s.row_stride is %" PRId64 "; it must be 1", name, view->row_stride);
  return ROCSPX_OK;
}

rocspx_status check_vertex_output(const rocspx_graph *graph, const rocspx_dense *view,
                                  const char *name) {
  const rocspx_matrix_desc *desc = &graph->data.forward;
  REQUIRE_ARGUMENT(desc->rows == desc->cols,
                   "the graph's matrix is %" PRId64 " x %" PRId64 ", but this call needs it square",
                   desc->rows, desc->cols);
  TRY(check_vertex_vector(view, desc->rows, name));
  return check_apart_from_matrix(view, *desc, name);
}

rocspx_status check_index_output(const rocspx_graph *graph, const rocspx_dense *view,
                                 const char *name) {
  TRY(check_vertex_output(graph, view, name));
  REQUIRE_ARGUMENT(type_is_index(view->type), "%s.type is %s; use ROCSPX_I32 or ROCSPX_I64", name,
                   type_name(view->type).text);
  return ROCSPX_OK;
}
