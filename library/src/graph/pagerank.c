/* PageRank by the power method. An iteration is one product and one pass over the vertices, unless
 * the walk is resident: then one kernel runs them all. */
#include <math.h>

#include <rocspx/analytics.h>

#include "core/dense.h"
#include "core/types.h"
#include "core/versioned.h"
#include "graph/graph.h"

enum { DEFAULT_MAX_ITERATIONS = 1000, VERTICES_PER_BLOCK = 1024 };

static rocspx_status read_pagerank_options(const rocspx_pagerank_options *given,
                                           rocspx_pagerank_options *options) {
  TRY(read_versioned(options, sizeof *options, given, "options"));
  REQUIRE_UNUSED(options->reserved);
  REQUIRE_ARGUMENT(options->damping >= 0 && options->damping <= 1,
                   "options->damping is %g; use a number from 0 to 1", options->damping);
  REQUIRE_ARGUMENT(options->tolerance >= 0, "options->tolerance is %g; use a positive number, or 0",
                   options->tolerance);
  REQUIRE_SIZE(options->max_iterations);
  if (options->damping == 0)
    options->damping = 0.85;
  if (options->max_iterations == 0)
    options->max_iterations = DEFAULT_MAX_ITERATIONS;
  return ROCSPX_OK;
}

/* Leaves the distribution as it is if the view is not given. Waits. */
static rocspx_status read_distribution(rocspx_context *context, const rank_args *args,
                                       const rocspx_dense *view, const char *name,
                                       distribution *read) {
  if (!is_given(view))
    return ROCSPX_OK;
  TRY(check_vertex_vector(view, args->vertices, name));
  REQUIRE_ARGUMENT(view->type == args->type, "%s.type is %s, but ranks.type is %s", name,
                   type_name(view->type).text, type_name(args->type).text);
  const rocspx_dense ranks = rocspx_vector(args->type, args->vertices, args->ranks);
  if (read != &args->start || view->data != ranks.data)
    TRY(check_apart(&ranks, "ranks", *view, name));

  weight_sums parts[MOST_RANK_BLOCKS];
  _Static_assert(sizeof parts <= MAILBOX_BYTES, "the parts travel through the mailbox");
  TRY_DEVICE(launch_sum_weights(context->stream, args, view->data, context->mailbox));
  TRY(context_copy(context, parts, context->mailbox, args->blocks * (int64_t)sizeof *parts));
  double sum = 0;
  for (int block = 0; block < args->blocks; block++) {
    REQUIRE_ARGUMENT(parts[block].bad == 0, "%s has an element that is negative or NaN", name);
    sum += parts[block].sum;
  }
  REQUIRE_ARGUMENT(isnormal(sum), "%s sums to %g; its sum must be positive and finite", name, sum);
  *read = (distribution){view->data, 1 / sum};
  return ROCSPX_OK;
}

static rocspx_status read_distributions(rocspx_context *context,
                                        const rocspx_pagerank_options *options, rank_args *args) {
  args->jumps = args->start = (distribution){NULL, 1 / (double)args->vertices};
  TRY(read_distribution(context, args, &options->personalization, "options->personalization",
                        &args->jumps));
  args->dangling = args->jumps;
  TRY(read_distribution(context, args, &options->dangling, "options->dangling", &args->dangling));
  return read_distribution(context, args, &options->start, "options->start", &args->start);
}

static void exchange_sums(rank_args *args) {
  rank_sums *written = args->next_sums;
  args->next_sums = args->sums;
  args->sums = written;
}

/* Runs that many iterations, or fewer if they converge. Waits. */
static rocspx_status run_iterations(const random_walk *walk, rank_args *args, int64_t count,
                                    rocspx_pagerank_report *report) {
  rocspx_context *context = walk->memory.context;
  const spmv_operands operands = {.alpha = {.real = 1},
                                  .x = rocspx_vector(args->type, args->vertices, walk->shares),
                                  .y = rocspx_vector(args->type, args->vertices, walk->arrivals)};
  for (int64_t iteration = 0; iteration < count; iteration++) {
    exchange_sums(args);
    TRY(plan_apply(walk->plan, &operands));
    TRY_DEVICE(launch_update_ranks(context->stream, args));
  }
  rank_sums parts[MOST_RANK_BLOCKS];
  TRY(context_copy(context, parts, args->next_sums, args->blocks * (int64_t)sizeof *parts));
  *report = (rocspx_pagerank_report){.iterations = parts[0].iterations};
  for (int block = 0; block < args->blocks; block++)
    report->change += parts[block].change;
  return ROCSPX_OK;
}

/* The iterations that are left, if the change goes on falling as it last did. */
static double iterations_left(rocspx_pagerank_report before, rocspx_pagerank_report now,
                              double tolerance) {
  const double fall =
      log(before.change / now.change) / (double)(now.iterations - before.iterations);
  return fall > 0 ? log(now.change / tolerance) / fall : INFINITY;
}

/* A wait costs as much as a small product, and a product after the last iteration is wasted. So
 * the host waits when it expects the end, and trusts that guess less where products are dear. */
