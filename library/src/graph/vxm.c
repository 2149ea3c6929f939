/* The three products of a sparse vector and a graph. */
#include "core/dense.h"
#include "core/fault.h"
#include "core/types.h"
#include "core/versioned.h"
#include "graph/graph.h"

typedef struct sparse_names {
  const char *prefix;
  const char *indices;
  const char *values;
  const char *device_count;
} sparse_names;

static const sparse_names u_names = {"u.", "u.indices", "u.values", "u.device_count"};
static const sparse_names w_names = {"w->", "w->indices", "w->values", "w->device_count"};

/* Checks all but the count, and fills in the default type. */
static rocspx_status settle_sparse(rocspx_sparse *vector, const sparse_names *names) {
  if (vector->index_type == ROCSPX_NO_TYPE)
    vector->index_type = ROCSPX_I32;
  const rocspx_type type = vector->value_type;
  REQUIRE_ARGUMENT(type_is_index(vector->index_type),
                   "%sindex_type is %s; use ROCSPX_I32 or ROCSPX_I64", names->prefix,
                   type_name(vector->index_type).text);
  REQUIRE_ARGUMENT(type == ROCSPX_NO_TYPE ? vector->values == NULL
                                          : rocspx_type_size(type) > 0 && !type_is_complex(type),
                   "%svalue_type is %s; values need a type that is not complex", names->prefix,
                   type_name(type).text);
  REQUIRE_ARGUMENT(vector->capacity >= 0 && vector->capacity <= MAX_ELEMENTS,
                   "%scapacity is %" PRId64 ", which is negative or past any memory", names->prefix,
                   vector->capacity);
  TRY(check_array(vector->indices, vector->index_type, vector->capacity, names->indices));
  if (type != ROCSPX_NO_TYPE)
    TRY(check_array(vector->values, type, vector->capacity, names->values));
  return check_array(vector->device_count, ROCSPX_I64, vector->device_count != NULL,
                     names->device_count);
}

static rocspx_status check_count(const graph_data *graph, const rocspx_sparse *u) {
  if (u->device_count != NULL)
    return ROCSPX_OK;
  REQUIRE_ARGUMENT(u->count >= 0 && u->count <= u->capacity,
                   "u.count is %" PRId64 ", but u.capacity is %" PRId64, u->count, u->capacity);
  REQUIRE_ARGUMENT(u->count <= graph->forward.rows,
                   "u.count is %" PRId64 ", but the matrix has %" PRId64 " rows", u->count,
                   graph->forward.rows);
  return ROCSPX_OK;
}

static rocspx_status settle_operators(rocspx_vxm_options *options) {
  REQUIRE_ARGUMENT(options->add <= ROCSPX_ANY, "options->add is %d, which is not an add",
                   (int)options->add);
  REQUIRE_ARGUMENT(options->multiply <= ROCSPX_ONE && options->multiply != ROCSPX_ANY,
                   "options->multiply is %d, which is not a multiply", (int)options->multiply);
  if (options->add == ROCSPX_DEFAULT_OP)
    options->add = ROCSPX_PLUS;
  if (options->multiply == ROCSPX_DEFAULT_OP)
    options->multiply = ROCSPX_TIMES;
  return ROCSPX_OK;
}

static rocspx_status settle_mask(const graph_data *graph, rocspx_vxm_options *options) {
  const bool has_mask = is_given(&options->mask);
  REQUIRE_ARGUMENT(options->select <= ROCSPX_NEVER, "options->select is %d, which is not a select",
                   (int)options->select);
  if (options->select == ROCSPX_DEFAULT_SELECT)
    options->select = has_mask ? ROCSPX_IF_NONZERO : ROCSPX_ALWAYS;
  if (has_mask)
    return check_vertex_vector(&options->mask, graph->forward.cols, "options->mask");
  REQUIRE_ARGUMENT(options->select >= ROCSPX_ALWAYS,
                   "options->select is %d, but there is no options->mask to select from",
                   (int)options->select);
  options->mask = (rocspx_dense){0};
  return ROCSPX_OK;
}

