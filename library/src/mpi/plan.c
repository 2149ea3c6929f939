/* Making, refreshing, describing and destroying a distributed plan. */
#include "mpi/plan.h"

#include <stdlib.h>
#include <string.h>

#include "core/types.h"
#include "core/versioned.h"

static int64_t element_bytes(const rocspx_mpi_plan *plan) {
  return rocspx_type_size(plan->local_info.vector_type);
}

static rocspx_status copy_neighbours(host_arena *memory, const neighbours *source,
                                     neighbours *copy) {
  const size_t bytes = (size_t)source->count * sizeof(int);
  TRY(allocate_neighbours(memory, source->count, copy));
  copy->count = source->count;
  copy->halo_length = source->halo_length;
  memcpy(copy->ranks, source->ranks, bytes);
  memcpy(copy->lengths, source->lengths, bytes);
  memcpy(copy->starts, source->starts, bytes);
  return ROCSPX_OK;
}

static rocspx_status make_buffers(rocspx_mpi_plan *plan, const halo_side *side, halo_path *path) {
  rocspx_matrix_desc coupling = {.struct_size = sizeof coupling};
  TRY(rocspx_matrix_describe(side->coupling, &coupling));
  const int64_t row_bytes = plan->vectors * element_bytes(plan);
  path->selected_length = coupling.rows;
  TRY(rocspx_malloc(plan->context, coupling.rows * row_bytes, &path->selected));
  TRY(rocspx_malloc(plan->context, coupling.cols * row_bytes, &path->halo));
  if (!plan->gpu_aware)
    TRY(rocspx_malloc_pinned(plan->context, coupling.cols * row_bytes, &path->pinned_halo));
  return copy_neighbours(&plan->memory, &side->neighbours, &path->neighbours);
}

static rocspx_status blame_remote_part(rocspx_status status) {
  REQUIRE(status != ROCSPX_NOT_FINITE, status,
          "outside the diagonal block, where only the rows with such entries are counted: %s",
          rocspx_last_error());
  return status;
}

/* The entries outside the diagonal block are rounded as the block's are, and take new values when
 * the block's do. Otherwise the product would depend on the partition. They are too few to be worth
 * compressing, and their sums are reproducible wherever the block's can be. */
static rocspx_status plan_remote_part(rocspx_mpi_plan *plan, const rocspx_mpi_matrix *matrix,
                                      rocspx_operation operation,
                                      const rocspx_plan_options *product) {
  const bool forward = operation == ROCSPX_FORWARD;
  const bool has_copy = product->kind != ROCSPX_IN_PLACE;
  const bool is_ordered = forward || has_copy;
  const rocspx_plan_options options = {.struct_size = sizeof options,
                                       .kind = has_copy ? ROCSPX_PACKED : ROCSPX_IN_PLACE,
                                       .reproducible = is_ordered || product->reproducible,
                                       .compensated = product->compensated,
                                       .vector_type = plan->local_info.vector_type,
                                       .vectors = plan->vectors,
                                       .stored_type = product->stored_type,
                                       .no_refresh = product->no_refresh};
  TRY(blame_remote_part(
      rocspx_plan_create(matrix->rows.coupling, operation, &options, &plan->remote)));
  (forward ? &plan->receive : &plan->send)->coupling = plan->remote;
  return ROCSPX_OK;
}

/* The plans of ones. They are small, so they are always reproducible. The last of them adds with
 * atomics, but only once to each element of y, and it does not visit the others. */
static rocspx_status plan_halo(rocspx_mpi_plan *plan, const rocspx_mpi_matrix *matrix,
                               rocspx_operation operation, const rocspx_plan_options *product) {
  const bool forward = operation == ROCSPX_FORWARD;
  const halo_side *from = forward ? &matrix->cols : &matrix->rows;
  const halo_side *to = forward ? &matrix->rows : &matrix->cols;
  halo_path *send = &plan->send;
  halo_path *receive = &plan->receive;
  const rocspx_plan_options in_place = {.struct_size = sizeof in_place,
                                        .vector_type = plan->local_info.vector_type,
                                        .vectors = plan->vectors};
  rocspx_plan_options summing = in_place;
  summing.reproducible = 1;
  summing.compensated = product->compensated;
  rocspx_plan_options packed = summing;
  packed.kind = ROCSPX_PACKED;
  packed.no_refresh = 1;
  TRY(rocspx_plan_create(from->selection, ROCSPX_FORWARD, &in_place, &send->selection));
  if (forward)
    TRY(rocspx_plan_create(from->coupling, ROCSPX_TRANSPOSE, &packed, &send->coupling));
  else
    TRY(rocspx_plan_create(to->coupling, ROCSPX_FORWARD, &summing, &receive->coupling));
  TRY(rocspx_plan_create(to->selection, ROCSPX_TRANSPOSE, &in_place, &receive->selection));
  TRY(make_buffers(plan, from, send));
  return make_buffers(plan, to, receive);
}

static rocspx_status plan_locally(rocspx_mpi_plan *plan, const rocspx_mpi_matrix *matrix,
                                  rocspx_operation operation,
                                  const rocspx_mpi_plan_options *given) {
  rocspx_mpi_plan_options options;
  rocspx_plan_options product;
  TRY(read_versioned(&options, sizeof options, given, "options"));
  REQUIRE_UNUSED(options.reserved);
  TRY(read_versioned(&product, sizeof product, options.product, "options->product"));
  TRY(rocspx_plan_create(matrix->info.diagonal_block, operation, &product, &plan->local));
  plan->local_info.struct_size = sizeof plan->local_info;
  TRY(rocspx_plan_describe(plan->local, &plan->local_info));
  plan->vectors = min_int64(max_int64(product.vectors, 1), MOST_HALO_VECTORS);
  plan->gpu_aware = options.gpu_aware != 0;
  plan->no_refresh = product.no_refresh != 0;
  rocspx_matrix_desc block = {.struct_size = sizeof block};
  TRY(rocspx_matrix_describe(matrix->info.diagonal_block, &block));
  plan->narrowed_type =
      product.stored_type != block.value_type ? product.stored_type : ROCSPX_NO_TYPE;
  TRY(plan_remote_part(plan, matrix, operation, &product));
  return plan_halo(plan, matrix, operation, &product);
}