static rocspx_status iterate_planned(const rocspx_graph *graph, rank_args *args,
                                     int64_t max_iterations, rocspx_pagerank_report *report) {
  enum { FIRST_BATCH = 8, LONGEST_BATCH = 64, ELEMENTS_PER_WAIT = 200000000 };
  const double cheap_batch = ELEMENTS_PER_WAIT / (double)(graph->data.forward.nnz + args->vertices);
  *report = (rocspx_pagerank_report){.change = 2}; /* the most by which two distributions differ */
  for (double left = FIRST_BATCH;;) {
    const rocspx_pagerank_report before = *report;
    const double sure_batch = fmin(0.75 * left, (double)before.iterations);
    const double batch = fmin(fmin(left, LONGEST_BATCH), fmax(cheap_batch, sure_batch));
    const int64_t count = max_int64((int64_t)batch, 1);
    TRY(run_iterations(&graph->walk, args, min_int64(count, max_iterations - before.iterations),
                       report));
    if (!(report->change >= args->tolerance) || report->iterations == before.iterations ||
        report->iterations == max_iterations)
      return ROCSPX_OK;
    left = ceil(iterations_left(before, *report, args->tolerance));
  }
}

static rocspx_status iterate_resident(const random_walk *walk, const rank_args *ranking,
                                      int64_t max_iterations, rocspx_pagerank_report *report) {
  rocspx_context *context = walk->memory.context;
  const resident_args args = {ranking, walk->resident->desc, walk->resident_steps, max_iterations,
                              context->mailbox};
  rank_sums outcome;
  TRY_DEVICE(launch_rank_resident(context->stream, &args));
  TRY(context_copy(context, &outcome, args.outcome, sizeof outcome));
  *report = (rocspx_pagerank_report){.iterations = outcome.iterations, .change = outcome.change};
  return ROCSPX_OK;
}

/* The first change is at most 2, and each is at most the damping times the last. What is left of it
 * after so many iterations is rounding, which can keep floats swinging between a hub and its
 * leaves for ever. */
static double iterations_needed(const rank_args *args) {
  return args->damping < 1 ? 2 + floor(log(args->tolerance / 2) / log(args->damping)) : INFINITY;
}

static rocspx_status iterate_ranks(const rocspx_graph *graph, rank_args *args,
                                   const rocspx_pagerank_options *options,
                                   rocspx_pagerank_report *report) {
  const random_walk *walk = &graph->walk;
  const double needed = iterations_needed(args);
  const bool has_enough = needed <= (double)options->max_iterations;
  const bool accepts_rounding = options->tolerance == 0 && has_enough;
  const int64_t max_iterations = accepts_rounding ? (int64_t)needed : options->max_iterations;
  if (walk->resident != NULL)
    args->blocks = walk->resident_blocks;
  TRY_DEVICE(launch_start_ranks(graph->memory.context->stream, args));
  TRY(walk->resident != NULL ? iterate_resident(walk, args, max_iterations, report)
                             : iterate_planned(graph, args, max_iterations, report));
  REQUIRE(isfinite(report->change), ROCSPX_NOT_FINITE,
          "the ranks are not finite, since a weight is infinite");
  REQUIRE(report->change < args->tolerance || report->iterations < max_iterations ||
              accepts_rounding,
          ROCSPX_NOT_CONVERGED,
          "the ranks still change by %g after %" PRId64 " iterations, and the tolerance is %g%s",
          report->change, report->iterations, args->tolerance,
          has_enough ? "; that is rounding, so raise the tolerance or use its default" : "");
  return ROCSPX_OK;
}

static rocspx_status find_ranks(rocspx_graph *graph, const rocspx_pagerank_options *options,
                                rocspx_dense ranks, rocspx_pagerank_report *report) {
  rocspx_context *context = graph->memory.context;
  const double default_tolerance = ranks.type == ROCSPX_F32 ? 1e-6 : 1e-10;
  const int64_t most_blocks = min_int64(MOST_RANK_BLOCKS, 2 * context->properties.multiprocessors);
  rank_args args = {
      .type = ranks.type,
      .vertices = ranks.rows,
      .blocks = (int)min_int64(divide_up_int64(ranks.rows, VERTICES_PER_BLOCK), most_blocks),
      .damping = options->damping,
      .tolerance = options->tolerance > 0 ? options->tolerance : default_tolerance,
      .ranks = ranks.data};
  TRY(read_distributions(context, options, &args));
  random_walk *walk = &graph->walk;
  TRY(walk_prepare(walk, context, &graph->data, graph->survey.weights_matter != 0, ranks.type,
                   options->reproducible != 0));
  args.factors = walk->factors;
  args.shares = walk->shares;
  args.arrivals = walk->arrivals;
  args.sums = walk->sums;
  args.next_sums = walk->sums + MOST_RANK_BLOCKS;
  return iterate_ranks(graph, &args, options, report);
}

rocspx_status rocspx_pagerank(rocspx_graph *graph, const rocspx_pagerank_options *options,
                              rocspx_dense ranks, rocspx_pagerank_report *report) {
  API_CALL();
  REQUIRE_POINTER(graph);
  TRY(check_vertex_output(graph, &ranks, "ranks"));
  REQUIRE_ARGUMENT(type_is_floating(ranks.type), "ranks.type is %s; use ROCSPX_F32 or ROCSPX_F64",
                   type_name(ranks.type).text);
  rocspx_pagerank_options settings;
  TRY(read_pagerank_options(options, &settings));
  if (report != NULL)
    TRY(check_versioned(report, "report"));
  TRY(require_no_negative_weight(graph));
  TRY(context_enter(graph->memory.context));

  rocspx_pagerank_report found = {0};
  const rocspx_status status =
      ranks.rows > 0 ? find_ranks(graph, &settings, ranks, &found) : ROCSPX_OK;
  if (report != NULL && (status == ROCSPX_OK || status == ROCSPX_NOT_CONVERGED))
    write_versioned(report, &found, sizeof found);
  return status;
}