/* Decides which values the kernel reads. Those must be of w's type. */
static rocspx_status settle_values(vxm_args *args) {
  const rocspx_type type = args->w.value_type;
  const rocspx_type weight_type = args->graph.forward.value_type;
  const rocspx_binary_op multiply = args->options.multiply;
  const bool reads_any = type != ROCSPX_NO_TYPE && multiply != ROCSPX_ONE;
  const bool reads_u =
      reads_any && multiply != ROCSPX_SECOND && args->u.value_type != ROCSPX_NO_TYPE;
  args->reads_weights = reads_any && multiply != ROCSPX_FIRST && weight_type != ROCSPX_NO_TYPE;
  REQUIRE_ARGUMENT(!reads_u || args->u.value_type == type,
                   "u.value_type is %s, but w->value_type is %s",
                   type_name(args->u.value_type).text, type_name(type).text);
  REQUIRE_ARGUMENT(!args->reads_weights || weight_type == type,
                   "the matrix has values of %s, but w->value_type is %s",
                   type_name(weight_type).text, type_name(type).text);
  if (!reads_u)
    args->u.values = NULL;
  return ROCSPX_OK;
}

static rocspx_status settle_accumulator(vxm_args *args) {
  rocspx_vxm_options *options = &args->options;
  const rocspx_dense *accumulator = &options->accumulator;
  REQUIRE_ARGUMENT(options->accumulate <= ROCSPX_ONE && options->accumulate != ROCSPX_ANY,
                   "options->accumulate is %d, which is not a multiply", (int)options->accumulate);
  if (!is_given(accumulator)) {
    REQUIRE_ARGUMENT(options->accumulate == ROCSPX_DEFAULT_OP,
                     "options->accumulate is set, but there is no options->accumulator");
    options->accumulator = (rocspx_dense){0};
    return ROCSPX_OK;
  }
  TRY(check_vertex_vector(accumulator, args->graph.forward.cols, "options->accumulator"));
  REQUIRE_ARGUMENT(accumulator->type == args->w.value_type,
                   "options->accumulator.type is %s, but w->value_type is %s",
                   type_name(accumulator->type).text, type_name(args->w.value_type).text);
  if (options->accumulate == ROCSPX_DEFAULT_OP)
    options->accumulate = options->add == ROCSPX_ANY ? ROCSPX_SECOND : options->add;
  return ROCSPX_OK;
}

static rocspx_dense view_of(rocspx_type type, int64_t length, const void *data) {
  return rocspx_vector(type, data != NULL ? length : 0, data);
}

static rocspx_status check_overlap(const rocspx_graph *graph, const vxm_args *args) {
  const rocspx_dense *mask = &args->options.mask;
  const rocspx_dense *accumulator = &args->options.accumulator;
  const bool masks_itself = mask->data == accumulator->data && mask->type == accumulator->type;
  const rocspx_sparse *u = &args->u;
  const rocspx_sparse *w = &args->w;
  const int64_t read = u->device_count != NULL ? u->capacity : u->count;
  const struct {
    const char *name;
    rocspx_dense view;
  } arrays[] = {{w_names.indices, view_of(w->index_type, w->capacity, w->indices)},
                {w_names.values, view_of(w->value_type, w->capacity, w->values)},
                {w_names.device_count, view_of(ROCSPX_I64, 1, w->device_count)},
                {"options->accumulator", *accumulator},
                {u_names.indices, view_of(u->index_type, read, u->indices)},
                {u_names.values, view_of(u->value_type, read, u->values)},
                {"options->mask", masks_itself ? (rocspx_dense){0} : *mask}};
  const size_t outputs = 4;
  for (size_t output = 0; output < outputs; output++) {
    TRY(check_apart_from_matrix(&arrays[output].view, graph->data.forward, arrays[output].name));
    for (size_t other = output + 1; other < sizeof arrays / sizeof *arrays; other++)
      REQUIRE_ARGUMENT(!dense_overlap(&arrays[output].view, &arrays[other].view),
                       "%s and %s overlap", arrays[output].name, arrays[other].name);
  }
  return ROCSPX_OK;
}