/* Collective. */
static rocspx_status connect(rocspx_mpi_plan *plan, rocspx_operation operation) {
  const setting settings[] = {{"operation", operation},
                              {"the vectors' type", plan->local_info.vector_type},
                              {"options->product->stored_type", plan->narrowed_type},
                              {"options->product->vectors", (double)plan->vectors}};
  TRY(require_same(&plan->all, settings, sizeof settings / sizeof *settings));
  const neighbours *sources = &plan->receive.neighbours;
  const neighbours *targets = &plan->send.neighbours;
  const int keep_the_ranks = 0;
  TRY_MPI(MPI_Dist_graph_create_adjacent(
      plan->all.communicator, sources->count, sources->ranks, sources->lengths, targets->count,
      targets->ranks, targets->lengths, MPI_INFO_NULL, keep_the_ranks, &plan->neighbourhood));
  return ROCSPX_OK;
}

static rocspx_status allocate_plan(const rocspx_mpi_matrix *matrix, rocspx_mpi_plan *const *plan,
                                   rocspx_mpi_plan **created) {
  REQUIRE_POINTER(plan);
  *created = malloc(sizeof **created);
  REQUIRE_ALLOCATED(*created, sizeof **created);
  **created = (rocspx_mpi_plan){
      .context = matrix->context, .all = matrix->all, .neighbourhood = MPI_COMM_NULL};
  return ROCSPX_OK;
}

rocspx_status rocspx_mpi_plan_create(rocspx_mpi_matrix *matrix, rocspx_operation operation,
                                     const rocspx_mpi_plan_options *options,
                                     rocspx_mpi_plan **plan) {
  MPI_API_CALL();
  REQUIRE_POINTER(matrix);
  rocspx_mpi_plan *created = NULL;
  rocspx_status status = allocate_plan(matrix, plan, &created);
  if (status == ROCSPX_OK)
    status = plan_locally(created, matrix, operation, options);
  status = agree(&matrix->all, status);
  if (status == ROCSPX_OK)
    status = connect(created, operation);
  if (status == ROCSPX_OK)
    *plan = created;
  else
    rocspx_mpi_plan_destroy(created);
  return status;
}

static rocspx_status require_refreshable(const rocspx_mpi_plan *plan) {
  REQUIRE(!plan->no_refresh, ROCSPX_NOT_SUPPORTED,
          "the plan was made with options->product->no_refresh; make another from the new values");
  return ROCSPX_OK;
}

/* It waits, so that a value that overflows is reported now, and as that part's. */
static rocspx_status refresh_part(const rocspx_mpi_plan *plan, rocspx_plan *part) {
  TRY(rocspx_plan_refresh(part));
  return rocspx_context_synchronize(plan->context);
}

static rocspx_status refresh_locally(const rocspx_mpi_plan *plan) {
  TRY(refresh_part(plan, plan->local));
  return blame_remote_part(refresh_part(plan, plan->remote));
}

rocspx_status rocspx_mpi_plan_refresh(rocspx_mpi_plan *plan) {
  MPI_API_CALL();
  REQUIRE_POINTER(plan);
  TRY(agree(&plan->all, require_refreshable(plan)));
  const rocspx_status status = agree(&plan->all, refresh_locally(plan));
  plan->has_mixed_values = status != ROCSPX_OK;
  return status;
}

rocspx_status rocspx_mpi_plan_describe(const rocspx_mpi_plan *plan, rocspx_mpi_plan_info *info) {
  MPI_API_CALL();
  REQUIRE_POINTER(plan);
  TRY(check_versioned(info, "info"));
  const neighbours *sources = &plan->receive.neighbours;
  const neighbours *targets = &plan->send.neighbours;
  const rocspx_mpi_plan_info known = {.rows = plan->local_info.rows,
                                      .cols = plan->local_info.cols,
                                      .sent_bytes = targets->halo_length * element_bytes(plan),
                                      .sent_messages = targets->count,
                                      .received_bytes = sources->halo_length * element_bytes(plan),
                                      .received_messages = sources->count};
  write_versioned(info, &known, sizeof known);
  return ROCSPX_OK;
}

static void release_path(rocspx_context *context, const halo_path *path) {
  (void)rocspx_free(context, path->selected);
  (void)rocspx_free(context, path->halo);
  (void)rocspx_free(context, path->pinned_halo);
  rocspx_plan_destroy(path->selection);
  rocspx_plan_destroy(path->coupling);
}

void rocspx_mpi_plan_destroy(rocspx_mpi_plan *plan) {
  if (plan == NULL)
    return;
  /* A destructor may run after MPI_Finalize, when MPI_Comm_free would abort. */
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (plan->neighbourhood != MPI_COMM_NULL && !finalized)
    MPI_Comm_free(&plan->neighbourhood);
  release_path(plan->context, &plan->send);
  release_path(plan->context, &plan->receive);
  rocspx_plan_destroy(plan->local); /* last, as it may be all that holds the context */
  host_release(&plan->memory);
  free(plan);
}