static rocspx_status read_arguments(const rocspx_graph *graph, rocspx_sparse u,
                                    const rocspx_vxm_options *options, rocspx_sparse w,
                                    vxm_args *args) {
  REQUIRE_POINTER(graph);
  *args = (vxm_args){.u = u, .w = w};
  TRY(read_versioned(&args->options, sizeof args->options, options, "options"));
  REQUIRE_UNUSED(args->options.reserved);
  TRY(settle_operators(&args->options));
  TRY(settle_reverse(graph, args->options.reverse, &args->graph));
  TRY(settle_mask(&args->graph, &args->options));
  TRY(settle_direction(graph, &args->options.direction));
  TRY(settle_sparse(&args->u, &u_names));
  TRY(check_count(&args->graph, &args->u));
  TRY(settle_sparse(&args->w, &w_names));
  TRY(settle_values(args));
  TRY(settle_accumulator(args));
  return check_overlap(graph, args);
}

static rocspx_status run(const rocspx_graph *graph,
                         device_error (*launch_product)(void *, const vxm_args *), vxm_args *args,
                         rocspx_sparse *w) {
  rocspx_context *context = graph->memory.context;
  TRY(graph_enter(graph));
  const bool waits = w->device_count == NULL;
  _Static_assert(sizeof(vxm_outcome) <= MAILBOX_BYTES, "the outcome travels through the mailbox");
  if (waits)
    args->outcome = context->mailbox;
  else
    args->keeper = fault_expect(context);
  TRY_DEVICE(launch_product(context->stream, args));
  if (!waits)
    return ROCSPX_OK;
  vxm_outcome outcome;
  TRY(context_copy(context, &outcome, args->outcome, sizeof outcome));
  if (outcome.fault.kind == NO_FAULT || outcome.fault.kind == FAULT_NO_ROOM)
    w->count = outcome.count;
  return fault_report(&outcome.fault);
}

/* A reproducible push is followed by a pull, so it costs more, even for a small u. */
static vxm_tuning tuning_of(const rocspx_graph *graph, bool reproducible) {
  const device_tuning *tuning = &graph->memory.context->tuning;
  const int surcharge = tuning->vxm_scattered_push_cost - tuning->vxm_push_cost;
  const int cost = tuning->vxm_push_cost + surcharge * graph->survey.scattered / SURVEY_SAMPLES;
  return (vxm_tuning){.push_cost = cost + (reproducible ? tuning->vxm_second_pass_cost : 0),
                      .column_cost = tuning->vxm_column_cost,
                      .pull_edges = reproducible ? 0 : tuning->vxm_pull_edges};
}

rocspx_status rocspx_vxm(rocspx_graph *graph, rocspx_sparse u, const rocspx_vxm_options *options,
                         rocspx_sparse *w) {
  API_CALL();
  REQUIRE_POINTER(w);
  vxm_args args;
  TRY(read_arguments(graph, u, options, *w, &args));
  const bool order_matters = type_is_floating(w->value_type) &&
                             (args.options.add == ROCSPX_PLUS || args.options.add == ROCSPX_TIMES);
  args.options.reproducible = args.options.reproducible && order_matters;
  REQUIRE(graph->can_pull || !args.options.reproducible, ROCSPX_NOT_SUPPORTED,
          "options->reproducible needs a pull, but the graph was made with push_only");
  args.tuning = tuning_of(graph, args.options.reproducible);
  return run(graph, launch_vxm, &args, w);
}

static rocspx_status refuse_accumulator(const rocspx_vxm_options *options) {
  rocspx_vxm_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  REQUIRE(!is_given(&settings.accumulator), ROCSPX_NOT_SUPPORTED,
          "options->accumulator is only for rocspx_vxm");
  return ROCSPX_OK;
}

rocspx_status rocspx_vxm_collect(rocspx_graph *graph, rocspx_sparse u,
                                 const rocspx_vxm_options *options, rocspx_sparse *w) {
  API_CALL();
  REQUIRE_POINTER(w);
  vxm_args args;
  TRY(refuse_accumulator(options));
  TRY(read_arguments(graph, u, options, *w, &args));
  return run(graph, launch_vxm_collect, &args, w);
}

rocspx_status rocspx_vxm_count(rocspx_graph *graph, rocspx_sparse u,
                               const rocspx_vxm_options *options, rocspx_sparse *w) {
  API_CALL();
  REQUIRE_POINTER(w);
  vxm_args args;
  TRY(refuse_accumulator(options));
  TRY(read_arguments(graph, u, options, (rocspx_sparse){.device_count = w->device_count}, &args));
  return run(graph, launch_vxm_count, &args, w);
}
